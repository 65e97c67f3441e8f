//! The rules of a picture task: which press counts as its click, and when it is over.

use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::menu::Input;

use super::event::PictureEvent;
use super::plan::Task;
use crate::session::event::{Event, Timed};
use crate::session::log::Stored;
use crate::session::plan::Step;
use crate::session::pointer::Contact;
use crate::session::reaction::{Next, Phase, Reaction};

/// Two touches at most this far apart, in CSS px, are on the same spot.
const SAME_SPOT_PX: f32 = 24.0;
/// A press this soon after Start, and on the same spot, is the second half of a double tap.
const DOUBLE_TAP_MS: f64 = 350.0;

#[derive(Debug, Clone, Copy, Default)]
pub struct PictureMachine {
    phase: Phase,
    /// When and where Start was pressed.
    started_ms: f64,
    start_spot: Option<Point>,
    /// Where the picture lies in the viewport.
    shown: Option<ScreenBox>,
    /// The press that a release would complete, and its place in the file's pixels.
    press: Option<(Contact, Point)>,
    click: Option<Point>,
}

fn is_same_spot(a: Point, b: Point) -> bool {
    (a.x - b.x).abs().max((a.y - b.y).abs()) <= SAME_SPOT_PX
}

impl PictureMachine {
    pub(crate) fn phase(&self) -> Phase {
        self.phase
    }

    /// The current task's click, in the file's pixels. The page shows it briefly, and then continues.
    pub fn click(&self) -> Option<Point> {
        self.click
    }

    pub(crate) fn react(&mut self, step: &Step, timed: &Timed) -> Reaction {
        let Some(task) = step.picture() else {
            return Reaction::to_continue(&timed.event);
        };
        let awaits_click = task.seconds.is_none() && self.click.is_none();
        match (self.phase, &timed.event) {
            (Phase::Prompt, Event::PointerDown(contact)) => self.start_spot = Some(contact.at),
            (Phase::Prompt, Event::Picture(PictureEvent::Started)) => {
                self.started_ms = timed.t_ms;
                self.phase = Phase::Revealing {
                    started_ms: timed.t_ms,
                };
            }
            (Phase::Revealing { .. }, Event::Picture(PictureEvent::Shown)) => {
                self.phase = Phase::Open
            }
            (_, Event::Picture(PictureEvent::Placed { area })) => self.shown = Some(*area),
            (Phase::Open, Event::PointerDown(contact)) if awaits_click => {
                self.press(task, *contact, timed.t_ms)
            }
            (Phase::Open, Event::PointerUp(contact)) => return self.release(*contact),
            // The browser cancels a touch that turns into scrolling or zooming.
            (_, Event::PointerCancel { .. }) => self.press = None,
            (Phase::Open, Event::Continue | Event::Picture(PictureEvent::Hidden))
                if !awaits_click =>
            {
                *self = Self::default();
                return Reaction {
                    outcome: None,
                    next: Next::Advance,
                };
            }
            _ => {}
        }
        Reaction::default()
    }

    fn press(&mut self, task: &Task, contact: Contact, t_ms: f64) {
        let is_second_finger = self
            .press
            .take()
            .is_some_and(|(first, _)| first.id != contact.id);
        let is_double_tap = t_ms - self.started_ms < DOUBLE_TAP_MS
            && self
                .start_spot
                .is_some_and(|spot| is_same_spot(spot, contact.at));
        if contact.on.is_some() && !is_second_finger && !is_double_tap {
            self.press = self
                .shown
                .map(|shown| (contact, task.in_file(contact.at, shown)));
        }
    }

    fn release(&mut self, release: Contact) -> Reaction {
        let Some((press, at)) = self.press.take_if(|(press, _)| press.id == release.id) else {
            return Reaction::default();
        };
        // A drag is an attempt to scroll, and not a click.
        if !is_same_spot(press.at, release.at) {
            return Reaction::default();
        }
        self.click = Some(at);
        let input: Input = press.kind.input();
        Reaction {
            outcome: Some(PictureEvent::Clicked { at, input }.into()),
            next: Next::Stay,
        }
    }
}

/// Finds when Start was pressed, given the events of one attempt at a task. From then on the task is
/// used up, since the person has seen the picture.
pub(crate) fn started_ms(events: &[Stored]) -> Option<f64> {
    let is_start =
        |stored: &&Stored| matches!(stored.timed.event, Event::Picture(PictureEvent::Started));
    events.iter().find(is_start).map(|stored| stored.timed.t_ms)
}
