//! Pieces that several screens share.

use icondata_lu as lu;
use leptos::html::{H1, Input};
use leptos::prelude::*;
use tapsight_stimuli::{IconData, changing, dom, icon};
use tapsight_study::session::recruiter::{Exit, Service};
use web_sys::MouseEvent;

use crate::arrival::Visit;

/// A screen of text. Its heading takes the focus, so that a screen reader starts there.
pub fn card(
    screen: &'static str,
    lead: AnyView,
    title: impl Into<String>,
    body: AnyView,
) -> AnyView {
    let heading = NodeRef::<H1>::new();
    heading.on_load(|heading| {
        dom::focus(Some(heading));
        window().scroll_to_with_x_and_y(0.0, 0.0);
    });
    view! {
        <main class="card" data-screen=screen>
            {lead}
            <h1 tabindex="-1" node_ref=heading>
                {title.into()}
            </h1>
            {body}
        </main>
    }
    .into_any()
}

pub fn notice(
    screen: &'static str,
    picture: IconData,
    title: impl Into<String>,
    body: AnyView,
) -> AnyView {
    card(
        screen,
        view! { <span class="emblem">{icon(picture)}</span> }.into_any(),
        title,
        body,
    )
}

pub fn busy(screen: &'static str, title: &str, body: AnyView) -> AnyView {
    card(
        screen,
        view! { <span class="spinner"></span> }.into_any(),
        title,
        body,
    )
}

pub fn rotate() -> AnyView {
    notice(
        "rotate",
        lu::LuSmartphone,
        "Turn your phone upright",
        view! { <p>"The study goes on as soon as you do."</p> }.into_any(),
    )
}

/// Shows a researcher's text, in which an empty line starts a new paragraph.
pub fn prose(text: &str) -> AnyView {
    let paragraphs = text
        .split("\n\n")
        .map(str::trim)
        .filter(|paragraph| !paragraph.is_empty());
    paragraphs
        .map(|paragraph| {
            view! {
                <p class="prose" dir="auto">
                    {paragraph.to_string()}
                </p>
            }
        })
        .collect_view()
        .into_any()
}

pub fn button(
    class: &'static str,
    action: &'static str,
    label: impl Into<String>,
    press: impl Fn(MouseEvent) + 'static,
) -> AnyView {
    let press: Box<dyn Fn(MouseEvent)> = Box::new(press);
    view! {
        <button type="button" class=class data-action=action on:click=press>
            {label.into()}
        </button>
    }
    .into_any()
}

/// Shows a code that a single tap selects in full, for copying.
pub fn code(label: &'static str, text: String) -> AnyView {
    view! {
        <div class="code">
            <span>{label}</span>
            <strong data-code>{text}</strong>
        </div>
    }
    .into_any()
}

pub fn exit(exit: Exit) -> AnyView {
    exit_by(exit, "Back to the recruiting site")
}

/// Shows an exit's code and its return link, which reads `label`.
pub fn exit_by(exit: Exit, label: &'static str) -> AnyView {
    view! {
        {exit.code.map(|text| code("Your code", text))}
        {exit
            .url
            .map(|url| {
                view! {
                    <a class="button primary" data-action="return" href=url rel="noreferrer">
                        {label}
                    </a>
                }
            })}
    }
    .into_any()
}

/// What to do about the recruiter, for someone who leaves without completing the study.
pub fn advice(visit: &Visit) -> AnyView {
    view! { <p data-advice>{visit.welcome.service.advice()}</p> }.into_any()
}

/// A section that stays folded until the person opens it.
pub fn more(summary: &'static str, body: AnyView) -> AnyView {
    view! {
        <details>
            <summary>{summary}</summary>
            {body}
        </details>
    }
    .into_any()
}

/// Lets another person start a session on a shared computer. People who come from a recruiting
/// service use their own devices, so they are not offered this.
pub fn next_participant(visit: &Visit) -> AnyView {
    if visit.welcome.service != Service::Link || visit.storage.identity.submission.is_some() {
        return ().into_any();
    }
    let storage = visit.storage.clone();
    let field = NodeRef::<Input>::new();
    let in_use = RwSignal::new(false);
    let start = move |_| {
        in_use.set(
            !storage.next_participant(
                field
                    .get_untracked()
                    .map(|field| field.value())
                    .unwrap_or_default()
                    .trim(),
            ),
        )
    };
    let fault = move || {
        in_use
            .get()
            .then(|| {
                view! {
                    <p class="fault" role="alert">
                        "That ID is in use. Check it with the researcher."
                    </p>
                }
            })
            .into_any()
    };
    let body = view! {
        <p>"If you are someone else, start a session of your own."</p>
        <label>
            "Participant ID, if you were given one"
            <input type="text" autocomplete="off" node_ref=field />
        </label>
        {changing(fault)}
        {button("button", "next-participant", "Start afresh", start)}
    };
    view! { <footer>{more("Next participant", body.into_any())}</footer> }.into_any()
}

/// The screen for a step that this WebAssembly module has no code to show.
pub fn wrong_module() -> AnyView {
    notice(
        "blocked",
        lu::LuInfo,
        "This page is out of date",
        prose("Load it again to go on."),
    )
}
