//! Reads a session's log, a page of runs at a time, so that its text is never in memory whole.

use anyhow::Result;
use sqlx::AssertSqlSafe;
use tapsight_study::derive::{History, Log, Stored};
use tapsight_study::event::Event;
use tapsight_study::plan::Plan;
use tokio::sync::OwnedSemaphorePermit;

use super::Store;
use crate::limits::EVENTS_IN_SESSION;

const RUNS_IN_PAGE: usize = 256;
/// A log of up to this many events is small, and waits for no other.
const SMALL_LOG: i64 = 100_000;

/// A session's plan and events.
pub struct SessionLog {
    plan: Plan,
    log: Log,
    _room: OwnedSemaphorePermit,
}

impl SessionLog {
    pub fn history(&self) -> History<'_> {
        History::new(&self.plan, &self.log)
    }

    pub fn into_plan(self) -> Plan {
        self.plan
    }
}

/// A run's page load, first number and arrival.
type RunKey = (i64, i64, i64);

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// Only the events that say how far the session has come.
    Progress,
    Everything,
    /// Everything in the order of arrival, which decides between events that claim one number.
    ByArrival,
}

impl Store {
    /// None if the session has been deleted. While a large log is held, another waits.
    pub async fn log(&self, id: &str) -> Result<Option<SessionLog>> {
        self.read_log(id, Reading::Everything).await
    }

    /// A log that is good for the session's status and progress only, and takes little memory.
    pub async fn outline(&self, id: &str) -> Result<Option<SessionLog>> {
        self.read_log(id, Reading::Progress).await
    }

    /// Each query runs in a task of its own, so that no connection waits on a caller of low
    /// priority. The caller parses.
    async fn read_log(&self, id: &str, reading: Reading) -> Result<Option<SessionLog>> {
        let count = tokio::spawn(self.clone().event_count(id.into())).await??;
        let permits = if count > SMALL_LOG {
            count.min(EVENTS_IN_SESSION) as u32
        } else {
            0
        };
        let room = self
            .room_for_logs
            .clone()
            .acquire_many_owned(permits)
            .await?;
        let mut events = Vec::new();
        if !self.read_events(id, reading, &mut events).await? {
            events.clear();
            self.read_events(id, Reading::ByArrival, &mut events)
                .await?;
        }

        // Read after the events, so that none of them is from a later page load than this count.
        let head = tokio::spawn(self.clone().plan_and_counts(id.into())).await??;
        let Some((plan, loads, erased_after)) = head else {
            return Ok(None);
        };
        let erased_after = usize::try_from(erased_after).ok();
        // Erasing may still be under way.
        events.retain(|_| erased_after.is_none());
        let log = Log {
            erased_after,
            ..Log::new(events, loads as u32)
        };
        Ok(Some(SessionLog {
            plan: serde_json::from_str(&plan)?,
            log,
            _room: room,
        }))
    }

    /// Gives false, and stops, where two runs overlap and are not being read by arrival.
    async fn read_events(
        &self,
        id: &str,
        reading: Reading,
        events: &mut Vec<Stored>,
    ) -> Result<bool> {
        let mut after = (-1, -1, -1);
        loop {
            let runs =
                tokio::spawn(self.clone().runs_after(id.to_string(), after, reading)).await??;
            for &(load, first, arrival, ref body) in &runs {
                after = (load, first, arrival);
                let load = load as u32;
                let first = first as u32;
                let overlaps = events
                    .last()
                    .is_some_and(|last| last.load == load && last.next_number() > first);
                if overlaps && reading != Reading::ByArrival {
                    return Ok(false);
                }
                for (number, line) in (first..).zip(body.split('\n')) {
                    let is_skipped = reading == Reading::Progress
                        && number > first
                        && !Event::bears_on_progress(line);
                    match events.last_mut() {
                        Some(last) if is_skipped => last.unread += 1,
                        _ => events.push(Stored::new(load, number, serde_json::from_str(line)?)),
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

    /// The plan, the number of page loads, and the steps done before a withdrawal.
    async fn plan_and_counts(self, id: String) -> Result<Option<(String, i64, i64)>> {
        let query = sqlx::query_as(
            "SELECT p.body, s.loads, s.erased_after FROM plans p JOIN sessions s ON s.id = \
             p.session WHERE p.session = $1",
        );
        Ok(query.bind(id).fetch_optional(&self.reader).await?)
    }

    async fn runs_after(
        self,
        id: String,
        after: RunKey,
        reading: Reading,
    ) -> Result<Vec<(i64, i64, i64, String)>> {
        let (key, bound) = match reading {
            Reading::ByArrival => ("arrival, page_load, first_number", "$4, $2, $3"),
            _ => ("page_load, first_number, arrival", "$2, $3, $4"),
        };
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT page_load, first_number, arrival, body FROM runs WHERE session = $1 AND \
             ({key}) > ({bound}) ORDER BY {key} LIMIT {RUNS_IN_PAGE}"
        )));
        Ok(query
            .bind(id)
            .bind(after.0)
            .bind(after.1)
            .bind(after.2)
            .fetch_all(&self.reader)
            .await?)
    }
}
