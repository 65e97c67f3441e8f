//! Refuses settings that a menu study cannot run with.

use std::fmt::Display;
use std::ops::RangeInclusive;

use tapsight_data::menu::{Organisation, SEPARATOR};

use super::settings::{Frequencies, MenuSettings, MenuSource};
use crate::session::checks::{Fault, choice, condition_name, distinct, require, within};
use crate::session::settings::Design;

const LENGTHS: RangeInclusive<usize> = 2..=64;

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
    pub(super) fn check_values(&self, design: Design) -> Result<(), Fault> {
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
        for (index, source) in self.sources().into_iter().enumerate() {
            let length = source.length();
            let mut counts_path = "frequencies".to_string();
            match source {
                MenuSource::Fixed(menu) => {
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
                MenuSource::Drawn { organisation, .. } => {
                    let semantic = organisation == Organisation::Semantic;
                    let ungrouped = semantic && self.groups.is_empty() && !self.labels.is_empty();
                    require(
                        !ungrouped,
                        "labels",
                        "semantic menus need their labels in groups",
                    )?;
                    let pool: usize = self.pool(organisation).iter().map(Vec::len).sum();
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
            let frequencies = self.frequencies_in(source);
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
            let in_a_block: usize = frequencies
                .counts(length)
                .iter()
                .map(|&count| count as usize)
                .sum();
            trials.push(in_a_block.saturating_mul(self.blocks as usize));
        }
        let total = match design {
            Design::Between => trials.into_iter().max().unwrap_or(0),
            Design::Within => trials.into_iter().fold(0, usize::saturating_add),
        };
        require(
            total <= MAX_TRIALS,
            "blocks",
            format_args!("gives one person {total} trials; the limit is {MAX_TRIALS}"),
        )
    }
}
