//! The screens of text, and their parts.

use leptos::html::H1;
use leptos::prelude::*;
use tapsight_study::api::participant::Welcome;
use tapsight_study::phrases::Phrase;
use web_sys::MouseEvent;

use crate::phrases::{phrase, phrase_with};

/// A screen of text. `screen` is the value of its `data-screen` attribute, and `lead` is shown above
/// the title.
pub fn card(
    screen: &'static str,
    lead: AnyView,
    title: String,
    heading: NodeRef<H1>,
    body: AnyView,
) -> AnyView {
    view! {
        <main class="card" data-screen=screen>
            {lead}
            <h1 tabindex="-1" node_ref=heading>
                {title}
            </h1>
            {body}
        </main>
    }
    .into_any()
}

/// Shows several views, one after another. All uses share one copy of the code for that, which keeps
/// the download small.
pub fn all<const N: usize>(views: [AnyView; N]) -> AnyView {
    Vec::from(views).into_any()
}

pub fn nothing() -> AnyView {
    ().into_any()
}

/// A paragraph of a CSS class.
pub fn styled(class: &'static str, text: String) -> AnyView {
    view! {
        <p class=class dir="auto">
            {text}
        </p>
    }
    .into_any()
}

pub fn paragraph(text: Phrase) -> AnyView {
    styled("", phrase(text))
}

/// A paragraph that a screen reader announces as soon as it appears.
pub fn alert(class: &'static str, text: String) -> AnyView {
    view! {
        <p class=class role="alert">
            {text}
        </p>
    }
    .into_any()
}

/// Shows a researcher's plain text, in which an empty line starts a new paragraph.
pub fn prose(text: &str) -> AnyView {
    let paragraphs = text
        .split("\n\n")
        .map(str::trim)
        .filter(|paragraph| !paragraph.is_empty());
    Vec::from_iter(paragraphs.map(|paragraph| styled("prose", paragraph.into()))).into_any()
}

/// Shows HTML that was made from a researcher's Markdown, and so has only harmless tags.
pub fn formatted(html: &str) -> AnyView {
    view! { <div inner_html=html.to_string()></div> }.into_any()
}

pub fn button(
    class: &'static str,
    action: &'static str,
    label: String,
    press: impl Fn(MouseEvent) + 'static,
) -> AnyView {
    fn erased(
        class: &'static str,
        action: &'static str,
        label: String,
        press: Box<dyn Fn(MouseEvent)>,
    ) -> AnyView {
        view! {
            <button type="button" class=class data-action=action on:click=press>
                {label}
            </button>
        }
        .into_any()
    }
    erased(class, action, label, Box::new(press))
}

/// The place of a card's main buttons.
pub fn actions(buttons: AnyView) -> AnyView {
    view! { <div class="actions">{buttons}</div> }.into_any()
}

/// The body of the consent screen.
pub fn consent(
    welcome: &Welcome,
    agree: impl Fn(MouseEvent) + 'static,
    decline: impl Fn(MouseEvent) + 'static,
) -> AnyView {
    // The page says this itself, so that no consent text can leave it out.
    let typing = match (welcome.kind.profile().records_typing, welcome.keep_text) {
        (true, true) => styled("callout", phrase(Phrase::TextIsStored)),
        (true, false) => styled("callout", phrase(Phrase::TextIsMasked)),
        (false, _) => nothing(),
    };
    let text = match &welcome.consent_html {
        Some(html) => formatted(html),
        None => prose(&welcome.consent),
    };
    let buttons = [
        button("button primary", "continue", phrase(Phrase::Agree), agree),
        button("button", "decline", phrase(Phrase::Decline), decline),
    ];
    all([text, typing, actions(all(buttons))])
}

/// The title and the text of the screen before an editing task.
pub fn hint(number: usize, count: usize, hint: &str) -> (String, AnyView) {
    let title = phrase_with(
        Phrase::TaskNumber,
        &[
            ("number", &number.to_string()),
            ("count", &count.to_string()),
        ],
    );
    (
        title,
        all([styled("hint", hint.into()), paragraph(Phrase::TaskReminder)]),
    )
}
