//! Refuses settings that a menu study cannot run with.

use std::fmt::Display;
use std::ops::RangeInclusive;

use tapsight_data::ReadError;
use tapsight_data::menu::{MAX_ITEMS, Menu, Organisation, SEPARATOR};

use super::settings::{FixedMenu, Frequencies, MenuSettings};
use super::sources::{Items, MenuSource, Pool};
use crate::phrases::{Phrase, Phrases, labels_in};
use crate::session::checks::{Fault, choice, condition_name, distinct, require, within};
use crate::session::settings::{Design, SharedSettings};

const LENGTHS: RangeInclusive<usize> = 2..=64;

const ROW_HEIGHTS_PX: RangeInclusive<f32> = 16.0..=120.0;
const MOST_ROW_HEIGHTS: usize = 10;
const MOST_CONDITIONS: usize = 200;
/// The most trials that one person may be given, which is about ten hours of tapping.
const MAX_TRIALS: usize = 20_000;

const MAX_LABEL_CHARACTERS: usize = 60;
const MOST_TASKS: usize = 100;
const MAX_PROMPT_CHARACTERS: usize = 300;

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

impl MenuSettings {
    pub(super) fn check_values(&self, study: &SharedSettings) -> Result<(), Fault> {
        choice("lengths", &self.lengths)?;
        choice("organisations", &self.organisations)?;
        for (index, &length) in self.lengths.iter().enumerate() {
            within(format_args!("lengths.{index}"), length, LENGTHS)?;
        }
        within("blocks", self.blocks, 1..=1000)?;
        let heights_px = self.row_height.all();
        require(
            (1..=MOST_ROW_HEIGHTS).contains(&heights_px.len()),
            "row_height",
            format_args!("expected 1 to {MOST_ROW_HEIGHTS} heights"),
        )?;
        distinct("row_height", heights_px.iter().map(f32::to_string))?;
        heights_px
            .iter()
            .try_for_each(|&px| within("row_height", px, ROW_HEIGHTS_PX))?;
        within("practice_trials", self.practice_trials, 0..=100)?;
        within("menus", self.menus.len(), 0..=100)?;
        labels("labels", self.labels.iter())?;
        labels("groups", self.groups.iter().flatten())?;
        let practice = labels_in(study.phrases().get(Phrase::PracticeLabels));
        let practice_path = format!("texts.{}", Phrase::PracticeLabels);
        labels(&practice_path, practice.iter())?;
        require(
            practice.len() >= 2,
            practice_path,
            "needs at least two labels, with commas between them",
        )?;

        (0..)
            .zip(&self.menus)
            .try_for_each(|(index, menu)| check_fixed(index, menu))?;
        self.check_tasks()?;

        let sources = self.sources();
        distinct("menus", sources.iter().map(|source| &source.name))?;
        require(
            sources.len() <= MOST_CONDITIONS,
            "row_height",
            format_args!(
                "gives {} conditions; the limit is {MOST_CONDITIONS}",
                sources.len()
            ),
        )?;
        let mut trials = Vec::new();
        for source in &sources {
            self.check_items(source, study.phrases())?;
            check_counts(source)?;
            let in_a_block: usize = source
                .counts()
                .iter()
                .map(|&count| count as usize)
                .fold(0, usize::saturating_add);
            trials.push(if self.tasks.is_empty() {
                in_a_block.saturating_mul(self.blocks as usize)
            } else {
                self.tasks.len()
            });
        }

        let total = match study.design {
            Design::Between => trials.into_iter().max().unwrap_or(0),
            Design::Within => trials.into_iter().fold(0, usize::saturating_add),
        };
        require(
            total <= MAX_TRIALS,
            "blocks",
            format_args!("gives one person {total} trials; the limit is {MAX_TRIALS}"),
        )
    }

