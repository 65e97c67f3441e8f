//! Compares a log with its plan, to find which steps were done and which attempt at each one
//! counts.

use std::collections::HashMap;

use tapsight_data::named_enum;

use super::event::Event;
use super::log::{Log, Stored};
use super::plan::{Plan, Step};
use super::viewport::Viewport;
use crate::kinds::rules;

/// One attempt at one step: the unbroken run of events from the step's start.
#[derive(Debug, Clone)]
pub struct Attempt<'a> {
    pub step: usize,
    pub load: u32,
    pub events: &'a [Stored],
    /// Whether the step was completed in this attempt.
    pub ended: bool,
    /// Whether another page load's attempt at the step counts instead of this one.
    pub superseded: bool,
    /// Whether the person had begun the step before, in an attempt that is superseded.
    pub is_second_exposure: bool,
    /// The window at the start of the attempt.
    pub viewport: Option<Viewport>,
    /// The Unix time at which the page's clock read zero, as known at the start of the attempt.
    pub wall_ms: Option<f64>,
    /// A sort key that puts the attempts of all page loads in the order in which they happened.
    order_ms: f64,
}

impl Attempt<'_> {
    pub fn timed(&self) -> impl Iterator<Item = (f64, &Event)> + Clone {
        self.events
            .iter()
            .map(|stored| (stored.timed.t_ms, &stored.timed.event))
    }

    /// The Unix time at which the page's clock read zero, as known at `t_ms`. It changes when the
    /// device sleeps.
    pub fn wall_ms_at(&self, t_ms: f64) -> Option<f64> {
        let so_far = self.timed().take_while(|&(at_ms, _)| at_ms <= t_ms);
        so_far
            .filter_map(|(_, event)| event.wall_ms())
            .last()
            .or(self.wall_ms)
    }

    /// The time of the first event that equals `wanted`.
    pub fn time_of(&self, wanted: impl Into<Event>) -> Option<f64> {
        let wanted = wanted.into();
        self.timed()
            .find(|(_, event)| **event == wanted)
            .map(|(t_ms, _)| t_ms)
    }

    /// The Unix time at which the person asked for the stimulus, or else at which the step began.
    fn began_ms(&self, plan: &Plan) -> f64 {
        let revealed_ms = rules::revealed_ms(&plan.steps[self.step], self.events);
        let t_ms = revealed_ms.unwrap_or(self.events[0].timed.t_ms);
        self.wall_ms_at(t_ms).unwrap_or(0.0) + t_ms
    }

    fn uses_up_its_step(&self, plan: &Plan) -> bool {
        rules::uses_up_step(&plan.own, &plan.steps[self.step], self.events)
    }
}

named_enum! {
    pub enum Status { Complete = "complete", Unfinished = "unfinished", Withdrawn = "withdrawn" }
}

/// A session's log, divided into attempts at the steps of its plan.
pub struct History<'a> {
    pub plan: &'a Plan,
    pub log: &'a Log,
    /// The attempts, sorted by step and then by time.
    pub attempts: Vec<Attempt<'a>>,
    /// The first step that is not stored.
    pub next_step: usize,
}

impl<'a> History<'a> {
    pub fn new(plan: &'a Plan, log: &'a Log) -> Self {
        let mut attempts = attempts(log);
        attempts.retain(|attempt| attempt.step < plan.steps.len());
        place_in_time(&mut attempts, plan);
        attempts.sort_by(|a, b| a.step.cmp(&b.step).then(a.order_ms.total_cmp(&b.order_ms)));
        let mut next_step = log.erased_after.unwrap_or(0);
        for at_step in attempts.chunk_by_mut(|a, b| a.step == b.step) {
            if choose_attempt(at_step, plan, log.loads) && at_step[0].step == next_step {
                next_step += 1;
            }
        }
        Self {
            plan,
            log,
            attempts,
            next_step,
        }
    }

    /// A session is complete when every step is stored and its last page load has no gap. Gaps in
    /// earlier page loads are allowed, so that events left in an abandoned browser cannot block it.
    pub fn status(&self) -> Status {
        let last_load = self.log.events.last().map(|event| event.load);
        if self.log.erased_after.is_some() || self.log.iter().any(|event| *event == Event::Withdrew)
        {
            Status::Withdrawn
        } else if self.next_step == self.plan.steps.len()
            && self
                .log
                .gaps()
                .iter()
                .all(|gap| Some(gap.load) != last_load)
        {
            Status::Complete
        } else {
            Status::Unfinished
        }
    }

