//! Reads a sheet that has a column for each level.

use csv::StringRecord;

use super::columns::{COUNTS, MAX_ROWS, is_among};
use super::contents::List;
use super::counts;
use super::totals::remove_total;
use super::tree::{self, Entry};
use crate::ReadError;
use crate::menu::PATH_SEPARATOR;
use crate::sheet::{self, Sheet};

/// Whether a cell is the heading of a level's column, as "2", "L2" and "Level 2" are.
fn names_level(cell: &str, level: usize) -> bool {
    let word = cell.trim().strip_suffix(&level.to_string());
    word.is_some_and(|word| {
        is_among(
            word,
            &["", "l", "level", "tier", "ebene", "niveau", "nivel"],
        )
    })
}

/// The column of each level, if the row is a header that names at least two.
fn level_columns(header: &StringRecord) -> Option<Vec<usize>> {
    let columns = Vec::from_iter(
        (1..).map_while(|level| header.iter().position(|cell| names_level(cell, level))),
    );
    // Bare numbers beside a label are more likely an item's figures.
    let are_bare = columns
        .iter()
        .all(|&column| sheet::number(header[column].trim()).is_some());
    let is_known = |(column, cell): (usize, &str)| {
        columns.contains(&column) || cell.trim().is_empty() || is_among(cell, COUNTS)
    };
    (columns.len() > 1 && (!are_bare || header.iter().enumerate().all(is_known))).then_some(columns)
}

/// An empty cell at the start of a row stands for the label above it.
fn entry(line: u64, cells: Vec<&str>, uses: f32) -> Entry {
    let is_filled = |cell: &&str| !cell.trim().is_empty();
    let depth = cells.iter().position(is_filled).unwrap_or(0);
    let last = cells.iter().rposition(is_filled).unwrap_or(0);
    let part = |cell: &&str| tree::tidy(cell).replace(PATH_SEPARATOR, r" \> ");
    Entry {
        line,
        depth,
        parts: cells[depth..=last].iter().map(part).collect(),
        uses,
        group: String::new(),
    }
}

fn with_header(sheet: &Sheet, columns: &[usize]) -> Result<List, ReadError> {
    let rows: Vec<_> = sheet.rows().take(MAX_ROWS).collect::<Result<_, _>>()?;
    let count = sheet.header.iter().position(|cell| is_among(cell, COUNTS));
    let uses = match count {
        Some(column) => counts::read(
            rows.iter()
                .map(|(line, row)| (*line, row.get(column).unwrap_or("").trim())),
        )?,
        None => vec![1.0; rows.len()],
    };
    let entries = rows.iter().zip(uses).map(|((line, row), uses)| {
        entry(
            *line,
            columns
                .iter()
                .map(|&column| row.get(column).unwrap_or(""))
                .collect(),
            uses,
        )
    });
    let mut entries = Vec::from_iter(entries);
    let notes = Vec::from_iter(count.and_then(|_| remove_total(&mut entries)));
    Ok(List {
        notes,
        has_counts: count.is_some(),
        ..List::of(tree::build(entries)?)
    })
}

/// Reads a sheet without a header, in which each row has one label, in the column of its level.
fn staircase(text: &str, separator: u8) -> Option<Result<List, ReadError>> {
    let rows: Vec<_> = sheet::rows(text, separator, true)
        .take(MAX_ROWS)
        .collect::<Result<_, _>>()
        .ok()?;
    let entries = Vec::from_iter(
        rows.iter()
            .map(|(line, row)| entry(*line, row.iter().collect(), 1.0)),
    );
    let is_staircase = entries.iter().all(|entry| entry.parts.len() == 1)
        && entries.first()?.depth == 0
        && entries.iter().any(|entry| entry.depth > 0);
    is_staircase.then(|| tree::build(entries).map(List::of))
}

/// Returns None if the text has no such columns.
pub(super) fn read(text: &str) -> Option<Result<List, ReadError>> {
    match Sheet::find_by(text, |row| level_columns(row).is_some()) {
        Some(sheet) => Some(with_header(&sheet, &level_columns(&sheet.header)?)),
        None => [b',', b';']
            .into_iter()
            .find_map(|separator| staircase(text, separator)),
    }
}
