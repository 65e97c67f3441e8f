//! Opens a store, and migrates one from an earlier release.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use sqlx::any::AnyPoolOptions;
use sqlx::{Any, Executor};
use tapsight_data::format::Format;
use tapsight_study::kinds::Kind;
use tapsight_study::session::definition::Definition;
use tokio::sync::Semaphore;

use super::database::{Backend, SQLITE_FILE, SQLITE_SETTINGS, Store, Tx, sqlite_url};

/// For each version of the store: the SQL that both databases run, and any further SQL that only
/// PostgreSQL runs.
const MIGRATIONS: [(&str, Option<&str>); 4] = [
    (include_str!("../../migrations/1.sql"), None),
    (include_str!("../../migrations/2.sql"), None),
    (
        include_str!("../../migrations/3.sql"),
        Some(include_str!("../../migrations/3-postgres.sql")),
    ),
    (include_str!("../../migrations/4.sql"), None),
];

const FORMAT: Format = Format {
    kind: "store",
    version: MIGRATIONS.len() as u32,
};

/// How long a request waits for a database connection before its client is told to try again.
const CONNECTION_WAIT: Duration = Duration::from_secs(10);

impl Store {
    /// Opens the store at `url`, or the SQLite file in `data`. Unless `create` is set, that file
    /// must exist.
    pub async fn open(data: &Path, url: Option<&str>, create: bool) -> Result<Self> {
        if let Some(url) = url {
            // The address may hold a password, so no message repeats it.
            return Self::connect(url)
                .await
                .context("the database at --database-url");
        }
        let file = data.join(SQLITE_FILE);
        if create {
            crate::files::private_folder(data)?;
        } else if !file.exists() {
            bail!(
                "{} holds no store; pass the server's folder with --data",
                data.display()
            );
        }
        // SQLite creates its `-wal` and `-shm` files with the permissions of the database file.
        crate::files::create_private(&file)?;
        for ending in ["", "-wal", "-shm"] {
            crate::files::hide_from_others(&data.join(format!("{SQLITE_FILE}{ending}")));
        }
        Self::connect(&sqlite_url(&file, "rwc")?)
            .await
            .with_context(|| file.display().to_string())
    }

    pub(super) async fn connect(url: &str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let (backend, settings, writers) = match url.split(':').next() {
            Some("sqlite") => (Backend::Sqlite, SQLITE_SETTINGS, 1),
            Some("postgres" | "postgresql") => (
                Backend::Postgres,
                "SET synchronous_commit = on; SET client_min_messages = warning",
                6,
            ),
            _ => bail!("expected an address that starts with postgres:// or sqlite:"),
        };
        let pool = |connections| {
            let options = AnyPoolOptions::new()
                .max_connections(connections)
                .acquire_timeout(CONNECTION_WAIT);
            let options = options.test_before_acquire(backend == Backend::Postgres);
            options.after_connect(move |connection, _| {
                Box::pin(async move { connection.execute(settings).await.map(drop) })
            })
        };
        // Try one direct connection first. A pool would retry until it timed out, and would then
        // hide the cause of the failure.
        sqlx::Connection::close(<sqlx::AnyConnection as sqlx::Connection>::connect(url).await?)
            .await?;
        let store = Self {
            backend,
            reader: pool(4).connect_lazy(url)?,
            writer: pool(writers).connect_lazy(url)?,
            room_for_logs: Arc::new(Semaphore::new(crate::limits::EVENTS_IN_SESSION as usize)),
        };
        store.migrate().await?;
        if backend == Backend::Sqlite {
            store.writer.execute("PRAGMA journal_mode = WAL").await?;
        }
        // This is only a warning, because a full disk must not block the command that would free
        // some space.
        if let Err(cause) = store.finish_erasing().await {
            eprintln!(
                "The database's files still hold data that was deleted or withdrawn: {cause}."
            );
        }
        Ok(store)
    }

    async fn migrate(&self) -> Result<()> {
        // The store is usually up to date. Checking that first avoids waiting for a lock that a
        // busy server may hold.
        if version(&self.reader).await.ok() == Some(FORMAT.version) {
            return Ok(());
        }
        let mut tx = self.begin().await?;
        // The lock lets only one process migrate at a time. Its two keys are arbitrary.
        if self.backend == Backend::Postgres {
            tx.inner
                .execute("SELECT 1 FROM pg_advisory_xact_lock(2016, 2018)")
                .await?;
        }
        tx.inner
            .execute("CREATE TABLE IF NOT EXISTS store_format (version BIGINT NOT NULL)")
            .await?;
        let found = version(&mut *tx.inner).await?;
        if found > 0 {
            FORMAT.check(
                &Format {
                    version: found,
                    ..FORMAT
                }
                .to_string(),
            )?;
        }
        if (1..FORMAT.version).contains(&found) {
            eprintln!(
                "Moving the store from store/{found} to {FORMAT}, which earlier releases cannot \
                 open."
            );
        }
        for (version, (migration, for_postgres)) in (1i64..).zip(MIGRATIONS).skip(found as usize) {
            tx.inner.execute(migration).await?;
            if let Some(migration) = for_postgres.filter(|_| self.backend == Backend::Postgres) {
                tx.inner.execute(migration).await?;
            }
            sqlx::query("INSERT INTO store_format VALUES ($1)")
                .bind(version)
                .execute(&mut *tx.inner)
                .await?;
        }
        // A new store starts with one preset study of each kind that has one.
        for kind in Kind::with_presets().filter(|_| found == 0) {
            tx.put_study(&Definition::preset(kind), "", false).await?;
        }
        tx.commit().await
    }

    pub async fn begin(&self) -> Result<Tx> {
        let (begin, for_update) = match self.backend {
            Backend::Sqlite => ("BEGIN IMMEDIATE", ""),
            Backend::Postgres => ("BEGIN", " FOR UPDATE"),
        };
        Ok(Tx {
            inner: self.writer.begin_with(begin).await?,
            for_update,
        })
    }

    /// Checks that the database answers.
    pub async fn ping(&self) -> Result<()> {
        version(&self.reader).await.map(drop)
    }

    pub async fn close(&self) {
        self.reader.close().await;
        self.writer.close().await;
    }
}

/// Reads the version of the store's format, which is 0 before the first migration.
pub(super) async fn version(executor: impl Executor<'_, Database = Any>) -> Result<u32> {
    let version: i64 = sqlx::query_scalar("SELECT COALESCE(MAX(version), 0) FROM store_format")
        .fetch_one(executor)
        .await?;
    Ok(version.try_into()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn commits_ask_for_the_disk_itself() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), None, true).await.unwrap();
        for (pragma, expected) in [("PRAGMA fullfsync", 1), ("PRAGMA synchronous", 2)] {
            assert_eq!(
                sqlx::query_scalar::<_, i64>(pragma)
                    .fetch_one(&store.writer)
                    .await
                    .unwrap(),
                expected
            );
        }
    }
}
