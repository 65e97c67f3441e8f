//! A menu's groups as one cell of a trial table.

use crate::labels::{join, split};
use crate::menu::{Item, Menu, SEPARATOR};

/// The `item_groups` cell of a trial table: a part for each item, which is `-` if a line is above the
/// item, its heading if it has one, and otherwise empty. The cell is empty if every part would be.
pub fn join_groups(menu: &Menu) -> String {
    let part = |item: &Item| {
        if item.starts_group && item.heading.is_empty() {
            SEPARATOR.into()
        } else {
            item.heading.clone()
        }
    };
    let parts = Vec::from_iter(menu.items.iter().map(part));
    if parts.iter().all(String::is_empty) {
        String::new()
    } else {
        join(parts)
    }
}

/// Gives a menu the groups of a cell that [`join_groups`] wrote.
pub fn apply_groups(menu: &mut Menu, cell: &str) -> Result<(), String> {
    let parts = split(cell);
    if parts.len() != menu.items.len() {
        return Err(format!(
            "item_groups has {} parts for {} items",
            parts.len(),
            menu.items.len()
        ));
    }
    for (index, (item, part)) in menu.items.iter_mut().zip(parts).enumerate() {
        item.starts_group = index > 0 && !part.is_empty();
        item.heading = if part == SEPARATOR {
            String::new()
        } else {
            part
        };
    }
    Ok(())
}
