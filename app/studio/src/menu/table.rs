//! Predicts the times of a trial table from the designer's own disk.

use leptos::prelude::*;
use tapsight_protocol::{Answer, Request};
use tapsight_stimuli::{changing, dom};
use wasm_bindgen_futures::spawn_local;

use crate::models::Models;
use crate::ui::controls::{button, fault, help};
use crate::ui::files;

/// The button that opens a trial table, with the result below it.
pub(super) fn opener(models: Models) -> AnyView {
    let picked = RwSignal::new(None::<(String, String)>);
    let outcome = RwSignal::new(None);
    let open = move |mut files: Vec<web_sys::File>| {
        let file = files.remove(0);
        spawn_local(async move {
            let read = files::text(&file).await;
            outcome.try_set(read.as_ref().err().cloned().map(Err));
            picked.try_set(read.ok().map(|text| (file.name(), text)));
        });
    };
    models.follow(
        move || {
            picked
                .get()
                .map(|(name, text)| (Request::Table(text), name))
        },
        move |reply, name| match reply {
            Ok(Answer::Table { csv, rows, caution }) => {
                outcome.set(Some(Ok((name, csv, rows, caution))))
            }
            other => outcome.set(other.err().map(|cause| Err(format!("{name}: {cause}")))),
        },
    );
    let result = move || match outcome.get() {
        None => ().into_any(),
        Some(Err(message)) => fault(Some(message).into()),
        Some(Ok((name, csv, rows, caution))) => {
            let saved_as = format!(
                "{}-predicted.csv",
                name.rsplit_once('.')
                    .map_or(name.as_str(), |(stem, _)| stem)
            );
            let download = button("download", "Download the predictions")
                .primary()
                .does(move || dom::download(&saved_as, &csv));
            (
                help(format!(
                    "{name}: {rows} trials predicted. {}",
                    caution.unwrap_or_default()
                )),
                download,
            )
                .into_any()
        }
    };
    view! {
        <div class="from-file">
            {files::picker("trials", "Predict a trial table", ".csv,.tsv,.txt", false, open)}
            {changing(result)}
        </div>
    }
    .into_any()
}
