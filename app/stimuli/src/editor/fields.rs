//! The text fields: the title (group G1), the main text (G2), and the one-line fields elsewhere.
//! All are `contenteditable`, so one piece of code finds the caret in any of them.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_study::phrases::Phrase;
use web_sys::{InputEvent, KeyboardEvent, MouseEvent};

use super::state::Editor;
use super::wording::Line;
use crate::phrases::{phrase, phrase_with};
use crate::{IconData, dom, icon};

/// Whether the key is Enter, other than an Enter that confirms an input method's composition.
/// Safari sends that Enter after the composition has ended, but marks it with key code 229.
pub(super) fn is_enter(event: &KeyboardEvent) -> bool {
    event.key() == "Enter" && !event.is_composing() && event.key_code() != 229
}

/// A row with a one-line field of plain text. A press anywhere in the row focuses the field.
pub(super) fn line(lead: AnyView, (label, placeholder): Line) -> AnyView {
    let field = NodeRef::<leptos::html::Div>::new();
    let plain = |event: InputEvent| {
        let kind = event.input_type();
        if kind.starts_with("format") || kind == "insertParagraph" || kind == "insertLineBreak" {
            event.prevent_default();
        }
    };
    let to_field = move |event: MouseEvent| {
        if dom::closest(&event, "[data-field]").is_none() {
            event.prevent_default();
            dom::focus(field.get_untracked());
        }
    };
    view! {
        <div class="line" on:mousedown=to_field>
            {lead}
            <div
                class="field"
                contenteditable="true"
                role="textbox"
                dir="auto"
                spellcheck="false"
                aria-label=phrase(label)
                aria-placeholder=placeholder.map(phrase)
                data-field=label.english().to_lowercase()
                node_ref=field
                on:beforeinput=plain
            ></div>
        </div>
    }
    .into_any()
}

pub(super) fn labelled(line @ (label, _): Line) -> AnyView {
    self::line(
        view! {
            <span class="line-label" aria-hidden="true">
                {phrase(label)}
            </span>
        }
        .into_any(),
        line,
    )
}

pub(super) fn title(editor: Editor) -> AnyView {
    let next_field = move |event: KeyboardEvent| {
        if let Some(current) = dom::closest(&event, "[data-field]").filter(|_| is_enter(&event)) {
            event.prevent_default();
            dom::focus(
                editor
                    .fields()
                    .into_iter()
                    .map(|(_, field)| field)
                    .skip_while(|field| **field != current)
                    .nth(1),
            );
        }
    };
    let row = |line: Line| {
        if line.1.is_none() {
            stars(editor, line.0)
        } else {
            labelled(line)
        }
    };
    view! {
        <div class="lines" on:keydown=next_field>
            {editor.wording.title.map(|lines| lines.map(row))}
        </div>
    }
    .into_any()
}

fn stars(editor: Editor, title: Phrase) -> AnyView {
    const VERDICTS: [Phrase; 5] = [
        Phrase::EditorOneStar,
        Phrase::EditorTwoStars,
        Phrase::EditorThreeStars,
        Phrase::EditorFourStars,
        Phrase::EditorFiveStars,
    ];
    let label = title.english();
    let rating = Signal::derive(move || editor.chosen(label).min(5));
    let star = move |count: usize| {
        let rate = move |event: MouseEvent| {
            editor.act(&event, "rating");
            editor.choose(label, count);
        };
        view! {
            <button
                class=move || if count <= rating.get() { "tool star lit" } else { "tool star" }
                aria-label=phrase_with(Phrase::EditorStars, &[("count", &count.to_string())])
                aria-pressed=move || (count == rating.get()).to_string()
                on:click=rate
            >
                {icon(lu::LuStar)}
            </button>
        }
    };
    let verdict = move || Some(phrase(VERDICTS[rating.get().checked_sub(1)?]));
    view! {
        <div class="line">
            <span class="line-label">{phrase(title)}</span>
            {(1..=5).map(star).collect_view()}
            <span class="quiet verdict">{verdict}</span>
        </div>
    }
    .into_any()
}

pub(super) fn content(editor: Editor) -> AnyView {
    let wording = editor.wording;
    let counter = move || match (wording.limit, editor.length.get()) {
        (Some(limit), length) if length > limit => phrase_with(
            Phrase::EditorTooLong,
            &[
                ("count", &length.to_string()),
                ("limit", &limit.to_string()),
            ],
        ),
        (Some(limit), length) => format!("{length} / {limit}"),
        (None, 1) => phrase(Phrase::EditorOneCharacter),
        (None, length) => phrase_with(Phrase::EditorCharacters, &[("count", &length.to_string())]),
    };
    view! {
        <div
            class="content"
            contenteditable="true"
            role="textbox"
            dir="auto"
            spellcheck="false"
            aria-multiline="true"
            aria-label=phrase(wording.placeholder)
            aria-placeholder=phrase(wording.placeholder)
            data-field="content"
            node_ref=editor.text.element
            on:input=move |_| editor.count_characters()
            on:keydown=move |_| editor.text.notice_selection()
            on:focus=move |_| editor.count_characters()
        ></div>
        <span
            class=move || if editor.is_too_long() { "counter over" } else { "counter quiet" }
            aria-hidden="true"
        >
            {counter}
        </span>
    }
    .into_any()
}

/// A button with an icon. `pressed` is None unless the button is a toggle. Pressing it leaves the
/// focus in the text.
pub(super) fn tool(
    label: Phrase,
    picture: IconData,
    pressed: Signal<Option<bool>>,
    press: Callback<MouseEvent>,
) -> AnyView {
    view! {
        <button
            class="tool"
            title=phrase(label)
            aria-label=phrase(label)
            aria-pressed=move || pressed.get().map(|pressed| pressed.to_string())
            on:mousedown=|event| event.prevent_default()
            on:click=move |event| press.run(event)
        >
            {icon(picture)}
        </button>
    }
    .into_any()
}
