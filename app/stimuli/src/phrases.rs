//! The phrases that this page shows to a participant, in the study's language.

use std::cell::RefCell;

use tapsight_study::phrases::{Phrase, fill};

thread_local! {
    /// A text for each phrase, in the order of [`Phrase::ALL`].
    static TABLE: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Sets the table, before anything is shown in its language.
pub fn use_phrases(table: Vec<String>) {
    TABLE.set(table);
}

pub fn phrase(phrase: Phrase) -> String {
    TABLE.with_borrow(|table| table.get(phrase as usize).cloned().unwrap_or_default())
}

/// A phrase with the given value for each of its placeholders.
pub fn phrase_with(template: Phrase, values: &[(&str, &str)]) -> String {
    fill(&phrase(template), values)
}
