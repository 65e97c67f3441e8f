//! Looking at one session, and changing it.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use serde::Deserialize;
use tapsight_data::tracker;
use tapsight_study::api::{Problem, Reason};
use tapsight_study::derive::replay::{self, Clip};
use tapsight_study::derive::{History, Status, tables};
use tapsight_study::research::{Filter, Replay, SESSIONS_ON_A_PAGE, SessionPage, SessionRow, Summary};

use crate::collect::Parcel;
use crate::http::body::{Body, LargeBody};
use crate::http::{App, Reply, off_thread};
use crate::refusal::Refusal;
use crate::research;
use crate::store::Session;

fn gone() -> Problem {
    Problem::new(Reason::NotFound, "There is no such session. It may have been deleted.")
}

impl App {
    async fn session(&self, id: &str) -> Result<Session, Refusal> {
        Ok(self.store.session(id).await?.ok_or_else(gone)?)
    }
}

fn row(session: &Session, summary: Option<Summary>) -> SessionRow {
    let facts = session.facts.clone();
    SessionRow {
        id: facts.id,
        participant: session.identity.participant.clone().filter(|_| !facts.pilot),
        condition: facts.condition,
        status: session.status,
        simulated: facts.simulated,
        pilot: facts.pilot,
        excluded: facts.excluded,
        began_ms: session.began_ms,
        summary,
    }
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Listing {
    only: Filter,
    /// Part of a session's or a participant's ID.
    find: String,
    page: usize,
}

pub async fn list(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    Query(listing): Query<Listing>,
) -> Reply<SessionPage> {
    let reading = app.reader.read(&app.store, &app.study(&name).await?.definition).await?;
    let find = listing.find.trim().to_lowercase();
    let passing = reading.sessions.iter().filter(|(session, digest)| {
        let is_found = [&session.facts.id]
            .into_iter()
            .chain(&session.identity.participant)
            .any(|id| id.to_lowercase().contains(&find));
        is_found
            && match listing.only {
                Filter::All => true,
                Filter::Flagged => digest.as_ref().is_some_and(|digest| !digest.summary.flags.is_empty()),
                Filter::Unfinished => session.status == Status::Unfinished,
                Filter::LeftOut => !session.facts.counts() || session.status == Status::Withdrawn,
            }
    });
    let shown = passing.clone().skip(listing.page.saturating_mul(SESSIONS_ON_A_PAGE)).take(SESSIONS_ON_A_PAGE);
    let sessions =
        shown.map(|(session, digest)| row(session, digest.as_ref().map(|digest| digest.summary.clone()))).collect();
    Ok(Json(SessionPage { total: passing.count(), unread: reading.unread(), sessions }))
}

#[derive(Deserialize)]
pub struct Part {
    /// Without it, the first that has gaze, or else the first.
    part: Option<usize>,
}

pub async fn replay(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(Part { part }): Query<Part>,
) -> Reply<Replay> {
    let session = app.session(&id).await?;
    let ((plan, log), gaze) = (app.store.log(&id).await?.ok_or_else(gone)?, app.store.gaze(&id).await?);
    let derive = move || {
        let history = History::new(&plan, &log);
        let mut derived = tables::Session::new(&session.facts, &history);
        derived.attach(gaze);
        // Nothing is shown of a person who withdrew.
        let is_shown = derived.status != Status::Withdrawn;
        let parts = if is_shown { replay::parts(&history) } else { Vec::new() };
        let part = part
            .or_else(|| derived.recordings.iter().position(|task| !task.recording.fixations.is_empty()))
            .unwrap_or(0);
        Replay {
            session: row(&session, Some(research::summary(&derived))),
            answers: history
                .answers()
                .filter(|_| is_shown)
                .map(|(question, answer)| (question.into(), answer.into()))
                .collect(),
            part,
            clips: parts
                .get(part)
                .into_iter()
                .flat_map(|(_, attempts)| attempts)
                .filter_map(|attempt| Clip::new(&history, attempt))
                .collect(),
            parts: parts.into_iter().map(|(title, _)| title).collect(),
            recording: derived
                .recordings
                .get(part)
                .map(|task| task.recording.clone())
                .filter(|recording| recording.check().is_ok()),
        }
    };
    Ok(Json(off_thread(derive).await?))
}

/// The body is the reason, or null to count the session again.
pub async fn exclude(State(app): State<Arc<App>>, Path(id): Path<String>, body: Body) -> Reply<()> {
    Ok(Json(research::exclude(&app.store, &app.session(&id).await?, body.json::<Option<String>>()?.as_deref()).await?))
}

pub async fn delete(State(app): State<Arc<App>>, Path(id): Path<String>) -> Reply<()> {
    let session = app.session(&id).await?;
    // It goes on to the end also if the browser leaves.
    Ok(Json(tokio::spawn(async move { app.store.delete(&session).await }).await.map_err(anyhow::Error::from)??))
}

pub async fn link(State(app): State<Arc<App>>, Path(id): Path<String>) -> Reply<String> {
    Ok(Json(research::resume_link(&app.store, &app.session(&id).await?).await?))
}

pub async fn import(State(app): State<Arc<App>>, Body(bytes): LargeBody) -> Reply<String> {
    let parcel = off_thread(move || Parcel::read(&bytes)).await??;
    Ok(Json(research::import(&app.store, &app.appender, parcel).await?))
}

/// The options of `tapsight session attach`, as typed. An empty one is not given.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "kebab-case")]
pub struct TrackerOptions {
    screen: String,
    eye: String,
    px_per_degree: String,
    time_unit: String,
    recording: String,
    offset_ms: String,
}

fn option<T, E: ToString>(name: &str, text: &str, parse: impl Fn(&str) -> Result<T, E>) -> Result<Option<T>, Problem> {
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
        px_per_degree: option("px-per-degree", &given.px_per_degree, tracker::px_per_degree)?,
        time_unit: option("time-unit", &given.time_unit, str::parse)?,
        recording: option("recording", &given.recording, str::parse)?,
    };
    let offset_ms =
        option("offset-ms", &given.offset_ms, |text| tapsight_data::sheet::number(text).ok_or("expected a number"))?;
    let (session, px_per_degree) = (app.session(&id).await?, options.px_per_degree);
    let gaze = off_thread(move || tracker::read(tapsight_data::text(&bytes)?, &options)).await?;
    let gaze = gaze.map_err(|cause| Problem::new(Reason::Invalid, cause.to_string()))?;
    Ok(Json(research::attach(&app.store, &session, gaze, offset_ms, px_per_degree).await?))
}
