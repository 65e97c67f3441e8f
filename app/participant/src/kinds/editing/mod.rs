//! The screens of an editing study.

mod drafts;
mod task;

use leptos::prelude::*;
use tapsight_stimuli::cards::{self, nothing};
use tapsight_study::kinds::editing::plan::EditingStep;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::plan::{Plan, Step};

use crate::screens::moving_on::{continue_button, text_screen};
use crate::session::Session;

pub fn step(session: Session, number: usize, step: &EditingStep) -> AnyView {
    match step {
        EditingStep::Hint(text) => hint(session, number, text),
        EditingStep::Task(planned) => task::task(session, number, planned.clone()),
    }
}

fn hint(session: Session, number: usize, hint: &str) -> AnyView {
    let plan = session.plan.get_value();
    let done = plan.steps[..number].iter().filter_map(Step::task).count();
    let (title, text) = cards::hint(done + 1, plan.tasks().count(), hint);
    let button = continue_button(session, Phrase::OpenEditor);
    text_screen(session, "hint", nothing(), title, text, button)
}

/// The hint that came before step `number`, if that step is a task.
pub fn hint_for(plan: &Plan, number: usize) -> Option<&str> {
    match &plan.steps[..=number] {
        [
            ..,
            Step::Editing(EditingStep::Hint(hint)),
            Step::Editing(EditingStep::Task(_)),
        ] => Some(hint),
        _ => None,
    }
}