    fn check_tasks(&self) -> Result<(), Fault> {
        within("tasks", self.tasks.len(), 0..=MOST_TASKS)?;
        require(
            self.tasks.is_empty() || !self.menus.is_empty(),
            "tasks",
            "a tree test needs a menu of your own",
        )?;
        distinct("tasks", self.tasks.iter().map(|task| &task.prompt))?;
        let menus = Vec::from_iter(self.menus.iter().map(FixedMenu::menu));
        for (index, task) in self.tasks.iter().enumerate() {
            let has_room = !task.prompt.trim().is_empty()
                && task.prompt.chars().count() <= MAX_PROMPT_CHARACTERS;
            require(
                has_room,
                format_args!("tasks.{index}.prompt"),
                format_args!("must have 1 to {MAX_PROMPT_CHARACTERS} characters"),
            )?;
            let path = format!("tasks.{index}.answers");
            within(&path, task.answers.len(), 1..=100)?;
            for answer in &task.answers {
                let most = menus
                    .iter()
                    .map(|menu| menu.leaves_called(answer).len())
                    .max()
                    .unwrap_or(0);
                require(
                    most > 0,
                    &path,
                    format_args!(
                        "{answer:?} is no item that can be chosen; write a path such as \"Display > Theme\""
                    ),
                )?;
                require(
                    most == 1,
                    &path,
                    format_args!("{answer:?} is in several places; write its whole path"),
                )?;
            }
            for (fixed, menu) in self.menus.iter().zip(&menus) {
                require(
                    !task.on(menu).answers.is_empty(),
                    &path,
                    format_args!("has no answer in the menu {:?}", fixed.name),
                )?;
            }
        }
        Ok(())
    }

    fn check_items(&self, source: &MenuSource, phrases: Phrases) -> Result<(), Fault> {
        match source.items {
            Items::Fixed(index, menu) => {
                condition_name(format_args!("menus.{index}.name"), &menu.name)?;
                within(
                    format_args!("menus.{index}.row_height"),
                    source.row_height_px,
                    ROW_HEIGHTS_PX,
                )
            }
            Items::Drawn {
                organisation,
                length,
            } => {
                let is_ungrouped = organisation == Organisation::Semantic
                    && self.groups.is_empty()
                    && !self.labels.is_empty();
                require(
                    !is_ungrouped,
                    "labels",
                    "semantic menus need their labels in groups",
                )?;
                let Pool { sets, path } = self.pool(organisation, phrases);
                labels(&path, sets.iter().flatten())?;
                let count: usize = sets.iter().map(Vec::len).sum();
                require(
                    count >= length,
                    path,
                    format_args!("has {count} labels, too few for a menu of {length}"),
                )
            }
        }
    }
}

fn read_fixed(index: usize, fixed: &FixedMenu) -> Result<Menu, Fault> {
    let path = format!(
        "menus.{index}.{}",
        if fixed.tree.is_some() {
            "tree"
        } else {
            "items"
        }
    );
    require(
        fixed.tree.is_none() || fixed.items.is_empty(),
        &path,
        "give either items or a tree, not both",
    )?;
    let menu = fixed.read().map_err(|error| match error {
        ReadError::Line { line, cause } => {
            Fault::new(&path, format_args!("in its line {line}, {cause}"))
        }
        ReadError::File(cause) => Fault::new(&path, cause),
    })?;
    within(&path, menu.items.len(), 2..=MAX_ITEMS)?;
    labels(&path, fixed.items.iter().filter(|item| *item != SEPARATOR))?;
    for item in &menu.items {
        labels(&path, [&item.label].into_iter())?;
        labels(
            &path,
            [&item.heading]
                .into_iter()
                .filter(|heading| !heading.is_empty()),
        )?;
    }
    Ok(menu)
}

fn check_fixed(index: usize, fixed: &FixedMenu) -> Result<(), Fault> {
    let menu = read_fixed(index, fixed)?;
    let checked = fixed
        .organisation
        .map_or(Ok(()), |claim| menu.check_claim(claim));
    checked.map_err(|cause| Fault::new(format_args!("menus.{index}.organisation"), cause))
}

fn check_counts(source: &MenuSource) -> Result<(), Fault> {
    let Frequencies::Counts(counts) = source.frequencies else {
        return Ok(());
    };
    let path = match source.items {
        Items::Fixed(index, menu) if menu.frequencies.is_some() => {
            format!("menus.{index}.frequencies")
        }
        _ => "frequencies".into(),
    };
    let length = source.length();
    require(
        counts.len() == length,
        &path,
        format_args!("has {} counts for {length} items", counts.len()),
    )?;
    require(
        counts.iter().any(|&count| count > 0),
        path,
        "every count is 0",
    )
}
