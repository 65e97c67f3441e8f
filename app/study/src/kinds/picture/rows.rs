//! Derives a picture study's tasks, with their times and flags, from a session's log.

use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::menu::Input;
use tapsight_data::tracks::latest;

use super::event::PictureEvent;
use super::plan::Task;
use crate::session::event::{Event, round_ms};
use crate::session::flags::{Flag, Flags};
use crate::session::history::Attempt;
use crate::session::viewport::Viewport;

// These limits are our own choice.
/// Nobody responds to a picture this quickly.
const QUICKEST_MS: f64 = 120.0;
/// Someone who takes longer than this was probably doing something else.
const LAPSE_MS: f64 = 60_000.0;
/// An exposure is off if it misses its time by more than this, and by more than the share below.
const EXPOSURE_SLACK_MS: f64 = 35.0;
const EXPOSURE_SLACK_SHARE: f64 = 0.02;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Click {
    /// In the file's own pixels.
    pub at: Point,
    /// From the picture's first frame to the release.
    pub time_ms: f64,
    pub input: Input,
}

/// A task in which the person at least pressed Start.
#[derive(Debug, Clone)]
pub struct TaskRow<'a> {
    pub task: &'a Task,
    /// The time of the picture's first frame, on its page load's clock.
    pub shown_ms: Option<f64>,
    /// How long the picture showed, until it was clicked or hidden.
    pub exposure_ms: Option<f64>,
    pub click: Option<Click>,
    /// The window when the picture appeared.
    pub viewport: Option<Viewport>,
    /// Each time that the picture moved, and where it then lay in the viewport.
    places: Vec<(f64, ScreenBox)>,
    pub flags: Flags,
}

impl<'a> TaskRow<'a> {
    /// Returns None if Start was never pressed.
    pub(super) fn new(task: &'a Task, attempt: &Attempt) -> Option<Self> {
        attempt.time_of(PictureEvent::Started)?;
        let mut row = Self {
            task,
            shown_ms: None,
            exposure_ms: None,
            click: None,
            viewport: attempt.viewport,
            places: Vec::new(),
            flags: Flags::default(),
        };
        for (t_ms, event) in attempt.timed() {
            if row.exposure_ms.is_none() {
                row.add(t_ms, event);
            }
        }
        if attempt.is_second_exposure {
            row.flags.raise(
                Flag::SecondExposure,
                "the person had seen this picture before, in another page load",
            );
        }
        row.judge_time();
        Some(row)
    }

    fn add(&mut self, t_ms: f64, event: &Event) {
        let Some(shown_ms) = self.shown_ms else {
            match *event {
                Event::Viewport(viewport) => self.viewport = Some(viewport),
                Event::Picture(PictureEvent::Shown) => self.shown_ms = Some(t_ms),
                _ => {}
            }
            return;
        };
        let elapsed_ms = Some(round_ms(t_ms - shown_ms)).filter(|time_ms| time_ms.is_finite());
        match *event {
            Event::Picture(PictureEvent::Placed { area }) if !area.is_empty() => {
                self.places.push((t_ms - shown_ms, area))
            }
            Event::Picture(PictureEvent::Hidden) => self.exposure_ms = elapsed_ms,
            Event::Picture(PictureEvent::Clicked { at, input }) if (at.x + at.y).is_finite() => {
                self.exposure_ms = elapsed_ms;
                self.click = elapsed_ms.map(|time_ms| Click { at, time_ms, input });
            }
            Event::Viewport(new)
                if self
                    .viewport
                    .is_some_and(|old| old.sideways != new.sideways) =>
            {
                self.flags.raise(Flag::Rotated, "the phone was turned");
            }
            _ => self.flags.notice(event),
        }
    }

    fn judge_time(&mut self) {
        let Some(exposure_ms) = self.exposure_ms else {
            return self.flags.raise(
                Flag::Interrupted,
                "the page closed while the picture showed",
            );
        };
        match self.task.seconds.map(|seconds| 1000.0 * seconds) {
            Some(planned_ms)
                if (exposure_ms - planned_ms).abs()
                    > EXPOSURE_SLACK_MS.max(EXPOSURE_SLACK_SHARE * planned_ms) =>
            {
                self.flags.raise(
                    Flag::ExposureOff,
                    format!("the picture showed for {exposure_ms:.0} ms, and not {planned_ms:.0}"),
                );
            }
            None if exposure_ms < QUICKEST_MS => {
                self.flags.raise(Flag::UncleanTouch, "too soon after Start")
            }
            None if exposure_ms > LAPSE_MS => {
                self.flags.raise(Flag::Lapse, "the click took over 60 s")
            }
            _ => {}
        }
    }

    /// Where the picture lay in the viewport, this long after its first frame.
    pub fn place_at(&self, elapsed_ms: f64) -> Option<ScreenBox> {
        let place = latest(&self.places, elapsed_ms, |&(t_ms, _)| t_ms).or(self.places.first());
        place.map(|&(_, area)| area)
    }

    pub fn is_hit(&self) -> Option<bool> {
        self.task.is_hit(self.click?.at)
    }

    /// Whether the task is free of the flags that make it unreliable. Zooming in is allowed.
    pub fn is_usable(&self) -> bool {
        let spoiling = [
            Flag::Interrupted,
            Flag::Rotated,
            Flag::Slept,
            Flag::UncleanTouch,
            Flag::Lapse,
            Flag::ExposureOff,
            Flag::SecondExposure,
        ];
        !spoiling.into_iter().any(|flag| self.flags.has(flag))
    }
}
