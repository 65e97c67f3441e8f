//! Menu labels as text: a file with one a line, and the `items` cell of a trial table.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::ReadError;
use crate::menu::MAX_ITEMS;

/// Reads one label from each line that has text.
pub fn read(text: &str) -> Result<Vec<String>, ReadError> {
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let labels: Vec<String> = lines.take(MAX_ITEMS + 1).map(String::from).collect();
    match labels.len() {
        0 | 1 => Err(ReadError::File("a menu needs at least two labels, one on each line".into())),
        2..=MAX_ITEMS => Ok(labels),
        _ => Err(ReadError::File(format!("a menu may have at most {MAX_ITEMS} labels"))),
    }
}

/// Joins labels with `|`. A `|` or `\` within a label gets a `\` before it.
pub fn join(labels: &[String]) -> String {
    labels.iter().map(|label| label.replace('\\', r"\\").replace('|', r"\|")).collect::<Vec<_>>().join("|")
}

/// The inverse of [`join`].
pub fn split(cell: &str) -> Vec<String> {
    let mut labels = Vec::new();
    let mut label = String::new();
    let mut characters = cell.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '|' => labels.push(std::mem::take(&mut label)),
            '\\' => label.push(characters.next_if(|next| matches!(next, '|' | '\\')).unwrap_or('\\')),
            other => label.push(other),
        }
    }
    labels.push(label);
    labels
}

/// Lower case without accents, for sorting and for looking words up.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfd().filter(|&character| !is_combining_mark(character)).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn blank_lines_and_padding_are_no_labels() {
        assert_eq!(read(" Open \r\n\r\nSave as…\r").unwrap(), ["Open", "Save as…"]);
        assert!(read("Alone\n").is_err());
        assert!(read(&"x\n".repeat(MAX_ITEMS + 1)).is_err());
    }

    proptest! {
        #[test]
        fn any_labels_come_back_whole(labels in prop::collection::vec(r"[a|\\é ]{0,6}", 1..6)) {
            prop_assert_eq!(split(&join(&labels)), labels);
        }
    }
}
