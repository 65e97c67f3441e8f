//! Deletes a session, or erases what a person who withdrew had sent, so that the database's files keep nothing of it.
//!
//! The work goes in small transactions. Uploads get their turn between them, and a nearly full disk is enough.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, ensure};
use sqlx::{AssertSqlSafe, Executor};

use super::{Backend, SQLITE_SETTINGS, Session, Store, Tx};

const RUNS_AT_A_TIME: usize = 32;
/// How often the write-ahead log is tried, about four times a second, while a long read holds on to it.
const TRIES_WHILE_WAITED_FOR: u32 = 40;
const TRIES_IN_THE_BACKGROUND: u32 = 15_000;
/// It shows only if the deletion is cut off.
const BEING_DELETED: &str = "Its deletion was cut off. Delete it again.";

/// A table that holds something of a session, and what empties one of its rows.
///
/// When SQLite deletes a row it may move the row's neighbours, and leave copies of them that `secure_delete` never clears.
/// Shortening a row moves nothing. So in SQLite a row with personal data is emptied, and stays as a few bytes
/// under a random key.
#[derive(Clone, Copy)]
struct Part {
    table: &'static str,
    emptied: Option<&'static str>,
}

const RUNS: Part = Part {
    table: "runs",
    emptied: Some("session = '', page_load = 0, first_number = 0, arrival = random(), body = ''"),
};
const GAZE: Part = Part { table: "gaze", emptied: Some("session = '', recording = hex(randomblob(8)), body = ''") };
const OTHER_PARTS: [Part; 5] = [
    Part {
        table: "identities",
        emptied: Some("session = hex(randomblob(5)), study = '', participant = hex(randomblob(5)), submission = ''"),
    },
    Part { table: "exclusions", emptied: Some("session = hex(randomblob(8)), reason = ''") },
    Part { table: "loads", emptied: None },
    Part { table: "credentials", emptied: None },
    Part { table: "plans", emptied: None },
];

/// The PostgreSQL tables or partitions that rows have been deleted from, and whose files must be rewritten.
type Touched = BTreeSet<String>;

impl Store {
    /// Removes a session for good.
    pub async fn delete(&self, session: &Session) -> Result<()> {
        let id = &session.facts.id;
        let mut touched = Touched::new();
        let mut tx = self.begin().await?;
        // From here on it takes no upload, and is out of the results.
        self.remove(&mut tx, Part { table: "credentials", emptied: None }, id, "", &mut touched).await?;
        tx.exclude(id, BEING_DELETED).await?;
        tx.commit().await?;
        self.erase_events(id, &mut touched).await?;

        let mut tx = self.begin().await?;
        tx.lock_study(&session.study).await?;
        let deleted = sqlx::query("DELETE FROM sessions WHERE id = $1").bind(id).execute(&mut *tx.inner).await?;
        let held_a_place = deleted.rows_affected() > 0 && !session.facts.simulated && !session.facts.pilot;
        let count = sqlx::query("UPDATE studies SET sessions = sessions - $1 WHERE name = $2");
        count.bind(i64::from(held_a_place)).bind(&session.study).execute(&mut *tx.inner).await?;
        for part in OTHER_PARTS {
            self.remove(&mut tx, part, id, "", &mut touched).await?;
        }
        if self.backend == Backend::Sqlite && session.identity.participant.is_some() {
            // An index moves its keys as it grows, so only a new one is sure to have no copy of the participant's ID.
            tx.inner.execute("REINDEX identities").await?;
        }
        tx.commit().await?;
        touched.insert("sessions".into());
        ensure!(
            self.clear_files(touched).await?,
            "the session is deleted, but a long read keeps old pages in the write-ahead log until that read ends"
        );
        Ok(())
    }

    /// Erases the events and gaze of a session whose person withdrew after `steps`. The row that counts them stays.
    pub async fn withdraw(&self, id: &str, steps: usize) -> Result<()> {
        let mark = sqlx::query("UPDATE sessions SET status = 'withdrawn', erased_after = $1 WHERE id = $2");
        mark.bind(steps as i64).bind(id).execute(&self.writer).await?;
        let mut touched = Touched::new();
        self.erase_events(id, &mut touched).await?;
        sqlx::query("UPDATE sessions SET events = 0, bytes = 0 WHERE id = $1").bind(id).execute(&self.writer).await?;
        self.clear_files(touched).await.map(drop)
    }

