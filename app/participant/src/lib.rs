//! The page that a participant sees, from consent through the task to the completion code. It
//! includes no model, which keeps the download small for phones.

mod arrival;
mod browser_storage;
mod kinds;
mod language;
mod net;
mod outbox;
mod probe;
mod screens;
mod session;
mod unsent_events;

use leptos::prelude::*;

/// Runs any study.
pub fn run() {
    mount(kinds::any_step);
}

/// Runs menu studies. A WebAssembly module that calls only this leaves the editor out, and is a
/// third smaller.
pub fn run_without_editor() {
    mount(kinds::menu_step_only);
}

fn mount(own_step: kinds::OwnStepScreen) {
    language::read_phrases();
    leptos::mount::mount_to_body(move || {
        let page = RwSignal::new_local(arrival::Page::Loading);
        arrival::start(page);
        tapsight_stimuli::changing(move || screens::page(page, own_step))
    });
    if let Some(boot) = document().get_element_by_id("boot") {
        boot.remove();
    }
}
