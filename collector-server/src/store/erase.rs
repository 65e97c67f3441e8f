//! Deletes a session, or erases what a person who withdrew had sent, so that the database's files
//! keep nothing of it.
//!
//! The work goes in small transactions. Uploads get their turn between them, and they need little
//! room on the disk.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result};
use sqlx::{AssertSqlSafe, Executor};

use super::database::Backend;
use super::{Session, Store, Tx};

const RUNS_AT_A_TIME: usize = 32;
/// How long each waits for the database's files to be cleared.
const RESEARCHERS_PATIENCE: Duration = Duration::from_secs(10);
const PARTICIPANTS_PATIENCE: Duration = Duration::from_secs(2);
/// It shows only if the deletion is cut off.
const BEING_DELETED: &str = "Its deletion was cut off. Delete it again.";

/// A table that holds something of a session, and what empties one of its rows.
///
/// When SQLite deletes a row it may move the row's neighbours, and leave copies of them that
/// `secure_delete` never clears. Shortening a row moves nothing. So in SQLite a row with personal
/// data is emptied, and stays as a few bytes under a random key.
#[derive(Clone, Copy)]
struct Part {
    table: &'static str,
    emptied: Option<&'static str>,
}

const RUNS: Part = Part {
    table: "runs",
    emptied: Some("session = '', page_load = 0, first_number = 0, arrival = random(), body = ''"),
};
const GAZE: Part = Part {
    table: "gaze",
    emptied: Some("session = '', recording = hex(randomblob(8)), body = ''"),
};
const CREDENTIALS: Part = Part {
    table: "credentials",
    emptied: None,
};
const OTHER_PARTS: [Part; 5] = [
    Part {
        table: "identities",
        emptied: Some(
            "session = hex(randomblob(5)), study = '', participant = hex(randomblob(5)), \
             submission = '', lower_case = ''",
        ),
    },
    Part {
        table: "exclusions",
        emptied: Some("session = hex(randomblob(8)), reason = ''"),
    },
    Part {
        table: "loads",
        emptied: None,
    },
    CREDENTIALS,
    Part {
        table: "plans",
        emptied: None,
    },
];

impl Store {
    /// Removes a session for good.
    pub async fn delete(&self, session: &Session) -> Result<()> {
        let id = &session.facts.id;
        let mut tx = self.begin().await?;
        // From here on it takes no upload, and is out of the results.
        self.remove(&mut tx, CREDENTIALS, id, "").await?;
        tx.exclude(id, BEING_DELETED).await?;
        tx.commit().await?;
        self.erase_events(id).await?;

        let mut tx = self.begin().await?;
        tx.lock_study(&session.study).await?;
        let deleted = sqlx::query("DELETE FROM sessions WHERE id = $1")
            .bind(id)
            .execute(&mut *tx.inner)
            .await?;
        let held_a_place = deleted.rows_affected() > 0 && session.facts.is_participant();
        let count = sqlx::query("UPDATE studies SET sessions = sessions - $1 WHERE name = $2");
        count
            .bind(i64::from(held_a_place))
            .bind(&session.study)
            .execute(&mut *tx.inner)
            .await?;
        for part in OTHER_PARTS {
            self.remove(&mut tx, part, id, "").await?;
        }
        if self.backend == Backend::Sqlite && session.identity.participant.is_some() {
            // An index moves its keys as it grows, so only a new one is sure to have no copy of the
            // participant's ID.
            tx.inner.execute("REINDEX identities").await?;
        }
        tx.note_file_to_clear(if self.backend == Backend::Postgres {
            "sessions"
        } else {
            ""
        })
        .await?;
        tx.commit().await?;
        self.clear_files(RESEARCHERS_PATIENCE).await.context(
            "the session is deleted, but the database's files hold it until the server or the \
             next command can clear them",
        )
    }

    /// Erases the events and gaze of a session whose person withdrew after `steps`. The row that
    /// counts them stays.
    pub async fn withdraw(&self, id: &str, steps: usize) -> Result<()> {
        self.erase_after(id, steps).await?;
        // What cannot be cleared now is noted, and the person need not wait for it.
        self.clear_files(PARTICIPANTS_PATIENCE).await.ok();
        Ok(())
    }

