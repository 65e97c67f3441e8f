//! Dispatches to each kind's own rules for when its steps begin and end.

use super::menu::machine::TrialMachine;
use super::picture::machine::PictureMachine;
use super::{KindPlan, editing, menu, picture};
use crate::session::event::Timed;
use crate::session::log::Stored;
use crate::session::plan::Step;
use crate::session::reaction::{Phase, Reaction};

/// The part of the state machine that only one kind of study has.
#[derive(Debug, Clone, Copy)]
pub enum KindMachine {
    Menu(TrialMachine),
    /// Every step of an editing study ends with a button, so there is nothing to remember.
    Editing,
    Picture(PictureMachine),
}

impl KindMachine {
    pub(crate) fn new(plan: &KindPlan) -> Self {
        match plan {
            KindPlan::Menu(plan) => Self::Menu(TrialMachine::new(plan)),
            KindPlan::Editing(_) => Self::Editing,
            KindPlan::Picture(_) => Self::Picture(PictureMachine::default()),
        }
    }

    pub(crate) fn phase(&self) -> Phase {
        match self {
            Self::Menu(machine) => machine.phase(),
            Self::Editing => Phase::Open,
            Self::Picture(machine) => machine.phase(),
        }
    }

    /// What follows from an event during `step`, which may be a shared one.
    pub(crate) fn react(&mut self, step: &Step, timed: &Timed) -> Reaction {
        match self {
            Self::Menu(machine) => machine.react(step, timed),
            Self::Editing => Reaction::to_continue(&timed.event),
            Self::Picture(machine) => machine.react(step, timed),
        }
    }
}

/// Finds when the person asked to see the stimulus, given the `events` of one attempt at `step`.
/// Returns None if they did not ask, or if the step shows its stimulus at once.
pub(crate) fn revealed_ms(step: &Step, events: &[Stored]) -> Option<f64> {
    match step {
        Step::Menu(_) => menu::machine::started_ms(events),
        Step::Picture(_) => picture::machine::started_ms(events),
        Step::Shared(_) | Step::Editing(_) => None,
    }
}

/// Whether an attempt with these `events` has used its step up even though it did not end, so that
/// the step is not shown again after a reload.
pub(crate) fn uses_up_step(plan: &KindPlan, step: &Step, events: &[Stored]) -> bool {
    match plan {
        KindPlan::Menu(plan) => menu::machine::uses_up_trial(plan, step, events),
        KindPlan::Editing(_) => false,
        KindPlan::Picture(_) => picture::machine::started_ms(events).is_some(),
    }
}

/// About how long a person takes for one of the kind's own steps.
pub(crate) fn usual_seconds(plan: &KindPlan, step: &Step) -> f64 {
    match plan {
        KindPlan::Menu(plan) => menu::pace::usual_seconds(plan, step),
        KindPlan::Editing(_) => editing::pace::usual_seconds(step),
        KindPlan::Picture(_) => picture::pace::usual_seconds(step),
    }
}
