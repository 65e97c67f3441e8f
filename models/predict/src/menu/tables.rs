//! Menu predictions as CSV.

use tapsight_data::menu::{Input, Menu, MenuKind};
use tapsight_data::sequence::Trial;
use tapsight_data::sheet;
use tapsight_data::table::{self, Times};

use super::MenuModel;
use crate::Error;

/// The columns that a prediction adds to a table.
const ADDED: [&str; 4] = [
    "predicted_ms",
    "predicted_low_ms",
    "predicted_high_ms",
    "in_evidence",
];

pub struct PredictedTable {
    pub csv: Vec<u8>,
    pub rows: usize,
    /// A warning that names the kinds of menu in the table for which the model has no real data.
    pub caution: Option<String>,
}

impl PredictedTable {
    /// Joins several tables into one CSV, with every column that any of them has.
    pub fn join(mut tables: Vec<Self>) -> Vec<u8> {
        if tables.len() == 1 {
            return tables.remove(0).csv;
        }
        let read = |table: &Self| {
            csv::Reader::from_reader(table.csv.as_slice())
                .headers()
                .cloned()
                .unwrap_or_default()
        };
        let headers: Vec<csv::StringRecord> = tables.iter().map(read).collect();
        let mut columns: Vec<String> = Vec::new();
        for name in headers
            .iter()
            .flatten()
            .filter(|name| !ADDED.contains(name))
            .chain(ADDED)
        {
            columns.extend(Some(name.to_string()).filter(|name| !columns.contains(name)));
        }
        let rows = tables.iter().zip(&headers).flat_map(|(table, header)| {
            let places: Vec<_> = columns
                .iter()
                .map(|column| header.iter().position(|name| name == column))
                .collect();
            let rows = csv::Reader::from_reader(table.csv.as_slice())
                .into_records()
                .flatten();
            rows.map(move |row| {
                places
                    .iter()
                    .map(|place| place.map_or("", |place| &row[place]).to_string())
                    .collect()
            })
        });
        sheet::write([columns.clone()].into_iter().chain(rows))
    }
}

impl MenuModel {
    /// The trial table in `text`, with the prediction and its 90% interval for one selection added
    /// to each row.
    pub fn predict_table(&mut self, text: &str) -> Result<PredictedTable, Error> {
        let table = table::read(text, Times::Ignored)?;
        let sequences: Vec<&[Trial]> = table
            .sequences
            .iter()
            .map(|sequence| sequence.trials.as_slice())
            .collect();
        let kinds = sequences
            .iter()
            .copied()
            .flatten()
            .map(|trial| trial.menu.kind(trial.input));
        let times_ms = self.predict(&sequences)?.into_iter().flatten();
        let mut predictions: Vec<_> = table
            .rows
            .iter()
            .flatten()
            .zip(kinds.zip(times_ms))
            .collect();
        predictions.sort_unstable_by_key(|&(&row, _)| row);

        let header = &table.sheet.header;
        let replaced = ADDED
            .iter()
            .map(|name| table.sheet.column(name))
            .collect::<Result<Vec<_>, _>>()?;
        let kept: Vec<usize> = (0..header.len())
            .filter(|&column| !replaced.contains(&Some(column)))
            .collect();
        let cells = |row: &csv::StringRecord, added: [String; 4]| -> Vec<String> {
            kept.iter()
                .map(|&column| sheet::as_text(row.get(column).unwrap_or("")))
                .chain(added)
                .collect()
        };
        let spread = self.card.spread.map(|spread| spread.selection);
        // `table::read` has already accepted every row, so `flatten` drops none.
        let rows = table.sheet.rows().flatten().zip(&predictions);
        let rows = rows.map(|(row, &(_, (kind, time_ms)))| {
            cells(&row.1, self.added(&[kind], time_ms, spread))
        });
        let csv = sheet::write(
            [cells(header, ADDED.map(String::from))]
                .into_iter()
                .chain(rows),
        );
        let caution = self
            .card
            .caution(predictions.iter().map(|&(_, (kind, _))| kind));
        Ok(PredictedTable {
            csv,
            rows: predictions.len(),
            caution,
        })
    }

    /// Predicts a menu that nobody has used yet, with a row for each item and block. The interval
    /// is for the mean over people. If `with_uses` is set, a last column repeats each item's count
    /// of uses.
    pub fn predict_labels(
        &mut self,
        menu: &Menu,
        with_uses: bool,
        input: Input,
        blocks: usize,
    ) -> Result<PredictedTable, Error> {
        let kinds = menu.kinds(input);
        let leaves = menu.leaves();
        let names = Vec::from_iter(leaves.iter().map(|&leaf| menu.name(leaf)));
        let spread = self.card.spread.map(|spread| spread.mean);
        let times_ms = self.predict_blocks(menu, input, blocks)?;
        let header = ["target_position", "label", "block"]
            .into_iter()
            .chain(ADDED)
            .chain(with_uses.then_some("uses"));
        let header = header.map(String::from).collect();
        let rows = times_ms.indexed_iter().map(|((item, block), &time_ms)| {
            let cells = [
                (item + 1).to_string(),
                sheet::guard(&names[item]).into_owned(),
                (block + 1).to_string(),
            ];
            let uses = with_uses.then(|| menu.items[leaves[item]].uses.to_string());
            cells
                .into_iter()
                .chain(self.added(&kinds, time_ms, spread))
                .chain(uses)
                .collect()
        });
        let csv = sheet::write([header].into_iter().chain(rows));
        Ok(PredictedTable {
            csv,
            rows: times_ms.len(),
            caution: self.card.caution(kinds),
        })
    }

    /// The cells for the `ADDED` columns. `spread` has the ends of the interval as ratios to the
    /// prediction.
    fn added(&self, kinds: &[MenuKind], time_ms: f32, spread: Option<[f32; 2]>) -> [String; 4] {
        let end = |end: usize| {
            spread.map_or(String::new(), |ratios| {
                format!("{:.0}", time_ms * ratios[end])
            })
        };
        [
            format!("{time_ms:.2}"),
            end(0),
            end(1),
            u8::from(kinds.iter().all(|kind| self.card.evidence.contains(kind))).to_string(),
        ]
    }
}
