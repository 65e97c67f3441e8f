//! The routes that add, monitor, pilot and close studies.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use serde::Deserialize;
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::api::research::{FindingsPage, Overview, StudyDetail, StudyFile};
use tapsight_study::session::census::Census;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::digest::Cohort;
use tapsight_study::session::figures::Figures;

use crate::http::app::{App, Reply};
use crate::http::body::{Body, LargeBody};
use crate::services::results;
use crate::services::studies::{self, Replace};

pub async fn overview(State(app): State<Arc<App>>) -> Json<Overview> {
    Json(match studies::overviews(&app.store).await {
        Ok(studies) => Overview {
            studies,
            trouble: app.appender.trouble(),
        },
        Err(error) => Overview {
            studies: Vec::new(),
            trouble: Some(error.to_string()),
        },
    })
}

/// Adds or revises a study, and responds with its name.
pub async fn add(State(app): State<Arc<App>>, body: LargeBody) -> Reply<String> {
    let StudyFile {
        file,
        revises,
        closed,
    } = body.json()?;
    let definition = Definition::read(&file)
        .map_err(|cause| Problem::new(Reason::Invalid, cause.to_string()))?;
    let replace = revises.map_or(Replace::Never("choose another name"), Replace::Revision);
    studies::add_study(&app.store, &definition, &file, replace, closed).await?;
    Ok(Json(definition.name))
}

pub async fn detail(State(app): State<Arc<App>>, Path(name): Path<String>) -> Reply<StudyDetail> {
    let study = app.study(&name).await?;
    let cached = app.digests.read(&app.store, &study.definition).await?;
    Ok(Json(StudyDetail {
        overview: studies::overview_of(&app.store, &study).await?,
        revision: study.revision,
        orders: app.store.row_tallies(&study.definition).await?,
        file: app.store.study_file(&study).await?,
        lost_from_published_model: studies::lost_from_published_model(&app.store, &study).await?,
        addresses: crate::http::listen::reachable(app.address),
        trouble: app.appender.trouble(),
        census: Census::of(&cached.digested()),
    }))
}

pub async fn set_closed(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    body: Body,
) -> Reply<()> {
    let study = app.study(&name).await?;
    Ok(Json(
        app.store
            .set_closed(&study.definition.name, body.json()?)
            .await?,
    ))
}

/// Responds with the path of a link for one pilot session.
pub async fn pilot(State(app): State<Arc<App>>, Path(name): Path<String>) -> Reply<String> {
    app.study(&name).await?;
    Ok(Json(format!(
        "/s/{name}?participant={}",
        app.access.pilot_id(&name)
    )))
}

#[derive(Deserialize)]
pub struct CohortQuery {
    rehearsal: Option<bool>,
}

impl CohortQuery {
    fn cohort(&self) -> Option<Cohort> {
        Some(if self.rehearsal? {
            Cohort::Rehearsal
        } else {
            Cohort::Participants
        })
    }
}

pub async fn figures(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    Query(query): Query<CohortQuery>,
) -> Reply<Figures> {
    let study = app.study(&name).await?;
    let cohort = query.cohort().unwrap_or(Cohort::Participants);
    Ok(Json(
        results::figures(&app.store, &app.digests, &study, cohort).await?,
    ))
}

pub async fn findings(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    Query(query): Query<CohortQuery>,
) -> Reply<FindingsPage> {
    let study = app.study(&name).await?;
    Ok(Json(
        results::findings(&app.store, &app.digests, &study, query.cohort()).await?,
    ))
}
