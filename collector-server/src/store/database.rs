//! The store's connections and transactions.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sqlx::{Any, AnyPool, Transaction};
use tokio::sync::Semaphore;

/// On macOS, a commit reaches the disk only with `fullfsync`.
pub(super) const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 10000; PRAGMA synchronous = FULL; \
                                          PRAGMA fullfsync = ON; PRAGMA secure_delete = ON";

pub(super) const SQLITE_FILE: &str = "tapsight.db";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Backend {
    Sqlite,
    Postgres,
}

#[derive(Clone)]
pub struct Store {
    pub(super) backend: Backend,
    pub(super) reader: AnyPool,
    /// SQLite has one writer at a time, so its writers queue here and not on the file's lock.
    pub(super) writer: AnyPool,
    /// A permit for each event that large logs may hold in memory together.
    pub(super) room_for_logs: Arc<Semaphore>,
}

/// A transaction that writes.
pub struct Tx {
    pub(super) inner: Transaction<'static, Any>,
    /// Ends a SELECT whose rows must stay as they are. In SQLite the whole transaction has the
    /// lock.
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

/// `($1, $2), ($3, $4)` for two rows of two.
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
