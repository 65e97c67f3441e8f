//! The API's handlers. `docs/api.md` describes each.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::{Extension, Json};
use tapsight_study::api::{Open, Opened, Overview, Saved, StudyOverview, Ticket, Welcome};
use tapsight_study::recruiter::Exit;

use super::App;
use super::body::Body;
use crate::admission;
use crate::collect::{self, Parcel};
use crate::refusal::{self, Refusal};

type Reply<T> = Result<Json<T>, Refusal>;

/// Reading more than this would hold up the other requests on its thread.
const QUICK_BYTES: usize = 32 << 10;

pub async fn health(State(app): State<Arc<App>>) -> Result<&'static str, Refusal> {
    app.store.ping().await?;
    Ok("ok\n")
}

pub async fn welcome(State(app): State<Arc<App>>, Path(name): Path<String>) -> Reply<Welcome> {
    let study = app.store.study(&name).await?.ok_or_else(refusal::unknown_study)?;
    let tallies =
        if study.definition.target.is_some() { app.store.tallies(&study.definition).await? } else { Vec::new() };
    Ok(Json(study.definition.welcome(study.revision, admission::unavailable(&study, &tallies))))
}

pub async fn open(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    Extension(peer): Extension<SocketAddr>,
    headers: HeaderMap,
    body: Body,
) -> Reply<Opened> {
    let request: Open = body.json()?;
    if request.simulated_seed.is_some() {
        app.gate.researcher(&headers)?;
    }
    Ok(Json(admission::open(&app.store, &name, &request, || app.gate.within_rate(peer.ip(), &headers)).await?))
}

pub async fn events(State(app): State<Arc<App>>, Body(bytes): Body) -> Reply<Saved> {
    let parcel = match bytes.len() {
        ..QUICK_BYTES => Parcel::read(&bytes),
        _ => tokio::task::spawn_blocking(move || Parcel::read(&bytes)).await.map_err(anyhow::Error::from)?,
    };
    Ok(Json(parcel?.store(&app.store, &app.appender).await?))
}

pub async fn finish(State(app): State<Arc<App>>, body: Body) -> Reply<Exit> {
    Ok(Json(collect::finish(&app.store, &body.json::<Ticket>()?).await?))
}

pub async fn overview(State(app): State<Arc<App>>, headers: HeaderMap) -> Reply<Overview> {
    app.gate.researcher(&headers)?;
    let read = async {
        let mut studies = Vec::new();
        for study in app.store.studies().await? {
            let (definition, closed) = (study.definition, study.closed);
            let (tallies, link_query) =
                (app.store.tallies(&definition).await?, definition.recruiter.link_query().into());
            studies.push(StudyOverview {
                name: definition.name,
                title: definition.title,
                closed,
                target: definition.target,
                link_query,
                tallies,
            });
        }
        anyhow::Ok(studies)
    };
    Ok(Json(match read.await {
        Ok(studies) => Overview { studies, trouble: app.appender.trouble() },
        Err(error) => Overview { studies: Vec::new(), trouble: Some(error.to_string()) },
    }))
}
