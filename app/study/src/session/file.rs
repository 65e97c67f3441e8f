//! Reads and writes study files. An error names the line that is wrong.

use serde::Deserialize;
use tapsight_data::{ReadError, line_at};
use toml::Spanned;
use toml::de::DeTable;

use super::checks::{self, Fault};
use super::definition::Definition;
use super::settings::{SharedSettings, keys_of};
use crate::kinds::Kind;
use crate::kinds::contract::IdleKeys;
use crate::kinds::settings::KindSettings;

pub const MAX_FILE_BYTES: usize = 1 << 20;

/// These keys are written even if they have their default values, since a researcher should read
/// them.
const ALWAYS_WRITTEN: [&str; 5] = ["name", "kind", "title", "consent", "instructions"];

impl Definition {
    /// Writes the study as a file that [`Self::read`] accepts. Settings that equal the kind's
    /// preset are left out.
    pub fn write(&self) -> String {
        let table =
            |study: &Self| toml::Table::try_from(study).expect("a study has only what TOML has");
        let mut own = table(self);
        let preset = table(&Self::preset(self.kind()));
        own.retain(|key, value| ALWAYS_WRITTEN.contains(&key) || preset.get(key) != Some(value));

        // TOML tables keep their keys in order of insertion, so the file begins with the keys in
        // `ALWAYS_WRITTEN`.
        let mut file = toml::Table::new();
        for key in ALWAYS_WRITTEN {
            file.extend(own.get(key).map(|value| (key.to_string(), value.clone())));
        }
        file.extend(own);
        file.to_string()
    }

    pub fn read(text: &str) -> Result<Self, ReadError> {
        #[derive(Deserialize)]
        struct Head {
            name: Option<String>,
            kind: Option<Kind>,
        }
        let file = StudyText::parse(text)?;
        let head = file.read(Head::deserialize)?;
        let missing = |key| ReadError::File(format!("the key {key} is missing"));
        file.refuse_unknown_keys(head.kind)?;
        let name = head.name.ok_or_else(|| missing("name"))?;
        let kind = head.kind.ok_or_else(|| missing("kind"))?;

        let mut shared = file.read(SharedSettings::deserialize)?;
        file.fill_in_texts(&mut shared, Self::preset(kind).shared);
        let own = file.read(|table| KindSettings::read(kind, table))?;
        if let Some(IdleKeys { keys, why }) = own.get().idle_keys()
            && let Some(key) = keys.iter().find(|key| file.has(key))
        {
            return Err(file.error_at(key, format!("{key} has no effect {why}")));
        }

        let study = Self { name, shared, own };
        match study.check() {
            Ok(()) => Ok(study),
            Err(Fault { path, cause }) => Err(file.error_at(&path, format!("{path}: {cause}"))),
        }
    }

    fn check(&self) -> Result<(), Fault> {
        checks::study_name(&self.name)?;
        self.shared.check()?;
        self.own.get().check(self.shared.design)
    }
}

/// A parsed study file, with the position of each key in the text.
struct StudyText<'a> {
    text: &'a str,
    table: Spanned<DeTable<'a>>,
}

fn error_at_offset(text: &str, offset: Option<usize>, cause: String) -> ReadError {
    match offset {
        Some(offset) => ReadError::Line {
            line: line_at(text.as_bytes(), offset),
            cause,
        },
        None => ReadError::File(cause),
    }
}

fn toml_error(text: &str, error: &toml::de::Error) -> ReadError {
    error_at_offset(
        text,
        error.span().map(|span| span.start),
        error.message().into(),
    )
}

impl<'a> StudyText<'a> {
    fn parse(text: &'a str) -> Result<Self, ReadError> {
        if text.len() > MAX_FILE_BYTES {
            return Err(ReadError::File(
                "a study file may have at most 1 MiB".into(),
            ));
        }
        let table = DeTable::parse(text).map_err(|error| toml_error(text, &error))?;
        Ok(Self { text, table })
    }

