//! What each state of the page looks like.

mod consent;
mod ending;
mod parts;
mod questions;
mod returning;
mod steps;
mod task;
mod ways_out;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_study::api::Reason;
use tapsight_study::plan::Task;

use self::parts::{advice, busy, exit, next_participant, notice};
pub use self::task::task;
use crate::arrival::{Page, PageSignal};
use crate::session::Session;

/// Shows the task that is step `usize` of a session.
pub type TaskScreen = fn(Session, usize, Task) -> AnyView;

pub fn wrong_module() -> AnyView {
    notice(
        "blocked",
        lu::LuInfo,
        "This page is out of date",
        parts::prose("Load it again to go on."),
    )
}

pub fn page(page: PageSignal, task: TaskScreen) -> AnyView {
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
            steps::session(untrack(|| Session::start(visit, &admitted)), task)
        }
    }
}
