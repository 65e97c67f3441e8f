//! The screens of a menu study.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::cards::{alert, all, nothing, styled};
use tapsight_stimuli::menu::MenuTrial;
use tapsight_stimuli::phrases::{phrase, phrase_with};
use tapsight_stimuli::{changing, icon};
use tapsight_study::kinds::menu::machine::{Miss, TrialMachine};
use tapsight_study::kinds::menu::plan::{MenuStep, Trial};
use tapsight_study::kinds::rules::KindMachine;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::reaction::Phase;

use crate::screens::parts::{rotate, wrong_module};
use crate::screens::ways_out::footer;
use crate::session::Session;

pub fn step(session: Session, &MenuStep::Trial(planned): &MenuStep) -> AnyView {
    trial(session, planned)
}

/// Shows a message if the previous selection was wrong.
pub fn miss(session: Session, machine: TrialMachine) -> AnyView {
    let plan = session.plan.get_value();
    let text = machine
        .miss()
        .zip(plan.menu_plan())
        .map(|(Miss { trial, item }, plan)| {
            phrase_with(
                Phrase::WrongPick,
                &[
                    ("picked", &plan.menu_of(trial).name(item)),
                    ("target", &plan.menu_of(trial).name(trial.target)),
                ],
            )
        });
    text.map(|text| {
        view! {
            <p class="miss" role="alert" data-miss>
                {icon(lu::LuX)}
                <span>{text}</span>
            </p>
        }
    })
    .into_any()
}

fn trial(session: Session, trial: Trial) -> AnyView {
    let whole_plan = session.plan.get_value();
    let Some(plan) = whole_plan.menu_plan() else {
        return wrong_module();
    };
    let planned = plan.menus[trial.menu].clone();
    let row_height_px = plan.row_height_px_of(trial);
    let start_on_top = plan.start_on_top;
    let feedback = move || {
        let KindMachine::Menu(machine) = session.own_machine() else {
            return ().into_any();
        };
        miss(session, machine)
    };
    let sideways = Memo::new(move |_| session.viewport.get().sideways);
    let is_pinched = Memo::new(move |_| session.viewport.get().pinched);
    let zoom_note = move || {
        if is_pinched.get() {
            alert("badge", phrase(Phrase::ZoomOut))
        } else {
            nothing()
        }
    };
    let practice_note = move || {
        if trial.is_practice() {
            styled("badge", phrase(Phrase::PracticeNote))
        } else {
            nothing()
        }
    };
    let stage = move || {
        let screen = move || {
            if matches!(session.phase.get(), Phase::Open | Phase::InLevel { .. }) {
                "menu"
            } else {
                "prompt"
            }
        };
        view! {
            <main
                data-screen=screen
                data-practice=trial.is_practice()
                data-pinched=move || is_pinched.get()
            >
                <MenuTrial
                    planned=planned.clone()
                    trial=trial
                    row_height_px=row_height_px
                    start_on_top=start_on_top
                    phase=session.phase
                    log=session.log()
                >
                    {all([practice_note(), changing(zoom_note), feedback(), footer(session)])}
                </MenuTrial>
            </main>
        }
    };
    changing(move || {
        if sideways.get() {
            rotate()
        } else {
            stage().into_any()
        }
    })
}
