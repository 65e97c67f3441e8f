//! Reads and writes study files. An error names the line that is wrong.

use serde::Deserialize;
use tapsight_data::{ReadError, line_at};
use toml::Spanned;
use toml::de::DeTable;

use super::checks::{self, Fault};
use super::definition::Definition;
use super::image::{FindImage, Image};
use super::order::Order;
use super::settings::{Design, SharedSettings, keys_of};
use crate::kinds::Kind;
use crate::kinds::contract::IdleKeys;
use crate::kinds::settings::KindSettings;

pub const MAX_FILE_BYTES: usize = 1 << 20;

/// These keys are written even if they have their default values.
const ALWAYS_WRITTEN: [&str; 2] = ["name", "kind"];

/// The keys that have no effect in a study with these settings, each with the reason.
pub(super) fn idle_keys(design: Design, own: &KindSettings) -> Vec<IdleKeys> {
    let order = IdleKeys {
        keys: &["order"],
        why: "unless design is \"within\"",
    };
    let order = (design == Design::Between).then_some(order);
    own.get().idle_keys().into_iter().chain(order).collect()
}

impl Definition {
    /// Writes the study as a file that [`Self::read`] accepts. Settings that equal the kind's
    /// preset are left out.
    pub fn write(&self) -> String {
        let table =
            |study: &Self| toml::Table::try_from(study).expect("a study has only what TOML has");
        let mut own = table(self);
        let mut preset = table(&Self::preset_in(self.kind(), self.shared.phrases()));
        if self.shared.design == Design::Within {
            preset.remove("order");
        }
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

    /// Whether a file, which was read as `study`, describes this stored study. Unlike `==`, this allows
    /// for a study that was stored when `order` and `text_format` had other defaults.
    pub fn is_described_by(&self, text: &str, study: &Self) -> bool {
        let Ok(file) = StudyText::parse(text) else {
            return false;
        };
        let mut study = study.clone();
        let as_stored = SharedSettings::default();
        let as_read = study.clone();
        if !file.has("order") {
            study.shared.order = as_stored.order;
        }
        if !file.has("text_format") {
            study.shared.text_format = as_stored.text_format;
        }
        *self == as_read || *self == study
    }

    /// Reads a study file, and looks up the pictures that it names with `find`.
    pub fn read_with(text: &str, find: FindImage) -> Result<Self, ReadError> {
        let file = StudyText::parse(text)?;
        let mut study = Self::from_keys(&file)?;
        let checked = study
            .own
            .get_mut()
            .find_images(find)
            .and_then(|()| study.check());
        checked.map_err(|fault| file.error_for(fault))?;
        Ok(study)
    }

    /// Reads a study file without looking up any pictures that it names.
    pub fn read(text: &str) -> Result<Self, ReadError> {
        let file = StudyText::parse(text)?;
        let study = Self::from_keys(&file)?;
        study.check().map_err(|fault| file.error_for(fault))?;
        Ok(study)
    }

    /// The picture that this study has under a file's name.
    pub fn image(&self, name: &str) -> Option<&Image> {
        let images = self.own.get().images();
        images
            .into_iter()
            .find(|&(file, _)| file == name)
            .map(|(_, image)| image)
    }

    fn from_keys(file: &StudyText) -> Result<Self, ReadError> {
        #[derive(Deserialize)]
        struct Head {
            name: Option<String>,
            kind: Option<Kind>,
        }
        let head = file.read(Head::deserialize)?;
        let missing = |key| ReadError::File(format!("the key {key} is missing"));
        file.refuse_unknown_keys(head.kind)?;
        let name = head.name.ok_or_else(|| missing("name"))?;
        let kind = head.kind.ok_or_else(|| missing("kind"))?;

        let mut shared = file.read(SharedSettings::deserialize)?;
        let preset = Self::preset_in(kind, shared.phrases()).shared;
        file.fill_in_defaults(&mut shared, preset);
        let own = file.read(|table| KindSettings::read(kind, table))?;
        if let Some(phrase) = own
            .get()
            .own_instructions()
            .filter(|_| !file.has("instructions"))
        {
            shared.instructions = shared.phrases().text(phrase);
        }
        for IdleKeys { keys, why } in idle_keys(shared.design, &own) {
            if let Some(key) = keys.iter().find(|key| file.has(key)) {
                return Err(file.error_at(key, format!("{key} has no effect {why}")));
            }
        }

        Ok(Self { name, shared, own })
    }

    fn check(&self) -> Result<(), Fault> {
        checks::study_name(&self.name)?;
        self.shared.check()?;
        self.own.get().check(&self.shared)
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

    fn error_for(&self, Fault { path, cause }: Fault) -> ReadError {
        self.error_at(&path, format!("{path}: {cause}"))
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

    /// Fills in the keys that the file leaves out, where a file's default is not a stored study's.
    fn fill_in_defaults(&self, shared: &mut SharedSettings, preset: SharedSettings) {
        if !self.has("text_format") {
            shared.text_format = preset.text_format;
        }
        if !self.has("order") && shared.design == Design::Within {
            shared.order = Order::Latin;
        }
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
            (
                "menu",
                "order = 'latin'",
                "line 3: order has no effect unless design is",
            ),
            (
                "menu",
                "design = 'within'\norder = 'greek'",
                "line 4: unknown variant `greek`",
            ),
            (
                "menu",
                "language = 'german'",
                "line 3: language: expected a code",
            ),
            (
                "menu",
                "language = 'it'",
                "line 3: language: only de, en, es, fr come",
            ),
            (
                "menu",
                "[texts]\nstrat = 'Go'",
                "line 4: texts.strat: there is no such phrase",
            ),
            (
                "menu",
                "[texts]\nfind_label = '{name}'",
                "line 4: texts.find_label: nothing fills in {name}",
            ),
            (
                "menu",
                "[texts]\ncountry_labels = 'A, B'",
                "line 4: texts.country_labels: has 2 labels",
            ),
            (
                "menu",
                "[texts]\npractice_labels = 'A'",
                "line 4: texts.practice_labels: needs at least",
            ),
            ("menu", "row_height = [32, 32]", "line 3: row_height: has"),
            (
                "menu",
                "[[questions]]\nid = 'a'\ntext = 'A'\nscale = [0, 100]",
                "line 6: questions.0.scale: has 101 points",
            ),
            (
                "menu",
                "[[questions]]\nid = 'a'\ntext = 'A'\nnumber = [9, 1]",
                "line 6: questions.0.number: expected",
            ),
            (
                "menu",
                "[[questions]]\nid = 'a'\ntext = 'A'\nscale = [1, 5]\nexpect = 6",
                "line 7: questions.0.expect: nobody can answer \"6\"",
            ),
            (
                "menu",
                "[[condition_questions]]\npreset = 'ease'\n[[final_questions]]\npreset = 'ease'",
                "line 5: final_questions.0.id: must differ",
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

    #[test]
    fn a_study_stored_before_order_and_markdown_keeps_its_ways() {
        let file = "name = 's'\nkind = 'menu'\ndesign = 'within'";
        let mut stored = serde_json::to_value(Definition::read(file).unwrap()).unwrap();
        for key in [
            "order",
            "text_format",
            "language",
            "texts",
            "condition_questions",
            "targets",
        ] {
            stored.as_object_mut().unwrap().remove(key).unwrap();
        }
        let stored: Definition = serde_json::from_str(&stored.to_string()).unwrap();
        assert!(stored.square().is_empty() && stored.formatted("# A").is_none());
        assert_eq!(Definition::read(&stored.write()).unwrap(), stored);
        let describes = |file: &str| stored.is_described_by(file, &Definition::read(file).unwrap());
        assert!(describes(file) && !describes(&format!("{file}\norder = 'latin'")));
    }

    #[test]
    fn every_kind_runs_in_every_language_and_takes_its_printed_phrases_back() {
        for language in crate::phrases::shipped_languages() {
            let texts = crate::phrases::Phrases::of_language(language).write();
            for own in [
                "kind = 'editing'",
                "kind = 'menu'\nlengths = [64]",
                "kind = 'menu'\nlengths = [64]\norganisations = ['semantic']",
            ] {
                let plan = |rest: &str| {
                    let study = Definition::read(&format!("name = 's'\n{own}\n{rest}")).unwrap();
                    assert_eq!(Definition::read(&study.write()).unwrap(), study);
                    study.plan(&study.conditions()[0], 1)
                };
                assert_eq!(
                    plan(&format!("language = '{language}'")),
                    plan(&format!("language = 'xx'\n{texts}"))
                );
            }
        }
    }

    proptest! {
        #[test]
        fn every_accepted_file_can_be_planned(
            lengths in prop::collection::vec(0..40usize, 0..3),
            organisation in "unordered|alphabetical|semantic",
            design in "'between'|'within'|'within'\norder = '(random|fixed)'",
            more in "(targets = 'random'\n)?(row_height = \\[24, 40\\]\n)?(condition_questions = \\[\\{preset = 'nasa-tlx'\\}\\])?",
            frequencies in r#""zipf"|"uniform"|\[[0-2], [0-2]\]"#,
            counts in [0..4u32, 0..4, 0..4],
            seed: u64,
        ) {
            let [blocks, practice, pause] = counts;
            let file = format!(
                "name = 's'\nkind = 'menu'\nlengths = {lengths:?}\norganisations = ['{organisation}']\ndesign = {design}\n{more}\n\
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
