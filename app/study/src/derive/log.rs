//! Puts a session's stored events in order, and finds which steps they hold.

use std::ops::Range;

use tapsight_data::named_enum;

use crate::event::{Event, Timed, Viewport};
use crate::plan::{Plan, Step};

/// An event under its key within a session.
#[derive(Debug, Clone, PartialEq)]
pub struct Stored {
    pub load: u32,
    pub number: u32,
    pub timed: Timed,
}

pub struct Log {
    /// In order of page load and number.
    pub events: Vec<Stored>,
    /// Events that came later under a key that was taken, with other content.
    pub conflicts: Vec<Stored>,
    /// The number of the latest page load, which may have no events yet.
    pub loads: u32,
}

/// Events that must exist, since a later one of their page load is stored.
#[derive(Debug, Clone, PartialEq)]
pub struct Gap {
    pub load: u32,
    pub numbers: Range<u32>,
}

impl std::fmt::Display for Gap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "events {} to {} of page load {}", self.numbers.start, self.numbers.end - 1, self.load)
    }
}

impl Log {
    /// Of several `events` with one key, the first given counts.
    pub fn new(mut events: Vec<Stored>, loads: u32) -> Self {
        events.sort_by_key(|event| (event.load, event.number));
        let mut previous = None;
        let repeats =
            |event: &mut Stored| previous.replace((event.load, event.number)) == Some((event.load, event.number));
        let conflicts = events.extract_if(.., repeats).collect();
        Self { events, conflicts, loads }
    }

    pub fn gaps(&self) -> Vec<Gap> {
        let mut expected = (0, 0);
        let mut gaps = Vec::new();
        for &Stored { load, number, .. } in &self.events {
            let first_missing = if load == expected.0 { expected.1 } else { 0 };
            gaps.extend((number > first_missing).then_some(Gap { load, numbers: first_missing..number }));
            expected = (load, number + 1);
        }
        gaps
    }

    /// The first gaps, in words.
    pub fn missing(&self) -> Option<String> {
        let gaps: Vec<String> = self.gaps().iter().take(20).map(ToString::to_string).collect();
        (!gaps.is_empty()).then(|| gaps.join(", "))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Event> + Clone {
        self.events.iter().map(|stored| &stored.timed.event)
    }
}

/// One go at one step: the unbroken run of events from its start.
#[derive(Debug, Clone)]
pub struct Attempt<'a> {
    pub step: usize,
    pub load: u32,
    pub events: &'a [Stored],
    /// Whether the step ended in it.
    pub ended: bool,
    /// A later page load did the step again, because this attempt had not arrived.
    pub superseded: bool,
    /// The window at its start.
    pub viewport: Option<Viewport>,
    /// The Unix time of its clock's zero.
    pub wall_ms: Option<f64>,
}

impl Attempt<'_> {
    pub fn timed(&self) -> impl Iterator<Item = (f64, &Event)> + Clone {
        self.events.iter().map(|stored| (stored.timed.t_ms, &stored.timed.event))
    }

    /// The Unix time of its clock's zero as it stood at `t_ms`. A device's sleep moves it.
    pub fn wall_ms_at(&self, t_ms: f64) -> Option<f64> {
        let so_far = self.timed().take_while(|&(at_ms, _)| at_ms <= t_ms);
        so_far.filter_map(|(_, event)| event.wall_ms()).last().or(self.wall_ms)
    }

    /// The time of the first event that equals `wanted`.
    pub fn time_of(&self, wanted: &Event) -> Option<f64> {
        self.timed().find(|(_, event)| *event == wanted).map(|(t_ms, _)| t_ms)
    }
}

named_enum! {
    pub enum Status { Complete = "complete", Unfinished = "unfinished", Withdrawn = "withdrawn" }
}

/// A log read against its plan.
pub struct History<'a> {
    pub plan: &'a Plan,
    pub log: &'a Log,
    /// In order of step, then of page load.
    pub attempts: Vec<Attempt<'a>>,
    /// The first step that is not stored.
    pub next_step: usize,
}

