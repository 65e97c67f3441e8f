//! Which trained models the studio uses.

use anyhow::Result;
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::api::research::Publication;
use tapsight_study::kinds::Kind;

use crate::refusal::Refusal;
use crate::store::Store;

fn unknown_model() -> Refusal {
    Problem::new(Reason::NotFound, "There is no such model.").into()
}

pub async fn publish(store: &Store, publication: &Publication) -> Result<(), Refusal> {
    let model = publication.kind.profile().model;
    let id = publication.model.as_deref();
    let stored = store.models(model).await?;
    if id.is_some_and(|id| stored.iter().all(|known| known.id != id)) {
        return Err(unknown_model());
    }
    Ok(store.publish(model, id).await?)
}

/// Returns the published model for each kind of study. Kinds that train the same model have the
/// same answer.
pub async fn publications(store: &Store) -> Result<Vec<Publication>> {
    let mut all = Vec::new();
    for kind in Kind::ALL {
        all.push(Publication {
            kind,
            model: store.published(kind.profile().model).await?,
        });
    }
    Ok(all)
}

/// Returns a file of the model with this `id`, but only while that model is published.
pub async fn published_file(store: &Store, id: &str, file: &str) -> Result<Vec<u8>, Refusal> {
    let mut models = Kind::ALL.into_iter().map(|kind| kind.profile().model);
    let model = models
        .find(|model| model.files().contains(&file))
        .ok_or_else(unknown_model)?;
    if store.published(model).await?.as_deref() != Some(id) {
        return Err(unknown_model());
    }
    Ok(store.model_file(id, file).await?)
}
