//! Training on a study, and publishing the result to the studio.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use tapsight_study::api::research::{Publication, Training};

use crate::http::app::{App, Reply};
use crate::http::body::Body;
use crate::refusal::Refusal;
use crate::services::publishing;

pub async fn training(State(app): State<Arc<App>>, Path(name): Path<String>) -> Reply<Training> {
    // The job is read before the models, so that a finished job's model is always in the list.
    let job = app.jobs.of(&name);
    let model = app.study(&name).await?.definition.kind().profile().model;
    let models = app.store.models(model).await?;
    Ok(Json(Training { job, models }))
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
    Ok(Json(publishing::publish(&app.store, &body.json()?).await?))
}

/// Lists the published models. Like the studio itself, this needs no token.
pub async fn published(State(app): State<Arc<App>>) -> Reply<Vec<Publication>> {
    Ok(Json(publishing::publications(&app.store).await?))
}

/// Serves a file of a published model, and needs no token. The model's ID is part of the address,
/// so that a page never gets a mix of files from two models.
pub async fn published_file(
    State(app): State<Arc<App>>,
    Path((id, file)): Path<(String, String)>,
) -> Result<Vec<u8>, Refusal> {
    publishing::published_file(&app.store, &id, &file).await
}
