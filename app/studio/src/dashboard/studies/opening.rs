//! Takes the files that are picked or dropped while a study is edited: a study file, pictures, or both.

use leptos::prelude::*;
use tapsight_stimuli::changing;
use web_sys::File;

use super::draft::Draft;
use super::form::state::Form;
use crate::dashboard::kinds;
use crate::studio::Studio;
use crate::ui::controls::button;
use crate::ui::files;

/// The button that opens files, and the one that undoes it. This also takes dropped files.
pub fn controls(studio: Studio, draft: Draft, form: Form) -> AnyView {
    let replaced = RwSignal::new(None::<String>);
    let replace = move |text: String| {
        replaced.set(untrack(|| draft.is_changed().then(|| draft.text.get())));
        draft.text.set(text);
    };
    let open = move |picked: Vec<File>| {
        let (pictures, others): (Vec<File>, Vec<File>) = picked
            .into_iter()
            .partition(|file| file.type_().starts_with("image/"));
        studio.attempt(async move {
            let names = form.attachments.add_all(pictures).await;
            let text = match others.first() {
                Some(file) => Some(files::text(file).await?),
                None => None,
            };
            if draft.text.is_disposed() {
                return Ok(());
            }
            if let Some(text) = text {
                replace(text);
            } else if !names.is_empty() {
                let kind = form
                    .settings
                    .read_untracked()
                    .as_ref()
                    .map(|settings| settings.kind);
                if kind != Some(kinds::FOR_PICTURES) {
                    replace(kinds::template(kinds::FOR_PICTURES).file());
                }
                kinds::add_pictures(form, &names);
            }
            Ok(())
        })
    };
    let bring_back = move |earlier: String| {
        button("bring-back", "Bring back the text that the file replaced").does(move || {
            draft.text.set(earlier.clone());
            replaced.set(None);
        })
    };
    files::on_drop(open);
    (
        files::picker(
            "study",
            "Open a study file",
            ".toml,.txt,image/*",
            true,
            open,
        ),
        changing(move || replaced.get().map(bring_back).into_any()),
    )
        .into_any()
}
