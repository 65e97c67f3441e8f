//! What the menu study says and asks, unless its file has other texts.

use crate::phrases::{Phrase, Phrases};
use crate::session::question::Question;
use crate::session::settings::SharedSettings;

pub fn preset(phrases: Phrases) -> SharedSettings {
    let text = |phrase| phrases.get(phrase);
    let ages = [
        "18–19",
        "20–29",
        "30–39",
        "40–49",
        "50–59",
        text(Phrase::AgeOldest),
    ];
    let genders = [Phrase::GenderWoman, Phrase::GenderMan, Phrase::GenderOther].map(text);
    let hands = [Phrase::HandLeft, Phrase::HandRight, Phrase::HandBoth].map(text);
    SharedSettings {
        title: phrases.text(Phrase::MenuTitle),
        consent: phrases.text(Phrase::MenuConsent),
        instructions: phrases.text(Phrase::MenuInstructions),
        questions: vec![
            Question::new("age", text(Phrase::AgeQuestion), &ages),
            Question::new("gender", text(Phrase::GenderQuestion), &genders),
            Question::new("handedness", text(Phrase::HandQuestion), &hands),
        ],
        ..SharedSettings::default()
    }
}
