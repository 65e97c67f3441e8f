//! Screens of text, and the buttons that end them.

use gloo::timers::callback::Interval;
use leptos::prelude::*;
use tapsight_stimuli::cards::{actions, all, button};
use tapsight_stimuli::dom::now_ms;
use tapsight_stimuli::phrases::{phrase, phrase_with};
use tapsight_study::phrases::Phrase;
use tapsight_study::session::event::Event;

use super::parts::card;
use super::ways_out::footer;
use crate::session::Session;

pub fn enter_full_screen(session: Session) {
    let wanted = session.plan.read_value().own.wants_full_screen()
        && document().fullscreen_enabled()
        && document().fullscreen_element().is_none();
    document()
        .document_element()
        .filter(|_| wanted)
        .map(|page| page.request_fullscreen());
}

/// Ends the current step. It also enters full screen if the study wants that, since browsers allow
/// it only in response to the person's input.
pub fn move_on(session: Session, cause: &web_sys::Event) {
    enter_full_screen(session);
    session.record(Event::Continue.at(cause.time_stamp()));
}

/// A Continue button that is disabled until it has counted down `seconds`.
pub fn countdown(session: Session, seconds: u32) -> AnyView {
    let until_ms = now_ms() + f64::from(seconds) * 1000.0;
    let left = RwSignal::new(seconds);
    StoredValue::new_local(Interval::new(250, move || {
        left.set(((until_ms - now_ms()) / 1000.0).ceil() as u32)
    }));
    let label = move || match left.get() {
        0 => phrase(Phrase::Continue),
        left => phrase_with(
            Phrase::ContinueIn,
            &[("time", &format!("{}:{:02}", left / 60, left % 60))],
        ),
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

pub fn continue_button(session: Session, label: Phrase) -> AnyView {
    button("button primary", "continue", phrase(label), move |event| {
        move_on(session, &event)
    })
}

/// A step that consists of some text and a button. `screen` is the value of its `data-screen`
/// attribute, and `lead` is shown above the title.
pub fn text_screen(
    session: Session,
    screen: &'static str,
    lead: AnyView,
    title: String,
    text: AnyView,
    action: AnyView,
) -> AnyView {
    card(
        screen,
        lead,
        title,
        all([text, actions(action), footer(session)]),
    )
}
