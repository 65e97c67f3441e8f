//! What the presets say to participants.

use super::{Definition, Kind, Question};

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

const EDITING_CONSENT: &str = "\
This study looks at how people use text editors on the web. You will write a series of short \
                               texts, such as an email or a review, each in a different editor.

We record how the pointer and the text cursor move, when you click and press keys, and the size of \
                               your screen. We do not store your IP address. The data may be \
                               published without anything that names you.

Taking part is voluntary. You may withdraw at any time, and your data is then left out.";

const EDITING_INSTRUCTIONS: &str = "\
Before each task you get a hint of what to write about. Write whatever comes to mind: nothing is \
                                    really sent or published.

Work as quickly as you can and write at most five sentences. Use the formatting and the other \
                                    controls as you would in everyday life, then press the \
                                    editor's main button.";

fn question(id: &str, text: &str, choices: &[&str]) -> Question {
    let choices = choices.iter().map(|&choice| choice.into()).collect();
    Question {
        id: id.into(),
        text: text.into(),
        choices,
        required: false,
    }
}

/// Gives each text that the file leaves `absent` its default for the study's kind.
pub(super) fn fill_in(study: &mut Definition, absent: impl Fn(&str) -> bool) {
    let (title, consent, instructions) = match study.kind {
        Kind::Menu => ("Menu selection study", MENU_CONSENT, MENU_INSTRUCTIONS),
        Kind::Editing => ("Text editing study", EDITING_CONSENT, EDITING_INSTRUCTIONS),
    };
    for (key, field, text) in [
        ("title", &mut study.title, title),
        ("consent", &mut study.consent, consent),
        ("instructions", &mut study.instructions, instructions),
    ] {
        if absent(key) {
            *field = text.into();
        }
    }
    match study.kind {
        Kind::Menu if absent("questions") => {
            study.questions = vec![
                question(
                    "age",
                    "How old are you?",
                    &["18–19", "20–29", "30–39", "40–49", "50–59", "60 or older"],
                ),
                question(
                    "gender",
                    "What is your gender?",
                    &["Woman", "Man", "Another gender"],
                ),
                question(
                    "handedness",
                    "Which hand do you favour?",
                    &["Left", "Right", "Both"],
                ),
            ];
        }
        Kind::Editing if absent("final_questions") => {
            let text = "Compared with the editors that you use every day, how realistic were \
                        these? 1 is not realistic at all, and 5 is fully realistic.";
            study.final_questions = vec![question("realism", text, &["1", "2", "3", "4", "5"])];
        }
        _ => {}
    }
}
