//! The dialog that inserts a link or a picture (group G8).

use icondata_lu as lu;
use leptos::html::Div;
use leptos::prelude::*;
use tapsight_study::phrases::Phrase;
use web_sys::{KeyboardEvent, MouseEvent};

use super::fields::{self, tool};
use super::state::{Dialog, Editor};
use super::{panels, pictures};
use crate::dom::{self, listen};
use crate::phrases::phrase;

pub(super) fn dialog(editor: Editor, kind: Dialog) -> AnyView {
    let root = NodeRef::<Div>::new();
    let chosen = RwSignal::new(0);
    root.on_load(|root| dom::focus(dom::select(&root, "[data-field], .choice")));
    let close = move |cause: &web_sys::Event, confirmed: bool| {
        let fields = editor.fields();
        let typed = |name| {
            fields
                .iter()
                .find(|field| field.0 == name)
                .map_or(String::new(), |field| field.1.inner_text().trim().into())
        };
        let address = typed("address");
        let label = typed("text");
        let photo = chosen.get_untracked();
        editor.act(
            cause,
            format!(
                "{} {}",
                if confirmed { "confirm" } else { "close" },
                kind.name()
            ),
        );
        editor.dialog.set(None);
        // Wait a frame, since the main text cannot take the focus until the dialog has gone.
        dom::next_frame(move |_| match kind {
            _ if editor.dialog.is_disposed() => {}
            Dialog::Link if confirmed && !address.is_empty() => editor.text.link(&address, &label),
            Dialog::Link if confirmed && !label.is_empty() => editor.text.run("insertText", &label),
            Dialog::Picture if confirmed => editor
                .text
                .run("insertImage", &pictures::address(pictures::PHOTOS[photo].1)),
            _ => {
                if confirmed && kind == Dialog::Attach {
                    editor.choose(panels::ATTACHED_PHOTO, photo + 1);
                }
                editor.text.resume();
            }
        });
    };
    listen(&document(), "keydown", move |event: &KeyboardEvent| {
        let confirms =
            fields::is_enter(event) && dom::closest(event, "[role=dialog] [data-field]").is_some();
        if confirms || (event.key() == "Escape" && !event.is_composing()) {
            event.prevent_default();
            close(event, confirms);
        }
    });

    let photo = move |(index, photo): (usize, (Phrase, &'static str))| {
        view! {
            <button
                class="choice"
                aria-pressed=move || (chosen.get() == index).to_string()
                on:click=move |_| chosen.set(index)
            >
                {panels::picture(photo, "")}
            </button>
        }
    };
    let (title, confirm) = match kind {
        Dialog::Link => (Phrase::DialogLinkTitle, Phrase::DialogInsert),
        Dialog::Picture => (Phrase::DialogPictureTitle, Phrase::DialogInsert),
        Dialog::Attach => (Phrase::DialogAttachTitle, Phrase::DialogAdd),
    };
    let body = match kind {
        Dialog::Link => {
            let label = (!editor.text.has_selected_text())
                .then(|| fields::labelled((Phrase::DialogText, Some(Phrase::DialogTextHint))));
            view! {
                <div class="dialog-fields">
                    {fields::labelled((Phrase::DialogAddress, Some(Phrase::DialogAddressHint)))}
                    {label}
                </div>
            }
            .into_any()
        }
        _ => view! {
            <div class="gallery">
                {pictures::PHOTOS.into_iter().enumerate().map(photo).collect_view()}
            </div>
        }
        .into_any(),
    };
    view! {
        <div class="dialog-body" node_ref=root>
            <header>
                <h2 id="dialog-title">{phrase(title)}</h2>
                {tool(
                    Phrase::DialogClose,
                    lu::LuX,
                    Signal::stored(None),
                    Callback::new(move |event: MouseEvent| close(&event, false)),
                )}
            </header>
            {body}
            <footer>
                <button class="plain" on:click=move |event| close(&event, false)>
                    {phrase(Phrase::DialogCancel)}
                </button>
                <button
                    class="main"
                    data-action="confirm"
                    on:click=move |event| close(&event, true)
                >
                    {phrase(confirm)}
                </button>
            </footer>
        </div>
    }
    .into_any()
}
