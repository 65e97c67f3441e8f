//! Every phrase that a participant sees, in each language. The texts are in `languages`.

use std::collections::BTreeMap;

/// Which pages need a phrase. Each is a table in the files of `languages`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Section {
    Page,
    MenuPage,
    PicturePage,
    EditingPage,
    Server,
}

/// One language's text for each phrase, in the order of [`Phrase::ALL`].
type Texts = [&'static str; Phrase::ALL.len()];

include!(concat!(env!("OUT_DIR"), "/phrases.rs"));

/// The languages and scripts that are written from right to left, as parts of a language tag.
const RIGHT_TO_LEFT_LANGUAGES: [&str; 10] =
    ["ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"];
const RIGHT_TO_LEFT_SCRIPTS: [&str; 6] = ["adlm", "arab", "hebr", "nkoo", "syrc", "thaa"];

static NO_OVERRIDES: BTreeMap<String, String> = BTreeMap::new();

impl Phrase {
    pub fn english(self) -> &'static str {
        EN[self as usize]
    }

    pub fn section(self) -> Section {
        SECTIONS[self as usize]
    }
}

/// The codes of the languages that come with Tapsight.
pub fn shipped_languages() -> Vec<&'static str> {
    LANGUAGES.iter().map(|(code, _)| *code).collect()
}

/// Replaces each `{name}` in a phrase with its value. Braces within a value stay as they are.
pub fn fill(phrase: &str, values: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    for (index, part) in phrase.split('{').enumerate() {
        let value_and_rest = values
            .iter()
            .find_map(|(name, value)| Some((*value, part.strip_prefix(name)?.strip_prefix('}')?)));
        let (start, rest) = match value_and_rest {
            _ if index == 0 => ("", part),
            Some(found) => found,
            None => ("{", part),
        };
        filled += start;
        filled += rest;
    }
    filled
}

/// The names in braces in a phrase, sorted.
pub(crate) fn placeholders(phrase: &str) -> Vec<&str> {
    let after_braces = phrase.split('{').skip(1);
    let mut names = Vec::from_iter(after_braces.filter_map(|part| Some(part.split_once('}')?.0)));
    names.sort_unstable();
    names
}

/// Splits a phrase that is a list of labels with commas between them, in any script.
pub(crate) fn labels_in(list: &str) -> Vec<String> {
    let labels = list.split([',', '،', '，', '、']).map(str::trim);
    labels
        .filter(|label| !label.is_empty())
        .map(String::from)
        .collect()
}

/// The phrases of one study: those of its language, except where its file overrides them.
#[derive(Clone, Copy)]
pub struct Phrases<'a> {
    language: &'a str,
    overrides: &'a BTreeMap<String, String>,
}

impl<'a> Phrases<'a> {
    /// `language` is a tag such as `de` or `de-AT`.
    pub fn new(language: &'a str, overrides: &'a BTreeMap<String, String>) -> Self {
        Self {
            language,
            overrides,
        }
    }

    pub fn of_language(language: &'a str) -> Self {
        Self::new(language, &NO_OVERRIDES)
    }

    pub fn language(self) -> &'a str {
        self.language
    }

    fn shipped_texts(self) -> Option<&'static Texts> {
        let base = self.language.split('-').next()?;
        let found = LANGUAGES
            .iter()
            .find(|(code, _)| code.eq_ignore_ascii_case(base));
        found.map(|(_, texts)| *texts)
    }

    /// Whether the language comes with Tapsight. If not, a phrase without an override is in English.
    pub fn is_shipped(self) -> bool {
        self.shipped_texts().is_some()
    }

    pub fn get(self, phrase: Phrase) -> &'a str {
        match self.overrides.get(phrase.name()) {
            Some(text) => text,
            None => self.shipped_texts().unwrap_or(&EN)[phrase as usize],
        }
    }

    pub fn text(self, phrase: Phrase) -> String {
        self.get(phrase).into()
    }

    /// Fills in a phrase such as "Block {number} of {count} done".
    pub fn numbered(self, phrase: Phrase, number: usize, count: usize) -> String {
        fill(
            self.get(phrase),
            &[
                ("number", &number.to_string()),
                ("count", &count.to_string()),
            ],
        )
    }

    /// The value of HTML's `dir` attribute for the language.
    pub fn direction(self) -> &'static str {
        let tag = self.language.to_ascii_lowercase();
        let mut parts = tag.split('-');
        let base = parts.next().unwrap_or("");
        let is_right_to_left = match parts.find(|part| part.len() == 4) {
            Some(script) => RIGHT_TO_LEFT_SCRIPTS.contains(&script),
            None => RIGHT_TO_LEFT_LANGUAGES.contains(&base),
        };
        if is_right_to_left { "rtl" } else { "ltr" }
    }

    /// The table that a page looks its phrases up in, in the order of [`Phrase::ALL`]. A phrase is
    /// empty unless every page needs it or it is in one of the sections `own`.
    pub fn for_page(self, own: &[Section]) -> Vec<String> {
        let text = |phrase: Phrase| {
            let is_needed = phrase.section() == Section::Page || own.contains(&phrase.section());
            if is_needed {
                self.text(phrase)
            } else {
                String::new()
            }
        };
        Phrase::ALL.into_iter().map(text).collect()
    }

    /// Writes every phrase as a `[texts]` table, for a researcher to translate.
    pub fn write(self) -> String {
        let entry = |phrase: Phrase| (phrase.to_string(), self.get(phrase).into());
        let texts = toml::Table::from_iter(Phrase::ALL.map(entry));
        format!("[texts]\n{texts}")
    }
}

#[cfg(test)]
mod tests {
    use tapsight_synthesis::words;

    use super::*;

    #[test]
    fn every_language_has_every_phrase_with_the_same_placeholders() {
        assert_eq!(shipped_languages(), ["de", "en", "es", "fr"]);
        for language in shipped_languages() {
            for phrase in Phrase::ALL {
                let text = Phrases::of_language(language).get(phrase);
                assert!(!text.trim().is_empty(), "{language} lacks {phrase}");
                assert_eq!(
                    placeholders(text),
                    placeholders(phrase.english()),
                    "{language}: {phrase}"
                );
            }
        }
    }

    #[test]
    fn the_english_labels_are_those_that_the_model_was_trained_on() {
        assert_eq!(
            labels_in(Phrase::CountryLabels.english()),
            Vec::from_iter(words::countries())
        );
        let groups = Phrase::GroupedLabels.english().split(';').map(labels_in);
        assert_eq!(Vec::from_iter(groups), words::groups());
    }

    #[test]
    fn a_value_is_never_taken_for_a_placeholder() {
        let values = [("picked", "{target}"), ("target", "B")];
        assert_eq!(
            fill("{picked}, not {target} {x", &values),
            "{target}, not B {x"
        );
        assert_eq!(fill("picked} {", &values), "picked} {");
    }

    #[test]
    fn a_region_gets_its_language_and_a_script_decides_the_direction() {
        let begin = |language| Phrases::of_language(language).get(Phrase::Begin);
        assert_eq!(begin("de-AT"), begin("de"));
        assert_ne!(begin("de"), begin("en"));
        let directions =
            ["ar-EG", "pa-Arab", "sd-Deva", "de"].map(|tag| Phrases::of_language(tag).direction());
        assert_eq!(directions, ["rtl", "rtl", "ltr", "ltr"]);
    }
}
