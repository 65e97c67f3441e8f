//! The routes that list, replay and change sessions.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use serde::Deserialize;
use tapsight_data::tracker;
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::api::research::{Replay, SessionPage};
use tapsight_study::session::gaze::Hints;

use crate::background::off_thread;
use crate::http::app::{App, Reply};
use crate::http::body::{Body, LargeBody};
use crate::services::listing::{self, Listing};
use crate::services::uploads::CheckedUpload;
use crate::services::{gaze, sessions};

pub async fn list(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    Query(listing): Query<Listing>,
) -> Reply<SessionPage> {
    let study = app.study(&name).await?.definition;
    Ok(Json(
        listing::page(&app.store, &app.digests, &study, &listing).await?,
    ))
}

#[derive(Deserialize)]
pub struct ReplayQuery {
    /// The part of the session to replay. The default is the first part that has gaze, or else the
    /// very first.
    part: Option<usize>,
}

pub async fn replay(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(ReplayQuery { part }): Query<ReplayQuery>,
) -> Reply<Replay> {
    let session = app.session(&id).await?;
    Ok(Json(sessions::replay(&app.store, session, part).await?))
}

/// Excludes a session. The body is the reason, or null to include the session again.
pub async fn exclude(State(app): State<Arc<App>>, Path(id): Path<String>, body: Body) -> Reply<()> {
    Ok(Json(
        sessions::exclude(
            &app.store,
            &app.session(&id).await?,
            body.json::<Option<String>>()?.as_deref(),
        )
        .await?,
    ))
}

pub async fn delete(State(app): State<Arc<App>>, Path(id): Path<String>) -> Reply<()> {
    let session = app.session(&id).await?;
    Ok(Json(sessions::delete(&app.store, session).await?))
}

pub async fn link(State(app): State<Arc<App>>, Path(id): Path<String>) -> Reply<String> {
    Ok(Json(
        sessions::resume_link(&app.store, &app.session(&id).await?).await?,
    ))
}

pub async fn import(State(app): State<Arc<App>>, Body(bytes): LargeBody) -> Reply<String> {
    let upload = off_thread(move || CheckedUpload::read(&bytes)).await??;
    Ok(Json(
        sessions::import(&app.store, &app.appender, upload).await?,
    ))
}

/// The options of `tapsight session attach`, as the researcher typed them. An empty string means
/// that the option was not given.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "kebab-case")]
pub struct TrackerOptions {
    screen: String,
    eye: String,
    px_per_degree: String,
    time_unit: String,
    recording: String,
    offset_ms: String,
    start_message: String,
    first_task: String,
    /// The file's name.
    file: String,
}

/// Parses one option's text, or returns None if it is blank. An error starts with the option's
/// name.
fn option<T, E: ToString>(
    name: &str,
    text: &str,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Option<T>, Problem> {
    let given = Some(text.trim()).filter(|text| !text.is_empty());
    given
        .map(parse)
        .transpose()
        .map_err(|cause| Problem::new(Reason::Invalid, format!("{name}: {}", cause.to_string())))
}

pub async fn attach(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(given): Query<TrackerOptions>,
    Body(bytes): LargeBody,
) -> Reply<String> {
    let options = tracker::Options {
        screen: option("screen", &given.screen, tracker::screen_size)?,
        eye: option("eye", &given.eye, str::parse)?,
        px_per_degree: option(
            "px-per-degree",
            &given.px_per_degree,
            tracker::px_per_degree,
        )?,
        time_unit: option("time-unit", &given.time_unit, str::parse)?,
        recording: option("recording", &given.recording, str::parse)?,
        start_message: option("start-message", &given.start_message, str::parse)?,
    };
    let hints = Hints {
        offset_ms: option("offset-ms", &given.offset_ms, |text| {
            tapsight_data::sheet::number(text).ok_or("expected a number")
        })?,
        first_task: option("first-task", &given.first_task, str::parse)?,
        px_per_degree: options.px_per_degree,
    };
    let session = app.session(&id).await?;
    let tracked = off_thread(move || gaze::read_tracker_file(&bytes, &options)).await??;
    Ok(Json(
        gaze::attach(&app.store, &session, &given.file, tracked, hints).await?,
    ))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DetachQuery {
    /// The name of the file whose gaze to remove. The default is every file.
    file: Option<String>,
}

/// Detaches gaze, and responds with the number of recordings that lost their gaze.
pub async fn detach(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(query): Query<DetachQuery>,
) -> Reply<usize> {
    Ok(Json(
        app.store
            .detach(&app.session(&id).await?.facts.id, query.file.as_deref())
            .await?,
    ))
}
