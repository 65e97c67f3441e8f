//! The study's language. The server writes its phrases into the page, so that they are there even
//! when no request gets through.

use leptos::prelude::document;
use tapsight_stimuli::phrases::{phrase, phrase_with, use_phrases};
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::phrases::Phrase;

pub fn read_phrases() {
    let json = document()
        .get_element_by_id("phrases")
        .and_then(|script| script.text_content());
    match json.and_then(|json| serde_json::from_str(&json).ok()) {
        Some(table) => use_phrases(table),
        // Under hot reload, the page does not come from the server.
        None if cfg!(debug_assertions) => {
            use_phrases(Phrase::ALL.map(|phrase| phrase.english().into()).into())
        }
        None => {}
    }
}

/// Words a refusal for the participant. Those that concern admission already come in the study's
/// language, but the server does not look a study up in order to refuse an upload.
pub fn translated(Problem { reason, message }: Problem) -> Problem {
    let message = match reason {
        Reason::Unavailable => phrase(Phrase::ServerCannotStore),
        Reason::TooSlow => phrase(Phrase::ServerSlow),
        Reason::Incomplete => phrase(Phrase::Incomplete),
        Reason::Invalid | Reason::TooLarge => {
            phrase_with(Phrase::ServerRefused, &[("cause", &message)])
        }
        _ => message,
    };
    Problem { reason, message }
}

/// A day and a time of day, as the study's language writes them, in the device's time zone.
pub fn date_and_time(unix_ms: f64) -> String {
    const PARTS: &str = r#"{"day":"numeric","month":"short","hour":"numeric","minute":"2-digit"}"#;
    let tag = document()
        .document_element()
        .and_then(|page| page.get_attribute("lang"))
        .unwrap_or_default();
    // A browser throws an error for some tags, but never for a bare language.
    let language = tag.split('-').next().unwrap_or("en");
    let parts = js_sys::JSON::parse(PARTS).unwrap_or_default();
    js_sys::Date::new(&unix_ms.into())
        .to_locale_string(language, &parts)
        .into()
}
