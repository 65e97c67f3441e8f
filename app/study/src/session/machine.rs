//! The state machine that steps through a plan. The real page, the simulated participant and the
//! tests all drive this same machine.

use std::sync::Arc;

use super::event::{Event, Timed};
use super::plan::{Plan, Step};
use super::reaction::{Next, Phase, Reaction};
use crate::kinds::rules::KindMachine;

pub struct Machine {
    plan: Arc<Plan>,
    step: usize,
    own: KindMachine,
}

impl Machine {
    pub fn new(plan: Arc<Plan>, step: usize) -> Self {
        let own = KindMachine::new(&plan.own);
        Self { plan, step, own }
    }

    pub fn step_number(&self) -> usize {
        self.step
    }

    /// The current step, or None after the last.
    pub fn step(&self) -> Option<&Step> {
        self.plan.steps.get(self.step)
    }

    pub fn phase(&self) -> Phase {
        self.own.phase()
    }

    /// The state that only this kind of study has.
    pub fn own(&self) -> KindMachine {
        self.own
    }

    /// The event that begins the current step, or ends the session.
    pub fn begin(&self, t_ms: f64) -> Timed {
        let event = match self.step() {
            Some(_) => Event::StepStart { step: self.step },
            None => Event::Finished,
        };
        event.at(t_ms)
    }

    /// Takes what the page observed, and returns what to log: that event, then whatever follows
    /// from it.
    pub fn apply(&mut self, timed: Timed) -> Vec<Timed> {
        let t_ms = timed.t_ms;
        let Reaction { outcome, next } = match self.plan.steps.get(self.step) {
            Some(step) => self.own.react(step, &timed),
            None => Reaction::default(),
        };
        let mut logged = vec![timed];
        if let Some(outcome) = outcome {
            logged.push(outcome.at(t_ms));
        }
        if next == Next::Advance {
            logged.push(Event::StepEnd { step: self.step }.at(t_ms));
            self.step += 1;
        }
        if next != Next::Stay {
            logged.push(self.begin(t_ms));
        }
        logged
    }
}
