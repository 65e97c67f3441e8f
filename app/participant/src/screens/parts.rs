//! Pieces that several screens share.

use icondata_lu as lu;
use leptos::html::{H1, Input};
use leptos::prelude::*;
use tapsight_stimuli::cards::{self, alert, all, button, nothing, paragraph};
use tapsight_stimuli::phrases::phrase;
use tapsight_stimuli::{IconData, changing, dom, icon};
use tapsight_study::phrases::Phrase;
use tapsight_study::session::recruiter::{Exit, Service};

use crate::arrival::Visit;

/// A screen of text. Its heading takes the focus, so that a screen reader starts there.
pub fn card(screen: &'static str, lead: AnyView, title: String, body: AnyView) -> AnyView {
    let heading = NodeRef::<H1>::new();
    heading.on_load(|heading| {
        dom::focus(Some(heading));
        window().scroll_to_with_x_and_y(0.0, 0.0);
    });
    cards::card(screen, lead, title, heading, body)
}

pub fn notice(screen: &'static str, picture: IconData, title: Phrase, body: AnyView) -> AnyView {
    card(
        screen,
        view! { <span class="emblem">{icon(picture)}</span> }.into_any(),
        phrase(title),
        body,
    )
}

pub fn busy(screen: &'static str, title: Phrase, body: AnyView) -> AnyView {
    card(
        screen,
        view! { <span class="spinner"></span> }.into_any(),
        phrase(title),
        body,
    )
}

pub fn rotate() -> AnyView {
    notice(
        "rotate",
        lu::LuSmartphone,
        Phrase::RotateTitle,
        paragraph(Phrase::Rotate),
    )
}

/// Shows a code that a single tap selects in full, for copying.
pub fn code(label: Phrase, text: String) -> AnyView {
    view! {
        <div class="code">
            <span>{phrase(label)}</span>
            <strong dir="ltr" data-code>
                {text}
            </strong>
        </div>
    }
    .into_any()
}

/// A link that leaves the study.
pub fn return_link(url: String, label: Phrase) -> AnyView {
    view! {
        <a class="button primary" data-action="return" href=url rel="noreferrer">
            {phrase(label)}
        </a>
    }
    .into_any()
}

/// Shows an exit's code and its return link.
pub fn exit(exit: Exit) -> AnyView {
    all([
        exit.code
            .map_or_else(nothing, |text| code(Phrase::ExitCode, text)),
        exit.url
            .map_or_else(nothing, |url| return_link(url, Phrase::BackToRecruiter)),
    ])
}

/// What to do about the recruiter, for someone who leaves without completing the study.
pub fn advice(visit: &Visit) -> AnyView {
    view! { <p data-advice>{phrase(visit.welcome.service.advice())}</p> }.into_any()
}

/// A section that stays folded until the person opens it.
pub fn more(summary: Phrase, body: AnyView) -> AnyView {
    view! {
        <details>
            <summary>{phrase(summary)}</summary>
            {body}
        </details>
    }
    .into_any()
}

/// Lets another person start a session on a shared computer. People who come from a recruiting
/// service use their own devices, so they are not offered this.
pub fn next_participant(visit: &Visit) -> AnyView {
    if visit.welcome.service != Service::Link || visit.storage.identity.submission.is_some() {
        return nothing();
    }
    let storage = visit.storage.clone();
    let field = NodeRef::<Input>::new();
    let in_use = RwSignal::new(false);
    let start = move |_| {
        let id = field
            .get_untracked()
            .map(|field| field.value())
            .unwrap_or_default();
        in_use.set(!storage.next_participant(id.trim()));
    };
    let fault = move || {
        if in_use.get() {
            alert("fault", phrase(Phrase::NextParticipantInUse))
        } else {
            nothing()
        }
    };
    let id_field = view! {
        <label>
            {phrase(Phrase::NextParticipantId)}
            <input type="text" autocomplete="off" node_ref=field />
        </label>
    };
    let body = all([
        paragraph(Phrase::NextParticipantHelp),
        id_field.into_any(),
        changing(fault),
        button(
            "button",
            "next-participant",
            phrase(Phrase::NextParticipantStart),
            start,
        ),
    ]);
    view! { <footer>{more(Phrase::NextParticipant, body)}</footer> }.into_any()
}

/// The screen for a step that this WebAssembly module has no code to show.
pub fn wrong_module() -> AnyView {
    notice(
        "blocked",
        lu::LuInfo,
        Phrase::OutOfDateTitle,
        paragraph(Phrase::OutOfDate),
    )
}
