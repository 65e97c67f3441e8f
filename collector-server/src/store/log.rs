//! Loads a session. Its log is read a limited number of runs at a time, so that the log's whole
//! text is never in memory.

use anyhow::Result;
use sqlx::{AssertSqlSafe, Row};
use tapsight_study::session::event::{Event, Timed};
use tapsight_study::session::facts::SessionFacts;
use tapsight_study::session::gaze::GazeByRecording;
use tapsight_study::session::history::{History, Status};
use tapsight_study::session::log::{Log, Stored};
use tapsight_study::session::plan::Plan;
use tapsight_study::session::results::{Results, StoredSession};
use tokio::sync::OwnedSemaphorePermit;

use super::Store;
use crate::limits::EVENTS_IN_SESSION;

/// How many runs one query reads.
const RUNS_IN_PAGE: usize = 256;
/// A log with up to this many events is loaded at once, without waiting for other logs to be freed.
const SMALL_LOG: i64 = 100_000;

/// A whole session in memory. While a large session is held, loading another large one may have to
/// wait.
pub struct LoadedSession {
    stored: StoredSession,
    _memory_permit: OwnedSemaphorePermit,
}

impl LoadedSession {
    pub fn results(&self) -> Results<'_> {
        self.stored.results()
    }

    pub fn gaze(&self) -> &GazeByRecording {
        &self.stored.gaze
    }
}

/// How far a session has come, according to its log.
pub struct SessionProgress {
    pub plan: Plan,
    pub status: Status,
    /// The first step that is not stored.
    pub next_step: usize,
    /// How many steps are stored and which events are missing, in words.
    pub description: String,
}

struct PlanAndLog {
    plan: Plan,
    log: Log,
    permit: OwnedSemaphorePermit,
}

/// What the store keeps about a log apart from its events.
struct LogMetadata {
    plan_json: String,
    loads: i64,
    /// How many steps the person had done when they withdrew, or -1 if they have not withdrawn.
    erased_after: i64,
}

#[derive(Clone, Copy)]
struct RunKey {
    page_load: i64,
    first_number: i64,
    arrival: i64,
}

/// Consecutive events of one page load, one on each line of `body`.
struct StoredRun {
    key: RunKey,
    body: String,
}

/// Which of a log's events to parse, and in what order.
#[derive(Clone, Copy, PartialEq)]
enum ReadMode {
    /// Only the events that say how far the session has come.
    Progress,
    Everything,
    /// Every event, in order of arrival. That order decides which event counts when several have
    /// the same number.
    ByArrival,
}

impl Store {
    /// Loads a whole session, or returns None if it has been deleted. Exports, training, replays
    /// and the dashboard's figures all begin here.
    pub async fn load(&self, facts: &SessionFacts) -> Result<Option<LoadedSession>> {
        let Some(PlanAndLog { plan, log, permit }) =
            self.read_log(&facts.id, ReadMode::Everything).await?
        else {
            return Ok(None);
        };
        let mut gaze = GazeByRecording::new();
        if plan.kind().profile().takes_gaze {
            let store = self.clone();
            let id = facts.id.clone();
            gaze = tokio::spawn(async move { store.gaze(&id).await }).await??;
        }
        let stored = StoredSession {
            facts: facts.clone(),
            plan,
            log,
            gaze,
        };
        Ok(Some(LoadedSession {
            stored,
            _memory_permit: permit,
        }))
    }

    /// Reads only the events that say how far a session has come, which takes little memory.
    pub async fn progress(&self, id: &str) -> Result<Option<SessionProgress>> {
        let Some(PlanAndLog {
            plan,
            log,
            permit: _memory_permit,
        }) = self.read_log(id, ReadMode::Progress).await?
        else {
            return Ok(None);
        };
        let history = History::new(&plan, &log);
        Ok(Some(SessionProgress {
            status: history.status(),
            next_step: history.next_step,
            description: history.progress(),
            plan,
        }))
    }

