//! `tapsight report`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use tapsight_study::session::digest::Cohort;
use tapsight_study::words::people;

use super::location::StudyName;
use super::output::print;
use crate::report;
use crate::scratch::Scratch;
use crate::services::results;

#[derive(Args)]
#[command(group(ArgGroup::new("output").args(["out", "json"]).required(true)))]
pub struct Report {
    #[command(flatten)]
    named: StudyName,
    /// The HTML file to write, in place of an earlier report there; or - for standard output
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,
    /// Print the report's figures as JSON
    #[arg(long)]
    json: bool,
    /// Also count simulated sessions and pilots, and say so
    #[arg(long)]
    include_simulated: bool,
    /// Count only simulated sessions and pilots
    #[arg(long, conflicts_with = "include_simulated")]
    only_simulated: bool,
}

/// Refuses to replace a file that is not a report, before any work is done.
fn check_replaceable(file: &Path) -> Result<()> {
    if !file.exists() {
        return Ok(());
    }
    let mut start = Vec::new();
    File::open(file)?.take(200).read_to_end(&mut start)?;
    let is_report = String::from_utf8_lossy(&start).contains(report::GENERATOR);
    ensure!(
        start.is_empty() || is_report,
        "the file exists and is not a report; name another"
    );
    Ok(())
}

/// Writes the file whole or not at all.
fn write(file: &Path, html: &str) -> Result<()> {
    let file = std::path::absolute(file)?;
    let folder = file.parent().context("expected a file's name")?;
    std::fs::create_dir_all(folder)?;
    let scratch = Scratch::new_in(folder)?;
    let draft = scratch.path().join("report.html");
    std::fs::write(&draft, html)?;
    Ok(std::fs::rename(draft, file)?)
}

impl Report {
    pub fn run(self) -> Result<()> {
        let cohort = match (self.include_simulated, self.only_simulated) {
            (true, _) => Cohort::Everyone,
            (_, true) => Cohort::Rehearsal,
            _ => Cohort::Participants,
        };
        let file = self.out.as_deref().filter(|&file| file != Path::new("-"));
        if let Some(file) = file {
            check_replaceable(file).with_context(|| file.display().to_string())?;
        }
        self.named.location.with_store(false, async |store| {
            let study = store.named_study(&self.named.study).await?;
            let contents = results::in_full(store, &study, cohort).await?;
            let findings = &contents.findings;
            if findings.people == 0 && cohort == Cohort::Participants {
                eprintln!("No participant has data yet. --include-simulated adds simulated sessions and pilots.");
            }
            if self.json {
                return print(serde_json::to_string_pretty(&findings)? + "\n");
            }
            let html = report::document(&contents);
            let Some(file) = file else {
                return print(html);
            };
            write(file, &html).with_context(|| file.display().to_string())?;
            eprintln!("Wrote {}, on {}.", file.display(), people(findings.people));
            Ok(())
        })
    }
}
