//! Reads a trial table: one row for each menu selection.

use std::collections::HashMap;
use std::sync::Arc;

use csv::StringRecord;

use crate::menu::{Input, MAX_ITEMS, Menu, Organisation};
use crate::sequence::{Sequence, Trial, lapse_limit_ms};
use crate::sheet::{self, Sheet};
use crate::{ReadError, group_cell, labels};

/// The shortest time that is accepted, since nobody reacts faster. A smaller number is probably in
/// seconds, or has a thousands separator that was read as a decimal one.
pub const MIN_TIME_MS: f64 = 50.0;

const COLUMNS: [&str; 18] = [
    "participant",
    "sequence",
    "trial",
    "block",
    "organisation",
    "input",
    "menu_length",
    "items",
    "target_position",
    "time_ms",
    "correct",
    "usable",
    "simulated",
    "pilot",
    "item_groups",
    "visible_rows",
    "menu_level",
    "level_visit",
];

/// Whether the reader needs the outcome of each trial: `time_ms`, `correct` and `usable`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Times {
    Required,
    Ignored,
}

pub struct TrialTable<'a> {
    pub sheet: Sheet<'a>,
    pub sequences: Vec<Sequence>,
    /// For each sequence and each of its trials, the index of its row among the sheet's rows.
    pub rows: Vec<Vec<usize>>,
    /// How many trials took so long that their times were dropped. See [`lapse_limit_ms`].
    pub lapses: usize,
}

/// Whether the text has a trial table's header, however faulty the rest is.
pub fn has_header(text: &str) -> bool {
    Sheet::find(text, &COLUMNS).is_some()
}

pub fn read(text: &str, times: Times) -> Result<TrialTable<'_>, ReadError> {
    let sheet = Sheet::find(text, &COLUMNS).ok_or_else(|| {
        ReadError::File(
            "found no header row; a trial table names participant, trial, target_position and more"
                .into(),
        )
    })?;
    let columns = find_columns(&sheet, times)?;
    let mut menus = Menus::new();
    let mut runs: Vec<Vec<Entry>> = Vec::new();
    let mut run_of = HashMap::new();
    let mut sequences = Vec::new();
    for (index, row) in sheet.rows().enumerate() {
        let (line, cells) = row?;
        let row = Row {
            cells: &cells,
            columns: &columns,
        };
        let at_line = |cause| ReadError::Line { line, cause };
        let (number, trial) = row.trial(times, &mut menus).map_err(at_line)?;
        let participant = sheet::unguard(row.required("participant").map_err(at_line)?);
        let name = (
            participant.clone(),
            row.cell("sequence").unwrap_or("1").to_string(),
            // Each level of a nested menu is learnt from its own use.
            row.value("menu_level").unwrap_or("").to_string(),
        );
        let run = *run_of.entry(name).or_insert_with(|| {
            sequences.push(Sequence {
                participant,
                simulated: false,
                trials: Vec::new(),
            });
            runs.push(Vec::new());
            runs.len() - 1
        });
        // A pilot run counts as simulated, since neither comes from a real participant.
        for column in ["simulated", "pilot"] {
            sequences[run].simulated |= row.flag(column, false).map_err(at_line)?;
        }
        let written_ms = row
            .value("time_ms")
            .filter(|_| times == Times::Required)
            .and_then(sheet::number);
        runs[run].push(Entry {
            number,
            visit: row.count("level_visit").map_err(at_line)?,
            line,
            index,
            trial,
            written_ms,
        });
    }
    let mut rows = Vec::new();
    let mut lapses = 0;
    for (sequence, mut run) in sequences.iter_mut().zip(runs) {
        run.sort_by_key(|entry| (entry.number, entry.visit));
        if let Some([first, again]) = run
            .array_windows()
            .find(|[a, b]| a.number == b.number && a.visit == b.visit)
        {
            let number = first.number;
            let who = &sequence.participant;
            let line = first.line;
            let cause = format!(
                "trial {number} of {who} is already on line {line}; give each run its own sequence"
            );
            return Err(ReadError::Line {
                line: again.line,
                cause,
            });
        }
        let limit_ms = lapse_limit_ms(run.iter().filter_map(|entry| entry.written_ms).collect());
        for entry in run
            .iter_mut()
            .filter(|entry| entry.written_ms > Some(limit_ms))
        {
            entry.trial.time_ms = None;
            lapses += 1;
        }
        rows.push(run.iter().map(|entry| entry.index).collect());
        sequence.trials = run.into_iter().map(|entry| entry.trial).collect();
    }
    Ok(TrialTable {
        sheet,
        sequences,
        rows,
        lapses,
    })
}

/// A parsed row, before the trials of its sequence are put in order.
struct Entry {
    number: u32,
    /// Tells apart the rows of a trial that came to one level several times.
    visit: Option<u32>,
    line: u64,
    index: usize,
    trial: Trial,
    /// The time in the row, even if the trial was wrong or unusable.
    written_ms: Option<f64>,
}

