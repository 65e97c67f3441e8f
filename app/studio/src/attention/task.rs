//! What the designer has done in a design, as a recording. Its clock runs only while they are at
//! it.

use tapsight_data::recording::{Recording, Screen};
use tapsight_protocol::Stretch;
use tapsight_stimuli::dom::now_ms;
use tapsight_study::derive::recordings::Recorder;
use tapsight_study::event::{Event, Timed};

/// The clock stops this long after the last input.
const IDLE_MS: f64 = 15_000.0;

pub(super) struct Task {
    recorder: Recorder,
    /// All that the recorder has handed over.
    whole: Recording,
    /// The generation of the worker that holds `whole`.
    pub sent_to: Option<u32>,
    /// The task's time and the page's at the last input, unless the clock has stopped at that task
    /// time.
    clock: (f64, Option<f64>),
}

impl Task {
    pub fn new([width, height]: [f32; 2]) -> Self {
        let whole = Recording::new("live".into(), String::new(), Screen::new(width, height));
        Self {
            recorder: Recorder::new(whole.clone(), 0.0),
            whole,
            sent_to: None,
            clock: (0.0, None),
        }
    }

    fn at(&self, page_ms: f64) -> f64 {
        self.clock.0
            + self
                .clock
                .1
                .map_or(0.0, |then_ms| (page_ms - then_ms).min(IDLE_MS))
    }

    pub fn duration_ms(&self) -> f64 {
        self.at(now_ms())
    }

    pub fn has_begun(&self) -> bool {
        self.clock != (0.0, None)
    }

    pub fn is_running(&self) -> bool {
        self.clock
            .1
            .is_some_and(|then_ms| now_ms() - then_ms < IDLE_MS)
    }

    pub fn stop(&mut self) {
        self.clock = (self.duration_ms(), None);
    }

    pub fn add(&mut self, Timed { t_ms, event }: &Timed) {
        let task_ms = self.at(*t_ms);
        if matches!(
            event,
            Event::PointerMove { .. }
                | Event::PointerDown(_)
                | Event::KeyDown { .. }
                | Event::Edit { .. }
        ) {
            self.clock = (task_ms, Some(*t_ms));
        }
        self.recorder.add(task_ms, event);
    }

    /// What a worker of this `generation` lacks.
    pub fn stretch(&mut self, second: bool, generation: u32) -> Stretch {
        let tail = self.recorder.take(self.duration_ms());
        let fresh = self.sent_to.replace(generation) != Some(generation);
        self.whole.append(tail.clone());
        Stretch::new(second, fresh, if fresh { &self.whole } else { &tail })
    }
}
