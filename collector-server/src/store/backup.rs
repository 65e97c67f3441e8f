//! Backs up and restores the store. A backup is always a single SQLite file, whichever database it
//! came from, and it can be restored into either database.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor, Row};
use tapsight_study::kinds::Kind;

use super::Store;
use super::database::{Backend, SQLITE_FILE, placeholders, sqlite_url};
use crate::files;
use crate::scratch::Scratch;

/// The tables that are copied from one store to another.
const TABLES: [&str; 14] = [
    "pictures",
    "studies",
    "definitions",
    "sessions",
    "plans",
    "identities",
    "credentials",
    "loads",
    "runs",
    "gaze",
    "exclusions",
    "models",
    "model_files",
    "model_sessions",
];
const ROWS_IN_STATEMENT: usize = 32;

impl Store {
    /// Writes a consistent snapshot of the store to `file`. Others can go on writing to the store
    /// meanwhile.
    pub async fn back_up(&self, file: &Path) -> Result<()> {
        ensure!(
            !file.exists(),
            "{} exists already; name a new file",
            file.display()
        );
        let folder = std::path::absolute(file)?
            .parent()
            .context("expected a file's name")?
            .to_path_buf();
        let scratch = Scratch::new_in(&folder)?;
        let draft = tempfile::TempPath::try_from_path(scratch.path().join("backup.db"))?;
        files::create_private(&draft)?;
        if self.backend == Backend::Sqlite {
            let path = draft.to_str().context("the path is not UTF-8")?;
            sqlx::query("VACUUM INTO $1")
                .bind(path)
                .execute(&self.reader)
                .await?;
        } else {
            let copy = Self::connect(&sqlite_url(&draft, "rw")?).await?;
            copy.copy_from(self).await?;
            copy.close().await;
        }
        std::fs::File::options()
            .write(true)
            .open(&draft)?
            .sync_all()?;
        draft.persist_noclobber(file)?;
        Ok(())
    }

    /// Fills a new store, at `url` or in `data`, from a backup. The backup itself is never changed.
    pub async fn restore(file: &Path, data: &Path, url: Option<&str>) -> Result<()> {
        let is_taken = |ending: &str| data.join(format!("{SQLITE_FILE}{ending}")).exists();
        // If there is no SQLite store yet, a working copy of the backup becomes its file. Otherwise
        // the rows are copied into the existing database.
        let makes_the_file = url.is_none() && !is_taken("") && !is_taken("-wal");
        if makes_the_file {
            files::private_folder(data)?;
        }
        let scratch = Scratch::new_in(&if makes_the_file {
            data.into()
        } else {
            std::env::temp_dir()
        })?;
        let working_copy = tempfile::TempPath::try_from_path(scratch.path().join("backup.db"))?;
        files::create_private(&working_copy)?;
        let read = async {
            std::io::copy(
                &mut std::fs::File::open(file)?,
                &mut std::fs::File::create(&working_copy)?,
            )?;
            let url = sqlite_url(&working_copy, "rw")?;
            let mut connection = AnyConnection::connect(&url).await?;
            let version = super::open::version(&mut connection).await;
            connection.close().await?;
            version.ok().context("it is not a Tapsight backup")?;
            Self::connect(&url).await
        };
        sqlx::any::install_default_drivers();
        let backup = read.await.with_context(|| file.display().to_string())?;
        // Participants may have loaded their page again since the backup was made. Skipping 50
        // page-load numbers keeps those numbers from being given out twice.
        backup
            .writer
            .execute("UPDATE sessions SET loads = loads + 50 WHERE status = 'unfinished'")
            .await?;
        if makes_the_file {
            let check: String = sqlx::query_scalar("PRAGMA quick_check(1)")
                .fetch_one(&backup.writer)
                .await?;
            ensure!(
                check == "ok",
                "{}: the backup is damaged: {check}",
                file.display()
            );
            backup.empty_write_ahead_log().await?;
            backup.close().await;
            std::fs::File::options()
                .write(true)
                .open(&working_copy)?
                .sync_all()?;
            return Ok(working_copy.persist_noclobber(data.join(SQLITE_FILE))?);
        }
        let store = Self::open(data, url, true).await?;
        let outcome = store.copy_from(&backup).await;
        backup.close().await;
        store.close().await;
        outcome
    }

    /// Replaces this store's rows with those of `source`. It refuses if this store has any
    /// sessions, or any studies or revisions beyond the presets.
    async fn copy_from(&self, source: &Self) -> Result<()> {
        let mut tx = self.begin().await?;
        let count =
            |table| sqlx::query_scalar(AssertSqlSafe(format!("SELECT COUNT(*) FROM {table}")));
        let sessions: i64 = count("sessions").fetch_one(&mut *tx.inner).await?;
        let definitions: i64 = count("definitions").fetch_one(&mut *tx.inner).await?;
        let is_new = sessions == 0 && definitions <= Kind::with_presets().count() as i64;
        ensure!(
            is_new,
            "the store has sessions or studies of its own; restore into a new folder or database"
        );
        let snapshot = if source.backend == Backend::Postgres {
            "BEGIN ISOLATION LEVEL REPEATABLE READ"
        } else {
            "BEGIN"
        };
        let mut snapshot = source.reader.begin_with(snapshot).await?;
        for table in TABLES {
            tx.inner
                .execute(AssertSqlSafe(format!("DELETE FROM {table}")))
                .await?;
            let rows =
                sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut *snapshot);
            let mut chunks = rows.try_chunks(ROWS_IN_STATEMENT);
            while let Some(rows) = chunks.try_next().await.map_err(|error| error.1)? {
                let columns = rows[0].len();
                let mut insert = sqlx::query(AssertSqlSafe(format!(
                    "INSERT INTO {table} VALUES {}",
                    placeholders(rows.len(), columns)
                )));
                for (row, column) in rows
                    .iter()
                    .flat_map(|row| (0..columns).map(move |column| (row, column)))
                {
                    insert = match row.try_get::<i64, _>(column) {
                        Ok(number) => insert.bind(number),
                        Err(_) => insert.bind(row.try_get::<String, _>(column)?),
                    };
                }
                insert.execute(&mut *tx.inner).await?;
            }
        }
        tx.commit().await
    }
}
