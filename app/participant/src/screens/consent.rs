//! The consent screen, and the check of the device that comes before it.

use std::rc::Rc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_stimuli::dom::listen;
use tapsight_study::kinds::Kind;
use tapsight_study::session::device::Needs;
use tapsight_study::session::recruiter::Exit;

use super::parts::{button, card, exit, notice, prose, rotate};
use crate::arrival::Visit;
use crate::probe::{self, Timings};

#[derive(Clone, PartialEq)]
enum Fit {
    Fine,
    Sideways,
    Refused(String),
}

pub fn consent(visit: Rc<Visit>) -> AnyView {
    let needs = visit.welcome.needs.clone();
    let kind = visit.welcome.kind;
    let exit = visit.welcome.wrong_device.clone();
    let visit = StoredValue::new_local(visit);
    if_it_fits(needs, kind, exit, move || form(visit.get_value()))
}

/// Shows `screen` if the device meets the study's needs, and otherwise says what is wrong. The
/// check runs again at each resize, so turning a phone or widening a window lets the person in.
pub fn if_it_fits(
    needs: Needs,
    kind: Kind,
    exit: Exit,
    screen: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let resized = Trigger::new();
    listen(&window(), "resize", move |_: &web_sys::Event| {
        resized.notify()
    });
    let fit = Memo::new(move |_| {
        resized.track();
        match needs.refusal(&probe::device(Timings::default())) {
            _ if kind.profile().needs_upright_phone && probe::viewport().sideways => Fit::Sideways,
            refusal => refusal.map_or(Fit::Fine, Fit::Refused),
        }
    });
    changing(move || match fit.get() {
        Fit::Fine => untrack(&screen),
        Fit::Sideways => rotate(),
        Fit::Refused(reason) => wrong_device(exit.clone(), reason),
    })
}

pub fn wrong_device(way_out: Exit, reason: String) -> AnyView {
    let body = view! {
        <p>{reason}</p>
        <p>"You can open the same link on another device."</p>
        {exit(way_out)}
    };
    notice(
        "blocked",
        lu::LuSmartphone,
        "This device does not fit",
        body.into_any(),
    )
}

fn form(visit: Rc<Visit>) -> AnyView {
    let welcome = &visit.welcome;
    // The page says this itself, so that no consent text can leave it out.
    let typing = welcome
        .kind
        .profile()
        .records_typing
        .then_some(match welcome.keep_text {
            true => "The text that you type is recorded and stored. Write nothing private.",
            false => {
                "What you type stays in this browser. The study learns that a key was pressed, and \
                 not which letter."
            }
        });
    let agreeing = visit.clone();
    let declining = visit.clone();
    let body = view! {
        {prose(&welcome.consent)}
        {typing.map(|text| view! { <p class="callout">{text}</p> })}
        <div class="actions">
            {button(
                "button primary",
                "continue",
                "I agree to take part",
                move |_| agreeing.clone().consent(),
            )} {button("button", "decline", "No, thank you", move |_| declining.decline())}
        </div>
    };
    card("consent", ().into_any(), &welcome.title, body.into_any())
}
