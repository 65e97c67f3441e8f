//! The page that a participant sees: consent, task, saving, code. It links no model, so a phone
//! pays for none.

mod arrival;
mod keeper;
mod net;
mod outbox;
mod probe;
mod screens;
mod session;
mod shelf;

use leptos::prelude::*;

/// Runs any study.
pub fn run() {
    mount(screens::task);
}

/// Runs menu studies. A module that calls only this leaves the editor out, and is a third smaller.
pub fn run_without_editor() {
    mount(|_, _, _| screens::wrong_module());
}

fn mount(task: screens::TaskScreen) {
    leptos::mount::mount_to_body(move || {
        let page = RwSignal::new_local(arrival::Page::Loading);
        arrival::start(page);
        tapsight_stimuli::changing(move || screens::page(page, task))
    });
    if let Some(boot) = document().get_element_by_id("boot") {
        boot.remove();
    }
}
