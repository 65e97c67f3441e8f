//! The screens that end a session: saving, the rescue file and the completion code.

use std::rc::Rc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::cards::{actions, alert, all, button, nothing, paragraph, styled};
use tapsight_stimuli::phrases::phrase;
use tapsight_stimuli::{changing, dom};
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::phrases::Phrase;
use tapsight_study::session::recruiter::{Exit, Service};
use wasm_bindgen_futures::spawn_local;

use super::parts::{advice, busy, code, next_participant, notice, return_link};
use crate::net;
use crate::outbox::Outbox;
use crate::session::Session;

/// How long saving may take before the page offers a rescue file. A shorter delay is not worth
/// mentioning to the person.
const RESCUE_AFTER_MS: u32 = 5000;
/// How long the page waits before going back to SONA, so that the person can read why it leaves.
const CREDIT_AFTER_MS: u32 = 4000;

fn reload(label: Phrase) -> AnyView {
    actions(button("button primary", "reload", phrase(label), |_| {
        window().location().reload().unwrap_or(())
    }))
}

pub fn superseded() -> AnyView {
    let body = all([
        paragraph(Phrase::OpenElsewhere),
        reload(Phrase::ContinueHere),
    ]);
    notice("blocked", lu::LuInfo, Phrase::OpenElsewhereTitle, body)
}

fn deleted() -> AnyView {
    let body = all([paragraph(Phrase::Deleted), paragraph(Phrase::DeletedAdvice)]);
    notice("blocked", lu::LuInfo, Phrase::DeletedTitle, body)
}

/// The screen that is shown until the server has every event. If the server no longer has the
/// session, the screen says so instead.
pub fn saving(
    screen: &'static str,
    outbox: Rc<Outbox>,
    other_trouble: Signal<Option<Problem>>,
) -> AnyView {
    let trouble = outbox.trouble.clone();
    let is_deleted = Memo::new(move |_| {
        trouble
            .read()
            .as_ref()
            .is_some_and(|problem| problem.reason == Reason::Unauthorized)
    });
    let outbox = StoredValue::new_local(outbox);
    changing(move || {
        if is_deleted.get() {
            deleted()
        } else {
            waiting(screen, outbox.get_value(), other_trouble)
        }
    })
}

/// Asks the person to wait. If saving takes long, it offers the unsent events as a rescue file.
fn waiting(
    screen: &'static str,
    outbox: Rc<Outbox>,
    other_trouble: Signal<Option<Problem>>,
) -> AnyView {
    let (title, use_of_file) = if outbox.has_withdrawal() {
        (Phrase::WithdrawingTitle, Phrase::RescueWithdrawal)
    } else {
        (Phrase::SavingTitle, Phrase::RescueWork)
    };
    let overdue = RwSignal::new(false);
    StoredValue::new_local(gloo::timers::callback::Timeout::new(
        RESCUE_AFTER_MS,
        move || overdue.set(true),
    ));
    let trouble = outbox.trouble.clone();
    let outbox = StoredValue::new_local(outbox);
    let cause = move || {
        let problem = trouble.get().or_else(|| other_trouble.get());
        let message = problem.map_or_else(|| phrase(Phrase::ServerSlow), |problem| problem.message);
        alert(
            "callout",
            format!("{message} {}", phrase(Phrase::KeepsTrying)),
        )
    };
    let rescue = move || {
        if !overdue.get() {
            return nothing();
        }
        let session = outbox.read_value().ticket.session.clone();
        let name = format!("rescue-{session}.json");
        let save = move |_| dom::download(&name, outbox.read_value().rescue_file().as_bytes());
        let receipt = view! {
            <div class="code">
                <span>{phrase(Phrase::RescueReceipt)}</span>
                <strong class="long" dir="ltr" data-receipt>
                    {session}
                </strong>
            </div>
        };
        all([
            changing(cause.clone()),
            paragraph(use_of_file),
            receipt.into_any(),
            actions(button(
                "button primary",
                "rescue",
                phrase(Phrase::RescueSave),
                save,
            )),
        ])
    };
    busy(
        screen,
        title,
        all([paragraph(Phrase::KeepPageOpen), changing(rescue)]),
    )
}

/// SONA has no completion codes. It grants the credit when its return address is loaded, so the
/// page goes there by itself.
fn to_credit(session: Session, url: String) -> AnyView {
    let text = if session.was_over {
        Phrase::SonaCredit
    } else {
        let address = url.clone();
        let go = move || window().location().assign(&address).unwrap_or(());
        StoredValue::new_local(gloo::timers::callback::Timeout::new(CREDIT_AFTER_MS, go));
        Phrase::SonaCreditSoon
    };
    all([
        styled("callout", phrase(text)),
        return_link(url, Phrase::SonaGetCredit),
    ])
}

/// The last screen of a session. It waits for the uploads and then asks for the completion code,
/// which the server gives only once it has the whole session.
pub fn ending(session: Session, withdrawn: bool) -> AnyView {
    let outbox = session.outbox();
    let outcome = RwSignal::new(None);
    let trouble = RwSignal::new(None);
    session
        .visit
        .read_value()
        .storage
        .drop_draft(&outbox.ticket.session);
    if document().fullscreen_element().is_some() {
        document().exit_fullscreen();
    }
    spawn_local(async move {
        if outbox.drained().await.is_ok() {
            let ticket = net::json(&outbox.ticket);
            let finish = net::call_until_answered::<Exit>("finish", Some(&ticket), |problem| {
                drop(trouble.try_set(Some(problem)))
            });
            outcome.try_set(Some(if withdrawn {
                Ok(Exit::default())
            } else {
                finish.await
            }));
        }
    });
    let screen = move || {
        let another = || next_participant(&session.visit.read_value());
        match outcome.get() {
            None => saving("saving", session.outbox(), trouble.into()),
            Some(Ok(_)) if withdrawn => {
                let body = all([
                    paragraph(Phrase::Withdrawn),
                    advice(&session.visit.read_value()),
                    another(),
                ]);
                notice("withdrawn", lu::LuInfo, Phrase::WithdrawnTitle, body)
            }
            Some(Ok(Exit { code: text, url })) => {
                let way_back = match url {
                    Some(url) if session.visit.read_value().welcome.service == Service::Sona => {
                        to_credit(session, url)
                    }
                    Some(url) => return_link(url, Phrase::BackToRecruiter),
                    None => nothing(),
                };
                let code = text.map_or_else(nothing, |text| code(Phrase::CompletionCode, text));
                let body = all([paragraph(Phrase::Finished), code, way_back, another()]);
                notice("done", lu::LuCircleCheck, Phrase::FinishedTitle, body)
            }
            Some(Err(problem)) if problem.reason == Reason::Unauthorized => deleted(),
            Some(Err(problem)) => {
                let body = all([styled("", problem.message), reload(Phrase::IncompleteGoOn)]);
                notice("blocked", lu::LuInfo, Phrase::IncompleteTitle, body)
            }
        }
    };
    changing(screen)
}
