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
    mount(kinds::ANY);
}

/// Runs menu studies. A WebAssembly module that calls only this leaves the other kinds out, and is a
/// third smaller.
pub fn run_menus() {
    mount(kinds::MENU_ONLY);
}

/// The same for picture studies.
pub fn run_pictures() {
    mount(kinds::PICTURE_ONLY);
}

fn mount(own: kinds::OwnCode) {
    language::read_phrases();
    leptos::mount::mount_to_body(move || {
        let page = RwSignal::new_local(arrival::Page::Loading);
        arrival::start(page, own.reader_for);
        tapsight_stimuli::changing(move || screens::page(page, own))
    });
    if let Some(boot) = document().get_element_by_id("boot") {
        boot.remove();
    }
}
