//! The values that a study cannot run with.

use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;

use tapsight_data::menu::Organisation;

use super::{Cell, Definition, Frequencies, Kind, Question, SEPARATOR};
use crate::layout;
use crate::plan::menus;
use crate::recruiter::Service;

const LENGTHS: RangeInclusive<usize> = 2..=64;
/// About ten hours of tapping.
const MAX_TRIALS: usize = 20_000;
const MAX_LABEL_CHARACTERS: usize = 60;

/// The path of a key, and what is wrong with its value.
type Fault = (String, String);

fn require(holds: bool, path: impl Display, cause: impl Display) -> Result<(), Fault> {
    if holds {
        Ok(())
    } else {
        Err((path.to_string(), cause.to_string()))
    }
}

fn within<T: PartialOrd + Display>(
    path: impl Display,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Fault> {
    require(
        range.contains(&value),
        path,
        format_args!(
            "expected {} to {}, found {value}",
            range.start(),
            range.end()
        ),
    )
}

fn distinct<T: Eq + Hash + Debug + Clone>(
    path: impl Display,
    values: impl IntoIterator<Item = T>,
) -> Result<(), Fault> {
    let mut seen = HashSet::new();
    match values.into_iter().find(|value| !seen.insert(value.clone())) {
        Some(again) => Err((path.to_string(), format!("has {again:?} twice"))),
        None => Ok(()),
    }
}

fn choice<T: Eq + Hash + Debug>(path: &str, values: &[T]) -> Result<(), Fault> {
    require(!values.is_empty(), path, "is empty")?;
    distinct(path, values)
}

fn labels<'a>(
    path: impl Display,
    labels: impl Iterator<Item = &'a String> + Clone,
) -> Result<(), Fault> {
    for label in labels.clone() {
        let fits =
            (1..=MAX_LABEL_CHARACTERS).contains(&label.chars().count()) && label.trim() == label;
        let cause = format_args!(
            "{label:?} must have 1 to {MAX_LABEL_CHARACTERS} characters, and no space at its ends"
        );
        require(fits, &path, cause)?;
    }
    distinct(path, labels)
}

fn condition_name(path: impl Display, name: &str) -> Result<(), Fault> {
    require(
        !name.is_empty() && !name.contains(char::is_control),
        path,
        "expected a name",
    )
}

impl Definition {
    pub(super) fn check(&self) -> Result<(), Fault> {
        let in_a_link = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        let named = self.name.len() <= 64
            && self.name.chars().all(in_a_link)
            && self.name.contains(char::is_alphanumeric);
        require(named, "name", "expected up to 64 letters, digits, - and _")?;
        for (key, text) in [
            ("title", &self.title),
            ("consent", &self.consent),
            ("instructions", &self.instructions),
        ] {
            require(!text.trim().is_empty(), key, "is empty")?;
        }
        within("target", self.target.unwrap_or(1), 1..=100_000)?;
        within("slot_minutes", self.slot_minutes, 0.01..=43_200.0)?;
        for (index, screen) in self.screens.iter().enumerate() {
            screen.iter().try_for_each(|&side| {
                within(format_args!("screens.{index}"), side, 200.0..=8192.0)
            })?;
        }
        self.check_questions()?;
        self.check_recruiter()?;
        match self.kind {
            Kind::Menu => self.check_menus(),
            Kind::Editing => self.check_editing(),
        }
    }

    fn check_questions(&self) -> Result<(), Fault> {
        let mut ids = HashSet::new();
        for (key, questions) in [
            ("questions", &self.questions),
            ("final_questions", &self.final_questions),
        ] {
            within(key, questions.len(), 0..=200)?;
            for (
                index,
                Question {
                    id, text, choices, ..
                },
            ) in questions.iter().enumerate()
            {
                let new = !id.is_empty() && ids.insert(id);
                require(
                    new,
                    format_args!("{key}.{index}.id"),
                    "must differ from every other question's, and not be empty",
                )?;
                require(
                    !text.trim().is_empty(),
                    format_args!("{key}.{index}.text"),
                    "is empty",
                )?;
                distinct(format_args!("{key}.{index}.choices"), choices)?;
            }
        }
        Ok(())
    }

