//! The language of the menus and editors that the studio shows. It is English, except in the preview
//! of a study.

use tapsight_stimuli::phrases::use_phrases;
use tapsight_study::phrases::{Phrase, Phrases};

pub fn use_language(phrases: Phrases) {
    use_phrases(Phrase::ALL.map(|phrase| phrases.text(phrase)).into());
}

pub fn use_english() {
    use_language(Phrases::of_language("en"));
}
