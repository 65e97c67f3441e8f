//! Reads a column of counts.

use crate::ReadError;
use crate::menu::MAX_USES;
use crate::sheet::{self, Separators};

pub(super) fn is_blank(cell: &str) -> bool {
    cell.is_empty() || sheet::is_missing(cell)
}

/// Parses a whole number, with or without thousands separators.
fn whole(cell: &str) -> Option<f64> {
    let groups: Vec<&str> = cell
        .split([',', '.', '\'', '’', ' ', '\u{a0}', '\u{202f}'])
        .collect();
    let (first, rest) = groups.split_first()?;
    let starts_well =
        rest.is_empty() || ((1..=3).contains(&first.len()) && !first.starts_with('0'));
    let has_one_separator = !(cell.contains(',') && cell.contains('.'));
    let digits = groups.concat();
    let is_whole = starts_well
        && has_one_separator
        && rest.iter().all(|group| group.len() == 3)
        && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_whole)
}

fn decimal(cell: &str) -> Option<f64> {
    sheet::number(cell.trim_end_matches('%').trim_end())
}

pub(super) fn is_count(cell: &str) -> bool {
    decimal(cell).or_else(|| whole(cell)).is_some()
}

/// Parses a column's cells, each given with its line number. A blank cell counts as 0. If every
/// cell can be read as a whole number, then 1,200 and 1.200 both mean 1200.
pub(super) fn read<'a>(
    cells: impl Iterator<Item = (u64, &'a str)> + Clone,
) -> Result<Vec<f32>, ReadError> {
    let are_whole = cells
        .clone()
        .all(|(_, cell)| is_blank(cell) || whole(cell).is_some());
    let mut separators = Separators::default();
    let mut counts = Vec::new();
    for (line, cell) in cells {
        let count = if is_blank(cell) {
            Some(0.0)
        } else if are_whole {
            whole(cell)
        } else {
            separators.notice(line, 0, cell);
            decimal(cell)
        };
        let count = count
            .map(|count| count as f32)
            .filter(|count| (0.0..=MAX_USES).contains(count));
        let fault = || ReadError::Line {
            line,
            cause: format!("expected a count of uses, found {cell:?}"),
        };
        counts.push(count.ok_or_else(fault)?);
    }
    separators.check()?;
    Ok(counts)
}
