//! What the editing study says to participants.

use tapsight_synthesis::layout::Application;

use super::REALISM_QUESTION;
use crate::session::settings::{Question, SharedSettings};

pub(super) const CALIBRATE: &str =
    "If an eye tracker is in use, call the experimenter to calibrate it before you go on.";

/// How many hints each application has. A hint tells the person what to write about.
pub(super) const HINTS_EACH: usize = 4;

pub(super) fn hints(application: Application) -> [&'static str; HINTS_EACH] {
    match application {
        Application::Email => [
            "Email a friend to suggest a weekend trip.",
            "Email a colleague to move a meeting.",
            "Email your landlord about something that needs mending.",
            "Email a relative to thank them for a present.",
        ],
        Application::Blog => [
            "Write a blog post about a place that you know well.",
            "Write a blog post about a dish that you like to cook.",
            "Write a blog post about a hobby.",
            "Write a blog post about something that you learned this year.",
        ],
        Application::PhotoComment => [
            "Tell a friend what you think of their holiday photo.",
            "Ask a friend about the place in their photo.",
            "Comment on what a friend's photo reminds you of.",
            "Give a friend a tip for their next photo.",
        ],
        Application::StatusUpdate => [
            "Tell your friends how your day is going.",
            "Tell your friends about your plans for the weekend.",
            "Ask your friends to recommend something.",
            "Share a piece of good news with your friends.",
        ],
        Application::ShareContent => [
            "Share a website that you find useful.",
            "Share a song or a video that you enjoy.",
            "Share an article that made you think.",
            "Share a recipe that others should try.",
        ],
        Application::ShortMessage => [
            "Post a short message about the weather.",
            "Post a short message about your way here.",
            "Post a short message about a film or a series.",
            "Post a short message about lunch.",
        ],
        Application::ProductReview => [
            "Review a pair of headphones that you like.",
            "Review a pair of headphones that disappointed you.",
            "Review headphones that you bought as a present.",
            "Review headphones that you use when travelling.",
        ],
        Application::Documentation => [
            "Describe a small program that you would like to have.",
            "Explain how to install an app.",
            "Describe a project to people who might join it.",
            "Explain how to report a problem with a program.",
        ],
    }
}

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

pub fn preset() -> SharedSettings {
    let realism = "Compared with the editors that you use every day, how realistic were these? 1 \
                   is not realistic at all, and 5 is fully realistic.";
    SharedSettings {
        title: "Text editing study".into(),
        consent: EDITING_CONSENT.into(),
        instructions: EDITING_INSTRUCTIONS.into(),
        final_questions: vec![Question::new(
            REALISM_QUESTION,
            realism,
            &["1", "2", "3", "4", "5"],
        )],
        ..SharedSettings::default()
    }
}
