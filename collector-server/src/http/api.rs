//! The participants' API. `docs/api.md` describes each.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::{Extension, Json};
use tapsight_study::api::{Open, Opened, Saved, Ticket, Welcome};
use tapsight_study::recruiter::Exit;

use super::body::Body;
use super::{App, Reply, off_thread};
use crate::admission;
use crate::collect::{self, Parcel};
use crate::refusal::{self, Refusal};
use crate::store::Actor;

/// Reading more than this would hold up the other requests on its thread.
const QUICK_BYTES: usize = 32 << 10;

pub async fn health(State(app): State<Arc<App>>) -> Result<&'static str, Refusal> {
    app.store.ping().await?;
    Ok("ok\n")
}

pub async fn welcome(State(app): State<Arc<App>>, Path(name): Path<String>) -> Reply<Welcome> {
    let study = app
        .store
        .study(&name)
        .await?
        .ok_or_else(refusal::unknown_study)?;
    let tallies = if study.definition.target.is_some() {
        app.store.tallies(&study.definition).await?
    } else {
        Vec::new()
    };
    Ok(Json(study.definition.welcome(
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
        (Some(_), _) => app.gate.researcher(&headers).map(|()| Actor::Program)?,
        (None, Some(id)) if app.gate.is_pilot(&name, id) => Actor::Researcher,
        _ => Actor::Participant,
    };
    Ok(Json(
        admission::open(&app.store, &name, &request, actor, || {
            app.gate.within_rate(peer.ip(), &headers)
        })
        .await?,
    ))
}

pub async fn events(State(app): State<Arc<App>>, Body(bytes): Body) -> Reply<Saved> {
    let parcel = match bytes.len() {
        ..QUICK_BYTES => Parcel::read(&bytes),
        _ => off_thread(move || Parcel::read(&bytes)).await?,
    };
    Ok(Json(parcel?.store(&app.store, &app.appender).await?))
}

pub async fn finish(State(app): State<Arc<App>>, body: Body) -> Reply<Exit> {
    Ok(Json(
        collect::finish(&app.store, &body.json::<Ticket>()?).await?,
    ))
}