    /// Erases every withdrawn session that still has events, as after a crash or in a store of an earlier release.
    pub(super) async fn erase_withdrawn(&self) -> Result<()> {
        let query = sqlx::query_scalar("SELECT id FROM sessions WHERE status = 'withdrawn' AND events > 0");
        let ids: Vec<String> = query.fetch_all(&self.reader).await?;
        for id in ids {
            let Some(steps) = self.outline(&id).await?.map(|log| log.history().next_step) else { continue };
            self.withdraw(&id, steps).await?;
        }
        Ok(())
    }

    async fn erase_events(&self, id: &str, touched: &mut Touched) -> Result<()> {
        const KEY: &str = "page_load, first_number, arrival";
        let some = format!("AND ({KEY}) IN (SELECT {KEY} FROM runs WHERE session = $1 LIMIT {RUNS_AT_A_TIME})");
        loop {
            let mut tx = self.begin().await?;
            if self.remove(&mut tx, RUNS, id, &some, touched).await? > 0 {
                tx.commit().await?;
                continue;
            }
            self.remove(&mut tx, GAZE, id, "", touched).await?;
            let lose = sqlx::query(
                "UPDATE models SET lost_people = lost_people + 1 WHERE id IN (SELECT model FROM model_sessions WHERE session = $1)",
            );
            lose.bind(id).execute(&mut *tx.inner).await?;
            self.remove(&mut tx, Part { table: "model_sessions", emptied: None }, id, "", touched).await?;
            return tx.commit().await;
        }
    }

    /// Removes the gaze of one recording.
    pub(super) async fn remove_gaze(&self, tx: &mut Tx, id: &str, recording: &str) -> Result<()> {
        let sql = format!("{} AND recording = $2", self.removal(GAZE));
        sqlx::query(AssertSqlSafe(sql)).bind(id).bind(recording).execute(&mut *tx.inner).await?;
        Ok(())
    }

    /// The statement that removes the rows of the session `$1`.
    fn removal(&self, Part { table, emptied }: Part) -> String {
        match emptied.filter(|_| self.backend == Backend::Sqlite) {
            Some(emptied) => format!("UPDATE {table} SET {emptied} WHERE session = $1"),
            None => format!("DELETE FROM {table} WHERE session = $1"),
        }
    }

    /// Removes those of a session's rows that also meet `condition`, and gives how many.
    async fn remove(&self, tx: &mut Tx, part: Part, id: &str, condition: &str, touched: &mut Touched) -> Result<usize> {
        let file = if self.backend == Backend::Postgres { "CAST(CAST(tableoid AS regclass) AS TEXT)" } else { "''" };
        let query = sqlx::query_scalar(AssertSqlSafe(format!("{} {condition} RETURNING {file}", self.removal(part))));
        let files: Vec<String> = query.bind(id).fetch_all(&mut *tx.inner).await?;
        let count = files.len();
        touched.extend(files);
        Ok(count)
    }

    /// Clears what the database keeps of removed rows. Gives false if that has to wait, and then goes on trying.
    async fn clear_files(&self, touched: Touched) -> Result<bool> {
        if self.backend == Backend::Postgres {
            for table in touched {
                self.writer.execute(AssertSqlSafe(format!("VACUUM FULL {table}"))).await?;
            }
            return Ok(true);
        }
        let is_empty = self.clone().empty_write_ahead_log(TRIES_WHILE_WAITED_FOR).await?;
        if !is_empty {
            tokio::spawn(self.clone().empty_write_ahead_log(TRIES_IN_THE_BACKGROUND));
        }
        Ok(is_empty)
    }

    async fn empty_write_ahead_log(self, tries: u32) -> Result<bool> {
        for _ in 0..tries {
            // In a task of its own, so that the connection gets its settings back also if the caller goes away.
            if tokio::spawn(self.clone().try_checkpoint()).await?? {
                return Ok(true);
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        Ok(false)
    }

    /// A checkpoint holds up every upload while it waits for readers, so it waits only briefly.
    async fn try_checkpoint(self) -> Result<bool> {
        let mut connection = self.writer.acquire().await?;
        connection.execute("PRAGMA busy_timeout = 50").await?;
        let busy = sqlx::query_scalar::<_, i64>("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(&mut *connection).await;
        connection.execute(SQLITE_SETTINGS).await?;
        Ok(busy? == 0)
    }
}