    async fn erase_after(&self, id: &str, steps: usize) -> Result<()> {
        let mark = sqlx::query(
            "UPDATE sessions SET status = 'withdrawn', erased_after = $1 WHERE id = $2",
        );
        mark.bind(steps as i64)
            .bind(id)
            .execute(&self.writer)
            .await?;
        self.erase_events(id).await?;
        sqlx::query("UPDATE sessions SET events = 0, bytes = 0 WHERE id = $1")
            .bind(id)
            .execute(&self.writer)
            .await?;
        Ok(())
    }

    /// Goes on with whatever a crash, a long read, a full disk or an earlier release has left
    /// unerased.
    pub async fn finish_erasing(&self) -> Result<()> {
        let query =
            sqlx::query_scalar("SELECT id FROM sessions WHERE status = 'withdrawn' AND events > 0");
        let ids: Vec<String> = query.fetch_all(&self.reader).await?;
        for id in ids {
            let Some(progress) = self.progress(&id).await? else {
                continue;
            };
            self.erase_after(&id, progress.next_step).await?;
        }
        self.clear_files(Duration::ZERO).await
    }

    async fn erase_events(&self, id: &str) -> Result<()> {
        const KEY: &str = "page_load, first_number, arrival";
        let some = format!(
            "AND ({KEY}) IN (SELECT {KEY} FROM runs WHERE session = $1 LIMIT {RUNS_AT_A_TIME})"
        );
        loop {
            let mut tx = self.begin().await?;
            if self.remove(&mut tx, RUNS, id, &some).await? > 0 {
                tx.commit().await?;
                continue;
            }
            // Of two processes that erase one session, only the first may count it as lost.
            let lock = format!("SELECT id FROM sessions WHERE id = $1{}", tx.for_update);
            sqlx::query(AssertSqlSafe(lock))
                .bind(id)
                .execute(&mut *tx.inner)
                .await?;
            self.remove(&mut tx, GAZE, id, "").await?;
            let lose = sqlx::query(
                "UPDATE models SET lost_people = lost_people + 1 WHERE id IN (SELECT model FROM \
                 model_sessions WHERE session = $1)",
            );
            lose.bind(id).execute(&mut *tx.inner).await?;
            self.remove(
                &mut tx,
                Part {
                    table: "model_sessions",
                    emptied: None,
                },
                id,
                "",
            )
            .await?;
            return tx.commit().await;
        }
    }

    /// Removes the gaze of one recording.
    pub(super) async fn remove_gaze(&self, tx: &mut Tx, id: &str, recording: &str) -> Result<()> {
        let query = self.removal(GAZE, "AND recording = $2");
        run_removal(tx, query.bind(id).bind(recording))
            .await
            .map(drop)
    }

    /// Clears the database's files of gaze that has been detached or replaced. What cannot be
    /// cleared now stays noted for later, and nobody waits for it.
    pub(super) async fn clear_removed_gaze(&self) {
        self.clear_files(Duration::ZERO).await.ok();
    }

    /// A statement that removes those rows of the session `$1` that also meet `condition`. For
    /// each, it gives the file that held it.
    fn removal<'q>(&self, Part { table, emptied }: Part, condition: &str) -> Removal<'q> {
        let start = match emptied.filter(|_| self.backend == Backend::Sqlite) {
            Some(emptied) => format!("UPDATE {table} SET {emptied}"),
            None => format!("DELETE FROM {table}"),
        };
        let file = match self.backend {
            Backend::Postgres => "CAST(CAST(tableoid AS regclass) AS TEXT)",
            Backend::Sqlite => "''",
        };
        sqlx::query_scalar(AssertSqlSafe(format!(
            "{start} WHERE session = $1 {condition} RETURNING {file}"
        )))
    }

    /// Removes those of a session's rows that also meet `condition`, and returns how many.
    async fn remove(&self, tx: &mut Tx, part: Part, id: &str, condition: &str) -> Result<usize> {
        run_removal(tx, self.removal(part, condition).bind(id)).await
    }
}

type Removal<'q> = sqlx::query::QueryScalar<'q, sqlx::Any, String, sqlx::any::AnyArguments>;

/// Notes the files that the removed rows were in, and returns how many rows there were.
async fn run_removal(tx: &mut Tx, removal: Removal<'_>) -> Result<usize> {
    let files = removal.fetch_all(&mut *tx.inner).await?;
    for file in BTreeSet::from_iter(&files) {
        tx.note_file_to_clear(file).await?;
    }
    Ok(files.len())
}
