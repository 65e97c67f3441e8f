//! The ways to leave a session: for now, or for good.

use leptos::html::Details;
use leptos::prelude::*;
use tapsight_stimuli::cards::{all, button, paragraph};
use tapsight_stimuli::changing;
use tapsight_stimuli::phrases::phrase;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::event::Event;
use web_sys::MouseEvent;

use super::parts::more;
use crate::session::Session;

/// A press on the withdraw button is ignored as an accidental double tap if it comes within this
/// time, and within `REPEAT_PX` vertically, of the press that opened the question.
const REPEAT_MS: f64 = 1500.0;
const REPEAT_PX: i32 = 44;

pub fn footer(session: Session) -> AnyView {
    view! { <footer>{all([continue_later(session), withdraw(session)])}</footer> }.into_any()
}

fn continue_later(session: Session) -> AnyView {
    let link = session
        .visit
        .read_value()
        .storage
        .resume_link(&session.outbox().ticket.secret);
    let has_unsent_steps = session.outbox().has_unsent_steps.clone();
    let state = move || {
        let text = if has_unsent_steps.get() {
            Phrase::ProgressUnsent
        } else {
            Phrase::ProgressSaved
        };
        view! { <p data-saved>{phrase(text)}</p> }.into_any()
    };
    let link = view! {
        <p class="link" data-resume-link>
            {link}
        </p>
    };
    more(
        Phrase::ContinueLater,
        all([changing(state), link.into_any()]),
    )
}

/// Asks whether the person really wants to withdraw. At the foot of a trial the question opens
/// upwards, so the button that ends up under the finger is the last one, which is harmless.
fn withdraw(session: Session) -> AnyView {
    let question = NodeRef::<Details>::new();
    let opened_by = StoredValue::new((f64::MIN, 0));
    let confirm = move |event: MouseEvent| {
        let (opened_ms, opened_y) = opened_by.get_value();
        let is_pointer = event.detail() > 0;
        let repeats = event.time_stamp() - opened_ms < REPEAT_MS
            && (event.client_y() - opened_y).abs() < REPEAT_PX;
        if !(is_pointer && repeats) {
            session.record(Event::Withdrew.at(event.time_stamp()));
        }
    };
    let close = move |_| {
        question
            .get_untracked()
            .iter()
            .for_each(|question| question.set_open(false))
    };
    view! {
        <details node_ref=question>
            <summary on:click=move |event| {
                opened_by.set_value((event.time_stamp(), event.client_y()))
            }>{phrase(Phrase::Withdraw)}</summary>
            {all([
                paragraph(Phrase::WithdrawWarning),
                button("button danger", "withdraw", phrase(Phrase::WithdrawConfirm), confirm),
                button("button", "stay", phrase(Phrase::WithdrawCancel), close),
            ])}
        </details>
    }
    .into_any()
}
