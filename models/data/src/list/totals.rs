//! Leaves out a table's row of totals.

use super::columns::is_among;
use super::tree::Entry;

/// Finds the row of totals, which may be anywhere in the table. A total can exceed the sum of the
/// other rows, since an export may list only the top rows.
fn position_of_total(entries: &[Entry]) -> Option<usize> {
    let sum: f64 = entries.iter().map(|entry| f64::from(entry.uses)).sum();
    entries.iter().position(|entry| {
        let uses = f64::from(entry.uses);
        let others = sum - uses;
        let label = entry.parts.concat();
        let is_called_total =
            label.is_empty() || is_among(&label, &["total", "grandtotal", "gesamt"]);
        let is_called_sum = is_among(&label, &["sum", "summe"]);
        let adds_up =
            uses >= 0.99 * others && (is_called_total || (is_called_sum && uses <= 1.01 * others));
        entries.len() > 2 && adds_up
    })
}

/// Takes out the row of totals, if there is one, and returns a note that says so.
pub(super) fn remove_total(entries: &mut Vec<Entry>) -> Option<String> {
    let index = position_of_total(entries)?;
    let line = entries.remove(index).line;
    Some(format!("The total on line {line} was left out."))
}
