//! What the menu study says to participants, unless its file has other texts.

use crate::session::settings::{Question, SharedSettings};

const MENU_CONSENT: &str = "\
This study measures how quickly people find items in a menu. You will be shown a name and asked to \
                            pick it from a list, many times over.

We record where and when you touch or click this page, the size of your screen and your answers to \
                            a few optional questions. We do not store your IP address. The data \
                            may be published without anything that names you.

Taking part is voluntary. You may withdraw at any time, and your data is then left out.";

const MENU_INSTRUCTIONS: &str = "\
Each round names an item. Press Start to open the menu, then pick that item as quickly and \
                                 accurately as you can.

The menu stays the same from round to round. On a phone, hold it upright, the way you usually do.";

pub fn preset() -> SharedSettings {
    let ages = ["18–19", "20–29", "30–39", "40–49", "50–59", "60 or older"];
    SharedSettings {
        title: "Menu selection study".into(),
        consent: MENU_CONSENT.into(),
        instructions: MENU_INSTRUCTIONS.into(),
        questions: vec![
            Question::new("age", "How old are you?", &ages),
            Question::new(
                "gender",
                "What is your gender?",
                &["Woman", "Man", "Another gender"],
            ),
            Question::new(
                "handedness",
                "Which hand do you favour?",
                &["Left", "Right", "Both"],
            ),
        ],
        ..SharedSettings::default()
    }
}
