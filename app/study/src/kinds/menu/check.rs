//! Refuses settings that a menu study cannot run with.

use std::fmt::Display;
use std::ops::RangeInclusive;

use tapsight_data::menu::{Organisation, SEPARATOR};

use super::settings::{Frequencies, MenuSettings};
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
            trials.push(in_a_block.saturating_mul(self.blocks as usize));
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

    fn check_items(&self, source: &MenuSource, phrases: Phrases) -> Result<(), Fault> {
        match source.items {
            Items::Fixed(index, menu) => {
                condition_name(format_args!("menus.{index}.name"), &menu.name)?;
                within(
                    format_args!("menus.{index}.row_height"),
                    source.row_height_px,
                    ROW_HEIGHTS_PX,
                )?;
                let path = format!("menus.{index}.items");
                within(&path, source.length(), LENGTHS)?;
                labels(path, menu.items.iter().filter(|item| *item != SEPARATOR))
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
