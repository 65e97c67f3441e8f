//! What the editing study says and asks, unless its file has other texts.

use tapsight_synthesis::layout::Application;

use super::REALISM_QUESTION;
use crate::phrases::{Phrase, Phrases};
use crate::session::question::Question;
use crate::session::settings::SharedSettings;

/// An application's hints, each of which tells the person what to write about. There is at least one.
pub(super) fn hints(application: Application, phrases: Phrases<'_>) -> Vec<&str> {
    let phrase = match application {
        Application::Email => Phrase::EmailTasks,
        Application::Blog => Phrase::BlogTasks,
        Application::PhotoComment => Phrase::CommentTasks,
        Application::StatusUpdate => Phrase::StatusTasks,
        Application::ShareContent => Phrase::ShareTasks,
        Application::ShortMessage => Phrase::MessageTasks,
        Application::ProductReview => Phrase::ReviewTasks,
        Application::Documentation => Phrase::DocsTasks,
    };
    let lines = phrases.get(phrase).lines().map(str::trim);
    lines.filter(|line| !line.is_empty()).collect()
}

pub fn preset(phrases: Phrases) -> SharedSettings {
    let realism = phrases.get(Phrase::RealismQuestion);
    SharedSettings {
        title: phrases.text(Phrase::EditingTitle),
        consent: phrases.text(Phrase::EditingConsent),
        instructions: phrases.text(Phrase::EditingInstructions),
        final_questions: vec![Question::new(
            REALISM_QUESTION,
            realism,
            &["1", "2", "3", "4", "5"],
        )],
        ..SharedSettings::default()
    }
}
