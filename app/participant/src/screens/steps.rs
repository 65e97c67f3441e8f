//! The screens of a running session.

use gloo::timers::callback::Interval;
use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_stimuli::dom::now_ms;
use tapsight_stimuli::icon;
use tapsight_stimuli::menu::MenuTrial;
use tapsight_study::definition::Kind;
use tapsight_study::event::Event;
use tapsight_study::machine::Phase;
use tapsight_study::plan::{Step, Trial};

use super::parts::{button, card, next_participant, notice, prose, rotate};
use super::ways_out::footer;
use super::{TaskScreen, consent, ending, questions};
use crate::session::{Session, Stage};

pub fn session(session: Session, task: TaskScreen) -> AnyView {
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
        let is_trial =
            |step: usize| matches!(session.plan.read_value().steps[step], Step::Trial(_));
        allow_zoom(!matches!(stage, Stage::Step { step, .. } if is_trial(step)));
        match stage {
            _ if refused.get() => ending::saving("blocked", session.outbox(), Signal::stored(None)),
            Stage::Returning => {
                let plan = session.plan.get_value();
                consent::if_it_fits(
                    plan.needs.clone(),
                    plan.kind,
                    Default::default(),
                    move || returning(session),
                )
            }
            Stage::Step { step, .. } => untrack(|| self::step(session, step, task)),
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
                aria-label="Progress"
                aria-valuenow=percent
                style=format!("--done: {percent}%")
            ></div>
        })
    };
    (changing(move || progress().into_any()), changing(screen)).into_any()
}

fn enter_full_screen(session: Session) {
    let wanted = session.plan.read_value().full_screen
        && document().fullscreen_enabled()
        && document().fullscreen_element().is_none();
    document()
        .document_element()
        .filter(|_| wanted)
        .map(|page| page.request_fullscreen());
}

pub fn move_on(session: Session, cause: &web_sys::Event) {
    enter_full_screen(session);
    session.record(Event::Continue.at(cause.time_stamp()));
}

/// Forbidding zoom also undoes any that is left from reading. Screens of text allow it.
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
    let hint = match &plan.steps[..=step] {
        [.., Step::Hint(hint), Step::Task(_)] => {
            Some(view! { <p class="callout">{hint.clone()}</p> })
        }
        _ => None,
    };
    let go_on = move |_| {
        enter_full_screen(session);
        session.begin();
    };
    let body = view! {
        <p>
            {format!(
                "You have done {}% of this study, and can go on where you left off.",
                100 * step / plan.steps.len(),
            )}
        </p>
        {hint}
        <div class="actions">{button("button primary", "continue", "Continue", go_on)}</div>
        {footer(session)}
        {next_participant(&session.visit.read_value())}
    };
    notice("resume", lu::LuRotateCw, "Welcome back", body.into_any())
}

fn step(session: Session, number: usize, task: TaskScreen) -> AnyView {
    let plan = session.plan.get_value();
    let text_screen = |screen, title: &str, text: AnyView, action: AnyView| {
        card(
            screen,
            miss(session),
            title,
            view! {
                {text}
                <div class="actions">{action}</div>
                {footer(session)}
            }
            .into_any(),
        )
    };
    let go_on = |label| {
        button("button primary", "continue", label, move |event| {
            move_on(session, &event)
        })
    };
    match plan.steps[number].clone() {
        Step::Questions(asked) => questions::questions(session, asked),
        Step::Instructions(text) => {
            text_screen("instructions", "How it works", prose(&text), go_on("Begin"))
        }
        Step::Break {
            title,
            text,
            seconds: 0,
        } => text_screen("break", &title, prose(&text), go_on("Continue")),
        Step::Break {
            title,
            text,
            seconds,
        } => text_screen("break", &title, prose(&text), countdown(session, seconds)),
        Step::Hint(hint) => {
            let done = plan.steps[..number]
                .iter()
                .filter(|step| matches!(step, Step::Task(_)))
                .count();
            let text = view! {
                <p class="hint">{hint}</p>
                <p>
                    "Be quick, write at most five sentences, and use the formatting as you normally would."
                </p>
            };
            text_screen(
                "hint",
                &format!("Task {} of {}", done + 1, plan.tasks().count()),
                text.into_any(),
                go_on("Open the editor"),
            )
        }
        Step::Trial(trial) => self::trial(session, trial),
        Step::Task(planned) => task(session, number, planned),
    }
}

fn countdown(session: Session, seconds: u32) -> AnyView {
    let until_ms = now_ms() + f64::from(seconds) * 1000.0;
    let left = RwSignal::new(seconds);
    StoredValue::new_local(Interval::new(250, move || {
        left.set(((until_ms - now_ms()) / 1000.0).ceil() as u32)
    }));
    let label = move || match left.get() {
        0 => "Continue".into(),
        left => format!("Continue in {}:{:02}", left / 60, left % 60),
    };
    let waiting = move || left.get() > 0;
    view! {
        <button
            class="button primary"
            data-action="continue"
            disabled=waiting
            on:click=move |event| move_on(session, &event)
        >
            {label}
        </button>
    }
    .into_any()
}

/// Says so if the selection before was wrong.
fn miss(session: Session) -> AnyView {
    let plan = session.plan.get_value();
    let text = session.miss().map(|miss| {
        format!(
            "You picked {}, not {}.",
            plan.label(miss.trial, miss.item),
            plan.label(miss.trial, miss.trial.target)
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
    let plan = session.plan.get_value();
    let sideways = Memo::new(move |_| {
        session.viewport.get().sideways && session.plan.read_value().kind == Kind::Menu
    });
    let is_pinched = Memo::new(move |_| session.viewport.get().pinched);
    let zoom_note = move || {
        view! {
            <p class="badge" role="alert">
                "Please zoom out, so that you see the whole page."
            </p>
        }
    };
    let stage = move || {
        let screen = move || {
            if session.phase.get() == Phase::Open {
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
                    planned=plan.menus[trial.menu].clone()
                    target=trial.target
                    row_height_px=plan.row_height_px
                    start_on_top=plan.start_on_top
                    phase=session.phase
                    log=session.log()
                >
                    {trial
                        .is_practice()
                        .then(|| {
                            view! { <p class="badge">"This is practice, and does not count."</p> }
                        })}
                    {changing(move || is_pinched.get().then(zoom_note).into_any())}
                    {miss(session)}
                    {footer(session)}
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
