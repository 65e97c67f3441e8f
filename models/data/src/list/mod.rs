//! Reads a menu from a list: labels on their own, or a table of labels with counts of uses and
//! groups. The studio and the command line both read lists here.

mod columns;
mod counts;

use self::columns::{Columns, Table, is_among};
use crate::menu::{Item, MAX_ITEMS, Menu, SEPARATOR};
use crate::{ReadError, labels, sheet};

#[derive(Debug, Clone, PartialEq)]
pub struct List {
    pub menu: Menu,
    /// Whether the list had counts of uses. If not, every item has one use.
    pub has_counts: bool,
    /// The names of the columns that could hold the counts, with the chosen one first.
    pub count_columns: Vec<String>,
    /// What the reader chose or left out, in sentences for the user.
    pub notes: Vec<String>,
}

/// Reads a file or pasted cells. `count_column` names the column of counts, in place of the
/// reader's own choice.
pub fn read(text: &str, count_column: Option<&str>) -> Result<List, ReadError> {
    match columns::find(text, count_column)? {
        Some(table) => read_table(table),
        None if count_column.is_some() => Err(ReadError::File("it has no column of counts".into())),
        None => read_one_column(text),
    }
}

/// Reads labels as they are typed: one on each line, with [`SEPARATOR`] between groups.
pub fn typed<'a>(lines: impl IntoIterator<Item = &'a str>) -> Result<Menu, ReadError> {
    let lines = lines.into_iter().map(str::trim);
    let menu = Menu::from_lines(lines.filter(|line| !line.is_empty()));
    check_length(menu.items.len())?;
    Ok(menu)
}

fn check_length(count: usize) -> Result<(), ReadError> {
    match count {
        0 | 1 => Err(ReadError::File(
            "a menu needs at least two labels, one on each line".into(),
        )),
        2..=MAX_ITEMS => Ok(()),
        _ => Err(ReadError::File(format!(
            "a menu may have at most {MAX_ITEMS} labels"
        ))),
    }
}

/// Undoes what a spreadsheet does on saving: it quotes a label that contains its separator, and may
/// pad each row with separators.
fn without_padding_and_quotes(line: &str) -> String {
    let line = line.trim().trim_end_matches([',', ';']);
    let quoted = line
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    sheet::unguard(&quoted.map_or(line.into(), |quoted| quoted.replace("\"\"", "\"")))
}

/// Whether the line seems to have several cells. A comma counts as part of a label if a space
/// follows it or if it is a thousands separator.
fn has_cells(line: &str) -> bool {
    let splits_cells = |(at, _)| {
        let before = &line[..at];
        let after = &line[at + 1..];
        !after.starts_with(' ') && !columns::groups_thousands(before, after)
    };
    line.contains([';', '\t']) || line.match_indices(',').any(splits_cells)
}

fn read_one_column(text: &str) -> Result<List, ReadError> {
    let lines = text
        .split(['\n', '\r'])
        .map(without_padding_and_quotes)
        .filter(|line| !line.is_empty());
    let is_preamble = |line: &String| line.starts_with("# ") || line.starts_with("sep=");
    let mut lines: Vec<String> = lines
        .take(columns::MAX_ROWS)
        .skip_while(is_preamble)
        .collect();
    if lines.len() > 1 && lines.iter().all(|line| has_cells(line)) {
        let cause = "it has several columns, but no counts; put \"label\" and \"uses\" above the \
                     two to use";
        return Err(ReadError::File(cause.into()));
    }
    let mut notes = Vec::new();
    let may_have_count = |line: &String| {
        line.rsplit_once(',')
            .is_some_and(|(_, end)| end.starts_with(char::is_numeric))
    };
    if lines.iter().all(may_have_count) {
        notes.push(
            "The commas were taken as part of the labels. If counts follow them, put label,uses \
             above."
                .into(),
        );
    }
    match lines
        .iter()
        .position(|line| is_among(line, columns::SURE_LABELS))
    {
        Some(0) => notes.push(format!("{:?} was taken as the header.", lines.remove(0))),
        // With only one column, there is no way to tell a title from an item.
        Some(later) => notes.push(format!(
            "{:?} and the lines above it were taken as items. If it is the header, remove those \
             lines.",
            lines[later]
        )),
        None => {}
    }
    Ok(List {
        menu: typed(lines.iter().map(String::as_str))?,
        has_counts: false,
        count_columns: Vec::new(),
        notes,
    })
}

