//! What the designer has done in a design, as a recording. The task's clock runs only while they
//! are using the design.

use tapsight_data::recording::{Recording, Screen};
use tapsight_protocol::RecordingUpdate;
use tapsight_stimuli::dom::now_ms;
use tapsight_study::kinds::editing::event::EditingEvent;
use tapsight_study::kinds::editing::recorder::Recorder;
use tapsight_study::session::event::{Event, Timed};

/// The clock stops this long after the last input.
const IDLE_MS: f64 = 15_000.0;

pub(super) struct Task {
    recorder: Recorder,
    /// Everything that has been taken from the recorder so far.
    whole: Recording,
    /// The generation of the worker that has been sent `whole`, if any has.
    pub sent_to: Option<u32>,
    /// The task's own time at the last input, or at which its clock stopped.
    task_ms: f64,
    /// The page's time at the last input. It is `None` while the clock is stopped.
    input_page_ms: Option<f64>,
}

impl Task {
    pub fn new([width, height]: [f32; 2]) -> Self {
        let whole = Recording::new("live".into(), String::new(), Screen::new(width, height));
        Self {
            recorder: Recorder::new(whole.clone(), 0.0),
            whole,
            sent_to: None,
            task_ms: 0.0,
            input_page_ms: None,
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

    pub fn add(&mut self, Timed { t_ms, event }: &Timed) {
        let task_ms = self.task_ms_at(*t_ms);
        if matches!(
            event,
            Event::PointerMove { .. }
                | Event::PointerDown(_)
                | Event::Editing(EditingEvent::KeyDown { .. })
                | Event::Editing(EditingEvent::Edit { .. })
        ) {
            self.task_ms = task_ms;
            self.input_page_ms = Some(*t_ms);
        }
        self.recorder.add(task_ms, event);
    }

    /// Returns the part of the recording that the worker of this `generation` has not been sent
    /// yet. `second` is whether this is design B's recording.
    pub fn update(&mut self, second: bool, generation: u32) -> RecordingUpdate {
        let tail = self.recorder.take(self.duration_ms());
        let fresh = self.sent_to.replace(generation) != Some(generation);
        self.whole.append(tail.clone());
        RecordingUpdate::new(second, fresh, if fresh { &self.whole } else { &tail })
    }
}
