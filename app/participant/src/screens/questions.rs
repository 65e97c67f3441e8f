//! A screen of questions in a session. What has been entered survives a reload.

use leptos::prelude::*;
use tapsight_stimuli::cards::{all, nothing};
use tapsight_stimuli::questionnaire::{self, Entries, questionnaire};
use tapsight_study::session::asking::PlannedQuestion;
use tapsight_study::session::event::Event;

use super::moving_on::move_on;
use super::parts::card;
use super::ways_out::footer;
use crate::session::Session;
use crate::{browser_storage, net};

pub fn questions(session: Session, number: usize, questions: &[PlannedQuestion]) -> AnyView {
    let key = session
        .visit
        .read_value()
        .storage
        .draft_key(&session.outbox().ticket.session);
    // The draft begins with its step's number, since every step of a session has the same key.
    let prefix = format!("{number} ");
    let draft = browser_storage::get(&key).unwrap_or_default();
    let saved = draft
        .strip_prefix(&prefix)
        .and_then(|json| serde_json::from_str(json).ok());
    let mut entered: Entries = saved.unwrap_or_default();
    entered.resize(questions.len(), Vec::new());
    let entries = RwSignal::new(entered);

    let key = StoredValue::new(key);
    Effect::new(move || {
        let draft = prefix.clone() + &net::json(&*entries.read());
        browser_storage::set(&key.read_value(), Some(&draft));
    });
    let form = questionnaire(questions, entries, move |answers, event| {
        // A second tap may land before the next screen is drawn.
        if session.next_step() != number {
            return;
        }
        for (question, value) in answers {
            session.record(Event::Answer { question, value }.at(event.time_stamp()));
        }
        browser_storage::set(&key.read_value(), None);
        move_on(session, &event);
    });
    card(
        "questions",
        nothing(),
        questionnaire::title(questions),
        all([form, footer(session)]),
    )
}
