//! Appends events to sessions' logs. One task does all the writing, and the uploads that arrive
//! during one commit are written together in the next.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use sqlx::{AssertSqlSafe, Row};
use tapsight_study::api::participant::{Saved, Ticket};
use tapsight_study::api::problem::{Problem, Reason};
use tokio::sync::{mpsc, oneshot};

use super::database::placeholders;
use super::{Store, Tx};
use crate::clock::now_ms;
use crate::limits;
use crate::secrets::digest;

const UPLOADS_IN_COMMIT: usize = 128;
/// The most events in a run, which is one row that holds consecutively numbered events.
const EVENTS_IN_RUN: usize = 256;
const RUNS_IN_STATEMENT: usize = 64;

/// Consecutive events of one page load, each as a line of JSON. The first has the number `first`.
pub struct Lines {
    pub load: u32,
    pub first: u32,
    pub events: Vec<String>,
}

/// One upload that is ready to be stored.
pub struct Append {
    pub ticket: Ticket,
    pub batches: Vec<Lines>,
}

type Outcome = Result<Saved, Problem>;

/// A handle to the task that writes uploads.
#[derive(Clone)]
pub struct Appender {
    queue: mpsc::Sender<(Append, oneshot::Sender<Outcome>)>,
    trouble: Arc<Mutex<Option<String>>>,
}

impl Appender {
    pub fn start(store: Store) -> Self {
        let (queue, mut waiting) =
            mpsc::channel::<(Append, oneshot::Sender<Outcome>)>(4 * UPLOADS_IN_COMMIT);
        let appender = Self {
            queue,
            trouble: Arc::default(),
        };
        let trouble = appender.trouble.clone();
        tokio::spawn(async move {
            let mut group = Vec::new();
            while waiting.recv_many(&mut group, UPLOADS_IN_COMMIT).await > 0 {
                let (uploads, replies): (Vec<_>, Vec<_>) = group.drain(..).unzip();
                let outcomes = commit(&store, &uploads).await;
                record_trouble(&trouble, outcomes.as_ref().err());
                // If the commit failed, the reply channels are dropped, which tells each client to
                // try again.
                for (reply, outcome) in replies.into_iter().zip(outcomes.unwrap_or_default()) {
                    reply.send(outcome).ok();
                }
            }
        });
        appender
    }

    /// Queues an upload, and succeeds once all of its events are on disk.
    pub async fn append(&self, upload: Append) -> Outcome {
        let (reply, outcome) = oneshot::channel();
        self.queue.send((upload, reply)).await.ok();
        outcome
            .await
            .unwrap_or_else(|_| Err(crate::refusal::unavailable()))
    }

    /// Why the latest commit failed, if it did.
    pub fn trouble(&self) -> Option<String> {
        self.trouble.lock().ok()?.clone()
    }
}

/// Records the outcome of the latest commit. It logs only when that outcome changes, and not for
/// every failed commit.
fn record_trouble(trouble: &Mutex<Option<String>>, error: Option<&anyhow::Error>) {
    let latest = error.map(ToString::to_string);
    if let Ok(mut trouble) = trouble.lock() {
        match &latest {
            _ if latest == *trouble => {}
            Some(cause) => tracing::error!(
                "events cannot be stored, so pages will keep them and retry: {cause}"
            ),
            None => tracing::info!("events are being stored again"),
        }
        *trouble = latest;
    }
}

/// A place in a session's log. Places are ordered by page load, and then by number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LogPosition {
    load: i64,
    number: i64,
}

/// One event of a batch, in its stored form.
#[derive(PartialEq, Eq, Hash)]
struct NumberedLine<'a> {
    number: i64,
    line: &'a str,
}

fn numbered<'a>(
    first: i64,
    lines: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = NumberedLine<'a>> {
    (first..)
        .zip(lines)
        .map(|(number, line)| NumberedLine { number, line })
}

/// The counters of a session's log, read from the session's row while that row is locked.
#[derive(Clone, Copy)]
struct LogState {
    loads: i64,
    events: i64,
    bytes: i64,
    /// Where the log ends. Every stored event comes before it.
    end: LogPosition,
    is_withdrawn: bool,
}

