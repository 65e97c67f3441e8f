//! Writes a menu as a list that the readers here give back whole.

use super::columns::{SURE_LABELS, is_among};
use super::tree::{HEADING, escape};
use crate::menu::{Menu, SEPARATOR};
use crate::sheet;

/// One line of a list.
struct Line {
    indent: String,
    text: String,
    /// Only an item that can be chosen has a count.
    uses: Option<f32>,
}

fn lines(menu: &Menu) -> Vec<Line> {
    let mut lines = Vec::new();
    for (index, item) in menu.items.iter().enumerate() {
        let mut add = |text, uses| {
            lines.push(Line {
                indent: "  ".repeat(item.depth),
                text,
                uses,
            })
        };
        if !item.heading.is_empty() {
            add(format!("{HEADING}{}", escape(&item.heading)), None);
        } else if item.starts_group {
            add(SEPARATOR.into(), None);
        }
        add(
            escape(&item.label),
            (!menu.is_parent(index)).then_some(item.uses),
        );
    }
    lines
}

/// The text that [`super::typed`] reads as this menu.
pub fn outline(menu: &Menu) -> String {
    Vec::from_iter(lines(menu).into_iter().map(|line| line.indent + &line.text)).join("\n")
}

/// The file that [`super::read`] reads as this menu.
pub fn file(menu: &Menu, with_counts: bool) -> Vec<u8> {
    let mut rows = Vec::new();
    if with_counts {
        rows.push(vec!["label".into(), "uses".into()]);
    } else if is_among(&menu.items[0].label, SURE_LABELS) {
        rows.push(vec!["label".into()]);
    }
    for Line { indent, text, uses } in lines(menu) {
        let cell = if text == SEPARATOR {
            indent + &text
        } else {
            indent + &sheet::guard(&text)
        };
        let count = with_counts.then(|| uses.map_or(String::new(), |uses| uses.to_string()));
        rows.push([cell].into_iter().chain(count).collect());
    }
    sheet::write(rows)
}
