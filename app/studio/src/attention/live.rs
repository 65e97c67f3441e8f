//! Keeps the prediction from a design's boxes and the designer's input up to date.

use std::sync::Arc;

use gloo::timers::callback::Interval;
use leptos::prelude::*;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::recording::Recording;
use tapsight_project::Side;
use tapsight_project::screen::{EDITOR_PX, ScreenDesign};
use tapsight_protocol::{Answer, RecordingUpdate, Request};
use tapsight_stimuli::EventSink;
use tapsight_stimuli::dom::listen;
use tapsight_study::kinds::editing::event::EditingEvent;
use tapsight_study::session::event::{Event, Timed};

use super::page::{Outcome, Page};
use super::task::{SavedTask, Task};
use crate::models::status::Prediction;
use crate::remembered;

/// How often the live map is refreshed. It changes even without new input, as earlier input slides
/// out of the model's window.
const TICK_MS: u32 = 100;
const EARLIER_TASKS: usize = 5;

/// The task in one design.
#[derive(Clone, Copy)]
pub(super) struct Live {
    page: Page,
    side: Side,
    pub task: StoredValue<Task>,
    /// The tasks from before a reload or in other arrangements, which undo may bring back.
    earlier: StoredValue<Vec<SavedTask>>,
    needs_new_map: Trigger,
}

impl Live {
    pub fn new(page: Page, side: Side) -> Self {
        let live = Self {
            page,
            side,
            task: StoredValue::new(Task::new(String::new(), EDITOR_PX)),
            earlier: StoredValue::new(Vec::from_iter(remembered::read(&format!("task-{side}")))),
            needs_new_map: Trigger::new(),
        };
        // Storing the timer keeps it running until the pane is removed.
        StoredValue::new_local(Interval::new(TICK_MS, move || {
            if live.is_watched() && live.task.read_value().is_running() && !document().hidden() {
                live.refresh();
            }
        }));
        listen(&window(), "pagehide", move |_: &web_sys::Event| {
            live.remember()
        });
        on_cleanup(move || live.remember());
        live.follow();
        live
    }

    fn outcome(self) -> Outcome {
        self.page.outcome(self.side)
    }

    fn is_watched(self) -> bool {
        self.page.mode.get_untracked() == Mode::Online
    }

    fn refresh(self) {
        if !matches!(
            *self.outcome().prediction.read_untracked(),
            Prediction::Failed(_)
        ) {
            self.needs_new_map.notify();
        }
    }

    fn remember(self) {
        if let Some(saved) = self.task.try_update_value(Task::saved) {
            remembered::write(&format!("task-{}", self.side), &saved);
        }
    }

    fn note_whether_begun(self) {
        let has_begun = self.task.read_value().has_begun();
        let signal = self.outcome().has_begun;
        signal.maybe_update(|known| std::mem::replace(known, has_begun) != has_begun);
    }

    /// Makes sure that the task belongs to this arrangement of the design, on a screen of `size`. It
    /// goes on from any earlier task in the same arrangement. The caller is run again for
    /// "New task".
    pub fn begin(self, arrangement: String, size: [f32; 2]) {
        let arrangement = format!("{arrangement} {}", self.page.studio.restarts.get());
        if self.task.read_value().arrangement != arrangement {
            let mut task = Task::new(arrangement, size);
            let mut earlier = self.earlier.write_value();
            let same = earlier
                .iter()
                .position(|saved| saved.arrangement == task.arrangement);
            if let Some(index) = same {
                task.resume(earlier.remove(index));
            }
            let mut left = std::mem::replace(&mut *self.task.write_value(), task);
            if left.has_begun() {
                earlier.insert(0, left.saved());
                earlier.truncate(EARLIER_TASKS);
            }
        }
        self.note_whether_begun();
        self.needs_new_map.notify();
    }

    /// Where the design sends the designer's input.
    pub fn log(self) -> EventSink {
        EventSink(Callback::new(move |timed: Timed| {
            let is_region = matches!(timed.event, Event::Editing(EditingEvent::Region { .. }));
            if !(self.is_watched() || is_region) {
                return;
            }
            let is_finished = timed.event == Event::Continue;
            self.task.write_value().add(timed);
            self.note_whether_begun();
            if is_finished {
                self.page.mode.set(Mode::Static);
            } else {
                self.refresh();
            }
        }))
    }

    /// Stops the task's clock outside the live view, and tells the other views how long it ran.
    fn pause_unless_live(self, mode: Mode) {
        if mode != Mode::Online {
            self.task.write_value().stop();
        }
        let duration_ms = self.task.read_value().duration_ms();
        self.outcome().duration_ms.maybe_update(|known_ms| {
            let has_changed = std::mem::replace(known_ms, duration_ms) != duration_ms;
            has_changed && mode != Mode::Online
        });
    }

    /// The request for a view's map. Until the task has begun, that is the map of `unused`.
    fn request(
        self,
        mode: Mode,
        method: Method,
        unused: &Recording,
        page_px: Option<f32>,
    ) -> Request {
        let second = self.side == Side::B;
        let mut task = self.task.write_value();
        let mode = if task.has_begun() { mode } else { Mode::Layout };
        let at_ms =
            (mode == Mode::Offline).then(|| self.page.scrubber.t_ms().min(task.duration_ms()));
        let update = if mode == Mode::Layout {
            task.sent_to = None;
            RecordingUpdate::new(second, true, unused)
        } else {
            task.update(second, self.page.studio.models.generation())
        };
        Request::Frame {
            update,
            method,
            mode,
            at_ms,
            page_px,
        }
    }

    fn follow(self) {
        let Self { page, side, .. } = self;
        let outcome = self.outcome();
        let unused = page.designs.part(side, ScreenDesign::unused);
        let page_px = page
            .designs
            .part(side, |design| Some(design.shown_picture()?.size[1]));
        let ask = move || {
            self.needs_new_map.track();
            let mode = page.mode.get();
            let method = page.method.get();
            self.pause_unless_live(mode);
            if outcome.shows_glance.get() {
                outcome.map.set(None);
                return None;
            }
            let glance = outcome.glance.get().filter(|_| outcome.has_image.get());
            let waits_for_elements = outcome.has_image.get() && glance.is_none();
            if waits_for_elements {
                return None;
            }
            if let Some(glance) = glance {
                self.task.write_value().set_elements(&glance.elements);
            }
            let request = self.request(mode, method, &unused.read(), page_px.get());
            Some((request, (mode, method)))
        };
        page.studio.models.follow(ask, move |reply, asked| {
            if reply.is_err() {
                self.task.write_value().sent_to = None;
            }
            if asked == (page.mode.get_untracked(), page.method.get_untracked()) {
                Prediction::note(outcome.prediction, &reply);
                outcome.map.set(match reply {
                    Ok(Answer::Map(map)) => Some(Arc::new(map)),
                    _ => None,
                });
            }
        });
        Effect::new(move || {
            page.mode.track();
            page.method.track();
            outcome.prediction.set(Prediction::Loading);
        });
    }
}