/// A run that is already stored. Its session and page load are those that the query asked for.
struct EarlierRun {
    first: i64,
    body: String,
}

/// A run that is about to be stored.
struct Run<'a> {
    session: &'a str,
    load: i64,
    first: i64,
    /// How many events the session had before this run, which orders the runs by arrival.
    arrival: i64,
    body: String,
}

/// Stores a group of uploads in one transaction, and returns an outcome for each of them.
async fn commit(store: &Store, uploads: &[Append]) -> Result<Vec<Outcome>> {
    let mut tx = store.begin().await?;
    let digests: Vec<String> = uploads
        .iter()
        .map(|upload| digest(&upload.ticket.secret))
        .collect();
    let (owners, mut states) = tx.lock_states(&digests).await?;
    let mut outcomes = Vec::new();
    let mut runs = Vec::new();
    let mut touched = HashSet::new();
    for (upload, digest) in uploads.iter().zip(&digests) {
        let session = upload.ticket.session.as_str();
        let Some(state) = states
            .get_mut(session)
            .filter(|_| owners.get(digest).is_some_and(|owner| owner == session))
        else {
            outcomes.push(Err(crate::refusal::unknown_session()));
            continue;
        };
        // Nothing is kept for a person who withdrew. The upload is still acknowledged, so that the
        // page can discard its events.
        if state.is_withdrawn {
            outcomes.push(Ok(Saved {
                latest_load: state.loads as u32,
            }));
            continue;
        }
        if let Some(problem) = reason_to_refuse(upload, state) {
            outcomes.push(Err(problem));
            continue;
        }
        for batch in &upload.batches {
            let load = i64::from(batch.load);
            let first = i64::from(batch.first);
            let mut new = Vec::from_iter(numbered(first, batch.events.iter().map(String::as_str)));
            // Nearly every batch starts at or after the end of the log, so none of it can be stored
            // yet. Any other batch is compared with what is stored, and its repeats are dropped.
            let start = LogPosition {
                load,
                number: first,
            };
            if start < state.end {
                tx.insert(&std::mem::take(&mut runs)).await?;
                let stored = tx.runs_around(session, load, first, new.len()).await?;
                let stored: HashSet<NumberedLine> = stored
                    .iter()
                    .flat_map(|run| numbered(run.first, run.body.split('\n')))
                    .collect();
                new.retain(|event| !stored.contains(event));
            }
            for events in new
                .chunk_by(|event, next| event.number + 1 == next.number)
                .flat_map(|events| events.chunks(EVENTS_IN_RUN))
            {
                let body = events
                    .iter()
                    .map(|event| event.line)
                    .collect::<Vec<_>>()
                    .join("\n");
                let first = events[0].number;
                let arrival = state.events;
                state.events += events.len() as i64;
                state.bytes += body.len() as i64;
                state.end = state.end.max(LogPosition {
                    load,
                    number: first + events.len() as i64,
                });
                runs.push(Run {
                    session,
                    load,
                    first,
                    arrival,
                    body,
                });
            }
        }
        touched.insert(session);
        outcomes.push(Ok(Saved {
            latest_load: state.loads as u32,
        }));
    }
    tx.insert(&runs).await?;
    tx.update_states(
        touched
            .into_iter()
            .map(|session| (session, states[session]))
            .collect(),
    )
    .await?;
    tx.commit().await?;
    Ok(outcomes)
}

/// Returns a problem if the upload names an unknown page load or would exceed a session's limits.
fn reason_to_refuse(upload: &Append, state: &LogState) -> Option<Problem> {
    let events = || upload.batches.iter().flat_map(|batch| &batch.events);
    if !upload
        .batches
        .iter()
        .all(|batch| (1..=state.loads).contains(&batch.load.into()))
    {
        return Some(Problem::new(
            Reason::Invalid,
            "A batch names a page load that this session has not had.",
        ));
    }
    let ends = upload
        .batches
        .iter()
        .map(|batch| i64::from(batch.first) + batch.events.len() as i64);
    let too_many = ends
        .chain([state.events + events().count() as i64])
        .any(|count| count > limits::EVENTS_IN_SESSION);
    let too_large = state.bytes + events().map(|event| event.len() as i64).sum::<i64>()
        > limits::BYTES_IN_SESSION;
    (too_many || too_large).then(crate::refusal::session_too_large)
}

