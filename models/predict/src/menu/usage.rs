//! The time of a selection when some items are used more than others.

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tapsight_data::menu::{Input, Menu, USAGE_SELECTIONS};
use tapsight_data::sequence::Trial;

use super::MenuModel;
use super::model::ORDERS;
use crate::Error;

impl MenuModel {
    /// The mean time in ms over a newcomer's first [`USAGE_SELECTIONS`], with items chosen in
    /// proportion to their uses. If no item has any use, all are chosen equally.
    pub fn predict_usage(&mut self, menu: Menu, input: Input) -> Result<f32, Error> {
        let is_unused = menu.items.iter().all(|item| item.uses == 0.0);
        // Sorting by label gives two arrangements of the same items the same selections, so that
        // any difference between them is not due to chance.
        let mut items = Vec::from_iter(0..menu.items.len());
        items.sort_by_key(|&item| &menu.items[item].label);
        let add = |sum: &mut f64, &item: &usize| {
            *sum += if is_unused {
                1.0
            } else {
                f64::from(menu.items[item].uses)
            };
            Some(*sum)
        };
        // The running total of the uses. Evenly spaced points along this total pick each item in
        // proportion to its uses.
        let ends: Vec<f64> = items.iter().scan(0.0, add).collect();
        let menu = Arc::new(menu);
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let last = items.len() - 1;
        let sequence = |_| {
            let offset: f64 = rng.random();
            let trial = |index: usize| {
                let along = (index as f64 + offset) / USAGE_SELECTIONS as f64 * ends[last];
                let target = items[ends.partition_point(|&end| end <= along).min(last)];
                Trial {
                    menu: menu.clone(),
                    input,
                    target,
                    block: 1,
                    time_ms: None,
                }
            };
            let mut trials: Vec<Trial> = (0..USAGE_SELECTIONS).map(trial).collect();
            trials.shuffle(&mut rng);
            trials
        };
        let sequences: Vec<Vec<Trial>> = (0..ORDERS).map(sequence).collect();
        let times_ms = self.predict(&Vec::from_iter(sequences.iter().map(Vec::as_slice)))?;
        Ok(times_ms.iter().flatten().sum::<f32>() / (ORDERS * USAGE_SELECTIONS) as f32)
    }
}
