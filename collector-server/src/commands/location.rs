//! The arguments that say which store, and which study in it, a command works on.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::store::Store;

/// Where the store is.
#[derive(Args)]
pub struct StoreLocation {
    /// The folder for the token and, without --database-url, the SQLite file
    #[arg(long, value_name = "DIR", default_value = "./tapsight-data")]
    pub data: PathBuf,
    /// A PostgreSQL database, as postgres://USER:PASSWORD@HOST/NAME
    #[arg(
        long,
        value_name = "URL",
        env = "TAPSIGHT_DATABASE_URL",
        hide_env_values = true
    )]
    pub database_url: Option<String>,
}

impl StoreLocation {
    /// Opens the store, runs `work` on it, and closes it. If `create` is set, a missing store is
    /// created.
    pub fn with_store(
        &self,
        create: bool,
        work: impl AsyncFnOnce(&Store) -> Result<()>,
    ) -> Result<()> {
        tokio::runtime::Runtime::new()?.block_on(async {
            let store = Store::open(&self.data, self.database_url.as_deref(), create).await?;
            let outcome = work(&store).await;
            store.close().await;
            outcome
        })
    }
}

#[derive(Args)]
pub struct StudyName {
    /// The study's name
    pub study: String,
    #[command(flatten)]
    pub(super) location: StoreLocation,
}
