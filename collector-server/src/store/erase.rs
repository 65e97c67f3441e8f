//! Deletes a session, or erases the data of a person who withdrew, so that no trace of it stays in
//! the database's files.
//!
//! The work is done in small transactions, which need little disk space and let uploads through in
//! between.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result};
use sqlx::{AssertSqlSafe, Executor};

use super::database::Backend;
use super::{Session, Store, Tx};

const RUNS_AT_A_TIME: usize = 32;
/// How long a researcher's deletion waits for the database's files to be cleared.
const RESEARCHERS_PATIENCE: Duration = Duration::from_secs(10);
/// How long a participant's withdrawal waits for the database's files to be cleared.
const PARTICIPANTS_PATIENCE: Duration = Duration::from_secs(2);
/// The reason under which a session is excluded while it is being deleted. The researcher normally
/// sees it only if the deletion was interrupted.
const BEING_DELETED: &str = "Its deletion was cut off. Delete it again.";

/// A table that holds some of a session's data, and how to remove its rows.
///
/// When SQLite deletes a row, it may move the neighbouring rows and leave copies of them that
/// `secure_delete` never clears. Shortening a row moves nothing. So in SQLite, a row with personal
/// data is emptied instead of deleted, and remains as a few bytes under a random key.
#[derive(Clone, Copy)]
struct Table {
    table: &'static str,
    /// The SQL assignments that empty a row in SQLite, or None if its rows can simply be deleted.
    emptied: Option<&'static str>,
}

const RUNS: Table = Table {
    table: "runs",
    emptied: Some("session = '', page_load = 0, first_number = 0, arrival = random(), body = ''"),
};
const GAZE: Table = Table {
    table: "gaze",
    emptied: Some("session = '', recording = hex(randomblob(8)), body = ''"),
};
const CREDENTIALS: Table = Table {
    table: "credentials",
    emptied: None,
};
const OTHER_TABLES: [Table; 5] = [
    Table {
        table: "identities",
        emptied: Some(
            "session = hex(randomblob(5)), study = '', participant = hex(randomblob(5)), \
             submission = '', lower_case = ''",
        ),
    },
    Table {
        table: "exclusions",
        emptied: Some("session = hex(randomblob(8)), reason = ''"),
    },
    Table {
        table: "loads",
        emptied: None,
    },
    CREDENTIALS,
    Table {
        table: "plans",
        emptied: None,
    },
];

impl Store {
    /// Deletes a session permanently.
    pub async fn delete(&self, session: &Session) -> Result<()> {
        let id = &session.facts.id;
        let mut tx = self.begin().await?;
        // After this commit, the session accepts no uploads and is left out of the results.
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
        for table in OTHER_TABLES {
            self.remove(&mut tx, table, id, "").await?;
        }
        if self.backend == Backend::Sqlite && session.identity.participant.is_some() {
            // An index moves its keys around as it grows, so only a rebuilt index is sure to hold
            // no copy of the participant's ID.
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

    /// Erases the events and gaze of a person who withdrew after `steps` steps. The session's row
    /// stays, so that the person is still counted.
    pub async fn withdraw(&self, id: &str, steps: usize) -> Result<()> {
        self.erase_after(id, steps).await?;
        // Files that cannot be cleared now stay noted for later, so the person need not wait.
        self.clear_files(PARTICIPANTS_PATIENCE).await.ok();
        Ok(())
    }

    /// Marks a session as withdrawn after `steps` steps, and erases its events and gaze.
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

    /// Finishes any erasing that was left undone by a crash, a long read, a full disk or an earlier
    /// release.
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

    /// Removes a session's events a few runs at a time, and then its gaze. Each model that was
    /// trained on the session counts one more lost person.
    async fn erase_events(&self, id: &str) -> Result<()> {
        const KEY: &str = "page_load, first_number, arrival";
        let few_runs = format!(
            "AND ({KEY}) IN (SELECT {KEY} FROM runs WHERE session = $1 LIMIT {RUNS_AT_A_TIME})"
        );
        loop {
            let mut tx = self.begin().await?;
            if self.remove(&mut tx, RUNS, id, &few_runs).await? > 0 {
                tx.commit().await?;
                continue;
            }
            // If two processes erase the same session, this lock lets only the first count it as
            // lost to the models.
            let lock = format!("SELECT id FROM sessions WHERE id = $1{}", tx.for_update);
            sqlx::query(AssertSqlSafe(lock))
                .bind(id)
                .execute(&mut *tx.inner)
                .await?;
            self.remove(&mut tx, GAZE, id, "").await?;
            let count_lost = sqlx::query(
                "UPDATE models SET lost_people = lost_people + 1 WHERE id IN (SELECT model FROM \
                 model_sessions WHERE session = $1)",
            );
            count_lost.bind(id).execute(&mut *tx.inner).await?;
            self.remove(
                &mut tx,
                Table {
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
    /// cleared soon stays noted for later.
    pub(super) async fn clear_removed_gaze(&self) {
        self.clear_files(RESEARCHERS_PATIENCE).await.ok();
    }

    /// Builds a statement that removes the rows of session `$1` that also meet `condition`. For
    /// each row, the statement returns the name of the file that held it.
    fn removal<'q>(&self, Table { table, emptied }: Table, condition: &str) -> Removal<'q> {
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
    async fn remove(&self, tx: &mut Tx, table: Table, id: &str, condition: &str) -> Result<usize> {
        run_removal(tx, self.removal(table, condition).bind(id)).await
    }
}

type Removal<'q> = sqlx::query::QueryScalar<'q, sqlx::Any, String, sqlx::any::AnyArguments>;

/// Runs a removal, notes the files that held the removed rows, and returns the number of rows.
async fn run_removal(tx: &mut Tx, removal: Removal<'_>) -> Result<usize> {
    let files = removal.fetch_all(&mut *tx.inner).await?;
    for file in BTreeSet::from_iter(&files) {
        tx.note_file_to_clear(file).await?;
    }
    Ok(files.len())
}
