//! Saving, the rescue file and the completion code.

use std::rc::Rc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_stimuli::dom;
use tapsight_study::api::Problem;
use tapsight_study::recruiter::Exit;
use wasm_bindgen_futures::spawn_local;

use super::parts::{busy, button, code, exit, next_participant, notice};
use crate::net;
use crate::outbox::Outbox;
use crate::session::Session;

/// A short failure is over before anyone needs to hear of it.
const RESCUE_AFTER_MS: u32 = 5000;

fn reload(label: &'static str) -> AnyView {
    button("button primary", "reload", label, |_| window().location().reload().unwrap_or(()))
}

pub fn superseded() -> AnyView {
    let body = view! {
        <p>"This study is now open in another tab or browser, so it has stopped here. Nothing that you did is lost."</p>
        <div class="actions">{reload("Continue here instead")}</div>
    };
    notice("blocked", lu::LuInfo, "Open somewhere else", body.into_any())
}

/// Shown until the server has everything. If that takes long, it offers the rest as a file.
pub fn saving(screen: &'static str, outbox: Rc<Outbox>, other_trouble: Signal<Option<Problem>>) -> AnyView {
    let overdue = RwSignal::new(false);
    StoredValue::new_local(gloo::timers::callback::Timeout::new(RESCUE_AFTER_MS, move || overdue.set(true)));
    let (trouble, outbox) = (outbox.trouble.clone(), StoredValue::new_local(outbox));
    let cause = move || {
        trouble
            .get()
            .or_else(|| other_trouble.get())
            .map_or("The server is slow to answer.".into(), |problem| problem.message)
    };
    let rescue = move || {
        let session = outbox.read_value().ticket.session.clone();
        let name = format!("rescue-{session}.json");
        let save = move |_| dom::download(&name, outbox.read_value().rescue_file().as_bytes());
        view! {
            <p class="callout" role="alert">{cause.clone()}" This page keeps trying."</p>
            <p>"If you cannot wait, save your work as a file and send it to the researcher, with this receipt to claim your payment."</p>
            <div class="code"><span>"Your receipt"</span><strong class="long" data-receipt>{session}</strong></div>
            <div class="actions">{button("button primary", "rescue", "Save the file", save)}</div>
        }
    };
    busy(
        screen,
        "Saving your work",
        view! { <p>"Please keep this page open."</p> {changing(move || overdue.get().then(&rescue).into_any())} }
            .into_any(),
    )
}

/// The code comes from the server, and only once it has the whole session.
pub fn ending(session: Session, withdrawn: bool) -> AnyView {
    let (outbox, outcome, trouble) = (session.outbox(), RwSignal::new(None), RwSignal::new(None));
    session.visit.read_value().keeper.drop_draft();
    if document().fullscreen_element().is_some() {
        document().exit_fullscreen();
    }
    spawn_local(async move {
        if outbox.drained().await.is_ok() {
            let ticket = net::json(&outbox.ticket);
            let finish = net::insist::<Exit>("finish", Some(&ticket), |problem| drop(trouble.try_set(Some(problem))));
            outcome.try_set(Some(if withdrawn { Ok(Exit::default()) } else { finish.await }));
        }
    });
    let screen = move || {
        let another = || next_participant(&session.visit.read_value());
        match outcome.get() {
            None => saving("saving", session.outbox(), trouble.into()),
            Some(Ok(_)) if withdrawn => {
                let body =
                    view! { <p>"Your data is left out of the results. You can close this page."</p> {another()} };
                notice("withdrawn", lu::LuInfo, "You have withdrawn", body.into_any())
            }
            Some(Ok(Exit { code: text, url })) => {
                let body = view! {
                    <p>"Thank you. All your work is saved."</p>
                    {text.map(|text| code("Your completion code", text))}
                    {exit(Exit { code: None, url })}
                    {another()}
                };
                notice("done", lu::LuCircleCheck, "Finished", body.into_any())
            }
            Some(Err(problem)) => {
                let body =
                    view! { <p>{problem.message}</p> <div class="actions">{reload("Go on with the rest")}</div> };
                notice("blocked", lu::LuInfo, "Not finished yet", body.into_any())
            }
        }
    };
    changing(screen)
}
