//! Finds the table in a list, and which of its columns hold the labels, the counts and the groups.

use csv::StringRecord;

use super::counts::{is_blank, is_count};
use crate::sheet::{self, MAX_PREAMBLE};
use crate::{ReadError, labels};

/// Reading stops after this many rows, which is far more than any menu has, so that a huge file is
/// refused quickly.
pub(super) const MAX_ROWS: usize = 5000;

// In each list of column names, the likeliest name comes first.
const LABELS: &[&str] = &[
    "label",
    "item",
    "menuitem",
    "eventlabel",
    "eventname",
    "name",
    "command",
    "action",
    "option",
    "title",
    "path",
];
/// The names in `LABELS` that nobody would give to a menu item, so they can only be headings.
pub(super) const SURE_LABELS: &[&str] = LABELS.split_at(5).0;
pub(super) const COUNTS: &[&str] = &[
    "use",
    "usage",
    "usagecount",
    "count",
    "frequency",
    "click",
    "tap",
    "selection",
    "eventcount",
    "totalevent",
    "nbevent",
    "event",
    "weight",
    "share",
];
const GROUPS: &[&str] = &[
    "group",
    "category",
    "section",
    "gruppe",
    "kategorie",
    "abschnitt",
    "groupe",
    "categorie",
    "grupo",
    "categoria",
    "seccion",
];
/// The names of columns that number the rows, and so do not count uses.
const ROW_NUMBERS: &[&str] = &[
    "", "id", "no", "nr", "index", "order", "position", "rank", "row",
];

/// The index of `cell` in `names`, ignoring letter case, accents, spaces, punctuation and a plural
/// s.
fn rank(cell: &str, names: &[&str]) -> Option<usize> {
    let letters: String = labels::fold(cell)
        .chars()
        .filter(|letter| letter.is_alphanumeric())
        .collect();
    names
        .iter()
        .position(|name| *name == letters.strip_suffix('s').unwrap_or(&letters))
}

pub(super) fn is_among(cell: &str, names: &[&str]) -> bool {
    rank(cell, names).is_some()
}

/// Whether a comma between these two texts is a thousands separator.
pub(super) fn groups_thousands(before: &str, after: &str) -> bool {
    before.ends_with(|last: char| last.is_ascii_digit())
        && after.bytes().take_while(u8::is_ascii_digit).count() == 3
}

pub(super) struct Row {
    pub line: u64,
    cells: StringRecord,
}

impl Row {
    pub fn cell(&self, column: Option<usize>) -> &str {
        column
            .and_then(|column| self.cells.get(column))
            .map_or("", str::trim)
    }

