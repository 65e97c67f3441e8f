//! A drop-down list. The browser's own `select` would open outside the page, where its box could
//! not be logged.

use icondata_lu as lu;
use leptos::html::{Button, Div};
use leptos::prelude::*;
use tapsight_study::phrases::Phrase;
use web_sys::{KeyboardEvent, MouseEvent};

use super::state::Editor;
use crate::dom::{self, listen};
use crate::icon;
use crate::phrases::phrase;

const OPTIONS: &str = "[role=option]";

/// `face` is what the closed drop-down shows. Each of the `options` is a label and the CSS style
/// that it is shown in.
pub(super) fn dropdown(
    editor: Editor,
    title: Phrase,
    face: AnyView,
    options: Vec<(Phrase, String)>,
    chosen: Signal<usize>,
    choose: Callback<usize>,
) -> AnyView {
    let name = title.english();
    let root = NodeRef::<Div>::new();
    let button = NodeRef::<Button>::new();
    let is_open = move || editor.dropdown.get() == Some(name);
    let id = move || name.to_lowercase().replace(' ', "-");
    let set_open = move |cause: &web_sys::Event, open: bool| {
        if open != untrack(is_open) {
            editor.act(
                cause,
                format!("{} {}", if open { "open" } else { "close" }, id()),
            );
            editor.dropdown.set(open.then_some(name));
        }
    };
    for kind in ["pointerdown", "focusin"] {
        listen(&document(), kind, move |event: &web_sys::Event| {
            if dom::closest(event, ".dropdown").as_ref()
                != root.get_untracked().as_ref().map(AsRef::as_ref)
            {
                set_open(event, false);
            }
        });
    }
    // A drop-down that the mouse has opened leaves the focus in the text, so the key can come from
    // anywhere.
    listen(&document(), "keydown", move |event: &KeyboardEvent| {
        if event.key() == "Escape" && untrack(is_open) {
            if dom::closest(event, ".dropdown").is_some() {
                dom::focus(button.get_untracked());
            }
            set_open(event, false);
        }
    });
    let keys = move |event: KeyboardEvent| match root.get_untracked() {
        Some(root) if untrack(is_open) => dom::move_focus(&event, &dom::select_all(&root, OPTIONS)),
        _ if event.key() == "ArrowDown" => set_open(&event, true),
        _ => {}
    };
    let option = move |(index, (label, style)): (usize, (Phrase, String))| {
        let pick = move |event: MouseEvent| {
            editor.act(&event, format!("{} {}", id(), label.english()));
            set_open(&event, false);
            // A click whose `detail` is 0 came from the keyboard.
            if event.detail() == 0 {
                dom::focus(button.get_untracked());
            }
            choose.run(index);
        };
        view! {
            <button
                role="option"
                tabindex="-1"
                aria-selected=move || (chosen.get() == index).to_string()
                on:click=pick
            >
                <span style=style>{phrase(label)}</span>
                {icon(lu::LuCheck)}
            </button>
        }
    };
    let list = move || {
        let options = options
            .iter()
            .cloned()
            .enumerate()
            .map(option)
            .collect_view();
        view! {
            <div class="options" role="listbox" aria-label=phrase(title) data-region=id()>
                {options}
            </div>
        }
    };
    view! {
        // A press leaves the focus, and so the selection, in the text.
        <div
            class="dropdown"
            node_ref=root
            on:keydown=keys
            on:mousedown=|event| event.prevent_default()
        >
            <button
                class="select"
                title=phrase(title)
                aria-label=phrase(title)
                aria-haspopup="listbox"
                aria-expanded=move || is_open().to_string()
                node_ref=button
                on:click=move |event| set_open(&event, !untrack(is_open))
            >
                {face}
                {icon(lu::LuChevronDown)}
            </button>
            {move || is_open().then(&list)}
        </div>
    }
    .into_any()
}
