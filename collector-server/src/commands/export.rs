//! `tapsight export`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::location::StudyName;
use crate::services::export::export;
use crate::services::export::sink::Sink;

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    named: StudyName,
    /// The folder to write to, in place of an earlier export there; or - for a ZIP archive on
    /// standard output
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also export simulated sessions and pilots, marked as such
    #[arg(long)]
    include_simulated: bool,
}

impl Export {
    pub fn run(self) -> Result<()> {
        self.named.location.with_store(false, async |store| {
            let study = store.named_study(&self.named.study).await?;
            let sink = Sink::new(&self.out)?;
            let summary = export(store, &study, self.include_simulated, sink).await?;
            eprintln!("Wrote {}: {summary}", self.out.display());
            Ok(())
        })
    }
}