/// The menus so far, so that rows which describe the same menu share it.
type Menus = HashMap<MenuCells, Arc<Menu>>;

/// The cells of a row that describe its menu.
#[derive(PartialEq, Eq, Hash)]
struct MenuCells {
    items: String,
    groups: Option<String>,
    length: Option<u32>,
    visible_rows: Option<u32>,
    organisation: Organisation,
}
/// For each name in `COLUMNS`, the index of that column in the sheet.
type Columns = [Option<usize>; COLUMNS.len()];

fn find_columns(sheet: &Sheet, times: Times) -> Result<Columns, ReadError> {
    let mut columns = Columns::default();
    for (column, name) in columns.iter_mut().zip(COLUMNS) {
        *column = sheet.column(name)?;
        let required = match name {
            "participant" | "trial" | "organisation" | "input" | "target_position" => true,
            "menu_length" => sheet.column("items")?.is_none(),
            "time_ms" => times == Times::Required,
            _ => false,
        };
        if required && column.is_none() {
            return Err(sheet.header_error(format!("the column {name} is missing")));
        }
    }
    Ok(columns)
}

struct Row<'a> {
    cells: &'a StringRecord,
    columns: &'a Columns,
}

impl Row<'_> {
    fn cell(&self, name: &str) -> Option<&str> {
        let column = self.columns[COLUMNS.iter().position(|known| *known == name)?]?;
        Some(self.cells.get(column)?.trim()).filter(|cell| !cell.is_empty())
    }

    /// Like `cell`, but a word for a missing value, such as NA, also counts as empty.
    fn value(&self, name: &str) -> Option<&str> {
        self.cell(name).filter(|cell| !sheet::is_missing(cell))
    }

    fn required(&self, name: &str) -> Result<&str, String> {
        self.cell(name).ok_or_else(|| format!("{name} is empty"))
    }

    fn named<T: std::str::FromStr<Err = String>>(&self, name: &str) -> Result<T, String> {
        self.required(name)?
            .parse()
            .map_err(|cause| format!("{name}: {cause}"))
    }

    /// Parses a whole number of at least 1, or returns `None` if the cell has no value.
    fn count(&self, name: &str) -> Result<Option<u32>, String> {
        let Some(cell) = self.value(name) else {
            return Ok(None);
        };
        let whole =
            sheet::number(cell).filter(|value| value.fract() == 0.0 && (1.0..1e9).contains(value));
        whole
            .map(|value| Some(value as u32))
            .ok_or_else(|| format!("{name} counts from 1, found {cell:?}"))
    }

    fn flag(&self, name: &str, default: bool) -> Result<bool, String> {
        let Some(cell) = self.value(name) else {
            return Ok(default);
        };
        let is = |words: [&str; 2], value| {
            words.iter().any(|word| word.eq_ignore_ascii_case(cell))
                || sheet::number(cell) == Some(value)
        };
        match (is(["true", "yes"], 1.0), is(["false", "no"], 0.0)) {
            (false, false) => Err(format!("{name} is 1 or 0, found {cell:?}")),
            (yes, _) => Ok(yes),
        }
    }

    /// Returns the trial's number and the trial.
    fn trial(&self, times: Times, menus: &mut Menus) -> Result<(u32, Trial), String> {
        let number = self.count("trial")?.ok_or("trial is empty")?;
        let key = MenuCells {
            items: self.value("items").unwrap_or("").to_string(),
            groups: self.value("item_groups").map(sheet::unguard),
            length: self.count("menu_length")?,
            visible_rows: self.count("visible_rows")?,
            organisation: self.named("organisation")?,
        };
        let menu = match menus.get(&key) {
            Some(menu) => menu.clone(),
            None => {
                let labels = menu_labels(&key.items, key.length)?;
                let mut menu = Menu::from_labels(labels, key.organisation);
                menu.visible_rows = key.visible_rows.map(|rows| rows as usize);
                if let Some(groups) = &key.groups {
                    group_cell::apply_groups(&mut menu, groups)?;
                }
                menus.entry(key).or_insert(Arc::new(menu)).clone()
            }
        };
        let length = menu.items.len();
        let position = self
            .count("target_position")?
            .ok_or("target_position is empty")? as usize;
        if position > length {
            return Err(format!(
                "target_position is {position}, but the menu has {length} items"
            ));
        }
        let block = self
            .count("block")?
            .unwrap_or(number.div_ceil(length as u32));
        let time_ms = if times == Times::Required {
            self.time_ms()?
        } else {
            None
        };
        Ok((
            number,
            Trial {
                menu,
                input: self.named::<Input>("input")?,
                target: position - 1,
                block,
                time_ms,
            },
        ))
    }

    fn time_ms(&self) -> Result<Option<f32>, String> {
        if !(self.flag("correct", true)? & self.flag("usable", true)?) {
            return Ok(None);
        }
        let cell = self
            .value("time_ms")
            .ok_or("time_ms is empty; set usable to 0 for a trial without a time")?;
        match sheet::number(cell) {
            Some(time) if time >= MIN_TIME_MS => Ok(Some(time as f32)),
            _ => Err(format!(
                "time_ms is {cell:?}; expected milliseconds from {MIN_TIME_MS} on, with no \
                 thousands separator"
            )),
        }
    }
}

