//! Reads a menu from a list: labels on their own, or a table of labels with counts of uses and
//! groups. Levels are given by indents, by paths, or by a column for each. The studio, study files
//! and the command line all read lists here.

mod columns;
mod contents;
mod counts;
mod indents;
mod level_columns;
mod totals;
mod tree;
pub mod write;

use self::columns::{Columns, Table, is_among};
pub use self::contents::List;
use self::totals::remove_total;
pub use self::tree::escape;
use self::tree::{Entry, tidy};
use crate::menu::Menu;
use crate::{ReadError, sheet};

/// Reads a file or pasted cells. `count_column` names the column of counts, in place of the
/// reader's own choice.
pub fn read(text: &str, count_column: Option<&str>) -> Result<List, ReadError> {
    if let Some(list) = level_columns::read(text) {
        return list;
    }
    match columns::find(text, count_column)? {
        Some(table) => read_table(table),
        None if count_column.is_some() => Err(ReadError::File("it has no column of counts".into())),
        None => read_one_column(text),
    }
}

/// Reads labels as they are typed: one on each line, indented under their parents, with a `-` or a
/// heading between groups.
pub fn typed<'a>(lines: impl IntoIterator<Item = &'a str>) -> Result<Menu, ReadError> {
    let filled = (1..).zip(lines).filter(|(_, text)| !text.trim().is_empty());
    from_lines(&Vec::from_iter(filled.take(columns::MAX_ROWS)))
}

fn after_bullet(line: &str) -> Option<&str> {
    line.trim().strip_prefix(['-', '*', '•'])?.strip_prefix(' ')
}

/// Each line comes with its number.
fn from_lines(lines: &[(u64, &str)]) -> Result<Menu, ReadError> {
    let depths = indents::depths(lines.iter().copied())?;
    let have_bullets = lines.iter().all(|(_, text)| after_bullet(text).is_some());
    let entry = |(&(line, text), depth)| Entry {
        line,
        depth,
        parts: tree::parts(after_bullet(text).filter(|_| have_bullets).unwrap_or(text)),
        uses: 1.0,
        group: String::new(),
    };
    tree::build(lines.iter().zip(depths).map(entry))
}

/// Undoes [`sheet::guard`], and keeps the indent.
fn unguard(text: &str) -> String {
    indents::of(text).to_string() + &sheet::unguard(text.trim_start())
}

/// Undoes what a spreadsheet does on saving: it quotes a label that contains its separator, and may
/// pad each row with separators.
fn without_padding_and_quotes(line: &str) -> String {
    let bare = line.trim().trim_end_matches([',', ';']);
    let quoted = bare
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    let label = quoted.map_or(bare.into(), |quoted| quoted.replace("\"\"", "\""));
    let padding = if line.ends_with(' ') { " " } else { "" };
    format!("{}{}{padding}", indents::of(line), unguard(&label))
}

/// Whether the line seems to have several cells. A comma counts as part of a label if a space
/// follows it or if it is a thousands separator.
fn has_cells(line: &str) -> bool {
    let splits_cells = |(at, _)| {
        let before = &line[..at];
        let after = &line[at + 1..];
        !after.starts_with(' ') && !columns::groups_thousands(before, after)
    };
    line.trim().contains([';', '\t']) || line.match_indices(',').any(splits_cells)
}

fn read_one_column(text: &str) -> Result<List, ReadError> {
    let lines = text
        .lines()
        .flat_map(|line| line.split('\r'))
        .map(without_padding_and_quotes);
    let lines = (1..).zip(lines).filter(|(_, text)| !text.trim().is_empty());
    let is_preamble =
        |(_, text): &(u64, String)| text.starts_with("# ") || text.starts_with("sep=");
    let mut lines = Vec::from_iter(lines.take(columns::MAX_ROWS).skip_while(is_preamble));
    if lines.len() > 1 && lines.iter().all(|(_, text)| has_cells(text)) {
        let cause = "it has several columns, but no counts; put \"label\" and \"uses\" above the \
                     two to use, or \"level 1\", \"level 2\" and so on above a menu's levels";
        return Err(ReadError::File(cause.into()));
    }
    let mut notes = Vec::new();
    let may_have_count = |(_, text): &(u64, String)| {
        text.rsplit_once(',')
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
        .position(|(_, text)| is_among(text, columns::SURE_LABELS))
    {
        Some(0) => notes.push(format!(
            "{:?} was taken as the header.",
            lines.remove(0).1.trim()
        )),
        // With only one column, there is no way to tell a title from an item.
        Some(later) => notes.push(format!(
            "{:?} and the lines above it were taken as items. If it is the header, remove those \
             lines.",
            lines[later].1.trim()
        )),
        None => {}
    }
    let menu = from_lines(&Vec::from_iter(
        lines.iter().map(|(line, text)| (*line, text.as_str())),
    ))?;
    Ok(List {
        notes,
        ..List::of(menu)
    })
}

fn entries(table: &Table) -> Result<Vec<Entry>, ReadError> {
    let Columns {
        label,
        count,
        group,
    } = table.columns;
    let uses = counts::read(table.rows.iter().map(|row| (row.line, row.cell(count))))?;
    let depths = indents::depths(table.rows.iter().map(|row| (row.line, row.raw_cell(label))))?;
    let entry = |((row, uses), depth): ((&columns::Row, f32), usize)| Entry {
        line: row.line,
        depth,
        parts: tree::parts(&tidy(row.cell(Some(label)))),
        uses: if count.is_some() { uses } else { 1.0 },
        // People often name a group in its first row only, so a row without a name stays in the
        // group above.
        group: tidy(row.cell(group)),
    };
    Ok(table.rows.iter().zip(uses).zip(depths).map(entry).collect())
}

fn read_table(table: Table) -> Result<List, ReadError> {
    let mut entries = entries(&table)?;
    let mut notes = table.notes;
    notes.extend(remove_total(&mut entries));
    // A first row with an invalid count is mistaken for the header, which can leave too few items.
    // The notes reveal this, so they are added to the error.
    let menu = tree::build(entries).map_err(|error| match error {
        ReadError::File(cause) if !notes.is_empty() => {
            ReadError::File(format!("{cause}. {}", notes.join(" ")))
        }
        ReadError::Line { line, cause } if !notes.is_empty() => ReadError::Line {
            line,
            cause: format!("{cause}. {}", notes.join(" ")),
        },
        error => error,
    })?;
    Ok(List {
        menu,
        has_counts: table.columns.count.is_some(),
        count_columns: table.count_columns,
        notes,
    })
}

#[cfg(test)]
mod tests;