    /// Reads some of the file's keys with `read`.
    fn read<T>(
        &self,
        read: impl FnOnce(toml::Deserializer<'a>) -> Result<T, toml::de::Error>,
    ) -> Result<T, ReadError> {
        read(self.table.clone().into()).map_err(|error| toml_error(self.text, &error))
    }

    /// Returns the byte offset of the setting at a [`Fault`]'s path. If the file has only the first
    /// parts of the path, it returns the offset of the last part that exists.
    fn offset(&self, path: &str) -> Option<usize> {
        let mut parts = path.split('.');
        let (key, mut value) = self.table.get_ref().get_key_value(parts.next()?)?;
        let mut offset = key.span().start;
        for part in parts {
            let next = match part.parse::<usize>() {
                Ok(index) => value.get_ref().get(index),
                Err(_) => value.get_ref().get(part),
            };
            let Some(next) = next else { break };
            value = next;
            offset = next.span().start;
        }
        Some(offset)
    }

    fn has(&self, key: &str) -> bool {
        self.offset(key).is_some()
    }

    fn error_at(&self, path: &str, cause: String) -> ReadError {
        error_at_offset(self.text, self.offset(path), cause)
    }

    /// Refuses a key that no study has, or that only another kind has. If the file names no kind,
    /// the keys of every kind are accepted.
    fn refuse_unknown_keys(&self, kind: Option<Kind>) -> Result<(), ReadError> {
        let own_keys = |kind| Definition::preset(kind).own.keys();
        let keys_of_any_kind = Kind::ALL.map(own_keys).concat();
        let mut allowed = vec!["name".to_string(), "kind".to_string()];
        allowed.extend(keys_of(&SharedSettings::default()));
        allowed.extend(kind.map_or_else(|| keys_of_any_kind.clone(), own_keys));

        let is_among = |keys: &[String], key: &str| keys.iter().any(|known| known == key);
        let mut keys = self.table.get_ref().keys();
        let Some(refused) = keys.find(|key| !is_among(&allowed, key.get_ref())) else {
            return Ok(());
        };
        let key = refused.get_ref();
        let cause = match kind {
            Some(kind) if is_among(&keys_of_any_kind, key) => {
                format!("{key} has no effect in {}", kind.profile().in_a_sentence)
            }
            _ => format!(
                "unknown field `{key}`, expected one of `{}`",
                allowed.join("`, `")
            ),
        };
        Err(error_at_offset(
            self.text,
            Some(refused.span().start),
            cause,
        ))
    }

    /// Copies from `preset` each text and list of questions that the file leaves out.
    fn fill_in_texts(&self, shared: &mut SharedSettings, preset: SharedSettings) {
        for (key, text, default) in [
            ("title", &mut shared.title, preset.title),
            ("consent", &mut shared.consent, preset.consent),
            (
                "instructions",
                &mut shared.instructions,
                preset.instructions,
            ),
        ] {
            if !self.has(key) {
                *text = default;
            }
        }
        if !self.has("questions") {
            shared.questions = preset.questions;
        }
        if !self.has("final_questions") {
            shared.final_questions = preset.final_questions;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::session::plan::Plan;

    fn error(kind: &str, rest: &str) -> String {
        Definition::read(&format!("name = \"s\"\nkind = \"{kind}\"\n{rest}"))
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn unknown_keys_and_impossible_values_are_refused_with_their_line() {
        for (kind, rest, start) in [
            ("menu", "\nblokcs = 2", "line 4: unknown field `blokcs`"),
            ("menu", "blocks = 0", "line 3: blocks: expected 1 to"),
            ("menu", "blocks = \"two\"", "line 3: invalid type"),
            (
                "menu",
                "lengths = [\n8,\n1]",
                "line 5: lengths.1: expected 2 to",
            ),
            (
                "menu",
                "lengths = [4]\nlabels = [\"a\", \"b\"]",
                "line 4: labels: has 2 labels",
            ),
            (
                "menu",
                "frequencies = [1, 2]",
                "line 3: frequencies: has 2 counts",
            ),
            (
                "menu",
                "rounds = 2",
                "line 3: rounds has no effect in a menu study",
            ),
            (
                "menu",
                "[recruiter]\nservice = \"prolific\"",
                "line 3: recruiter.completion_code",
            ),
            (
                "menu",
                "[recruiter]\ncompletion_code = \" \"",
                "line 4: recruiter.completion_code: is empty",
            ),
            (
                "menu",
                "[recruiter]\ncompletion_url = \"javascript:x\"",
                "line 4: recruiter.completion_url",
            ),
            (
                "menu",
                "[[menus]]\nname = \"a\"\nitems = [\"x\", \"x\"]",
                "line 5: menus.0.items: has \"x\" twice",
            ),
            (
                "editing",
                "applications = [\"short-message\"]",
                "layouts: these applications have only 20",
            ),
            (
                "editing",
                "[[editors]]\nname = 'a'\napplication = 'email'\nleft = ['G3']",
                "line 3: editors.0: email needs a place for each of G3, G5",
            ),
            ("survey", "", "line 2: unknown variant `survey`"),
        ] {
            assert!(
                error(kind, rest).starts_with(start),
                "{}",
                error(kind, rest)
            );
        }
        assert_eq!(
            Definition::read("name = \"s\"").unwrap_err().to_string(),
            "the key kind is missing"
        );
    }

    #[test]
    fn the_presets_have_the_papers_questions_unless_a_file_has_its_own() {
        let ids: Vec<_> = Definition::preset(Kind::Menu)
            .shared
            .questions
            .into_iter()
            .map(|question| question.id)
            .collect();
        assert_eq!(ids, ["age", "gender", "handedness"]);
        assert_eq!(
            Definition::preset(Kind::Editing).shared.final_questions[0].id,
            "realism"
        );
        assert!(
            Definition::read("name = \"s\"\nkind = \"menu\"\nquestions = []")
                .unwrap()
                .shared
                .questions
                .is_empty()
        );
    }

    proptest! {
        #[test]
        fn every_accepted_file_can_be_planned(
            lengths in prop::collection::vec(0..40usize, 0..3),
            organisation in "unordered|alphabetical|semantic",
            design in "between|within",
            frequencies in r#""zipf"|"uniform"|\[[0-2], [0-2]\]"#,
            counts in [0..4u32, 0..4, 0..4],
            seed: u64,
        ) {
            let [blocks, practice, pause] = counts;
            let file = format!(
                "name = 's'\nkind = 'menu'\nlengths = {lengths:?}\norganisations = ['{organisation}']\ndesign = '{design}'\n\
                 frequencies = {frequencies}\nblocks = {blocks}\npractice_trials = {practice}\npause_every = {pause}"
            );
            if let Ok(study) = Definition::read(&file) {
                prop_assert_eq!(&Definition::read(&study.write()).unwrap(), &study);
                for condition in study.conditions() {
                    let plan = study.plan(&condition, seed);
                    prop_assert!(plan.trials().any(|trial| !trial.is_practice()));
                    let menus = plan.menu_plan().unwrap();
                    prop_assert!(plan.trials().all(|trial|
                        trial.target < menus.menu_of(trial).items.len()
                    ));
                    let stored = serde_json::to_string(&plan).unwrap();
                    prop_assert_eq!(serde_json::from_str::<Plan>(&stored).unwrap(), plan);
                }
            }
        }
    }
}