impl<'a> History<'a> {
    pub fn new(plan: &'a Plan, log: &'a Log) -> Self {
        let mut attempts = attempts(log);
        attempts.retain(|attempt| attempt.step < plan.steps.len());
        attempts.sort_by_key(|attempt| (attempt.step, attempt.load));

        // A trial that a reload cut off is not repeated, since the person has seen the menu.
        let passes = |attempt: &Attempt| {
            let is_trial = matches!(plan.steps[attempt.step], Step::Trial(_));
            let to_repeat =
                plan.repeat_errors && attempt.timed().any(|(_, event)| matches!(event, Event::Selected { .. }));
            attempt.ended
                || (is_trial && !to_repeat && attempt.load < log.loads && attempt.time_of(&Event::Started).is_some())
        };
        let mut next_step = 0;
        for of_step in attempts.chunk_by_mut(|a, b| a.step == b.step) {
            let Some(load) = of_step.iter().rfind(|attempt| passes(attempt)).map(|attempt| attempt.load) else {
                continue;
            };
            next_step += usize::from(of_step[0].step == next_step);
            for attempt in of_step {
                attempt.superseded = attempt.load < load && passes(attempt);
            }
        }
        Self { plan, log, attempts, next_step }
    }

    /// Complete when every step is stored and the last page load has no gap, so an abandoned browser cannot block it.
    pub fn status(&self) -> Status {
        let last_load = self.log.events.last().map(|event| event.load);
        if self.log.iter().any(|event| *event == Event::Withdrew) {
            Status::Withdrawn
        } else if self.next_step == self.plan.steps.len()
            && self.log.gaps().iter().all(|gap| Some(gap.load) != last_load)
        {
            Status::Complete
        } else {
            Status::Unfinished
        }
    }

    /// How many steps are stored, and which events are known to be missing.
    pub fn progress(&self) -> String {
        let missing = self.log.missing().map_or(String::new(), |ranges| format!("; missing {ranges}"));
        format!("{} of {} steps stored{missing}", self.next_step, self.plan.steps.len())
    }

    /// The attempts that the tables are made of, each with its step.
    pub fn counted(&self) -> impl Iterator<Item = (&'a Step, &Attempt<'a>)> {
        self.attempts
            .iter()
            .filter(|attempt| !attempt.superseded)
            .map(|attempt| (&self.plan.steps[attempt.step], attempt))
    }

    /// Question and answer, in the order asked.
    pub fn answers(&self) -> impl Iterator<Item = (&str, &str)> {
        let given = self.counted().filter(|(_, attempt)| attempt.ended).flat_map(|(_, attempt)| attempt.timed());
        given.filter_map(|(_, event)| match event {
            Event::Answer { question, value } => Some((question.as_str(), value.as_str())),
            _ => None,
        })
    }
}

fn attempts(log: &Log) -> Vec<Attempt<'_>> {
    let mut attempts = Vec::new();
    for of_load in log.events.chunk_by(|a, b| a.load == b.load) {
        let (mut viewport, mut wall_ms) = (None, None);
        let same_attempt = |a: &Stored, b: &Stored| {
            let boundary =
                matches!(a.timed.event, Event::StepEnd { .. }) || matches!(b.timed.event, Event::StepStart { .. });
            a.number + 1 == b.number && !boundary
        };
        for events in of_load.chunk_by(same_attempt) {
            if let Event::StepStart { step } = events[0].timed.event {
                let ended = events[events.len() - 1].timed.event == Event::StepEnd { step };
                attempts.push(Attempt {
                    step,
                    load: events[0].load,
                    events,
                    ended,
                    superseded: false,
                    viewport,
                    wall_ms,
                });
            }
            for stored in events {
                wall_ms = stored.timed.event.wall_ms().or(wall_ms);
                if let Event::Viewport(new) = stored.timed.event {
                    viewport = Some(new);
                }
            }
        }
    }
    attempts
}
