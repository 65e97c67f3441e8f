//! The time of a selection when some items are used more than others.

use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use tapsight_data::menu::{Input, Level, Menu, USAGE_SELECTIONS};
use tapsight_data::sequence::Trial;

use super::MenuModel;
use super::blocks::on_screen;
use super::orders::ORDERS;
use crate::Error;

/// A level, with the share of all selections that pass through it.
pub(super) struct UsedLevel {
    pub level: Level,
    pub share: f32,
}

impl UsedLevel {
    /// Every level of a menu. If no item has any use, all are chosen equally.
    pub fn all(menu: &Menu, input: Input) -> Vec<Self> {
        let mut menu = on_screen(menu, input);
        if menu
            .leaves()
            .iter()
            .all(|&leaf| menu.items[leaf].uses == 0.0)
        {
            menu.items.iter_mut().for_each(|item| item.uses = 1.0);
        }
        let uses = |level: &Level| level.menu.items.iter().map(|item| item.uses).sum::<f32>();
        let levels = menu.levels();
        let total = uses(&levels[0]);
        levels
            .into_iter()
            .map(|level| Self {
                share: uses(&level) / total,
                level,
            })
            .collect()
    }

    /// How many of a newcomer's first selections pass through the level.
    pub fn selections(&self) -> usize {
        ((self.share * USAGE_SELECTIONS as f32).round() as usize).max(1)
    }
}

/// The number of sequences that a mean is taken over. Short ones need more to reach every item.
pub(super) fn orders(selections: usize) -> usize {
    (96 / selections).clamp(ORDERS, 3 * ORDERS)
}

impl MenuModel {
    /// The mean time in ms over a newcomer's first [`USAGE_SELECTIONS`], with items chosen in
    /// proportion to their uses.
    pub fn predict_usage(&mut self, menu: &Menu, input: Input) -> Result<f32, Error> {
        let mut total_ms = 0.0;
        for used in UsedLevel::all(menu, input)
            .into_iter()
            .filter(|used| used.share > 0.0)
        {
            let selections = used.selections();
            let key = (used.level.menu, input, selections);
            let time_ms = match self.memo.usage_ms.get(&key) {
                Some(&known) => known,
                None => self.level_usage_ms(key.0.clone(), input, selections)?,
            };
            self.memo.usage_ms.insert(key, time_ms);
            total_ms += used.share * time_ms;
        }
        self.memo.trim();
        Ok(total_ms)
    }

    /// The mean time of a newcomer's first `selections` in one level.
    pub(super) fn level_usage_ms(
        &mut self,
        level: Menu,
        input: Input,
        selections: usize,
    ) -> Result<f32, Error> {
        // Sorting by label gives two arrangements of the same items the same selections, so that
        // any difference between them is not due to chance.
        let mut items = Vec::from_iter(0..level.items.len());
        items.sort_by_key(|&item| (&level.items[item].label, level.items[item].uses.to_bits()));
        // The running total of the uses. Evenly spaced points along this total pick each item in
        // proportion to its uses.
        let mut ends = Vec::new();
        for &item in &items {
            ends.push(ends.last().unwrap_or(&0.0) + f64::from(level.items[item].uses));
        }
        let last = items.len() - 1;
        let level = Arc::new(level);
        let orders = orders(selections);
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let sequence = |order: usize| {
            let offset = (order as f64 + 0.5) / orders as f64;
            let trial = |index: usize| {
                let along = (index as f64 + offset) / selections as f64 * ends[last];
                let target = items[ends.partition_point(|&end| end <= along).min(last)];
                Trial {
                    menu: level.clone(),
                    input,
                    target,
                    block: 1,
                    time_ms: None,
                }
            };
            let mut trials = Vec::from_iter((0..selections).map(trial));
            trials.shuffle(&mut rng);
            trials
        };
        let sequences = Vec::from_iter((0..orders).map(sequence));
        let times_ms = self.predict(&Vec::from_iter(sequences.iter().map(Vec::as_slice)))?;
        Ok(times_ms.iter().flatten().sum::<f32>() / (orders * selections) as f32)
    }
}
