//! Reads a menu from a spreadsheet: labels, with a count of uses and a group if it has them.

use tapsight_data::menu::MAX_ITEMS;
use tapsight_data::sheet::{self, Separators, Sheet};
use tapsight_data::{ReadError, labels};

use crate::menu::{Item, MAX_USES, MenuDesign};

const LABELS: [&str; 8] = ["label", "item", "menuitem", "name", "command", "action", "option", "title"];
const COUNTS: [&str; 10] =
    ["use", "usage", "usagecount", "count", "frequency", "click", "tap", "selection", "weight", "share"];
const GROUPS: [&str; 3] = ["group", "category", "section"];

/// Whatever its letter case, spacing and plural.
fn is_among(cell: &str, names: &[&str]) -> bool {
    let letters: String = labels::fold(cell).chars().filter(char::is_ascii_alphanumeric).collect();
    names.contains(&letters.strip_suffix('s').unwrap_or(&letters))
}

fn count(cell: &str) -> Option<f64> {
    sheet::number(cell.trim().trim_end_matches('%').trim_end())
}

struct Columns {
    label: usize,
    count: Option<usize>,
    group: Option<usize>,
}

/// The sheet, its columns, and whether its first row is an item.
fn find(text: &str) -> Result<Option<(Sheet<'_>, Columns, bool)>, ReadError> {
    let has = |row: &[&str], names| row.iter().any(|cell| is_among(cell, names));
    let is_header = |row: &[&str]| has(row, &LABELS) && has(row, &COUNTS) || has(row, &LABELS) && has(row, &GROUPS);
    if let Some(sheet) = Sheet::find_by(text, |row| is_header(&Vec::from_iter(row))) {
        let column = |names: &[&str]| {
            let found = Vec::from_iter(sheet.header.iter().enumerate().filter(|(_, cell)| is_among(cell, names)));
            match found[..] {
                [(_, one), (_, other), ..] => Err(sheet.header_error(format!(
                    "either {one:?} or {other:?} could be meant; delete one of the two columns"
                ))),
                _ => Ok(found.first().map(|&(index, _)| index)),
            }
        };
        let columns =
            Columns { label: column(&LABELS)?.unwrap_or(0), count: column(&COUNTS)?, group: column(&GROUPS)? };
        return Ok(Some((sheet, columns, false)));
    }
    // A cell that holds another separator shows that this one is not the file's.
    let has_count = |row: &[&str]| {
        row.len() > 1
            && row.iter().any(|cell| count(cell).is_some())
            && !row.iter().any(|cell| cell.contains([';', '\t']))
    };
    let Some(sheet) = Sheet::find_by(text, |row| has_count(&Vec::from_iter(row))) else { return Ok(None) };
    let filled = Vec::from_iter(sheet.header.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty()));
    match filled[..] {
        [(label, _), (column, cell)] if count(cell).is_some() => {
            Ok(Some((sheet, Columns { label, count: Some(column), group: None }, true)))
        }
        _ => {
            Err(sheet.header_error("it is unclear which column is which; put \"label\" and \"uses\" above them".into()))
        }
    }
}

impl MenuDesign {
    pub fn read_sheet(text: &str) -> Result<Self, ReadError> {
        let mut menu = Self { text: String::new(), ..Self::default() };
        match find(text)? {
            Some((sheet, columns, starts_with_item)) => {
                let items = items(&sheet, &columns, starts_with_item)?;
                menu.set_items(&items);
                menu.uses
                    .extend(items.into_iter().filter(|_| columns.count.is_some()).map(|item| (item.label, item.uses)));
            }
            None => menu.set_text(one_column(text)?),
        }
        menu.items().map(|_| menu).map_err(ReadError::File)
    }
}

/// Labels alone. A spreadsheet quotes those that hold its separator, and may pad rows with it.
fn one_column(text: &str) -> Result<String, ReadError> {
    let label = |line: &str| {
        let line = line.trim().trim_end_matches([',', ';']);
        line.strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            .map_or(line.into(), |quoted| quoted.replace("\"\"", "\""))
    };
    let mut labels =
        Vec::from_iter(text.split(['\n', '\r']).map(label).filter(|line| !line.is_empty()).take(2 * MAX_ITEMS + 2));
    if labels.len() > 1 && labels.iter().all(|line| line.contains([',', ';', '\t'])) {
        return Err(ReadError::File(
            "it has several columns, but no counts; put \"label\" and \"uses\" above the two to use".into(),
        ));
    }
    labels.drain(..labels.iter().take(1).filter(|first| is_among(first, &LABELS[..3])).count());
    Ok(labels.join("\n"))
}

