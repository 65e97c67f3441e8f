//! The store's connections and transactions.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sqlx::{Any, AnyPool, Transaction};
use tokio::sync::Semaphore;

/// The settings of every SQLite connection. On macOS, a commit reaches the disk only with
/// `fullfsync`.
pub(super) const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 10000; PRAGMA synchronous = FULL; \
                                          PRAGMA fullfsync = ON; PRAGMA secure_delete = ON";

pub(super) const SQLITE_FILE: &str = "tapsight.db";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Backend {
    Sqlite,
    Postgres,
}

/// A handle to the database. Its clones share the same connections.
#[derive(Clone)]
pub struct Store {
    pub(super) backend: Backend,
    pub(super) reader: AnyPool,
    /// The connections for writing. SQLite allows one writer at a time, so there this pool has a
    /// single connection, and writers queue for it instead of for the file's lock.
    pub(super) writer: AnyPool,
    /// Limits the memory that large logs take together. Loading a large log takes one permit for
    /// each of its events.
    pub(super) room_for_logs: Arc<Semaphore>,
}

/// A transaction that writes.
pub struct Tx {
    pub(super) inner: Transaction<'static, Any>,
    /// The clause to append to a SELECT to lock its rows. It is empty for SQLite, where the
    /// transaction already holds the lock on the whole database.
    pub(super) for_update: &'static str,
}

impl Tx {
    /// Returns once the changes are on disk.
    pub async fn commit(self) -> Result<()> {
        Ok(self.inner.commit().await?)
    }
}

pub(super) fn sqlite_url(file: &Path, mode: &str) -> Result<String> {
    let path = std::path::absolute(file)?;
    let path = path
        .to_str()
        .with_context(|| format!("{}: the path is not UTF-8", path.display()))?;
    Ok(format!(
        "sqlite:{}?mode={mode}",
        utf8_percent_encode(path, NON_ALPHANUMERIC)
    ))
}

/// Returns numbered SQL placeholders, such as `($1, $2), ($3, $4)` for two rows of two columns.
pub(super) fn placeholders(rows: usize, columns: usize) -> String {
    let row = |row: usize| {
        (1..=columns)
            .map(|column| format!("${}", row * columns + column))
            .collect::<Vec<_>>()
            .join(", ")
    };
    (0..rows)
        .map(|index| format!("({})", row(index)))
        .collect::<Vec<_>>()
        .join(", ")
}