/// A row of a table, with the group that it is in.
struct Entry {
    line: u64,
    label: String,
    uses: f32,
    group: usize,
}

fn entries(table: &Table) -> Result<Vec<Entry>, ReadError> {
    let Columns {
        label,
        count,
        group,
    } = table.columns;
    let uses = counts::read(table.rows.iter().map(|row| (row.line, row.cell(count))))?;
    let mut entries = Vec::new();
    // The name of each group so far. A group that was started by a separator has an empty name.
    let mut groups = vec![String::new()];
    let mut current = 0;
    for (row, uses) in table.rows.iter().zip(uses) {
        let label = sheet::unguard(row.cell(Some(label)))
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let name = labels::fold(row.cell(group));
        // People often name a group in its first row only, so a row without a name stays in the
        // group above.
        if label == SEPARATOR || !name.is_empty() {
            let known = groups
                .iter()
                .position(|other| !name.is_empty() && *other == name);
            current = known.unwrap_or(groups.len());
            groups.extend(known.is_none().then_some(name));
        }
        if label != SEPARATOR {
            let uses = if count.is_some() { uses } else { 1.0 };
            entries.push(Entry {
                line: row.line,
                label,
                uses,
                group: current,
            });
        }
    }
    Ok(entries)
}

/// Finds the row of totals, which may be anywhere in the table. A total can exceed the sum of the
/// other rows, since an export may list only the top rows.
fn position_of_total(entries: &[Entry]) -> Option<usize> {
    let sum: f64 = entries.iter().map(|entry| f64::from(entry.uses)).sum();
    entries.iter().position(|entry| {
        let uses = f64::from(entry.uses);
        let others = sum - uses;
        let is_called_total =
            entry.label.is_empty() || is_among(&entry.label, &["total", "grandtotal", "gesamt"]);
        let is_called_sum = is_among(&entry.label, &["sum", "summe"]);
        let adds_up =
            uses >= 0.99 * others && (is_called_total || (is_called_sum && uses <= 1.01 * others));
        entries.len() > 2 && adds_up
    })
}

fn read_table(table: Table) -> Result<List, ReadError> {
    let mut entries = entries(&table)?;
    let mut notes = table.notes;
    if let Some(index) = position_of_total(&entries) {
        notes.push(format!(
            "The total on line {} was left out.",
            entries.remove(index).line
        ));
    }
    // A first row with an invalid count is mistaken for the header, which can leave too few items.
    // The notes reveal this, so they are added to the error.
    check_length(entries.len()).map_err(|cause| match notes.is_empty() {
        true => cause,
        false => ReadError::File(format!("{cause}. {}", notes.join(" "))),
    })?;
    for (index, Entry { line, label, .. }) in entries.iter().enumerate() {
        if label.is_empty() {
            return Err(ReadError::Line {
                line: *line,
                cause: "it has no label".into(),
            });
        }
        if entries[..index]
            .iter()
            .any(|earlier| earlier.label == *label)
        {
            return Err(ReadError::Line {
                line: *line,
                cause: format!("{label:?} is there twice"),
            });
        }
    }
    entries.sort_by_key(|entry| entry.group);
    let item = |(index, entry): (usize, &Entry)| Item {
        label: entry.label.clone(),
        starts_group: index > 0 && entries[index - 1].group != entry.group,
        uses: entry.uses,
    };
    Ok(List {
        menu: Menu::new(entries.iter().enumerate().map(item).collect()),
        has_counts: table.columns.count.is_some(),
        count_columns: table.count_columns,
        notes,
    })
}

#[cfg(test)]
mod tests;