    /// How many steps are stored, and which events are known to be missing.
    pub fn progress(&self) -> String {
        let missing = self
            .log
            .missing()
            .map_or(String::new(), |ranges| format!("; missing {ranges}"));
        let state = if self.log.erased_after.is_some() {
            "done, and erased"
        } else {
            "stored"
        };
        format!(
            "{} of {} steps {state}{missing}",
            self.next_step,
            self.plan.steps.len()
        )
    }

    /// The attempts that the tables are made of, each with its step.
    pub fn counted(&self) -> impl Iterator<Item = (&'a Step, &Attempt<'a>)> {
        self.attempts
            .iter()
            .filter(|attempt| !attempt.superseded)
            .map(|attempt| (&self.plan.steps[attempt.step], attempt))
    }
}

/// Chooses which of one step's attempts counts, marks those that it supersedes, and returns whether
/// the step is done.
///
/// The first complete attempt counts. If there is none, a trial that a reload cut off counts and is
/// not repeated, since the person has already seen the menu.
fn choose_attempt(attempts: &mut [Attempt], plan: &Plan, latest_load: u32) -> bool {
    let is_cut_off =
        |attempt: &Attempt| attempt.load < latest_load && attempt.uses_up_its_step(plan);
    let complete = attempts.iter().position(|attempt| attempt.ended);
    let Some(chosen) = complete.or_else(|| attempts.iter().position(is_cut_off)) else {
        return false;
    };
    // Not every earlier attempt is superseded. The earlier parts of a task still count, and so do
    // wrong selections that the study made the person repeat.
    for attempt in &mut attempts[..chosen] {
        attempt.superseded = attempt.uses_up_its_step(plan);
    }
    attempts[chosen].is_second_exposure =
        attempts[..chosen].iter().any(|attempt| attempt.superseded);
    for attempt in &mut attempts[chosen + 1..] {
        attempt.superseded = true;
    }
    true
}

/// Sets each attempt's `order_ms` from its device's wall clock. `attempts` must be in order of page
/// load.
///
/// If a page load seems to begin before the step that it resumed after, its clock must be wrong,
/// and it is put after all earlier page loads.
fn place_in_time(attempts: &mut [Attempt], plan: &Plan) {
    let mut first_done_ms: HashMap<usize, f64> = HashMap::new();
    let mut latest_ms = f64::MIN;
    for load_attempts in attempts.chunk_by_mut(|a, b| a.load == b.load) {
        let began_ms = load_attempts[0].began_ms(plan);
        let earliest_ms = load_attempts[0]
            .step
            .checked_sub(1)
            .and_then(|before| first_done_ms.get(&before));
        let behind_ms = if earliest_ms.is_some_and(|&earliest_ms| began_ms < earliest_ms) {
            latest_ms - began_ms
        } else {
            0.0
        };
        // A wall clock can be set back, but a page load's own attempts keep their order.
        let mut order_ms = f64::MIN;
        for attempt in load_attempts {
            order_ms = order_ms.max(attempt.began_ms(plan) + behind_ms);
            attempt.order_ms = order_ms;
            let done_ms = first_done_ms.entry(attempt.step).or_insert(order_ms);
            *done_ms = done_ms.min(order_ms);
        }
        latest_ms = latest_ms.max(order_ms);
    }
}

/// Divides a log into attempts. An attempt stops at a step's end, at the next start, or at a gap.
fn attempts(log: &Log) -> Vec<Attempt<'_>> {
    let mut attempts = Vec::new();
    for load_events in log.events.chunk_by(|a, b| a.load == b.load) {
        let mut viewport = None;
        let mut wall_ms = None;
        let same_attempt = |a: &Stored, b: &Stored| {
            let boundary = matches!(a.timed.event, Event::StepEnd { .. })
                || matches!(b.timed.event, Event::StepStart { .. });
            a.next_number() == b.number && !boundary
        };
        for events in load_events.chunk_by(same_attempt) {
            if let Event::StepStart { step } = events[0].timed.event {
                attempts.push(Attempt {
                    step,
                    load: events[0].load,
                    events,
                    ended: events[events.len() - 1].timed.event == Event::StepEnd { step },
                    superseded: false,
                    is_second_exposure: false,
                    viewport,
                    wall_ms,
                    order_ms: 0.0,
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
