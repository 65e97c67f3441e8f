//! Writes a study as a Psych-DS data set, with one session in memory at a time.

mod events;
mod hashing;
pub mod manifest;
pub mod sink;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Seek};

use anyhow::Result;
use serde_json::json;
use tapsight_data::sequence::LAPSE_RULE;
use tapsight_data::sheet;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::results::Results;
use tapsight_study::session::tables::Table;

use self::events::write_events;
use self::sink::Sink;
use crate::kinds;
use crate::kinds::examples::Examples;
use crate::store::{Store, Study};

/// What an export holds and what it leaves out.
#[derive(Default)]
pub struct Exported {
    pub sessions: usize,
    /// Sessions that have a row only in the table of participants.
    pub left_out: usize,
    /// All simulated sessions of the study, whether they are exported or not.
    pub simulated: usize,
    pub pilots: usize,
    pub lapses: usize,
    /// Tasks that get no recording because their numbers are impossible.
    pub impossible: usize,
}

impl Exported {
    /// Describes the counts in sentences, for the researcher and for the data set's description.
    fn describe(&self, include_simulated: bool) -> String {
        let &Self {
            sessions,
            left_out,
            simulated,
            pilots,
            lapses,
            impossible,
        } = self;
        let about_simulated = if include_simulated {
            "of them are simulated, and marked so."
        } else {
            "simulated sessions are left out; --include-simulated adds them."
        };
        let about_lapses = format!("trials are lapses ({LAPSE_RULE}), and marked as not usable.");
        let mut text = format!("{sessions} sessions.");
        for (count, remark) in [
            (
                pilots,
                "of them are the researcher's pilots, and marked so.",
            ),
            (simulated, about_simulated),
            (
                left_out,
                "more are only in the table of participants, where left_out says why.",
            ),
            (lapses, &about_lapses),
            (
                impossible,
                "tasks have impossible numbers, and so no recording.",
            ),
        ] {
            if count > 0 {
                text += &format!(" {count} {remark}");
            }
        }
        text
    }
}

/// Writes the whole export, and returns a summary of what it holds. Simulated sessions and the data
/// of pilots are included only if `include_simulated` is set.
pub async fn export(
    store: &Store,
    study: &Study,
    include_simulated: bool,
    mut sink: Sink,
) -> Result<String> {
    let definition = &study.definition;
    let mut revisions = Vec::new();
    for revision in 1..=study.revision {
        let public = store
            .definition(&definition.name, revision)
            .await?
            .without_secrets();
        sink.pretty_json(format!("study/revision-{revision}.json"), &public)?;
        revisions.push(public);
    }

    let mut tables = Tables::new(&revisions, &sink)?;
    let mut exported = Exported::default();
    let mut gathered = Examples::default();
    for session in store.sessions(&definition.name).await? {
        let facts = &session.facts;
        exported.simulated += usize::from(facts.simulated);
        if facts.simulated && !include_simulated {
            continue;
        }
        let Some(loaded) = store.load(facts).await? else {
            continue;
        };
        let mut results = loaded.results();
        if facts.pilot && !include_simulated {
            results
                .left_out
                .get_or_insert("The researcher was trying the study out.".into());
        }
        tables.add(&results)?;
        if results.left_out.is_some() {
            exported.left_out += 1;
            continue;
        }
        exported.impossible += kinds::export_recordings(&results, &mut gathered, &mut sink)?;
        sink.file(format!("events/{}.jsonl", facts.id), |out| {
            write_events(out, &facts.id, &results.history)
        })?;
        exported.sessions += 1;
        exported.pilots += usize::from(facts.pilot);
        exported.lapses += results.own.get().lapses();
    }
    tables.write(definition, &mut sink)?;
    kinds::finish_export(store, &revisions, gathered, &mut sink).await?;

    let summary = exported.describe(include_simulated);
    sink.pretty_json(
        "dataset_description.json".into(),
        &dataset_description(definition, Table::of(&revisions), &summary),
    )?;
    sink.finish()?;
    Ok(summary)
}

/// The tables that are being filled. A ZIP archive is written one file at a time, so the rows are
/// collected in temporary files until every session has been read.
struct Tables(Vec<(Table, BufWriter<File>)>);

impl Tables {
    fn new(revisions: &[Definition], sink: &Sink) -> Result<Self> {
        let kind = revisions[0].kind();
        let mut tables = Vec::new();
        for table in Table::of(revisions) {
            let mut file = BufWriter::with_capacity(1 << 16, sink.scratch()?);
            sheet::write_row(&mut file, table.header(kind).iter().map(|cell| cell.column))?;
            tables.push((table, file));
        }
        Ok(Self(tables))
    }

    fn add(&mut self, results: &Results) -> Result<()> {
        for (table, file) in &mut self.0 {
            for row in table.rows(results) {
                sheet::write_row(file, row.into_iter().map(|cell| cell.value))?;
            }
        }
        Ok(())
    }

    fn write(self, study: &Definition, sink: &mut Sink) -> Result<()> {
        // Psych-DS allows only letters and digits in this part of a file's name.
        let plain_name: String = study
            .name
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .collect();
        for (table, writer) in self.0 {
            let mut file = writer.into_inner()?;
            file.rewind()?;
            let name = format!(
                "data/study-{plain_name}_table-{}_data.csv",
                table.name(study.kind())
            );
            sink.file(name, |out| Ok(std::io::copy(&mut file, out).map(drop)?))?;
        }
        Ok(())
    }
}

fn dataset_description(study: &Definition, tables: Vec<Table>, summary: &str) -> serde_json::Value {
    let cells = tables
        .into_iter()
        .flat_map(|table| table.header(study.kind()));
    let columns = BTreeMap::from_iter(cells.map(|cell| (cell.column, cell.description)));
    let mut variables = Vec::new();
    for (name, text) in columns {
        variables.push(json!({ "@type": "PropertyValue", "name": name, "description": text }));
    }
    let description = format!(
        "The {} study \"{}\", run with Tapsight. {summary}",
        study.kind(),
        study.name
    );
    json!({
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": study.shared.title,
        "description": description,
        "variableMeasured": variables,
    })
}
