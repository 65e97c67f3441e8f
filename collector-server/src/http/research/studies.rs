//! The routes that add, monitor, pilot and close studies.

use std::sync::Arc;

use anyhow::Context;
use axum::Json;
use axum::extract::{Path, Query, State};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use tapsight_data::ReadError;
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::api::research::{FindingsPage, Overview, StudyDetail, StudyFile};
use tapsight_study::session::census::Census;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::digest::Cohort;
use tapsight_study::session::figures::Figures;

use crate::background::off_thread;
use crate::http::app::{App, Reply};
use crate::http::body::{Body, LargeBody};
use crate::http::pictures;
use crate::kinds::Showing;
use crate::services::pictures::{NewStudy, Source};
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
        mut pictures,
        pictures_from,
    } = body.json()?;
    drop(body);
    let invalid = |cause: ReadError| Problem::new(Reason::Invalid, cause.to_string());
    let name = Definition::read(&file).map_err(invalid)?.name;
    let earlier = app
        .store
        .study(pictures_from.as_ref().unwrap_or(&name))
        .await?;
    let find = move |name: &str| match pictures.remove(name) {
        Some(given) => Ok(Source::File(
            BASE64_STANDARD
                .decode(given)
                .with_context(|| format!("{name} is not in Base64"))?,
        )),
        None => {
            let stored = earlier
                .as_ref()
                .and_then(|study| study.definition.image(name));
            Ok(Source::Stored(
                stored
                    .with_context(|| format!("the picture {name:?} was not sent with the study"))?
                    .clone(),
            ))
        }
    };
    let study = off_thread(move || NewStudy::read(&file, find))
        .await?
        .map_err(invalid)?;
    let replace = revises.map_or(Replace::Never("choose another name"), Replace::Revision);
    studies::add_study(&app.store, &study, replace, closed).await?;
    Ok(Json(name))
}

pub async fn detail(State(app): State<Arc<App>>, Path(name): Path<String>) -> Reply<StudyDetail> {
    let study = app.study(&name).await?;
    let cached = app.digests.read(&app.store, &study.definition).await?;
    Ok(Json(StudyDetail {
        overview: studies::overview_of(&app.store, &study).await?,
        revision: study.revision,
        images: study
            .definition
            .own
            .get()
            .images()
            .into_iter()
            .map(|(name, image)| (name.into(), image.clone()))
            .collect(),
        picture_query: pictures::signed_query(&app.access),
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
    let showing = Showing::Dashboard {
        predictions: &app.predictions,
        picture_query: &pictures::signed_query(&app.access),
    };
    Ok(Json(
        results::findings(&app.store, &app.digests, &study, query.cohort(), showing).await?,
    ))
}
