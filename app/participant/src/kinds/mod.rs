//! Chooses the screens of a study's kind. These matches are the only code outside the kinds' own
//! folders that names a kind.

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

/// A module that uses this in place of [`any_step`] links no other kind's screens.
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

/// What a shared screen says about the step before it, above its title.
pub fn feedback(session: Session) -> AnyView {
    match session.own_machine() {
        KindMachine::Menu(machine) => menu::miss(session, machine),
        KindMachine::Editing => ().into_any(),
    }
}

/// What someone who comes back to step `number` must be told again.
pub fn reminder(plan: &Plan, number: usize) -> Option<&str> {
    match plan.own {
        KindPlan::Menu(_) => None,
        KindPlan::Editing(_) => editing::hint_for(plan, number),
    }
}
