//! Clears the traces of removed rows from the database's files.
//!
//! Clearing must wait for any read that began before the removal and, on PostgreSQL, for enough
//! free disk space. So each removal notes its files in the table `files_to_clear`, and the server
//! and every later command keep trying to clear them.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use sqlx::{AssertSqlSafe, Executor, Row};

use super::database::{Backend, SQLITE_SETTINGS};
use super::{Store, Tx};
use crate::secrets;

/// Selects the notes that are older than every open transaction. Rewriting a table keeps each row
/// that an open transaction may still see, so rewriting any sooner would not clear it.
const NOTES_THAT_POSTGRES_CAN_CLEAR: &str = "
    SELECT name, mark FROM files_to_clear f
    WHERE NOT EXISTS (
        SELECT 1 FROM pg_stat_activity
        WHERE age(backend_xid) >= age(f.xmin)
            OR (datname = current_database() AND age(backend_xmin) >= age(f.xmin))
    )";

/// A row of `files_to_clear`, which says that a file may still hold removed rows.
#[derive(Clone, PartialEq)]
struct Note {
    /// A table or partition in PostgreSQL. It is empty in SQLite, where it means the write-ahead
    /// log.
    file: String,
    /// A random ID that distinguishes this note from later ones about the same file.
    mark: String,
}

impl Tx {
    pub(super) async fn note_file_to_clear(&mut self, name: &str) -> Result<()> {
        let insert = sqlx::query("INSERT INTO files_to_clear VALUES ($1, $2)")
            .bind(name)
            .bind(secrets::secret());
        Ok(insert.execute(&mut *self.inner).await.map(drop)?)
    }
}

impl Store {
    /// Clears every noted file, and keeps retrying for up to `patience`. An error says why some
    /// file could not be cleared.
    pub(super) async fn clear_files(&self, patience: Duration) -> Result<()> {
        let began = Instant::now();
        loop {
            // Each attempt runs in its own task, so that it restores the connection's settings even
            // if the caller is cancelled.
            match tokio::spawn(self.clone().try_to_clear_files()).await? {
                Err(_) if began.elapsed() < patience => {
                    tokio::time::sleep(Duration::from_millis(200)).await
                }
                outcome => return outcome,
            }
        }
    }

    async fn notes(&self, sql: &'static str) -> Result<Vec<Note>> {
        let mut notes = Vec::new();
        for row in sqlx::query(sql).fetch_all(&self.reader).await? {
            notes.push(Note {
                file: row.try_get("name")?,
                mark: row.try_get("mark")?,
            });
        }
        Ok(notes)
    }

    async fn try_to_clear_files(self) -> Result<()> {
        const ALL_NOTES: &str = "SELECT name, mark FROM files_to_clear";
        let due = self.notes(ALL_NOTES).await?;
        if due.is_empty() {
            return Ok(());
        }
        let ready = match self.backend {
            Backend::Sqlite => due.clone(),
            Backend::Postgres => self.notes(NOTES_THAT_POSTGRES_CAN_CLEAR).await?,
        };
        let mut marks_by_file: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for Note { file, mark } in &ready {
            marks_by_file.entry(file).or_default().push(mark);
        }
        for (name, marks) in marks_by_file {
            match self.backend {
                Backend::Sqlite => self.empty_write_ahead_log().await?,
                Backend::Postgres => self.rewrite(name).await?,
            }
            let mut tx = self.begin().await?;
            for mark in marks {
                sqlx::query("DELETE FROM files_to_clear WHERE mark = $1")
                    .bind(mark)
                    .execute(&mut *tx.inner)
                    .await?;
            }
            tx.commit().await?;
        }
        anyhow::ensure!(
            due.iter().all(|note| ready.contains(note)),
            "a long read is under way"
        );
        Ok(())
    }

    /// Empties SQLite's write-ahead log with a checkpoint. Uploads are blocked while a checkpoint
    /// waits for readers, so it waits only briefly.
    pub(super) async fn empty_write_ahead_log(&self) -> Result<()> {
        let mut connection = self.writer.acquire().await?;
        connection.execute("PRAGMA busy_timeout = 50").await?;
        let busy = sqlx::query_scalar::<_, i64>("PRAGMA wal_checkpoint(TRUNCATE)")
            .fetch_one(&mut *connection)
            .await;
        connection.execute(SQLITE_SETTINGS).await?;
        anyhow::ensure!(busy? == 0, "a long read is under way");
        Ok(())
    }

    /// Rewrites a PostgreSQL table's file without its deleted rows. Uploads are blocked while a
    /// rewrite waits for its lock, so it waits only briefly.
    async fn rewrite(&self, table: &str) -> Result<()> {
        let mut connection = self.writer.acquire().await?;
        connection.execute("SET lock_timeout = 100").await?;
        let outcome = connection
            .execute(AssertSqlSafe(format!("VACUUM FULL {table}")))
            .await;
        connection.execute("RESET lock_timeout").await?;
        Ok(outcome.map(drop)?)
    }
}
