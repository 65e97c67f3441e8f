//! The time of a selection when some items are used more than others.

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tapsight_data::menu::{Input, Menu, Trial, USAGE_SELECTIONS};

use super::{MenuModel, ORDERS};
use crate::Error;

impl MenuModel {
    /// The mean time in ms over a newcomer's first [`USAGE_SELECTIONS`], with items chosen in
    /// proportion to `uses`.
    pub fn predict_usage(&mut self, menu: Menu, input: Input, uses: &[f32]) -> Result<f32, Error> {
        // Going by label gives two orders of one menu the same selections, so that chance is no
        // part of their difference.
        let mut items = Vec::from_iter(0..menu.labels.len());
        items.sort_by_key(|&item| &menu.labels[item]);
        let add = |sum: &mut f64, &item: &usize| {
            *sum += f64::from(uses[item]);
            Some(*sum)
        };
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
