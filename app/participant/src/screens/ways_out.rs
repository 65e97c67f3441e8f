//! The ways to leave a session: for now, or for good.

use leptos::html::Details;
use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_study::session::event::Event;
use web_sys::MouseEvent;

use super::parts::{button, more};
use crate::session::Session;

/// A press on the withdraw button is ignored as an accidental double tap if it comes within this
/// time, and within `REPEAT_PX` vertically, of the press that opened the question.
const REPEAT_MS: f64 = 1500.0;
const REPEAT_PX: i32 = 44;

pub fn footer(session: Session) -> AnyView {
    view! { <footer>{continue_later(session)} {withdraw(session)}</footer> }.into_any()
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
            "Some of your work has not reached the server yet. Keep this page open until it has, \
             or come back in this same browser. In another one, by this private link, you would \
             have to do that part again."
        } else {
            "Your progress is saved. Open this page again in this browser, or keep this private \
             link for another one."
        };
        view! { <p data-saved>{text}</p> }.into_any()
    };
    more(
        "Continue later",
        view! {
            {changing(state)}
            <p class="link" data-resume-link>
                {link}
            </p>
        }
        .into_any(),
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
            }>"Withdraw"</summary>
            <p>
                "This ends the study for you, without a completion code. Your answers and all that you did are erased."
            </p>
            {button("button danger", "withdraw", "Withdraw from the study", confirm)}
            {button("button", "stay", "Stay in the study", close)}
        </details>
    }
    .into_any()
}
