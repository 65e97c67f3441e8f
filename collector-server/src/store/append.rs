//! Appends events. Uploads that arrive during one commit share the next.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use sqlx::{AssertSqlSafe, Row};
use tapsight_study::api::participant::{Saved, Ticket};
use tapsight_study::api::problem::{Problem, Reason};
use tokio::sync::{mpsc, oneshot};

use super::database::placeholders;
use super::{Store, Tx};
use crate::limits;
use crate::secrets::{digest, now_ms};

const UPLOADS_IN_COMMIT: usize = 128;
const EVENTS_IN_RUN: usize = 256;
const RUNS_IN_STATEMENT: usize = 64;

/// Events of one page load in their stored form, numbered from `first` on.
pub struct Lines {
    pub load: u32,
    pub first: u32,
    pub events: Vec<String>,
}

pub struct Append {
    pub ticket: Ticket,
    pub batches: Vec<Lines>,
}

type Outcome = Result<Saved, Problem>;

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
                note(&trouble, outcomes.as_ref().err());
                // After a failure the replies are dropped, which tells each sender to come back.
                for (reply, outcome) in replies.into_iter().zip(outcomes.unwrap_or_default()) {
                    reply.send(outcome).ok();
                }
            }
        });
        appender
    }

    /// Succeeds once every event is on disk.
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

/// Logs when writing stops or starts working, and not for every commit in between.
fn note(trouble: &Mutex<Option<String>>, error: Option<&anyhow::Error>) {
    let now = error.map(ToString::to_string);
    if let Ok(mut trouble) = trouble.lock() {
        match &now {
            _ if now == *trouble => {}
            Some(cause) => tracing::error!(
                "events cannot be stored, so pages will keep them and retry: {cause}"
            ),
            None => tracing::info!("events are being stored again"),
        }
        *trouble = now;
    }
}

/// A session's row while it is locked.
#[derive(Clone, Copy)]
struct Head {
    loads: i64,
    events: i64,
    bytes: i64,
    /// Every stored (load, number) is below it.
    end: (i64, i64),
    is_withdrawn: bool,
}

/// A run that is already stored, within a known page load.
struct EarlierRun {
    first: i64,
    body: String,
}

/// A run that is about to be stored.
struct Run<'a> {
    session: &'a str,
    load: i64,
    first: i64,
    arrival: i64,
    body: String,
}

async fn commit(store: &Store, uploads: &[Append]) -> Result<Vec<Outcome>> {
    let mut tx = store.begin().await?;
    let digests: Vec<String> = uploads
        .iter()
        .map(|upload| digest(&upload.ticket.secret))
        .collect();
    let (owners, mut heads) = tx.lock_heads(&digests).await?;
    let mut outcomes = Vec::new();
    let mut runs = Vec::new();
    let mut touched = HashSet::new();
    for (upload, digest) in uploads.iter().zip(&digests) {
        let session = upload.ticket.session.as_str();
        let Some(head) = heads
            .get_mut(session)
            .filter(|_| owners.get(digest).is_some_and(|owner| owner == session))
        else {
            outcomes.push(Err(crate::refusal::unknown_session()));
            continue;
        };
        // The page may forget these events: a person who withdrew has none kept.
        if head.is_withdrawn {
            outcomes.push(Ok(Saved {
                latest_load: head.loads as u32,
            }));
            continue;
        }
        if let Some(problem) = refusal(upload, head) {
            outcomes.push(Err(problem));
            continue;
        }
        for batch in &upload.batches {
            let load = i64::from(batch.load);
            let first = i64::from(batch.first);
            let mut new: Vec<(i64, &str)> = (first..)
                .zip(batch.events.iter().map(String::as_str))
                .collect();
            // Nearly every batch goes on from the end, and then none of it can be stored already.
            if (load, first) < head.end {
                tx.insert(&std::mem::take(&mut runs)).await?;
                let stored = tx.runs_around(session, load, first, new.len()).await?;
                let stored: HashSet<(i64, &str)> = stored
                    .iter()
                    .flat_map(|run| (run.first..).zip(run.body.split('\n')))
                    .collect();
                new.retain(|event| !stored.contains(event));
            }
            for events in new
                .chunk_by(|a, b| a.0 + 1 == b.0)
                .flat_map(|events| events.chunks(EVENTS_IN_RUN))
            {
                let body = events
                    .iter()
                    .map(|event| event.1)
                    .collect::<Vec<_>>()
                    .join("\n");
                let first = events[0].0;
                let arrival = head.events;
                head.events += events.len() as i64;
                head.bytes += body.len() as i64;
                head.end = head.end.max((load, first + events.len() as i64));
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
            latest_load: head.loads as u32,
        }));
    }
    tx.insert(&runs).await?;
    tx.update_heads(
        touched
            .into_iter()
            .map(|session| (session, heads[session]))
            .collect(),
    )
    .await?;
    tx.commit().await?;
    Ok(outcomes)
}

fn refusal(upload: &Append, head: &Head) -> Option<Problem> {
    let events = || upload.batches.iter().flat_map(|batch| &batch.events);
    if !upload
        .batches
        .iter()
        .all(|batch| (1..=head.loads).contains(&batch.load.into()))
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
        .chain([head.events + events().count() as i64])
        .any(|count| count > limits::EVENTS_IN_SESSION);
    let too_large = head.bytes + events().map(|event| event.len() as i64).sum::<i64>()
        > limits::BYTES_IN_SESSION;
    (too_many || too_large).then(crate::refusal::session_too_large)
}

impl Tx {
    /// The session of each digest that has one, and those sessions' rows.
    async fn lock_heads(
        &mut self,
        digests: &[String],
    ) -> Result<(HashMap<String, String>, HashMap<String, Head>)> {
        // Every process locks in the same order, so none waits for another in a circle.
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
        let mut heads = HashMap::new();
        for row in query.fetch_all(&mut *self.inner).await? {
            let id: String = row.try_get("id")?;
            let head = Head {
                loads: row.try_get("loads")?,
                events: row.try_get("events")?,
                bytes: row.try_get("bytes")?,
                end: (row.try_get("end_load")?, row.try_get("end_number")?),
                is_withdrawn: row.try_get::<i64, _>("erased_after")? >= 0,
            };
            owners.insert(row.try_get("digest")?, id.clone());
            heads.insert(id, head);
        }
        Ok((owners, heads))
    }

    /// The stored runs that may hold any of `count` numbers from `first` on.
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

    async fn update_heads(&mut self, heads: Vec<(&str, Head)>) -> Result<()> {
        for heads in heads.chunks(RUNS_IN_STATEMENT) {
            let mut query = sqlx::query(AssertSqlSafe(format!(
                "UPDATE sessions SET events = head.column2, bytes = head.column3, end_load = \
                 head.column4, end_number = head.column5, seen_ms = head.column6 FROM (VALUES {}) \
                 AS head WHERE id = head.column1",
                placeholders(heads.len(), 6)
            )));
            for (session, head) in heads {
                query = query
                    .bind(*session)
                    .bind(head.events)
                    .bind(head.bytes)
                    .bind(head.end.0)
                    .bind(head.end.1)
                    .bind(now_ms());
            }
            query.execute(&mut *self.inner).await?;
        }
        Ok(())
    }
}