    fn check_recruiter(&self) -> Result<(), Fault> {
        let recruiter = &self.recruiter;
        let code = &recruiter.completion_code;
        let url = &recruiter.completion_url;
        for (key, url) in [
            ("completion_url", url),
            ("no_consent_url", &recruiter.no_consent_url),
            ("wrong_device_url", &recruiter.wrong_device_url),
        ] {
            let web = url
                .as_ref()
                .is_none_or(|url| url.starts_with("https://") || url.starts_with("http://"));
            require(
                web,
                format_args!("recruiter.{key}"),
                "expected an address that starts with https://",
            )?;
        }
        for (key, code) in [
            ("completion_code", code),
            ("no_consent_code", &recruiter.no_consent_code),
            ("wrong_device_code", &recruiter.wrong_device_code),
        ] {
            let is_given = code.as_ref().is_none_or(|code| !code.trim().is_empty());
            require(
                is_given,
                format_args!("recruiter.{key}"),
                "is empty; put in the code, or remove the line",
            )?;
        }
        for (key, exit) in [
            ("no_consent", recruiter.no_consent()),
            ("wrong_device", recruiter.wrong_device()),
        ] {
            let reveals =
                (code.is_some() && exit.code == *code) || (url.is_some() && exit.url == *url);
            require(
                !reveals,
                format_args!("recruiter.{key}_code"),
                "anyone can see this exit, so it must differ from completion",
            )?;
        }
        match recruiter.service {
            Service::Link => Ok(()),
            Service::Prolific => require(
                code.is_some(),
                "recruiter.completion_code",
                "Prolific needs the study's code",
            ),
            Service::Connect => require(
                code.is_some() || url.is_some(),
                "recruiter.completion_url",
                "Connect needs this or completion_code",
            ),
            Service::Sona => require(
                url.as_ref()
                    .is_some_and(|url| url.contains("{participant}")),
                "recruiter.completion_url",
                "SONA needs the study's credit address, ending in survey_code={participant}",
            ),
        }
    }

    fn check_menus(&self) -> Result<(), Fault> {
        choice("lengths", &self.lengths)?;
        choice("organisations", &self.organisations)?;
        for (index, &length) in self.lengths.iter().enumerate() {
            within(format_args!("lengths.{index}"), length, LENGTHS)?;
        }
        within("blocks", self.blocks, 1..=1000)?;
        within("row_height", self.row_height, 16.0..=120.0)?;
        within("practice_trials", self.practice_trials, 0..=100)?;
        within("menus", self.menus.len(), 0..=100)?;
        labels("labels", self.labels.iter())?;
        labels("groups", self.groups.iter().flatten())?;
        distinct("menus", self.menus.iter().map(|menu| &menu.name))?;

        let mut trials = Vec::new();
        for (index, cell) in self.cells().into_iter().enumerate() {
            let length = cell.length();
            let mut counts_path = "frequencies".to_string();
            match cell {
                Cell::Fixed(menu) => {
                    condition_name(format_args!("menus.{index}.name"), &menu.name)?;
                    within(format_args!("menus.{index}.items"), length, LENGTHS)?;
                    labels(
                        format_args!("menus.{index}.items"),
                        menu.items.iter().filter(|item| *item != SEPARATOR),
                    )?;
                    if menu.frequencies.is_some() {
                        counts_path = format!("menus.{index}.frequencies");
                    }
                }
                Cell::Drawn { organisation, .. } => {
                    let semantic = organisation == Organisation::Semantic;
                    let ungrouped = semantic && self.groups.is_empty() && !self.labels.is_empty();
                    require(
                        !ungrouped,
                        "labels",
                        "semantic menus need their labels in groups",
                    )?;
                    let pool: usize = menus::pool(self, organisation).iter().map(Vec::len).sum();
                    let key = if self.labels.is_empty() || semantic {
                        "groups"
                    } else {
                        "labels"
                    };
                    require(
                        pool >= length,
                        key,
                        format_args!("has {pool} labels, too few for a menu of {length}"),
                    )?;
                }
            }
            let frequencies = self.frequencies_in(cell);
            if let Frequencies::Counts(counts) = frequencies {
                require(
                    counts.len() == length,
                    &counts_path,
                    format_args!("has {} counts for {length} items", counts.len()),
                )?;
                require(
                    counts.iter().any(|&count| count > 0),
                    &counts_path,
                    "every count is 0",
                )?;
            }
            let in_a_block: usize = menus::counts(frequencies, length)
                .iter()
                .map(|&count| count as usize)
                .sum();
            trials.push(in_a_block.saturating_mul(self.blocks as usize));
        }
        let total = match self.design {
            super::Design::Between => trials.into_iter().max().unwrap_or(0),
            super::Design::Within => trials.into_iter().fold(0, usize::saturating_add),
        };
        require(
            total <= MAX_TRIALS,
            "blocks",
            format_args!("gives one person {total} trials; the limit is {MAX_TRIALS}"),
        )
    }

    fn check_editing(&self) -> Result<(), Fault> {
        choice("applications", &self.applications)?;
        choice("tasks_per_round", &self.tasks_per_round)?;
        within("layouts", self.layouts, 1..=200)?;
        within("rounds", self.rounds, 1..=20)?;
        within("break_seconds", self.break_seconds, 0..=3600)?;
        for (index, &tasks) in self.tasks_per_round.iter().enumerate() {
            within(format_args!("tasks_per_round.{index}"), tasks, 1..=50)?;
        }
        within("editors", self.editors.len(), 0..=200)?;
        distinct("editors", self.editors.iter().map(|editor| &editor.name))?;
        for (index, editor) in self.editors.iter().enumerate() {
            condition_name(format_args!("editors.{index}.name"), &editor.name)?;
            editor
                .layout()
                .check()
                .map_err(|cause| (format!("editors.{index}"), cause))?;
        }
        let found = layout::pool(&self.applications, self.layouts, self.layout_seed).len();
        require(
            found == self.layouts,
            "layouts",
            format_args!("these applications have only {found} distinct layouts"),
        )
    }
}
