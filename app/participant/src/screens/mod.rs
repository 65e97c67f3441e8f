//! What each state of the page looks like.

mod consent;
mod ending;
pub mod moving_on;
pub mod parts;
mod questions;
mod returning;
mod steps;
pub mod ways_out;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::cards::{all, nothing, paragraph, styled};
use tapsight_study::api::problem::Reason;
use tapsight_study::phrases::Phrase;

use self::parts::{advice, busy, exit, next_participant, notice};
use crate::arrival::{Page, PageSignal};
use crate::kinds::OwnCode;
use crate::session::Session;

pub fn page(page: PageSignal, own: OwnCode) -> AnyView {
    match page.get() {
        Page::Loading => busy("loading", Phrase::Loading, nothing()),
        Page::Waiting(problem) => busy(
            "loading",
            Phrase::Connecting,
            all([styled("", problem.message), paragraph(Phrase::KeepsTrying)]),
        ),
        Page::CatchingUp(outbox) => ending::saving("loading", outbox, Signal::stored(None)),
        Page::WhoIsThis(visit, earlier) => returning::who_is_this(visit, earlier),
        Page::Unfit(visit, secret, problem) => returning::unfit(visit, secret, problem.message),
        Page::Consent(visit) => consent::consent(visit),
        Page::Declined(visit) => {
            let body = all([
                paragraph(Phrase::Declined),
                exit(visit.welcome.no_consent.clone()),
            ]);
            notice("declined", lu::LuInfo, Phrase::DeclinedTitle, body)
        }
        Page::Refused(Some(visit), problem) if problem.reason == Reason::WrongDevice => {
            consent::wrong_device(visit.welcome.wrong_device.clone(), problem.message)
        }
        Page::Refused(visit, problem) => {
            let title = match problem.reason {
                Reason::Full | Reason::Closed => Phrase::NoPlacesTitle,
                Reason::InUse => Phrase::AlreadyStartedTitle,
                Reason::TakenPart => Phrase::AlreadyCompletedTitle,
                _ => Phrase::BadLinkTitle,
            };
            let has_no_place = matches!(
                problem.reason,
                Reason::Full | Reason::Closed | Reason::TakenPart
            );
            let advice = visit
                .as_deref()
                .filter(|_| has_no_place)
                .map_or_else(nothing, advice);
            let another = visit
                .as_deref()
                .filter(|_| problem.reason == Reason::InUse)
                .map_or_else(nothing, next_participant);
            notice(
                "blocked",
                lu::LuInfo,
                title,
                all([styled("", problem.message), advice, another]),
            )
        }
        Page::Session(visit, admitted) => {
            steps::session(untrack(|| Session::start(visit, &admitted)), own)
        }
    }
}