    /// A cell with the white space around it.
    pub fn raw_cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or("")
    }

    /// The cells that are not empty, each with the index of its column.
    fn filled(&self) -> Vec<(usize, &str)> {
        self.cells
            .iter()
            .map(str::trim)
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
            .collect()
    }

    fn has_label_and_count(&self) -> bool {
        let filled = self.filled();
        filled.len() > 1 && filled.iter().any(|(_, cell)| is_count(cell))
    }

    /// Whether every break between the row's cells falls inside a number, as when the label "Under
    /// $1,000" is split at its comma.
    fn is_split_in_a_number(&self) -> bool {
        self.cells
            .iter()
            .zip(self.cells.iter().skip(1))
            .all(|(before, after)| groups_thousands(before, after))
    }

    /// Whether the row looks like a header, judging by the names in it.
    fn names_columns(&self) -> bool {
        let has = |names| self.cells.iter().any(|cell| is_among(cell, names));
        self.filled().len() > 1
            && (has(SURE_LABELS) || (has(LABELS) && (has(COUNTS) || has(GROUPS))))
    }

    fn fault(&self, cause: impl Into<String>) -> ReadError {
        ReadError::Line {
            line: self.line,
            cause: cause.into(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub label: usize,
    pub count: Option<usize>,
    pub group: Option<usize>,
}

pub(super) struct Table {
    /// The rows below the header.
    pub rows: Vec<Row>,
    pub columns: Columns,
    /// The names of the columns that could hold the counts, with the chosen one first.
    pub count_columns: Vec<String>,
    pub notes: Vec<String>,
}

/// Reads the rows of the first table in `text`. An analytics export begins with comment lines, and
/// has more of them before each further table.
fn first_table(text: &str, separator: u8) -> Result<Vec<Row>, ReadError> {
    let is_comment = |row: &Row| row.cell(Some(0)) == "#" || row.cell(Some(0)).starts_with("# ");
    let rows = sheet::rows(text, separator, true).take(MAX_ROWS);
    let rows: Vec<Row> = rows
        .map(|row| row.map(|(line, cells)| Row { line, cells }))
        .collect::<Result<_, _>>()?;
    if !rows
        .first()
        .is_some_and(|first| is_comment(first) && first.filled().len() == 1)
    {
        return Ok(rows);
    }
    Ok(rows
        .into_iter()
        .skip_while(is_comment)
        .take_while(|row| !is_comment(row))
        .collect())
}

/// Finds the table in `text`. Returns `None` if the text is a plain list of labels.
pub(super) fn find(text: &str, count_column: Option<&str>) -> Result<Option<Table>, ReadError> {
    // A comma can also be a decimal separator, so it is tried last.
    for separator in [b'\t', b';', b'|', b','] {
        let mut rows = first_table(text, separator)?;
        let top = &rows[..rows.len().min(MAX_PREAMBLE)];
        let first_counted = top.iter().position(Row::has_label_and_count);
        let is_heading = |row: &Row| {
            row.filled()
                .iter()
                .filter(|(_, cell)| !is_blank(cell))
                .count()
                > 1
        };
        let header = top.iter().position(Row::names_columns).filter(|&header| {
            // A row with a count in it is normally an item, even if its label is "Label". With more
            // than two cells it may still be the header, since a heading can be a year.
            first_counted.is_none_or(|first| {
                header < first || (header == first && top[first].filled().len() > 2)
            })
        });
        let header = header.or_else(|| top[..first_counted?].iter().rposition(is_heading));
        let with_cells = rows.iter().filter(|row| row.cells.len() > 1).count();
        let splits_numbers = separator == b','
            && rows
                .iter()
                .all(|row| row.cells.len() == 1 || row.is_split_in_a_number());
        let is_table = separator == b'\t' || (2 * with_cells >= rows.len() && !splits_numbers);
        let table = match (header, first_counted) {
            (Some(header), _) => {
                let below = rows.split_off(header + 1);
                with_header(&rows[header], below, count_column)?
            }
            (None, Some(first)) if is_table && count_column.is_none() => {
                without_header(rows, first, separator)?
            }
            _ => continue,
        };
        for row in &table.rows {
            sheet::check_quotes(row.line, &row.cells, separator, 2)?;
        }
        return Ok(Some(table));
    }
    Ok(None)
}

/// Chooses the columns by their names and contents. `rows` are the rows below `header`.
fn with_header(
    header: &Row,
    mut rows: Vec<Row>,
    count_column: Option<&str>,
) -> Result<Table, ReadError> {
    rows.retain(|row| row.cells != header.cells);
    let width = header.cells.len();
    // Google Analytics writes "Grand total" beyond the last column.
    let overflows = |row: &&Row| {
        row.filled()
            .iter()
            .any(|&(at, cell)| at >= width && !is_among(cell, &["grandtotal"]))
    };
    if let Some(row) = rows.iter().find(overflows) {
        let found = row.cells.len();
        return Err(row.fault(format!(
            "{found} cells under {width} columns; quote a cell that holds the separator"
        )));
    }
    let name = |column: usize| header.cell(Some(column));
    let cells = |column: usize| {
        rows.iter()
            .map(move |row| row.cell(Some(column)))
            .filter(|cell| !is_blank(cell))
    };
    let is_numeric = |column: usize| {
        2 * cells(column).filter(|cell| is_count(cell)).count() > cells(column).count()
    };
    let best = |names: &[&str]| {
        (0..width)
            .filter_map(|column| Some((rank(name(column), names)?, column)))
            .min()
    };

    let mut notes = Vec::new();
    let group = best(GROUPS).map(|(_, column)| column);
    let has_text = |&column: &usize| {
        Some(column) != group && !is_numeric(column) && cells(column).next().is_some()
    };
    let label = match best(LABELS) {
        Some((_, column)) => column,
        None => {
            let column = (0..width).find(has_text);
            let column = column
                .ok_or_else(|| header.fault("no column has labels; put \"label\" above it"))?;
            notes.push(format!(
                "The labels are from the column {:?}. To use another, put \"label\" above it.",
                name(column)
            ));
            column
        }
    };

    let could_count = |&column: &usize| {
        let has_counts = is_numeric(column) && !is_among(name(column), ROW_NUMBERS);
        column != label && Some(column) != group && (has_counts || is_among(name(column), COUNTS))
    };
    let mut counts: Vec<usize> = (0..width).filter(could_count).collect();
    counts.sort_by_key(|&column| rank(name(column), COUNTS).unwrap_or(COUNTS.len()));
    if let Some(wanted) = count_column {
        let names: Vec<&str> = counts.iter().map(|&column| name(column)).collect();
        let chosen = names
            .iter()
            .position(|name| labels::fold(name) == labels::fold(wanted));
        let chosen = chosen.ok_or_else(|| {
            header.fault(format!(
                "{wanted:?} is none of its counts, which are {names:?}"
            ))
        })?;
        counts[..=chosen].rotate_right(1);
    }
    let count_columns: Vec<String> = counts.iter().map(|&column| name(column).into()).collect();
    if let Some(taken) = count_columns
        .first()
        .filter(|taken| counts.len() > 1 || !is_among(taken, COUNTS))
    {
        notes.push(format!("The uses are from the column {taken:?}."));
    }
    Ok(Table {
        columns: Columns {
            label,
            count: counts.first().copied(),
            group,
        },
        rows,
        count_columns,
        notes,
    })
}

/// Reads a table that has no header, and so must have just a column of labels and a column of
/// counts. `first_counted` is the index of the first row that has both.
fn without_header(
    mut rows: Vec<Row>,
    first_counted: usize,
    separator: u8,
) -> Result<Table, ReadError> {
    const UNCLEAR: &str =
        "it is unclear which column is which; put \"label\" and \"uses\" above them";
    let (label, count) = match rows[first_counted].filled()[..] {
        [(label, _), (count, cell)] if is_count(cell) => (label, count),
        _ => return Err(rows[first_counted].fault(UNCLEAR)),
    };
    // The rows above `first_counted` are items without a count, unless an empty line sets them off
    // as a title.
    let first_item = (1..=first_counted)
        .rfind(|&index| rows[index].line > rows[index - 1].line + 1)
        .unwrap_or(0);
    let titles = rows.drain(..first_item);
    let notes = titles
        .map(|row| format!("Line {} was taken as a title.", row.line))
        .collect();
    if first_counted > first_item && rows[0].cells.len() == 1 && separator != b'\t' {
        return Err(rows[0].fault(
            "this may be a title or an item; put \"label\" and \"uses\" above the first item",
        ));
    }
    if let Some(row) = rows.iter().find(|row| {
        row.filled()
            .iter()
            .any(|(at, _)| ![label, count].contains(at))
    }) {
        return Err(row.fault(UNCLEAR));
    }
    Ok(Table {
        rows,
        columns: Columns {
            label,
            count: Some(count),
            group: None,
        },
        count_columns: Vec::new(),
        notes,
    })
}
