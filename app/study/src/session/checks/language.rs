//! Refuses a language that nobody could read, and phrases that a page could not show.

use super::values::{Fault, require};
use crate::phrases::{Phrase, placeholders, shipped_languages};
use crate::session::settings::SharedSettings;

pub(super) fn check(settings: &SharedSettings) -> Result<(), Fault> {
    let mut parts = settings.language.split('-');
    let is_language = |part: &str| {
        (2..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    let is_variant = |part: &str| {
        (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let is_tag = parts.next().is_some_and(is_language) && parts.all(is_variant);
    require(
        is_tag,
        "language",
        "expected a code such as de, pt-BR or ar",
    )?;
    require(
        settings.phrases().is_shipped() || !settings.texts.is_empty(),
        "language",
        format_args!(
            "only {} come with Tapsight; give another language's phrases under [texts]",
            shipped_languages().join(", ")
        ),
    )?;

    for (key, text) in &settings.texts {
        let path = format!("texts.{key}");
        let Some(phrase) = Phrase::ALL.into_iter().find(|phrase| phrase.name() == key) else {
            return Err(Fault::new(
                path,
                "there is no such phrase; `tapsight study texts` lists them",
            ));
        };
        require(!text.trim().is_empty(), &path, "is empty")?;
        let known = placeholders(phrase.english());
        if let Some(unknown) = placeholders(text).iter().find(|name| !known.contains(name)) {
            let cause = format!(
                "nothing fills in {{{unknown}}}; in English this is {:?}",
                phrase.english()
            );
            return Err(Fault::new(path, cause));
        }
    }
    Ok(())
}