impl Tx {
    /// Locks the sessions that these digests of secrets belong to. Returns the session ID for each
    /// known digest, and the state of each of those sessions by its ID.
    async fn lock_states(
        &mut self,
        digests: &[String],
    ) -> Result<(HashMap<String, String>, HashMap<String, LogState>)> {
        // Every process locks the rows in the order of their IDs, which prevents deadlocks.
        let sql = format!(
            "SELECT c.digest, s.id, s.loads, s.events, s.bytes, s.end_load, s.end_number, \
             s.erased_after FROM credentials c JOIN sessions s ON s.id = c.session WHERE c.digest \
             IN {} ORDER BY s.id{}",
            placeholders(1, digests.len()),
            self.for_update
        );
        let query = digests
            .iter()
            .fold(sqlx::query(AssertSqlSafe(sql)), |query, digest| {
                query.bind(digest)
            });
        let mut owners = HashMap::new();
        let mut states = HashMap::new();
        for row in query.fetch_all(&mut *self.inner).await? {
            let id: String = row.try_get("id")?;
            let state = LogState {
                loads: row.try_get("loads")?,
                events: row.try_get("events")?,
                bytes: row.try_get("bytes")?,
                end: LogPosition {
                    load: row.try_get("end_load")?,
                    number: row.try_get("end_number")?,
                },
                is_withdrawn: row.try_get::<i64, _>("erased_after")? >= 0,
            };
            owners.insert(row.try_get("digest")?, id.clone());
            states.insert(id, state);
        }
        Ok((owners, states))
    }

    /// Returns the stored runs that may hold any of the `count` event numbers that start at
    /// `first`.
    async fn runs_around(
        &mut self,
        session: &str,
        load: i64,
        first: i64,
        count: usize,
    ) -> Result<Vec<EarlierRun>> {
        let query = sqlx::query(
            "SELECT first_number, body FROM runs WHERE session = $1 AND page_load = $2 AND \
             first_number > $3 AND first_number < $4",
        );
        let query = query
            .bind(session)
            .bind(load)
            .bind(first - EVENTS_IN_RUN as i64)
            .bind(first + count as i64);
        let mut runs = Vec::new();
        for row in query.fetch_all(&mut *self.inner).await? {
            runs.push(EarlierRun {
                first: row.try_get("first_number")?,
                body: row.try_get("body")?,
            });
        }
        Ok(runs)
    }

    async fn insert(&mut self, runs: &[Run<'_>]) -> Result<()> {
        for runs in runs.chunks(RUNS_IN_STATEMENT) {
            let mut query = sqlx::query(AssertSqlSafe(format!(
                "INSERT INTO runs VALUES {}",
                placeholders(runs.len(), 5)
            )));
            for run in runs {
                query = query
                    .bind(run.session)
                    .bind(run.load)
                    .bind(run.first)
                    .bind(run.arrival)
                    .bind(&run.body);
            }
            query.execute(&mut *self.inner).await?;
        }
        Ok(())
    }

    async fn update_states(&mut self, states: Vec<(&str, LogState)>) -> Result<()> {
        for states in states.chunks(RUNS_IN_STATEMENT) {
            let mut query = sqlx::query(AssertSqlSafe(format!(
                "UPDATE sessions SET events = head.column2, bytes = head.column3, end_load = \
                 head.column4, end_number = head.column5, seen_ms = head.column6 FROM (VALUES {}) \
                 AS head WHERE id = head.column1",
                placeholders(states.len(), 6)
            )));
            for (session, state) in states {
                query = query
                    .bind(*session)
                    .bind(state.events)
                    .bind(state.bytes)
                    .bind(state.end.load)
                    .bind(state.end.number)
                    .bind(now_ms());
            }
            query.execute(&mut *self.inner).await?;
        }
        Ok(())
    }
}
