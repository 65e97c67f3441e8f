//! What the designer has done in a design, as a recording. The task's clock runs only while they
//! are using the design.

use serde::{Deserialize, Serialize};
use tapsight_data::geometry::Point;
use tapsight_data::group::Group;
use tapsight_data::picture::element::Element;
use tapsight_data::recording::{Recording, Region, Screen};
use tapsight_data::tracks::ScrollSample;
use tapsight_protocol::RecordingUpdate;
use tapsight_stimuli::dom::now_ms;
use tapsight_study::kinds::editing::event::EditingEvent;
use tapsight_study::kinds::editing::recorder::Recorder;
use tapsight_study::session::event::{Event, Timed};

/// The clock stops this long after the last input.
const IDLE_MS: f64 = 15_000.0;
/// A saved task keeps at most this many of the mouse's samples, so that the browser has room for it.
const SAVED_MOVES: usize = 30_000;

/// A task as it is kept through a reload.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedTask {
    pub arrangement: String,
    recording: Recording,
}

pub(super) struct Task {
    /// Identifies the design as it was arranged. A task says nothing about another arrangement.
    pub arrangement: String,
    recorder: Recorder,
    /// Everything that has been taken from the recorder so far.
    whole: Recording,
    /// The dialogs that were opened before a reload, which the new recorder has not seen.
    earlier_dialogs: Vec<Region>,
    /// The scrolling that `whole` does not have yet.
    scrolls: Vec<ScrollSample>,
    scroll_px: f32,
    /// The caret's place on the page, from which its place on the screen follows.
    caret: Option<Point>,
    /// The generation of the worker that has been sent `whole`, if any has.
    pub sent_to: Option<u32>,
    /// The task's own time at the last input, or at which its clock stopped.
    task_ms: f64,
    /// The page's time at the last input. It is `None` while the clock is stopped.
    input_page_ms: Option<f64>,
}

impl Task {
    pub fn new(arrangement: String, [width, height]: [f32; 2]) -> Self {
        let whole = Recording::new("live".into(), String::new(), Screen::new(width, height));
        Self {
            arrangement,
            recorder: Recorder::new(whole.clone(), 0.0),
            whole,
            earlier_dialogs: Vec::new(),
            scrolls: Vec::new(),
            scroll_px: 0.0,
            caret: None,
            sent_to: None,
            task_ms: 0.0,
            input_page_ms: None,
        }
    }

    /// Goes on from a task that was done in the same arrangement.
    pub fn resume(&mut self, SavedTask { recording, .. }: SavedTask) {
        if recording.check().is_err() {
            return;
        }
        // This discards the recorder's sample for the time 0, which would come out of order.
        self.recorder.take(0.0);
        let end_ms = recording.duration_ms;
        let dialogs = recording
            .regions
            .iter()
            .filter(|region| region.group == Group::Window);
        let closed = |dialog: &Region| Region {
            until_ms: dialog.until_ms.or(Some(end_ms)),
            ..dialog.clone()
        };
        self.earlier_dialogs = dialogs.map(closed).collect();
        self.task_ms = end_ms;
        self.whole = recording;
    }

    pub fn saved(&mut self) -> SavedTask {
        // The worker will not get this part as an update, so it is sent everything again.
        self.take_from_recorder();
        self.sent_to = None;
        SavedTask {
            arrangement: self.arrangement.clone(),
            recording: Recording {
                elements: Vec::new(),
                ..self.whole.with_fewer_moves(SAVED_MOVES)
            },
        }
    }

    /// Sets what has been found in the design's picture.
    pub fn set_elements(&mut self, elements: &[Element]) {
        if self.whole.elements != elements {
            self.whole.elements = elements.to_vec();
            self.sent_to = None;
        }
    }

    /// Converts a time on the page's clock to the task's clock.
    fn task_ms_at(&self, page_ms: f64) -> f64 {
        self.task_ms
            + self
                .input_page_ms
                .map_or(0.0, |then_ms| (page_ms - then_ms).min(IDLE_MS))
    }

    pub fn duration_ms(&self) -> f64 {
        self.task_ms_at(now_ms())
    }

    pub fn has_begun(&self) -> bool {
        self.task_ms != 0.0 || self.input_page_ms.is_some()
    }

    pub fn is_running(&self) -> bool {
        self.input_page_ms
            .is_some_and(|then_ms| now_ms() - then_ms < IDLE_MS)
    }

    pub fn stop(&mut self) {
        self.task_ms = self.duration_ms();
        self.input_page_ms = None;
    }

    /// Notes that the design is now scrolled this far. It takes effect with the next input.
    pub fn set_scroll(&mut self, top_px: f32) {
        self.scroll_px = top_px;
    }

    /// Records a change of the scroll position, which also moves the caret on the screen.
    fn record_scroll(&mut self, task_ms: f64) {
        let last = self.scrolls.last().or(self.whole.scroll.last()).copied();
        if last.map_or(0.0, |last| last.top_px) == self.scroll_px {
            return;
        }
        self.scrolls.push(ScrollSample {
            t_ms: task_ms.max(last.map_or(0.0, |last| last.t_ms)),
            top_px: self.scroll_px,
        });
        if let Some(at) = self.caret {
            let at = Some(self.on_screen(at));
            self.recorder
                .add(task_ms, &EditingEvent::Caret { at }.into());
        }
    }

    fn on_screen(&self, on_page: Point) -> Point {
        Point {
            y: on_page.y - self.scroll_px,
            ..on_page
        }
    }

    /// Adds an event whose positions are on the page, and not on the screen.
    pub fn add(&mut self, Timed { t_ms, mut event }: Timed) {
        let task_ms = self.task_ms_at(t_ms);
        if matches!(
            event,
            Event::PointerMove { .. }
                | Event::PointerDown(_)
                | Event::Editing(EditingEvent::KeyDown { .. })
                | Event::Editing(EditingEvent::Edit { .. })
                | Event::Editing(EditingEvent::Scroll { .. })
        ) {
            self.task_ms = task_ms;
            self.input_page_ms = Some(t_ms);
            self.record_scroll(task_ms);
        }
        match &mut event {
            Event::PointerMove { at } => *at = self.on_screen(*at),
            Event::PointerDown(contact) => contact.at = self.on_screen(contact.at),
            Event::Editing(EditingEvent::Caret { at }) => {
                self.caret = *at;
                *at = at.map(|at| self.on_screen(at));
            }
            _ => {}
        }
        self.recorder.add(task_ms, &event);
    }

    /// Moves what is new into `whole`, and returns that part.
    fn take_from_recorder(&mut self) -> Recording {
        let mut tail = self.recorder.take(self.duration_ms());
        tail.regions.extend_from_slice(&self.earlier_dialogs);
        tail.scroll = std::mem::take(&mut self.scrolls);
        self.whole.append(tail.clone());
        tail
    }

    /// Returns the part of the recording that the worker of this `generation` has not been sent
    /// yet. `second` is whether this is design B's recording.
    pub fn update(&mut self, second: bool, generation: u32) -> RecordingUpdate {
        let tail = self.take_from_recorder();
        let fresh = self.sent_to.replace(generation) != Some(generation);
        RecordingUpdate::new(second, fresh, if fresh { &self.whole } else { &tail })
    }
}
