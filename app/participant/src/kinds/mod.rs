//! Dispatches to each kind's own screens. The matches in this file are the only code in the crate,
//! outside the kinds' own folders, that depends on which kinds exist.

mod editing;
mod menu;

use leptos::prelude::*;
use tapsight_study::kinds::KindPlan;
use tapsight_study::kinds::rules::KindMachine;
use tapsight_study::session::plan::{Plan, Step};

use crate::screens::parts::wrong_module;
use crate::session::Session;

/// Shows a step that belongs to the study's kind, given the step's number in the plan.
pub type OwnStepScreen = fn(Session, usize, &Step) -> AnyView;

pub fn any_step(session: Session, number: usize, step: &Step) -> AnyView {
    match step {
        Step::Menu(step) => menu::step(session, step),
        Step::Editing(step) => editing::step(session, number, step),
        Step::Shared(_) => wrong_module(),
    }
}

/// Shows only the steps of a menu study. A WebAssembly module that uses this instead of
/// [`any_step`] leaves out the other kinds' screens.
pub fn menu_step_only(session: Session, _: usize, step: &Step) -> AnyView {
    match step {
        Step::Menu(step) => menu::step(session, step),
        _ => wrong_module(),
    }
}

/// Whether the page must not be zoomed during this step.
pub fn forbids_zoom(step: &Step) -> bool {
    match step {
        Step::Menu(_) => true,
        Step::Shared(_) | Step::Editing(_) => false,
    }
}

/// Feedback on the previous step, which a shared screen shows above its title.
pub fn feedback(session: Session) -> AnyView {
    match session.own_machine() {
        KindMachine::Menu(machine) => menu::miss(session, machine),
        KindMachine::Editing => ().into_any(),
    }
}

/// The text to show again to someone who resumes the session at step `number`.
pub fn reminder(plan: &Plan, number: usize) -> Option<&str> {
    match plan.own {
        KindPlan::Menu(_) => None,
        KindPlan::Editing(_) => editing::hint_for(plan, number),
    }
}
