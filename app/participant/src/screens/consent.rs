//! The consent screen, and the check of the device that comes before it.

use std::rc::Rc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::cards::{self, all, nothing, paragraph, styled};
use tapsight_stimuli::changing;
use tapsight_stimuli::dom::listen;
use tapsight_stimuli::phrases::phrase;
use tapsight_study::kinds::Kind;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::device::Needs;
use tapsight_study::session::recruiter::Exit;

use super::parts::{card, exit, notice, rotate};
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
        match needs.refusal(&probe::device(Timings::default()), phrase) {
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
    let body = all([
        styled("", reason),
        paragraph(Phrase::UseAnotherDevice),
        exit(way_out),
    ]);
    notice("blocked", lu::LuSmartphone, Phrase::WrongDeviceTitle, body)
}

fn form(visit: Rc<Visit>) -> AnyView {
    let agreeing = visit.clone();
    let declining = visit.clone();
    let body = cards::consent(
        &visit.welcome,
        move |_| agreeing.clone().consent(),
        move |_| declining.decline(),
    );
    card("consent", nothing(), visit.welcome.title.clone(), body)
}
