//! Menu labels as text: the `items` cell of a trial table, and the form in which labels are
//! compared.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Joins labels with `|`. A `|` or `\` within a label gets a `\` before it.
pub fn join(labels: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    labels
        .into_iter()
        .map(|label| label.as_ref().replace('\\', r"\\").replace('|', r"\|"))
        .collect::<Vec<_>>()
        .join("|")
}

/// The inverse of [`join`].
pub fn split(cell: &str) -> Vec<String> {
    let mut labels = Vec::new();
    let mut label = String::new();
    let mut characters = cell.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '|' => labels.push(std::mem::take(&mut label)),
            '\\' => label.push(
                characters
                    .next_if(|next| matches!(next, '|' | '\\'))
                    .unwrap_or('\\'),
            ),
            other => label.push(other),
        }
    }
    labels.push(label);
    labels
}

/// Converts text to lower case and removes its accents, for sorting and for looking words up.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfd()
        .filter(|&character| !is_combining_mark(character))
        .flat_map(char::to_lowercase)
        .collect()
}

/// Counts a label's characters. An accented letter counts once, even if its accent is stored as a
/// separate character.
pub fn length(label: &str) -> usize {
    if label.is_ascii() {
        label.len()
    } else {
        label.nfc().count()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_accent_adds_no_length() {
        assert_eq!(["Caf\u{e9}", "Cafe\u{301}"].map(length), [4, 4]);
    }

    proptest! {
        #[test]
        fn any_labels_come_back_whole(labels in prop::collection::vec(r"[a|\\é ]{0,6}", 1..6)) {
            prop_assert_eq!(split(&join(&labels)), labels);
        }
    }
}
