//! Choosing a model: the shipped one, the researcher's, or one from the designer's own files.

use std::sync::Arc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::model::Model;
use tapsight_protocol::Request;
use tapsight_stimuli::changing;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::{Models, Origin, card};
use crate::studio::Studio;
use crate::ui::controls::{button, labelled, select};
use crate::ui::dialog::dialog;
use crate::ui::files;

impl Models {
    /// Switches to the model in the picked files. If they fail their check, the model in use stays.
    /// Returns whether the choice will outlast the page.
    async fn adopt(self, model: Model, picked: Vec<File>) -> Result<bool, String> {
        let mut files = Vec::new();
        let names = model.files();
        for file in picked
            .iter()
            .filter(|file| names.contains(&file.name().as_str()))
        {
            files.push((file.name(), files::read(file, Ok::<_, String>).await?));
        }
        // Every model has at least a card and one other file.
        if files.len() < 2 {
            return Err(format!(
                "Choose these files of a model's folder together: {}.",
                names.join(", ")
            ));
        }
        self.worker
            .send(&Request::Load(model, files.clone()))
            .await?;
        Ok(self.choose(model, Origin::Own(Arc::new(files))).await)
    }
}

pub fn open(
    Studio {
        models, notices, ..
    }: Studio,
    model: Model,
    picked: Vec<File>,
) {
    spawn_local(async move {
        match models.adopt(model, picked).await {
            Ok(true) => notices.tell("Predictions now come from your files."),
            Ok(false) => {
                notices.tell("Predictions now come from your files, until you reload the page.")
            }
            Err(cause) => notices.fault(format!("The model was not changed. {cause}")),
        }
    });
}

pub fn picker(studio: Studio, model: Signal<Model>) -> AnyView {
    let models = studio.models;
    let shows_card = RwSignal::new(false);
    let name = |origin: &Origin| match origin {
        Origin::Shipped => ("shipped".to_string(), "Shipped with Tapsight".to_string()),
        Origin::Published(_) => ("published".into(), "Published by the researcher".into()),
        Origin::Own(_) => ("own".into(), "From your files".into()),
    };
    let origins = Memo::new(move |_| {
        let own =
            Some(models.origin(model.get())).filter(|origin| matches!(origin, Origin::Own(_)));
        Vec::from_iter(
            [Origin::Shipped]
                .into_iter()
                .chain(models.published(model.get()).map(Origin::Published))
                .chain(own),
        )
    });
    let choose = move |chosen: String| {
        let origin = origins
            .get_untracked()
            .into_iter()
            .find(|origin| name(origin).0 == chosen);
        let model = model.get_untracked();
        if let Some(origin) = origin {
            spawn_local(async move {
                models.choose(model, origin).await;
            });
        }
    };
    let list = move || {
        select(
            "Model",
            "model",
            origins.read().iter().map(name).collect(),
            Signal::derive(move || name(&models.origin(model.get())).0),
            choose,
        )
    };
    view! {
        {labelled("Model", changing(list))}
        <div class="buttons">
            {button("card", "Model card")
                .icon(lu::LuInfo)
                .disabled(move || models.card(model.get()).is_none())
                .does(move || shows_card.set(true))}
            {files::picker(
                "model",
                "Your own",
                ".onnx,.json,.txt",
                true,
                move |picked| open(studio, model.get_untracked(), picked),
            )}
        </div>
        {dialog(
            shows_card,
            "What this model rests on, and how far to trust it",
            move || models.card(model.get()).map(|model_card| card::view(&model_card)).into_any(),
        )}
    }
    .into_any()
}
