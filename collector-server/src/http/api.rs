//! The participants' API. `docs/api.md` describes each route.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::{Extension, Json};
use tapsight_study::api::participant::{Open, Opened, Saved, Ticket, Welcome};
use tapsight_study::session::recruiter::Exit;

use super::app::{App, Reply};
use super::body::Body;
use crate::background::off_thread;
use crate::refusal::Refusal;
use crate::services::admission;
use crate::services::uploads::{self, CheckedUpload};
use crate::store::Actor;

/// An upload of this size or more is parsed on another thread, so that it does not hold up other
/// requests.
const QUICK_BYTES: usize = 32 << 10;

pub async fn health(State(app): State<Arc<App>>) -> Result<&'static str, Refusal> {
    app.store.ping().await?;
    Ok("ok\n")
}

pub async fn welcome(State(app): State<Arc<App>>, Path(name): Path<String>) -> Reply<Welcome> {
    let study = app.study(&name).await?;
    let tallies = if study.definition.shared.target.is_some() {
        app.store.tallies(&study.definition).await?
    } else {
        Vec::new()
    };
    Ok(Json(Welcome::new(
        &study.definition,
        study.revision,
        admission::unavailable(&study, &tallies),
    )))
}

pub async fn open(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    Extension(peer): Extension<SocketAddr>,
    headers: HeaderMap,
    body: Body,
) -> Reply<Opened> {
    let request: Open = body.json()?;
    let actor = match (request.simulated_seed, &request.identity.participant) {
        (Some(_), _) => app.access.researcher(&headers).map(|()| Actor::Program)?,
        (None, Some(id)) if app.access.is_pilot(&name, id) => Actor::Researcher,
        _ => Actor::Participant,
    };
    Ok(Json(
        admission::open(&app.store, &name, &request, actor, || {
            app.access.within_rate(peer.ip(), &headers)
        })
        .await?,
    ))
}

pub async fn events(State(app): State<Arc<App>>, Body(bytes): Body) -> Reply<Saved> {
    let upload = match bytes.len() {
        ..QUICK_BYTES => CheckedUpload::read(&bytes),
        _ => off_thread(move || CheckedUpload::read(&bytes)).await?,
    };
    Ok(Json(upload?.store(&app.store, &app.appender).await?))
}

pub async fn finish(State(app): State<Arc<App>>, body: Body) -> Reply<Exit> {
    Ok(Json(
        uploads::finish(&app.store, &body.json::<Ticket>()?).await?,
    ))
}
