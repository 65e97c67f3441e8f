//! A dialog over the page.

use icondata_lu as lu;
use leptos::html::Dialog;
use leptos::prelude::*;
use tapsight_stimuli::changing;

use super::controls::button;

/// A modal dialog that is shown while `open` is true. Its body is built again each time it opens.
pub fn dialog(
    open: RwSignal<bool>,
    title: &'static str,
    body: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    changing(move || {
        if open.get() {
            open_dialog(open, title, untrack(&body))
        } else {
            ().into_any()
        }
    })
}

fn open_dialog(open: RwSignal<bool>, title: &'static str, body: AnyView) -> AnyView {
    let element = NodeRef::<Dialog>::new();
    element.on_load(|element| element.show_modal().unwrap_or(()));
    view! {
        <dialog
            class="sheet panel"
            aria-label=title
            node_ref=element
            on:close=move |_| open.set(false)
        >
            <header>
                <h2>{title}</h2>
                {button("close", "Close")
                    .icon(lu::LuX)
                    .class("button bare")
                    .does(move || {
                        element.get_untracked().iter().for_each(web_sys::HtmlDialogElement::close)
                    })}
            </header>
            {body}
        </dialog>
    }
    .into_any()
}
