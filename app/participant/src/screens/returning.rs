//! The screens for someone who comes back in a browser that others use too, or on a device that
//! does not meet the study's needs.

use std::rc::Rc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::dom::listen;
use tapsight_study::session::recruiter::Exit;

use super::consent::wrong_device;
use super::parts::{button, next_participant, notice, rotate};
use crate::arrival::Visit;
use crate::browser_storage::EarlierSession;
use crate::probe;

/// Describes a session in words such as "the session begun on 3 Jan at 14:05", in the device's time
/// zone.
fn describe(session: &EarlierSession) -> String {
    let Some(began_ms) = session.began_ms else {
        return "the earlier session".into();
    };
    let date = js_sys::Date::new(&began_ms.into());
    let month = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
        .split(' ')
        .nth(date.get_month() as usize)
        .unwrap_or("");
    format!(
        "the session begun on {} {month} at {}:{:02}",
        date.get_date(),
        date.get_hours(),
        date.get_minutes()
    )
}

/// Asks whether one of the `earlier` sessions is the visitor's. The main button is for someone new,
/// so that nobody reaches another person's work just by pressing it.
pub fn who_is_this(visit: Rc<Visit>, earlier: Vec<EarlierSession>) -> AnyView {
    let id = visit.storage.identity.participant.clone();
    let claim = |session: EarlierSession| {
        let label = match &id {
            Some(id) => format!("I am {id}"),
            None => format!("Go on with {}", describe(&session)),
        };
        let visit = visit.clone();
        button("button", "claim", label, move |_| visit.claim(&session))
    };
    let storage = visit.storage.clone();
    let start = move |_| {
        storage.next_participant("");
    };
    let (text, start) = match &id {
        Some(id) => (
            format!(
                "This is the link of {id}, and someone else has used the study in this browser \
                 since."
            ),
            None,
        ),
        None => (
            "Someone has begun this study in this browser. If that was you, go on with your own \
             session below."
                .into(),
            Some(button("button primary", "continue", "I am new here", start)),
        ),
    };
    let body = view! {
        <p>{text}</p>
        <div class="actions">{start} {earlier.into_iter().map(claim).collect_view()}</div>
        {next_participant(&visit)}
    };
    notice(
        "resume",
        lu::LuInfo,
        "Have you been here before?",
        body.into_any(),
    )
}

/// Says that the session cannot be resumed on this device. The session stays open on the device
/// that had it before. Turning the phone or resizing the window asks the server again.
pub fn unfit(visit: Rc<Visit>, secret: String, reason: String) -> AnyView {
    let is_sideways =
        visit.welcome.kind.profile().needs_upright_phone && probe::viewport().sideways;
    listen(&window(), "resize", move |_: &web_sys::Event| {
        visit.clone().try_again(secret.clone())
    });
    if is_sideways {
        rotate()
    } else {
        wrong_device(Exit::default(), reason)
    }
}
