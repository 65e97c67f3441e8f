//! Dispatches to each kind's own screens. The matches in this file are the only code in the crate,
//! outside the kinds' own folders, that depends on which kinds exist.

mod editing;
mod menu;
mod picture;

use leptos::prelude::*;
use tapsight_study::kinds::rules::KindMachine;
use tapsight_study::kinds::{Kind, KindPlan};
use tapsight_study::session::plan::{OwnReader, Plan, Step};

use crate::screens::parts::wrong_module;
use crate::session::Session;

/// The code for the kinds that one WebAssembly module can run. The linker leaves out the rest.
#[derive(Clone, Copy)]
pub struct OwnCode {
    pub reader_for: fn(Kind) -> OwnReader,
    /// Called before any step is shown, with the step's number in the plan.
    pub begin_step: fn(Session, usize),
    /// Shows a step that belongs to the study's kind.
    pub screen: fn(Session, usize, &Step) -> AnyView,
}

pub const ANY: OwnCode = OwnCode {
    reader_for: OwnReader::of,
    begin_step: |session, number| match session.plan.get_value().kind() {
        Kind::Menu | Kind::Editing => {}
        Kind::Picture => picture::begin_step(session, number),
    },
    screen: |session, number, step| match step {
        Step::Menu(step) => menu::step(session, step),
        Step::Editing(step) => editing::step(session, number, step),
        Step::Picture(step) => picture::step(session, number, step),
        Step::Shared(_) => wrong_module(),
    },
};

pub const MENU_ONLY: OwnCode = OwnCode {
    reader_for: |_| OwnReader::of(Kind::Menu),
    begin_step: |_, _| (),
    screen: |session, _, step| match step {
        Step::Menu(step) => menu::step(session, step),
        _ => wrong_module(),
    },
};

pub const PICTURE_ONLY: OwnCode = OwnCode {
    reader_for: |_| OwnReader::of(Kind::Picture),
    begin_step: picture::begin_step,
    screen: |session, number, step| match step {
        Step::Picture(step) => picture::step(session, number, step),
        _ => wrong_module(),
    },
};

/// Whether the page must not be zoomed during this step.
pub fn forbids_zoom(step: &Step) -> bool {
    match step {
        Step::Menu(_) => true,
        Step::Shared(_) | Step::Editing(_) | Step::Picture(_) => false,
    }
}

/// Feedback on the previous step, which a shared screen shows above its title.
pub fn feedback(session: Session) -> AnyView {
    match session.own_machine() {
        KindMachine::Menu(machine) => menu::miss(session, machine),
        KindMachine::Editing | KindMachine::Picture(_) => ().into_any(),
    }
}

/// The text to show again to someone who resumes the session at step `number`.
pub fn reminder(plan: &Plan, number: usize) -> Option<&str> {
    match plan.own {
        KindPlan::Menu(_) | KindPlan::Picture(_) => None,
        KindPlan::Editing(_) => editing::hint_for(plan, number),
    }
}