    /// Reads a session's plan and log. The caller may be on a low-priority thread, so each query
    /// runs in its own task and no connection has to wait for the caller. The parsing is done on
    /// the caller's thread.
    async fn read_log(&self, id: &str, read_mode: ReadMode) -> Result<Option<PlanAndLog>> {
        let count = tokio::spawn(self.clone().event_count(id.into())).await??;
        let permits = if count > SMALL_LOG {
            count.min(EVENTS_IN_SESSION) as u32
        } else {
            0
        };
        let permit = self
            .room_for_logs
            .clone()
            .acquire_many_owned(permits)
            .await?;
        let mut events = Vec::new();
        if !self.read_events(id, read_mode, &mut events).await? {
            events.clear();
            self.read_events(id, ReadMode::ByArrival, &mut events)
                .await?;
        }

        // The number of page loads is read after the events, so that it covers every event's page
        // load.
        let metadata = tokio::spawn(self.clone().log_metadata(id.into())).await??;
        let Some(LogMetadata {
            plan_json,
            loads,
            erased_after,
        }) = metadata
        else {
            return Ok(None);
        };
        let erased_after = usize::try_from(erased_after).ok();
        // If the person withdrew, ignore any events that have not been erased yet.
        events.retain(|_| erased_after.is_none());
        let log = Log {
            erased_after,
            ..Log::new(events, loads as u32)
        };
        Ok(Some(PlanAndLog {
            plan: serde_json::from_str(&plan_json)?,
            log,
            permit,
        }))
    }

    /// Appends the session's events to `events`. If two runs overlap, this stops and returns false,
    /// unless it is already reading in order of arrival.
    async fn read_events(
        &self,
        id: &str,
        read_mode: ReadMode,
        events: &mut Vec<Stored>,
    ) -> Result<bool> {
        let mut after = RunKey {
            page_load: -1,
            first_number: -1,
            arrival: -1,
        };
        loop {
            let runs =
                tokio::spawn(self.clone().runs_after(id.to_string(), after, read_mode)).await??;
            for StoredRun { key, body } in &runs {
                after = *key;
                let load = key.page_load as u32;
                let first = key.first_number as u32;
                let overlaps = events
                    .last()
                    .is_some_and(|last| last.load == load && last.next_number() > first);
                if overlaps && read_mode != ReadMode::ByArrival {
                    return Ok(false);
                }
                for (number, line) in (first..).zip(body.split('\n')) {
                    let is_skipped = read_mode == ReadMode::Progress
                        && number > first
                        && !Event::bears_on_progress(line);
                    match events.last_mut() {
                        Some(last) if is_skipped => last.unread += 1,
                        _ => events.push(Stored::new(load, number, Timed::from_json(line)?)),
                    }
                }
            }
            if runs.len() < RUNS_IN_PAGE {
                return Ok(true);
            }
        }
    }

    async fn event_count(self, id: String) -> Result<i64> {
        let query = sqlx::query_scalar("SELECT events FROM sessions WHERE id = $1").bind(id);
        Ok(query.fetch_optional(&self.reader).await?.unwrap_or(0))
    }

    async fn log_metadata(self, id: String) -> Result<Option<LogMetadata>> {
        let query = sqlx::query(
            "SELECT p.body, s.loads, s.erased_after FROM plans p JOIN sessions s ON s.id = \
             p.session WHERE p.session = $1",
        );
        let Some(row) = query.bind(id).fetch_optional(&self.reader).await? else {
            return Ok(None);
        };
        Ok(Some(LogMetadata {
            plan_json: row.try_get("body")?,
            loads: row.try_get("loads")?,
            erased_after: row.try_get("erased_after")?,
        }))
    }

    /// Returns the next runs that follow the key `after`, up to [`RUNS_IN_PAGE`] of them.
    async fn runs_after(
        self,
        id: String,
        after: RunKey,
        read_mode: ReadMode,
    ) -> Result<Vec<StoredRun>> {
        let (key, bound) = match read_mode {
            ReadMode::ByArrival => ("arrival, page_load, first_number", "$4, $2, $3"),
            _ => ("page_load, first_number, arrival", "$2, $3, $4"),
        };
        let query = sqlx::query(AssertSqlSafe(format!(
            "SELECT page_load, first_number, arrival, body FROM runs WHERE session = $1 AND \
             ({key}) > ({bound}) ORDER BY {key} LIMIT {RUNS_IN_PAGE}"
        )));
        let query = query
            .bind(id)
            .bind(after.page_load)
            .bind(after.first_number)
            .bind(after.arrival);
        let mut runs = Vec::new();
        for row in query.fetch_all(&self.reader).await? {
            let key = RunKey {
                page_load: row.try_get("page_load")?,
                first_number: row.try_get("first_number")?,
                arrival: row.try_get("arrival")?,
            };
            runs.push(StoredRun {
                key,
                body: row.try_get("body")?,
            });
        }
        Ok(runs)
    }
}
