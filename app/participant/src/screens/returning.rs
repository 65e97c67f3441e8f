//! The screens for someone who comes back in a browser that others use too, or on a device that
//! does not meet the study's needs.

use std::rc::Rc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::cards::{actions, all, button, nothing, styled};
use tapsight_stimuli::dom::listen;
use tapsight_stimuli::phrases::{phrase, phrase_with};
use tapsight_study::phrases::Phrase;
use tapsight_study::session::recruiter::Exit;

use super::consent::wrong_device;
use super::parts::{next_participant, notice, rotate};
use crate::arrival::Visit;
use crate::browser_storage::EarlierSession;
use crate::{language, probe};

/// Asks whether one of the `earlier` sessions is the visitor's. The main button is for someone new,
/// so that nobody reaches another person's work just by pressing it.
pub fn who_is_this(visit: Rc<Visit>, earlier: Vec<EarlierSession>) -> AnyView {
    let id = visit.storage.identity.participant.clone();
    let claim = |session: EarlierSession| {
        let label = match (&id, session.began_ms) {
            (Some(id), _) => phrase_with(Phrase::ClaimId, &[("id", id)]),
            (None, Some(began_ms)) => phrase_with(
                Phrase::ClaimSession,
                &[("date", &language::date_and_time(began_ms))],
            ),
            (None, None) => phrase(Phrase::ClaimEarlierSession),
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
            phrase_with(Phrase::SomeoneElseSince, &[("id", id)]),
            nothing(),
        ),
        None => (
            phrase(Phrase::SomeoneHasBegun),
            button(
                "button primary",
                "continue",
                phrase(Phrase::ClaimNew),
                start,
            ),
        ),
    };
    let claims = Vec::from_iter(earlier.into_iter().map(claim)).into_any();
    let body = all([
        styled("", text),
        actions(all([start, claims])),
        next_participant(&visit),
    ]);
    notice("resume", lu::LuInfo, Phrase::WhoIsThisTitle, body)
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
