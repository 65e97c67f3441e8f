//! `tapsight export`: a study as a Psych-DS data set, one session in memory at a time.

mod manifest;
mod sink;

use std::collections::{BTreeMap, HashSet};
use std::io::{BufWriter, Seek, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde_json::json;
use tapsight_data::menu::LAPSE_RULE;
use tapsight_data::sheet;
use tapsight_study::definition::{Definition, Kind};
use tapsight_study::derive::tables::{Session, Table};
use tapsight_study::derive::{History, Stored};
use tapsight_study::event::{self, Timed};

pub use self::manifest::Manifest;
use self::sink::Sink;
use super::study::Named;
use crate::store::Store;

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    named: Named,
    /// The folder to write to, in place of an earlier export there; or - for a ZIP archive on
    /// standard output
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also export simulated sessions and pilots, marked as such
    #[arg(long)]
    include_simulated: bool,
}

fn json(sink: &mut Sink, name: String, value: &impl Serialize, pretty: bool) -> Result<()> {
    sink.file(name, |out| {
        if pretty {
            serde_json::to_writer_pretty(&mut *out, value)
        } else {
            serde_json::to_writer(&mut *out, value)
        }?;
        Ok(writeln!(out)?)
    })
}

/// The first line has the format and the plan, and each further line one event.
fn write_events(out: &mut dyn Write, id: &str, history: &History) -> Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        load: u32,
        number: u32,
        #[serde(flatten)]
        timed: &'a Timed,
        #[serde(skip_serializing_if = "Option::is_none")]
        set_aside: Option<&'a str>,
    }
    writeln!(
        out,
        "{}",
        json!({ "format": event::FORMAT.to_string(), "participant": id, "plan": history.plan })
    )?;
    let key = |stored: &Stored| (stored.load, stored.number);
    let superseded: HashSet<_> = history
        .attempts
        .iter()
        .filter(|it| it.superseded)
        .flat_map(|it| it.events)
        .map(key)
        .collect();
    let events = history.log.events.iter().map(|stored| {
        (
            stored,
            superseded.contains(&key(stored)).then_some("superseded"),
        )
    });
    for (stored, set_aside) in events.chain(
        history
            .log
            .conflicts
            .iter()
            .map(|stored| (stored, Some("conflict"))),
    ) {
        serde_json::to_writer(
            &mut *out,
            &Line {
                load: stored.load,
                number: stored.number,
                timed: &stored.timed,
                set_aside,
            },
        )?;
        writeln!(out)?;
    }
    Ok(())
}

impl Export {
    pub fn run(self) -> Result<()> {
        self.named.place.with_store(false, async |store| {
            let study = store.named_study(&self.named.study).await?;
            let mut sink = Sink::new(&self.out)?;
            for revision in 1..=study.revision {
                let definition = store
                    .definition(&study.definition.name, revision)
                    .await?
                    .without_secrets();
                json(
                    &mut sink,
                    format!("study/revision-{revision}.json"),
                    &definition,
                    true,
                )?;
            }
            let summary = self.write(store, &study.definition, &mut sink).await?;
            sink.finish()?;
            eprintln!("Wrote {}: {summary}", self.out.display());
            Ok(())
        })
    }

    /// Gives a sentence on what was written and what was left out.
    async fn write(&self, store: &Store, study: &Definition, sink: &mut Sink) -> Result<String> {
        let tables = [
            if study.kind == Kind::Menu {
                Table::Trials
            } else {
                Table::Tasks
            },
            Table::Participants,
            Table::Answers,
        ];
        // An archive takes one file at a time, so the tables wait on disk.
        let mut writers = Vec::new();
        for table in tables {
            let mut writer = BufWriter::with_capacity(1 << 16, sink.scratch()?);
            sheet::write_row(&mut writer, table.header().iter().map(|cell| cell.column))?;
            writers.push((table, writer));
        }

        let mut written = 0;
        let mut left_out = 0;
        let mut simulated = 0;
        let mut pilots = 0;
        let mut lapses = 0;
        let mut impossible = 0;
        for facts in store
            .sessions(&study.name)
            .await?
            .into_iter()
            .map(|session| session.facts)
        {
            simulated += usize::from(facts.simulated);
            if facts.simulated && !self.include_simulated {
                continue;
            }
            let Some(log) = store.log(&facts.id).await? else {
                continue;
            };
            let history = log.history();
            let mut session = Session::new(&facts, &history);
            if facts.pilot && !self.include_simulated {
                session
                    .left_out
                    .get_or_insert("The researcher was trying the study out.".into());
            }
            if !session.recordings.is_empty() {
                session.attach(store.gaze(&facts.id).await?);
            }
            for (table, writer) in &mut writers {
                session.rows(*table).into_iter().try_for_each(|row| {
                    sheet::write_row(writer, row.into_iter().map(|cell| cell.value))
                })?;
            }
            if session.left_out.is_some() {
                left_out += 1;
                continue;
            }
            lapses += session.lapses();
            impossible += session
                .recordings
                .iter()
                .filter(|task| !task.is_possible())
                .count();
            for task in session.recordings.iter().filter(|task| task.is_possible()) {
                json(
                    sink,
                    format!("recordings/{}.json", task.recording.id),
                    task,
                    false,
                )?;
            }
            sink.file(format!("events/{}.jsonl", facts.id), |out| {
                write_events(out, &facts.id, &history)
            })?;
            written += 1;
            pilots += usize::from(facts.pilot);
        }
        let plain_name: String = study
            .name
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .collect();
        for (table, writer) in writers {
            let mut file = writer.into_inner()?;
            file.rewind()?;
            sink.file(
                format!("data/study-{plain_name}_table-{table}_data.csv"),
                |out| Ok(std::io::copy(&mut file, out).map(drop)?),
            )?;
        }

        let simulated = match (simulated, self.include_simulated) {
            (0, _) => String::new(),
            (count, true) => format!(" {count} of them are simulated, and marked so."),
            (count, false) => {
                format!(" {count} simulated sessions are left out; --include-simulated adds them.")
            }
        };
        let left_out = (left_out > 0).then(|| {
            format!(
                " {left_out} more are only in the table of participants, where left_out says why."
            )
        });
        let pilots = (pilots > 0)
            .then(|| format!(" {pilots} of them are the researcher's pilots, and marked so."));
        let lapses = (lapses > 0).then(|| {
            format!(" {lapses} trials are lapses ({LAPSE_RULE}), and marked as not usable.")
        });
        let impossible = (impossible > 0)
            .then(|| format!(" {impossible} tasks have impossible numbers, and so no recording."));
        let remarks: String = [pilots, Some(simulated), left_out, lapses, impossible]
            .into_iter()
            .flatten()
            .collect();
        let summary = format!("{written} sessions.{remarks}");
        let columns: BTreeMap<_, _> = tables
            .iter()
            .flat_map(|table| table.header())
            .map(|cell| (cell.column, cell.description))
            .collect();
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
        json(sink, "dataset_description.json".into(), &description, true)?;
        Ok(summary)
    }
}
