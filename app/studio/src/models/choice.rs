//! Keeps the user's choice of models through a reload.

use std::sync::Arc;

use js_sys::{Map, Uint8Array};
use leptos::prelude::*;
use tapsight_data::model::Model;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;

use super::{Models, Origin};
use crate::browser_files;

const KEY_PREFIX: &str = "model:";
/// The value that stands for the shipped model. Any other is a map from file names to bytes.
const SHIPPED: &str = "shipped";

fn key(model: Model) -> String {
    format!("{KEY_PREFIX}{}", model.card_file())
}

fn origin_from(model: Model, stored: JsValue) -> Origin {
    let Ok(by_name) = stored.dyn_into::<Map>() else {
        return Origin::Shipped;
    };
    let file = |name: &str| {
        let bytes = by_name.get(&name.into()).dyn_into::<Uint8Array>().ok()?;
        Some((name.to_string(), bytes.to_vec()))
    };
    Origin::Own(Arc::new(
        model.files().into_iter().filter_map(file).collect(),
    ))
}

impl Models {
    /// Reads the choices that an earlier visit stored.
    pub(super) fn restore_choices(self) {
        spawn_local(async move {
            let keys = browser_files::keys().await;
            for model in Model::ALL
                .into_iter()
                .filter(|&model| keys.contains(&key(model)))
            {
                if let Some(stored) = browser_files::get(&key(model)).await {
                    self.chosen
                        .write()
                        .insert(model, origin_from(model, stored));
                }
            }
            self.are_choices_restored.set(true);
        });
    }

    /// Uses the model from `origin` from now on. Choosing the published model means following the
    /// researcher, so that is stored as no choice. Returns whether the choice will outlast the page.
    pub(super) async fn choose(self, model: Model, origin: Origin) -> bool {
        let stored: JsValue = match &origin {
            Origin::Published(_) => {
                self.chosen.write().remove(&model);
                browser_files::remove(&key(model)).await;
                return true;
            }
            Origin::Shipped => SHIPPED.into(),
            Origin::Own(files) => {
                let by_name = Map::new();
                for (name, bytes) in files.iter() {
                    by_name.set(&name.into(), &Uint8Array::from(bytes.as_slice()));
                }
                by_name.into()
            }
        };
        self.chosen.write().insert(model, origin);
        // While nothing is published, the shipped model is the default and no choice at all.
        if stored.is_string() && untrack(|| self.published(model)).is_none() {
            browser_files::remove(&key(model)).await;
            return true;
        }
        browser_files::put(&key(model), &stored).await
    }
}
