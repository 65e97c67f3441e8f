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
use tapsight_study::api::problem::Reason;

use self::parts::{advice, busy, exit, next_participant, notice};
use crate::arrival::{Page, PageSignal};
use crate::kinds::OwnStepScreen;
use crate::session::Session;

pub fn page(page: PageSignal, own_step: OwnStepScreen) -> AnyView {
    match page.get() {
        Page::Loading => busy("loading", "One moment", ().into_any()),
        Page::Waiting(problem) => busy(
            "loading",
            "Connecting",
            view! { <p>{problem.message}" This page keeps trying, so leave it open."</p> }
                .into_any(),
        ),
        Page::CatchingUp(outbox) => ending::saving("loading", outbox, Signal::stored(None)),
        Page::WhoIsThis(visit, earlier) => returning::who_is_this(visit, earlier),
        Page::Unfit(visit, secret, problem) => returning::unfit(visit, secret, problem.message),
        Page::Consent(visit) => consent::consent(visit),
        Page::Declined(visit) => {
            let body = view! {
                <p>"You have not taken part, and nothing was recorded."</p>
                {exit(visit.welcome.no_consent.clone())}
            };
            notice(
                "declined",
                lu::LuInfo,
                "Thank you for looking",
                body.into_any(),
            )
        }
        Page::Refused(Some(visit), problem) if problem.reason == Reason::WrongDevice => {
            consent::wrong_device(visit.welcome.wrong_device.clone(), problem.message)
        }
        Page::Refused(visit, problem) => {
            let title = match problem.reason {
                Reason::Full | Reason::Closed => "No places left",
                Reason::InUse => "Already started",
                Reason::TakenPart => "Already completed",
                _ => "This link does not work",
            };
            let has_no_place = matches!(
                problem.reason,
                Reason::Full | Reason::Closed | Reason::TakenPart
            );
            let advice = visit.as_deref().filter(|_| has_no_place).map(advice);
            let another = visit
                .as_deref()
                .filter(|_| problem.reason == Reason::InUse)
                .map(next_participant);
            notice(
                "blocked",
                lu::LuInfo,
                title,
                view! {
                    <p>{problem.message}</p>
                    {advice}
                    {another}
                }
                .into_any(),
            )
        }
        Page::Session(visit, admitted) => {
            steps::session(untrack(|| Session::start(visit, &admitted)), own_step)
        }
    }
}