fn menu_labels(items: &str, length: Option<u32>) -> Result<Vec<String>, String> {
    let labels = if items.is_empty() {
        Vec::new()
    } else {
        labels::split(&sheet::unguard(items))
    };
    let length = length.map_or(labels.len(), |length| length as usize);
    match (length, labels.len()) {
        (0, _) => Err("menu_length and items are both empty".into()),
        (length, _) if length > MAX_ITEMS => Err(format!(
            "the menu has {length} items; the limit is {MAX_ITEMS}"
        )),
        (length, 0) => Ok(vec![String::new(); length]),
        (length, found) if found != length => Err(format!(
            "menu_length is {length}, but items has {found} labels"
        )),
        _ => Ok(labels),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const HEADER: &str =
        "participant,trial,organisation,input,menu_length,items,target_position,time_ms,correct\n";

    fn sequences(text: &str) -> Vec<Sequence> {
        read(crate::text(text.as_bytes()).unwrap(), Times::Required)
            .unwrap()
            .sequences
    }

    fn error(rows: &str) -> String {
        read(&format!("{HEADER}{rows}"), Times::Required)
            .err()
            .unwrap()
            .to_string()
    }

    #[test]
    fn a_table_from_a_spreadsheet_equals_the_clean_one() {
        let clean = format!(
            "{HEADER}NA,1,semantic,mouse,2,a|b,2,812.5,1\nNA,2,semantic,mouse,2,a|b,1,,0\n"
        );
        let saved = "\u{feff}My study\r\n;;\r\nNote;Participant;Trial;Organization;INPUT;Menu \
                     length;Items;Target Position;Time \
                     (ms);Correct\r\nx;NA;2;Semantic;Mouse;2;a|b;1;NA;FALSE\r\n\r\n;NA;1,0;\
                     Semantic;Mouse;2;a|b;2;812,5;TRUE\r\n";
        assert_eq!(sequences(saved), sequences(&clean));
        assert_eq!(sequences(saved)[0].trials[0].time_ms, Some(812.5));
    }

    #[test]
    fn an_impossible_row_is_named_by_line() {
        assert_eq!(
            error("p,1,semantic,mouse,8,,9,900,1"),
            "line 2: target_position is 9, but the menu has 8 items"
        );
        assert!(error("p,1,semantic,mouse,8,,1,\"1,240\",1").contains("thousands separator"));
        assert!(error("p,1,semantic,mouse,3,a|b,1,900,1").contains("items has 2 labels"));
        assert!(error("p,1,semantic,pen,8,,1,900,1").contains("expected one of touch, mouse"));
        assert!(error("p,1,semantic,mouse,8,,1,812,5,1").contains("10 cells under 9 columns"));
        assert!(
            error("p,1,semantic,mouse,8,,1,900,1\np,1,semantic,mouse,8,,2,900,1")
                .starts_with("line 3: trial 1")
        );
    }

    #[test]
    fn a_lapse_stays_in_its_sequence_without_a_time() {
        let kept = |times_ms: [f64; 4]| {
            let row = |(number, time_ms)| format!("p,{number},semantic,mouse,8,,1,{time_ms},1\n");
            let text = HEADER.to_string() + &(1..).zip(times_ms).map(row).collect::<String>();
            let table = read(&text, Times::Required).unwrap();
            assert_eq!(table.sequences[0].trials.len(), 4);
            (table.sequences[0].times_ms().count(), table.lapses)
        };
        assert_eq!(kept([900.0, 800.0, 19_000.0, 700.0]), (4, 0));
        assert_eq!(kept([900.0, 800.0, 21_000.0, 1e306]), (2, 2));
        assert_eq!(kept([9000.0, 8000.0, 45_000.0, 61_000.0]), (3, 1));
    }

    #[test]
    fn prediction_never_looks_at_times() {
        let text = format!("{HEADER}p,1,semantic,mouse,8,,1,nonsense,maybe");
        assert_eq!(
            read(&text, Times::Ignored).unwrap().sequences[0].trials[0].time_ms,
            None
        );
    }

    proptest! {
        #[test]
        fn any_rows_give_trials_within_their_menus_or_an_error(
            rows in r#"(p,[0-9],semantic,(mouse|"),[0-9]{0,3},(a\|b)?,-?[0-9],[0-9,.e]{0,5},1?[\n\r]){1,4}"#
        ) {
            if let Ok(table) = read(&format!("{HEADER}{rows}"), Times::Required) {
                for trial in table.sequences.iter().flat_map(|sequence| &sequence.trials) {
                    prop_assert!(trial.target < trial.menu.items.len());
                }
            }
        }
    }
}