fn items(sheet: &Sheet, columns: &Columns, starts_with_item: bool) -> Result<Vec<Item>, ReadError> {
    let (mut items, mut separators, mut group) = (Vec::<Item>::new(), Separators::default(), String::new());
    let first = starts_with_item.then(|| Ok((sheet.header_line, sheet.header.clone())));
    for row in first.into_iter().chain(sheet.rows()).take(MAX_ITEMS + 2) {
        let (line, row) = row?;
        let (cell, fault) = (
            |column: Option<usize>| column.and_then(|column| row.get(column)).unwrap_or("").trim(),
            |cause| ReadError::Line { line, cause },
        );
        let label = sheet::unguard(cell(Some(columns.label))).split_whitespace().collect::<Vec<_>>().join(" ");
        let uses = match cell(columns.count) {
            blank if blank.is_empty() || sheet::is_missing(blank) => 0.0,
            written => {
                separators.notice(line, 0, written);
                let uses = count(written).map(|uses| uses as f32).filter(|uses| (0.0..=MAX_USES).contains(uses));
                uses.ok_or_else(|| fault(format!("expected a count of uses, found {written:?}")))?
            }
        };
        let sum: f32 = items.iter().map(|item| item.uses).sum();
        if (label.is_empty() || is_among(&label, &["total", "grandtotal", "sum"]))
            && (uses - sum).abs() <= 0.01 * sum
            && items.len() > 1
        {
            continue;
        }
        if label.is_empty() || items.iter().any(|item| item.label == label) {
            return Err(fault(if label.is_empty() {
                "it has no label".into()
            } else {
                format!("{label:?} is there twice")
            }));
        }
        // People often name a group in its first row only.
        let named = labels::fold(cell(columns.group));
        let starts_group = !named.is_empty() && named != group;
        if starts_group {
            group = named;
        }
        items.push(Item { label, starts_group, uses });
    }
    separators.check().map(|()| items)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_sheet_reads_the_same_however_it_was_saved() {
        let clean = MenuDesign::read_sheet("label,uses\nCut,12.5\n\"Copy, all\",3\nQuit,0").unwrap();
        assert_eq!((clean.text.as_str(), clean.uses["Cut"]), ("Cut\nCopy, all\nQuit", 12.5));
        for saved in [
            "Usage in May;;\r\n;;\r\nNote;CLICKS;Menu Item\r\n;12,5;Cut\r\n\r\n;3;Copy, all\r\nx;;Quit\r\n;15,5;Total\r\n",
            "Cut;12,5\nCopy, all;3\nQuit;0",
            "Befehl\tAnzahl\nCut\t12.5%\nCopy, all\t3 %\nQuit\t0%",
        ] {
            assert_eq!(MenuDesign::read_sheet(saved).unwrap(), clean, "{saved}");
        }
        assert_eq!(MenuDesign::read_sheet("Labels\nCut\n\"Copy, all\"\nQuit").unwrap().text, clean.text);
        assert_eq!(
            MenuDesign::read_sheet("group,item,count\nEdit,Cut,1\n,Copy,1\nEDIT,Paste,1\nApp,Quit,1").unwrap().text,
            "Cut\nCopy\nPaste\n-\nQuit"
        );
    }

    #[test]
    fn what_is_ambiguous_is_named() {
        for (text, message) in [
            ("label,uses\nCut,many\nCopy,2", "line 2: expected a count of uses, found \"many\""),
            ("label;uses\nCut;1,200\nCopy;2", "line 2: 1,200 may have a thousands separator"),
            ("label,uses\nCut,1\nCut,2", "line 3: \"Cut\" is there twice"),
            ("1,Cut,5\n2,Copy,7", "line 1: it is unclear which column is which"),
            ("label,clicks,taps\nCut,1,1", "line 1: either \"clicks\" or \"taps\""),
        ] {
            let error = MenuDesign::read_sheet(text).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }

    proptest! {
        #[test]
        fn any_text_gives_a_menu_that_can_be_saved_or_a_message(text in r#"(label|uses|group|[a-c0-9%"-]{0,3}|[,;\t\n\r]){0,30}"#) {
            if let Ok(menu) = MenuDesign::read_sheet(&text) {
                prop_assert!(menu.items().unwrap().len() >= 2 && menu.check().is_ok());
            }
        }
    }
}
