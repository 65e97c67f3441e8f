//! `tapsight export`: a study as a Psych-DS data set, one session in memory at a time.

mod manifest;

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;
use serde_json::json;
use tapsight_study::definition::{Definition, Kind};
use tapsight_study::derive::tables::{Session, Table};
use tapsight_study::derive::{History, Status, Stored};
use tapsight_study::event::{self, Timed};

pub use self::manifest::Manifest;
use super::study::Named;
use crate::files;
use crate::store::Store;

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    named: Named,
    /// The folder to write to; an earlier export in it is replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also export simulated sessions, marked as such
    #[arg(long)]
    include_simulated: bool,
}

/// An export while it is being written.
struct Draft<'a> {
    folder: &'a Path,
    names: Vec<String>,
}

impl Draft<'_> {
    fn create(&mut self, name: String) -> Result<BufWriter<File>> {
        let file = files::create(&self.folder.join(&name));
        self.names.push(name);
        file
    }

    fn json(&mut self, name: String, value: &impl Serialize, pretty: bool) -> Result<()> {
        let mut file = self.create(name)?;
        if pretty { serde_json::to_writer_pretty(&mut file, value) } else { serde_json::to_writer(&mut file, value) }?;
        Ok(file.write_all(b"\n").and_then(|()| file.flush())?)
    }

    /// The first line has the format and the plan, and each further line one event.
    fn events(&mut self, id: &str, history: &History) -> Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            load: u32,
            number: u32,
            #[serde(flatten)]
            timed: &'a Timed,
            #[serde(skip_serializing_if = "Option::is_none")]
            set_aside: Option<&'a str>,
        }
        let mut file = self.create(format!("events/{id}.jsonl"))?;
        writeln!(file, "{}", json!({ "format": event::FORMAT.to_string(), "participant": id, "plan": history.plan }))?;
        let key = |stored: &Stored| (stored.load, stored.number);
        let superseded: HashSet<_> =
            history.attempts.iter().filter(|it| it.superseded).flat_map(|it| it.events).map(key).collect();
        let events =
            history.log.events.iter().map(|stored| (stored, superseded.contains(&key(stored)).then_some("superseded")));
        for (stored, set_aside) in events.chain(history.log.conflicts.iter().map(|stored| (stored, Some("conflict")))) {
            serde_json::to_writer(
                &mut file,
                &Line { load: stored.load, number: stored.number, timed: &stored.timed, set_aside },
            )?;
            writeln!(file)?;
        }
        Ok(file.flush()?)
    }
}

impl Export {
    pub fn run(self) -> Result<()> {
        self.named.place.with_store(false, async |store| {
            let study = store.named_study(&self.named.study).await?;
            Manifest::read(&self.out)?;
            let folder = std::fs::create_dir_all(&self.out).and_then(|()| tempfile::tempdir_in(&self.out));
            let folder = folder.with_context(|| self.out.display().to_string())?;
            let mut draft = Draft { folder: folder.path(), names: Vec::new() };
            for revision in 1..=study.revision {
                let definition = store.definition(&study.definition.name, revision).await?.without_secrets();
                draft.json(format!("study/revision-{revision}.json"), &definition, true)?;
            }
            let summary = self.write(store, &study.definition, &mut draft).await?;
            Manifest::publish(draft.folder, draft.names, &self.out)?;
            eprintln!("Wrote {}: {summary}", self.out.display());
            Ok(())
        })
    }

    /// Gives a sentence on what was written and what was left out.
    async fn write(&self, store: &Store, study: &Definition, draft: &mut Draft<'_>) -> Result<String> {
        let tables =
            [if study.kind == Kind::Menu { Table::Trials } else { Table::Tasks }, Table::Participants, Table::Answers];
        let plain_name: String = study.name.chars().filter(char::is_ascii_alphanumeric).collect();
        let mut writers = Vec::new();
        for table in tables {
            let mut writer =
                csv::Writer::from_writer(draft.create(format!("data/study-{plain_name}_table-{table}_data.csv"))?);
            writer.write_record(table.header().iter().map(|cell| cell.column))?;
            writers.push((table, writer));
        }

        let (mut written, mut withdrawn, mut simulated) = (0, 0, 0);
        for facts in store.sessions(&study.name).await?.into_iter().map(|session| session.facts) {
            simulated += usize::from(facts.simulated);
            if facts.simulated && !self.include_simulated {
                continue;
            }
            let Some((plan, log)) = store.log(&facts.id).await? else { continue };
            let history = History::new(&plan, &log);
            let mut session = Session::new(&facts, &history);
            if !session.recordings.is_empty() {
                session.attach(store.gaze(&facts.id).await?);
            }
            for (table, writer) in &mut writers {
                session
                    .rows(*table)
                    .into_iter()
                    .try_for_each(|row| writer.write_record(row.into_iter().map(|cell| cell.value)))?;
            }
            if session.status == Status::Withdrawn {
                withdrawn += 1;
                continue;
            }
            for task in &session.recordings {
                draft.json(format!("recordings/{}.json", task.recording.id), task, false)?;
            }
            draft.events(&facts.id, &history)?;
            written += 1;
        }
        writers.iter_mut().try_for_each(|(_, writer)| writer.flush())?;

        let simulated = match (simulated, self.include_simulated) {
            (0, _) => String::new(),
            (count, true) => format!(" {count} of them are simulated, and marked so."),
            (count, false) => format!(" {count} simulated sessions are left out; --include-simulated adds them."),
        };
        let withdrawn = if withdrawn == 0 {
            String::new()
        } else {
            format!(" Of {withdrawn} who withdrew, only that fact is listed.")
        };
        let summary = format!("{written} sessions.{simulated}{withdrawn}");
        let columns: BTreeMap<_, _> =
            tables.iter().flat_map(|table| table.header()).map(|cell| (cell.column, cell.description)).collect();
        let variables = columns
            .iter()
            .map(|(name, description)| json!({ "@type": "PropertyValue", "name": name, "description": description }));
        let description = json!({
            "@context": "https://schema.org/",
            "@type": "Dataset",
            "name": study.title,
            "description": format!("The {} study \"{}\", run with Tapsight. {summary}", study.kind, study.name),
            "variableMeasured": variables.collect::<Vec<_>>(),
        });
        draft.json("dataset_description.json".into(), &description, true)?;
        Ok(summary)
    }
}
