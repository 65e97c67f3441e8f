//! The screens that end a session: saving, the rescue file and the completion code.

use std::rc::Rc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::{changing, dom};
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::session::recruiter::{Exit, Service};
use wasm_bindgen_futures::spawn_local;

use super::parts::{advice, busy, button, code, exit, exit_by, next_participant, notice};
use crate::net;
use crate::outbox::Outbox;
use crate::session::Session;

/// How long saving may take before the page offers a rescue file. A shorter delay is not worth
/// mentioning to the person.
const RESCUE_AFTER_MS: u32 = 5000;
/// How long the page waits before going back to SONA, so that the person can read why it leaves.
const CREDIT_AFTER_MS: u32 = 4000;

fn reload(label: &'static str) -> AnyView {
    button("button primary", "reload", label, |_| {
        window().location().reload().unwrap_or(())
    })
}

pub fn superseded() -> AnyView {
    let body = view! {
        <p>
            "This study is now open in another tab or browser, so it has stopped here. Nothing that you did is lost."
        </p>
        <div class="actions">{reload("Continue here instead")}</div>
    };
    notice(
        "blocked",
        lu::LuInfo,
        "Open somewhere else",
        body.into_any(),
    )
}

fn deleted() -> AnyView {
    let body = view! {
        <p>
            "The server no longer has your session, so nothing more can be saved and there is no completion code."
        </p>
        <p>
            "The researcher may have deleted it. If you did not ask for that, please write to them."
        </p>
    };
    notice(
        "blocked",
        lu::LuInfo,
        "This session has ended",
        body.into_any(),
    )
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
        (
            "Sending your withdrawal",
            "If you cannot wait, save this file and send it to the researcher, so that your data \
             is erased.",
        )
    } else {
        (
            "Saving your work",
            "If you cannot wait, save your work as a file and send it to the researcher, with \
             this receipt to claim your payment.",
        )
    };
    let overdue = RwSignal::new(false);
    StoredValue::new_local(gloo::timers::callback::Timeout::new(
        RESCUE_AFTER_MS,
        move || overdue.set(true),
    ));
    let trouble = outbox.trouble.clone();
    let outbox = StoredValue::new_local(outbox);
    let cause = move || {
        trouble
            .get()
            .or_else(|| other_trouble.get())
            .map_or("The server is slow to answer.".into(), |problem| {
                problem.message
            })
    };
    let rescue = move || {
        let session = outbox.read_value().ticket.session.clone();
        let name = format!("rescue-{session}.json");
        let save = move |_| dom::download(&name, outbox.read_value().rescue_file().as_bytes());
        view! {
            <p class="callout" role="alert">
                {cause.clone()}
                " This page keeps trying."
            </p>
            <p>{use_of_file}</p>
            <div class="code">
                <span>"Your receipt"</span>
                <strong class="long" data-receipt>
                    {session}
                </strong>
            </div>
            <div class="actions">{button("button primary", "rescue", "Save the file", save)}</div>
        }
    };
    busy(
        screen,
        title,
        view! {
            <p>"Please keep this page open."</p>
            {changing(move || overdue.get().then(&rescue).into_any())}
        }
        .into_any(),
    )
}

/// SONA has no completion codes. It grants the credit when its return address is loaded, so the
/// page goes there by itself.
fn to_credit(session: Session, url: String) -> AnyView {
    let text = if session.was_over {
        "You get your credit only by going back to SONA. If you do not have it yet, press the \
         button."
    } else {
        let address = url.clone();
        let go = move || window().location().assign(&address).unwrap_or(());
        StoredValue::new_local(gloo::timers::callback::Timeout::new(CREDIT_AFTER_MS, go));
        "In a moment this page goes back to SONA, which gives you your credit. If it does not, \
         press the button."
    };
    view! {
        <p class="callout">{text}</p>
        {exit_by(Exit { code: None, url: Some(url) }, "Get my credit")}
    }
    .into_any()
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
                let body = view! {
                    <p>
                        "Your answers and all that you did have been erased. You can close this page."
                    </p>
                    {advice(&session.visit.read_value())}
                    {another()}
                };
                notice(
                    "withdrawn",
                    lu::LuInfo,
                    "You have withdrawn",
                    body.into_any(),
                )
            }
            Some(Ok(Exit { code: text, url })) => {
                let way_back = match url {
                    Some(url) if session.visit.read_value().welcome.service == Service::Sona => {
                        to_credit(session, url)
                    }
                    url => exit(Exit { code: None, url }),
                };
                let body = view! {
                    <p>"Thank you. All your work is saved."</p>
                    {text.map(|text| code("Your completion code", text))}
                    {way_back}
                    {another()}
                };
                notice("done", lu::LuCircleCheck, "Finished", body.into_any())
            }
            Some(Err(problem)) if problem.reason == Reason::Unauthorized => deleted(),
            Some(Err(problem)) => {
                let body = view! {
                    <p>{problem.message}</p>
                    <div class="actions">{reload("Go on with the rest")}</div>
                };
                notice("blocked", lu::LuInfo, "Not finished yet", body.into_any())
            }
        }
    };
    changing(screen)
}
