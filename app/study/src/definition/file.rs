//! Reads a study file, and names the line of whatever is wrong with it.

use tapsight_data::{ReadError, line_at};
use toml::de::DeTable;

use super::{Definition, Kind, texts};

pub const MAX_FILE_BYTES: usize = 1 << 20;

const MENU_KEYS: [&str; 12] = [
    "lengths",
    "organisations",
    "blocks",
    "frequencies",
    "labels",
    "groups",
    "menus",
    "input",
    "row_height",
    "practice_trials",
    "pause_every",
    "repeat_errors",
];
const EDITING_KEYS: [&str; 10] = [
    "applications",
    "layouts",
    "layout_seed",
    "editors",
    "rounds",
    "tasks_per_round",
    "break_seconds",
    "calibration",
    "full_screen",
    "keep_text",
];
const DRAWN_MENU_KEYS: [&str; 4] = ["lengths", "organisations", "labels", "groups"];
const DRAWN_LAYOUT_KEYS: [&str; 3] = ["applications", "layouts", "layout_seed"];
/// A written file has these even at their defaults, since a researcher should read them.
const ALWAYS_WRITTEN: [&str; 5] = ["name", "kind", "title", "consent", "instructions"];

impl Definition {
    /// The file that [`Self::read`] reads as this study. It leaves out what is as the kind's preset
    /// has it.
    pub fn write(&self) -> String {
        let table =
            |study: &Self| toml::Table::try_from(study).expect("a study has only what TOML has");
        let mut own = table(self);
        let preset = table(&Self::preset(self.kind));
        own.retain(|key, value| ALWAYS_WRITTEN.contains(&key) || preset.get(key) != Some(value));
        own.to_string()
    }

    pub fn read(text: &str) -> Result<Self, ReadError> {
        if text.len() > MAX_FILE_BYTES {
            return Err(ReadError::File(
                "a study file may have at most 1 MiB".into(),
            ));
        }
        let fault = |offset: Option<usize>, cause: String| match offset {
            Some(offset) => ReadError::Line {
                line: line_at(text.as_bytes(), offset),
                cause,
            },
            None => ReadError::File(cause),
        };
        let invalid = |error: toml::de::Error| {
            fault(error.span().map(|span| span.start), error.message().into())
        };
        let table = DeTable::parse(text).map_err(invalid)?.into_inner();
        // A path is keys and list indices joined by dots. Where its end is absent, the part that
        // exists stands for it.
        let offset = |path: &str| {
            let mut parts = path.split('.');
            let (key, mut value) = table.get_key_value(parts.next()?)?;
            let mut offset = key.span().start;
            for part in parts {
                let inner = value.get_ref();
                let Some(next) = part
                    .parse::<usize>()
                    .map_or_else(|_| inner.get(part), |index| inner.get(index))
                else {
                    break;
                };
                value = next;
                offset = next.span().start;
            }
            Some(offset)
        };

        let mut study: Self = toml::from_str(text).map_err(invalid)?;
        if let Some(key) = ["name", "kind"]
            .into_iter()
            .find(|key| offset(key).is_none())
        {
            return Err(ReadError::File(format!("the key {key} is missing")));
        }
        let refuse = |keys: &[&str], why: &str| match keys.iter().find(|key| offset(key).is_some())
        {
            Some(key) => Err(fault(offset(key), format!("{key} has no effect {why}"))),
            None => Ok(()),
        };
        match study.kind {
            Kind::Menu => refuse(&EDITING_KEYS, "in a menu study")?,
            Kind::Editing => refuse(&MENU_KEYS, "in an editing study")?,
        }
        if !study.menus.is_empty() {
            refuse(&DRAWN_MENU_KEYS, "beside fixed menus")?;
        }
        if !study.editors.is_empty() {
            refuse(&DRAWN_LAYOUT_KEYS, "beside fixed editors")?;
        } else if study.kind == Kind::Editing {
            refuse(&["design"], "in an editing study without fixed editors")?;
        }
        texts::fill_in(&mut study, |key| offset(key).is_none());
        study
            .check()
            .map_err(|(path, cause)| fault(offset(&path), format!("{path}: {cause}")))?;
        Ok(study)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::plan::Plan;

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
            .questions
            .into_iter()
            .map(|question| question.id)
            .collect();
        assert_eq!(ids, ["age", "gender", "handedness"]);
        assert_eq!(
            Definition::preset(Kind::Editing).final_questions[0].id,
            "realism"
        );
        assert!(
            Definition::read("name = \"s\"\nkind = \"menu\"\nquestions = []")
                .unwrap()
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
                    let plan = Plan::new(&study, &condition, seed);
                    prop_assert!(plan.trials().any(|trial| !trial.is_practice()));
                    prop_assert!(plan.trials().all(|trial| trial.target < plan.menus[trial.menu].menu.labels.len()));
                }
            }
        }
    }
}
