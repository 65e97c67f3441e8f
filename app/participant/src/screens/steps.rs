//! The screens of a running session.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::cards::{actions, all, button, formatted, nothing, prose, styled};
use tapsight_stimuli::changing;
use tapsight_stimuli::phrases::{phrase, phrase_with};
use tapsight_study::phrases::Phrase;
use tapsight_study::session::plan::{SharedStep, Step};

use super::moving_on::{continue_button, countdown, enter_full_screen, text_screen};
use super::parts::{next_participant, notice};
use super::ways_out::footer;
use super::{consent, ending, questions};
use crate::kinds::{self, OwnCode};
use crate::session::{Session, Stage};

pub fn session(session: Session, own: OwnCode) -> AnyView {
    let trouble = session.outbox().trouble.clone();
    // Nobody should go on working when the server will never take their events.
    let refused = Memo::new(move |_| {
        trouble
            .read()
            .as_ref()
            .is_some_and(|problem| !problem.reason.is_passing())
    });
    let screen = move || {
        let stage = session.stage.get();
        let forbids_zoom =
            |step: usize| kinds::forbids_zoom(&session.plan.read_value().steps[step]);
        allow_zoom(!matches!(stage, Stage::Step { step, .. } if forbids_zoom(step)));
        match stage {
            _ if refused.get() => ending::saving("blocked", session.outbox(), Signal::stored(None)),
            Stage::Returning => {
                let plan = session.plan.get_value();
                consent::if_it_fits(
                    plan.needs.clone(),
                    plan.kind(),
                    Default::default(),
                    move || returning(session),
                )
            }
            Stage::Step { step, .. } => untrack(|| self::step(session, step, own)),
            Stage::Superseded => ending::superseded(),
            Stage::Finished | Stage::Withdrawn => {
                untrack(|| ending::ending(session, stage == Stage::Withdrawn))
            }
        }
    };
    let progress = move || {
        let Stage::Step { step, .. } = session.stage.get() else {
            return None;
        };
        let percent = 100 * step / session.plan.read_value().steps.len();
        Some(view! {
            <div
                class="progress"
                role="progressbar"
                aria-label=phrase(Phrase::Progress)
                aria-valuenow=percent
                style=format!("--done: {percent}%")
            ></div>
        })
    };
    all([changing(move || progress().into_any()), changing(screen)])
}

/// Allows or forbids zooming the page. Screens of text allow it. Forbidding it also undoes any zoom
/// that is left from reading them.
fn allow_zoom(is_allowed: bool) {
    let limit = if is_allowed { "" } else { ", maximum-scale=1" };
    if let Ok(Some(setting)) = document().query_selector("meta[name=viewport]") {
        setting
            .set_attribute(
                "content",
                &format!("width=device-width, initial-scale=1{limit}"),
            )
            .ok();
    }
}

fn returning(session: Session) -> AnyView {
    let plan = session.plan.get_value();
    let step = session.next_step();
    let hint =
        kinds::reminder(&plan, step).map_or_else(nothing, |text| styled("callout", text.into()));
    let go_on = move |_| {
        enter_full_screen(session);
        session.begin();
    };
    let percent = (100 * step / plan.steps.len()).to_string();
    let body = all([
        styled(
            "",
            phrase_with(Phrase::WelcomeBack, &[("percent", &percent)]),
        ),
        hint,
        actions(button(
            "button primary",
            "continue",
            phrase(Phrase::Continue),
            go_on,
        )),
        footer(session),
        next_participant(&session.visit.read_value()),
    ]);
    notice("resume", lu::LuRotateCw, Phrase::WelcomeBackTitle, body)
}

fn step(session: Session, number: usize, own: OwnCode) -> AnyView {
    (own.begin_step)(session, number);
    let plan = session.plan.get_value();
    let show = |screen, title, text, action| {
        text_screen(
            session,
            screen,
            kinds::feedback(session),
            title,
            text,
            action,
        )
    };
    let instructions = |text| {
        show(
            "instructions",
            phrase(Phrase::InstructionsTitle),
            text,
            continue_button(session, Phrase::Begin),
        )
    };
    match &plan.steps[number] {
        Step::Shared(SharedStep::Questions(asked) | SharedStep::ConditionQuestions(_, asked)) => {
            questions::questions(session, number, asked)
        }
        Step::Shared(SharedStep::Instructions(text)) => instructions(prose(text)),
        Step::Shared(SharedStep::FormattedInstructions(html)) => instructions(formatted(html)),
        Step::Shared(SharedStep::Break {
            title,
            text,
            seconds,
        }) => {
            let action = match *seconds {
                0 => continue_button(session, Phrase::Continue),
                seconds => countdown(session, seconds),
            };
            show("break", title.clone(), prose(text), action)
        }
        step => (own.screen)(session, number, step),
    }
}
