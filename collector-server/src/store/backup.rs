//! A backup is a SQLite store in one file, whichever database it is of, and it restores into either.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, Executor, Row};

use super::{Backend, Store, placeholders, sqlite_url};
use crate::files;
use crate::scratch::Scratch;

const TABLES: [&str; 13] = [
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
    /// Writes the store as it stands at one moment, while others go on writing to it.
    pub async fn back_up(&self, file: &Path) -> Result<()> {
        ensure!(!file.exists(), "{} exists already; name a new file", file.display());
        let folder = std::path::absolute(file)?.parent().context("expected a file's name")?.to_path_buf();
        let scratch = Scratch::new_in(&folder)?;
        let draft = tempfile::TempPath::try_from_path(scratch.path().join("backup.db"))?;
        files::create_private(&draft)?;
        if self.backend == Backend::Sqlite {
            let path = draft.to_str().context("the path is not UTF-8")?;
            sqlx::query("VACUUM INTO $1").bind(path).execute(&self.reader).await?;
        } else {
            let copy = Self::connect(&sqlite_url(&draft, "rw")?).await?;
            copy.copy_from(self).await?;
            copy.close().await;
        }
        std::fs::File::options().write(true).open(&draft)?.sync_all()?;
        draft.persist_noclobber(file)?;
        Ok(())
    }

    /// Fills this store, which must be new, from a backup. The backup itself is never changed.
    pub async fn restore(&self, file: &Path) -> Result<()> {
        let scratch = Scratch::new_in(&std::env::temp_dir())?;
        let working_copy = scratch.path().join("backup.db");
        let read = async {
            std::io::copy(&mut std::fs::File::open(file)?, &mut std::fs::File::create(&working_copy)?)?;
            let url = sqlite_url(&working_copy, "rw")?;
            super::version(&sqlx::AnyPool::connect(&url).await?).await.ok().context("it is not a Tapsight backup")?;
            Self::connect(&url).await
        };
        let backup = read.await.with_context(|| file.display().to_string())?;
        // Pages may have been opened since the backup. Their numbers are passed over, so that none is given out twice.
        backup.writer.execute("UPDATE sessions SET loads = loads + 50 WHERE status = 'unfinished'").await?;
        self.copy_from(&backup).await?;
        backup.close().await;
        Ok(())
    }

    async fn copy_from(&self, source: &Self) -> Result<()> {
        let mut tx = self.begin().await?;
        let count = sqlx::query_as("SELECT (SELECT COUNT(*) FROM sessions), (SELECT COUNT(*) FROM definitions)");
        let (sessions, definitions): (i64, i64) = count.fetch_one(&mut *tx.inner).await?;
        let is_new = sessions == 0 && definitions <= tapsight_study::definition::Kind::ALL.len() as i64;
        ensure!(is_new, "the store has sessions or studies of its own; restore into a new folder or database");
        let snapshot =
            if source.backend == Backend::Postgres { "BEGIN ISOLATION LEVEL REPEATABLE READ" } else { "BEGIN" };
        let mut snapshot = source.reader.begin_with(snapshot).await?;
        for table in TABLES {
            tx.inner.execute(AssertSqlSafe(format!("DELETE FROM {table}"))).await?;
            let rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut *snapshot);
            let mut chunks = rows.try_chunks(ROWS_IN_STATEMENT);
            while let Some(rows) = chunks.try_next().await.map_err(|error| error.1)? {
                let columns = rows[0].len();
                let mut insert = sqlx::query(AssertSqlSafe(format!(
                    "INSERT INTO {table} VALUES {}",
                    placeholders(rows.len(), columns)
                )));
                for (row, column) in rows.iter().flat_map(|row| (0..columns).map(move |column| (row, column))) {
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
