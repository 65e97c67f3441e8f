//! Training on a study, and publishing the result to the studio.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use tapsight_study::api::{Problem, Reason};
use tapsight_study::definition::Kind;
use tapsight_study::research::{Publication, Training, model_of};

use crate::http::body::Body;
use crate::http::{App, Reply};
use crate::refusal::Refusal;

fn unknown_model() -> Refusal {
    Problem::new(Reason::NotFound, "There is no such model.").into()
}

pub async fn training(State(app): State<Arc<App>>, Path(name): Path<String>) -> Reply<Training> {
    // The job is read first, so that one that is done has its model in the list.
    let job = app.jobs.of(&name);
    Ok(Json(Training {
        job,
        models: app
            .store
            .models(app.study(&name).await?.definition.kind)
            .await?,
    }))
}

pub async fn train(State(app): State<Arc<App>>, Path(name): Path<String>) -> Reply<()> {
    Ok(Json(app.jobs.start(
        &app.launcher,
        &app.study(&name).await?.definition.name,
    )?))
}

pub async fn cancel(State(app): State<Arc<App>>, Path(name): Path<String>) -> Json<()> {
    app.jobs.cancel(&name);
    Json(())
}

pub async fn publish(State(app): State<Arc<App>>, body: Body) -> Reply<()> {
    let Publication { kind, model } = body.json()?;
    let known = app.store.models(kind).await?;
    if model
        .as_ref()
        .is_some_and(|id| known.iter().all(|model| model.id != *id))
    {
        return Err(unknown_model());
    }
    Ok(Json(app.store.publish(kind, model.as_deref()).await?))
}

/// Open to anyone, as the studio is.
pub async fn published(State(app): State<Arc<App>>) -> Reply<Vec<Publication>> {
    let mut all = Vec::new();
    for kind in Kind::ALL {
        all.push(Publication {
            kind,
            model: app.store.published(kind).await?,
        });
    }
    Ok(Json(all))
}

/// Open to anyone while the model is published. Its ID is in the address, so that no page gets
/// files of two models.
pub async fn published_file(
    State(app): State<Arc<App>>,
    Path((id, file)): Path<(String, String)>,
) -> Result<Vec<u8>, Refusal> {
    let kind = Kind::ALL
        .into_iter()
        .find(|&kind| model_of(kind).files().contains(&file.as_str()))
        .ok_or_else(unknown_model)?;
    if app.store.published(kind).await?.as_ref() != Some(&id) {
        return Err(unknown_model());
    }
    Ok(app.store.model_file(&id, &file).await?)
}
