//! A trial as selections from single levels, which is how the table has it and the model reads it.

use std::sync::Arc;

use tapsight_data::menu::{Level, Menu};
use tapsight_data::sequence::Trial;

use super::plan::PlannedMenu;
use super::trial_row::{TrialRow, Visit};

/// A visit to a level that lies on the way to a right answer. No other level has a target.
#[derive(Clone, Copy)]
pub struct LevelSelection<'a> {
    pub trial: &'a TrialRow,
    pub visit: &'a Visit,
    /// The visit's number within its trial, from 1.
    pub number: usize,
    pub level: &'a Level,
    /// The target's place in the level.
    pub target: usize,
}

impl<'a> LevelSelection<'a> {
    /// `levels` are those of the `planned` menu.
    pub(super) fn all(
        trial: &'a TrialRow,
        planned: &PlannedMenu,
        levels: &'a [Level],
    ) -> Vec<Self> {
        let answers = planned
            .answers(&trial.planned)
            .iter()
            .filter(|&&answer| answer < planned.menu.items.len());
        let right = Vec::from_iter(answers.flat_map(|&answer| planned.menu.path(answer)));
        let selection = |(number, visit): (usize, &'a Visit)| {
            let level = levels.iter().find(|level| level.parent == visit.parent)?;
            // Where several items lead to an answer, the one that was chosen is the target.
            let chosen = visit
                .choice
                .map(|choice| choice.item)
                .filter(|item| right.contains(item));
            let target = chosen
                .iter()
                .chain(&right)
                .find_map(|&item| level.place_of(item))?;
            Some(Self {
                trial,
                visit,
                number,
                level,
                target,
            })
        };
        (1..).zip(&trial.visits).filter_map(selection).collect()
    }

    /// The chosen item's place in the level.
    pub fn chosen(self) -> Option<usize> {
        self.level.place_of(self.visit.choice?.item)
    }

    pub fn correct(self) -> bool {
        self.chosen() == Some(self.target)
    }

    /// Whether the time is one of finding a named item. In a tree test it is mostly one of thinking.
    pub fn usable(self) -> bool {
        self.trial.usable() && self.trial.planned.task.is_none()
    }

    /// The selection as the model reads it. `shown` is the level as the last selection showed it, and
    /// is shared if this one showed it alike.
    pub(super) fn for_model(self, shown: Option<&Arc<Menu>>) -> Trial {
        let visible_rows = self.visit.visible_rows;
        let menu = shown
            .filter(|menu| menu.visible_rows == visible_rows)
            .cloned();
        let time_ms = self
            .visit
            .time_ms()
            .filter(|_| self.correct() && self.usable());
        Trial {
            menu: menu.unwrap_or_else(|| {
                Arc::new(Menu {
                    visible_rows,
                    ..self.level.menu.clone()
                })
            }),
            input: self.trial.input,
            target: self.target,
            block: self.trial.planned.block,
            time_ms: time_ms.map(|time_ms| time_ms as f32),
        }
    }
}
