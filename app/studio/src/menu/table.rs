//! Predicts the times of a trial table from the designer's own disk.

use leptos::prelude::*;
use tapsight_protocol::{Answer, Request};
use tapsight_stimuli::dom;

use crate::controls::{Picked, file_button};
use crate::predictor::Predictor;

pub(super) fn opener(predictor: Predictor) -> AnyView {
    let (picked, outcome) = (RwSignal::new(None::<Picked>), RwSignal::new(None));
    let ask = move || {
        let Picked { name, bytes } = picked.get()?;
        outcome.set(bytes.as_ref().err().map(|cause| Err(format!("{name}: {cause}"))));
        Some((Request::Table(bytes.ok()?), name))
    };
    predictor.follow(ask, move |reply, name| match reply {
        Ok(Answer::Table { csv, rows, caution }) => outcome.set(Some(Ok((name, csv, rows, caution)))),
        other => outcome.set(other.err().map(|cause| Err(format!("{name}: {cause}")))),
    });
    let result = move || match outcome.get()? {
        Err(message) => Some(view! { <p class="fault" role="alert">{message}</p> }.into_any()),
        Ok((name, csv, rows, caution)) => {
            let saved_as = format!("{}-predicted.csv", name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem));
            let result = view! {
                <p class="help">{format!("{name}: {rows} trials predicted. ")} {caution}</p>
                <button class="button primary" data-action="download" on:click=move |_| dom::download(&saved_as, &csv)>"Download the predictions"</button>
            };
            Some(result.into_any())
        }
    };
    view! { <div class="from-file">{file_button("Predict a trial table", ".csv,.tsv,.txt", picked)} {result}</div> }
        .into_any()
}
