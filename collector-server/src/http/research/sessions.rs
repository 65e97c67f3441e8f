//! Looking at one session, and changing it.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use serde::Deserialize;
use tapsight_data::recording::Recording;
use tapsight_data::tracker;
use tapsight_study::api::{Problem, Reason};
use tapsight_study::derive::gaze::Hints;
use tapsight_study::derive::replay::{self, Clip, MOST_MOVES};
use tapsight_study::derive::{Status, tables};
use tapsight_study::research::{
    Filter, Replay, SESSIONS_ON_A_PAGE, SessionPage, SessionRow, Summary,
};

use crate::collect::Parcel;
use crate::completion::Completions;
use crate::http::body::{Body, LargeBody};
use crate::http::{App, Reply, off_thread};
use crate::refusal::Refusal;
use crate::store::Session;
use crate::{files, research};

fn gone() -> Problem {
    Problem::new(
        Reason::NotFound,
        "There is no such session. It may have been deleted.",
    )
}

impl App {
    async fn session(&self, id: &str) -> Result<Session, Refusal> {
        Ok(self.store.session(id).await?.ok_or_else(gone)?)
    }
}

fn row(session: &Session, completions: &Completions, summary: Option<Summary>) -> SessionRow {
    let facts = session.facts.clone();
    SessionRow {
        id: facts.id,
        participant: session
            .identity
            .participant
            .clone()
            .filter(|_| !facts.pilot),
        code: completions.code(session),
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
    /// Part of a session's, a participant's or a submission's ID, or of a completion code.
    find: String,
    page: usize,
}

pub async fn list(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    Query(listing): Query<Listing>,
) -> Reply<SessionPage> {
    let reading = app
        .reader
        .read(&app.store, &app.study(&name).await?.definition)
        .await?;
    let sessions = Vec::from_iter(reading.sessions.iter().map(|(session, _)| session));
    let completions = Completions::load(&app.store, &name, &sessions).await?;
    let find = listing.find.trim().to_lowercase();
    let passing = reading.sessions.iter().filter(|(session, digest)| {
        let is_found = [&session.facts.id]
            .into_iter()
            .chain(&session.identity.participant)
            .chain(&session.identity.submission)
            .chain(&completions.code(session))
            .any(|id| id.to_lowercase().contains(&find));
        is_found
            && match listing.only {
                Filter::All => true,
                Filter::Participants => session.facts.is_participant(),
                Filter::Flagged => digest
                    .as_ref()
                    .is_some_and(|digest| !digest.summary.flags.is_empty()),
                Filter::Unfinished => session.status == Status::Unfinished,
                Filter::LeftOut => !session.facts.counts() || session.status == Status::Withdrawn,
            }
    });
    let shown = passing
        .clone()
        .skip(listing.page.saturating_mul(SESSIONS_ON_A_PAGE))
        .take(SESSIONS_ON_A_PAGE);
    let sessions = shown
        .map(|(session, digest)| {
            row(
                session,
                &completions,
                digest.as_ref().map(|digest| digest.summary.clone()),
            )
        })
        .collect();
    Ok(Json(SessionPage {
        total: passing.count(),
        unread: reading.unread(),
        sessions,
    }))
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
    let completions = Completions::load(&app.store, &session.study, &[&session]).await?;
    let log = app.store.log(&id).await?.ok_or_else(gone)?;
    let gaze = app.store.gaze(&id).await?;
    let gaze_files = research::gaze::files(&gaze);
    let derive = move || {
        let history = log.history();
        let mut derived = tables::Session::new(&session.facts, &history);
        derived.attach(gaze);
        // Nothing is shown of a person who withdrew.
        let is_shown = derived.status != Status::Withdrawn;
        let parts = if is_shown {
            replay::parts(&history)
        } else {
            Vec::new()
        };
        let part = part
            .or_else(|| {
                derived
                    .recordings
                    .iter()
                    .position(|task| !task.recording.fixations.is_empty())
            })
            .unwrap_or(0);
        Replay {
            session: row(&session, &completions, Some(research::summary(&derived))),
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
                .into_iter()
                .nth(part)
                .filter(|task| task.is_possible())
                .map(|task| thinned(task.recording)),
            gaze_files,
        }
    };
    Ok(Json(off_thread(derive).await?))
}

/// With no more pointer moves than a replay's clip has.
fn thinned(recording: Recording) -> Recording {
    let stride = recording.mouse.len().div_ceil(MOST_MOVES).max(1);
    Recording {
        mouse: recording.mouse.iter().copied().step_by(stride).collect(),
        ..recording
    }
}

/// The body is the reason, or null to count the session again.
pub async fn exclude(State(app): State<Arc<App>>, Path(id): Path<String>, body: Body) -> Reply<()> {
    Ok(Json(
        research::exclude(
            &app.store,
            &app.session(&id).await?,
            body.json::<Option<String>>()?.as_deref(),
        )
        .await?,
    ))
}

pub async fn delete(State(app): State<Arc<App>>, Path(id): Path<String>) -> Reply<()> {
    let session = app.session(&id).await?;
    // It goes on to the end also if the browser leaves.
    Ok(Json(
        tokio::spawn(async move { app.store.delete(&session).await })
            .await
            .map_err(anyhow::Error::from)??,
    ))
}

pub async fn link(State(app): State<Arc<App>>, Path(id): Path<String>) -> Reply<String> {
    Ok(Json(
        research::resume_link(&app.store, &app.session(&id).await?).await?,
    ))
}

pub async fn import(State(app): State<Arc<App>>, Body(bytes): LargeBody) -> Reply<String> {
    let parcel = off_thread(move || Parcel::read(&bytes)).await??;
    Ok(Json(
        research::import(&app.store, &app.appender, parcel).await?,
    ))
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
    start_message: String,
    first_task: String,
    /// The file's name.
    file: String,
}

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
    let gaze = off_thread(move || tracker::read(&files::decode(&bytes).0, &options)).await?;
    let gaze = gaze.map_err(|cause| Problem::new(Reason::Invalid, cause.to_string()))?;
    Ok(Json(
        research::gaze::attach(&app.store, &session, &given.file, gaze, hints).await?,
    ))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WhichFile {
    /// Without it, every file.
    file: Option<String>,
}

/// Answers with the number of recordings that had gaze from the file.
pub async fn detach(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(which): Query<WhichFile>,
) -> Reply<usize> {
    Ok(Json(
        app.store
            .detach(&app.session(&id).await?.facts.id, which.file.as_deref())
            .await?,
    ))
}
