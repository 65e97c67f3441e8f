//! What a picture study says, unless its file has other texts.

use crate::phrases::{Phrase, Phrases};
use crate::session::settings::SharedSettings;

pub fn preset(phrases: Phrases) -> SharedSettings {
    SharedSettings {
        title: phrases.text(Phrase::PictureTitle),
        consent: phrases.text(Phrase::PictureConsent),
        instructions: phrases.text(Phrase::PictureInstructions),
        ..SharedSettings::default()
    }
}
