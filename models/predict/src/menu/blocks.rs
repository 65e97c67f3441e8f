//! The time of each item under the paper's design, in which each block has every item as its target
//! once, in random order.

use ndarray::Array2;
use tapsight_data::menu::{Input, Menu};

use super::MenuModel;
use super::orders::in_blocks;
use crate::Error;

/// The menu on the screen that goes with an input, unless its own fold is known.
pub(super) fn on_screen(menu: &Menu, input: Input) -> Menu {
    Menu {
        visible_rows: menu.visible_rows.or(Some(input.usual_visible_rows())),
        ..menu.clone()
    }
}

impl MenuModel {
    /// Predicts the time in ms as `[item, block]`, for each item that can be chosen. A nested item's
    /// time is the sum over the levels of its path.
    pub fn predict_blocks(
        &mut self,
        menu: &Menu,
        input: Input,
        blocks: usize,
    ) -> Result<Array2<f32>, Error> {
        // With one use for each item, a parent's uses are how often a block passes through it.
        let mut menu = on_screen(menu, input);
        menu.items.iter_mut().for_each(|item| item.uses = 1.0);
        let mut times_ms = Array2::zeros((menu.items.len(), blocks));
        for level in menu.levels() {
            let key = (level.menu, input, blocks);
            let own_ms = match self.memo.blocks.get(&key) {
                Some(known) => known.clone(),
                None => self.level_blocks(key.0.clone(), input, blocks)?,
            };
            for (&index, own_ms) in level.indices.iter().zip(own_ms.rows()) {
                for inside in menu.branch(index) {
                    times_ms.row_mut(inside).scaled_add(1.0, &own_ms);
                }
            }
            self.memo.blocks.insert(key, own_ms);
        }
        self.memo.trim();
        Ok(times_ms.select(ndarray::Axis(0), &menu.leaves()))
    }

    fn level_blocks(
        &mut self,
        level: Menu,
        input: Input,
        blocks: usize,
    ) -> Result<Array2<f32>, Error> {
        let repeats = Vec::from_iter(level.items.iter().map(|item| item.uses as usize));
        let sequences = in_blocks(level, &repeats, input, blocks);
        let times = self.predict(&Vec::from_iter(sequences.iter().map(Vec::as_slice)))?;
        let mut means = Array2::zeros((repeats.len(), blocks));
        for (trial, time_ms) in sequences.iter().flatten().zip(times.into_iter().flatten()) {
            means[[trial.target, trial.block as usize - 1]] +=
                time_ms / (sequences.len() * repeats[trial.target]) as f32;
        }
        Ok(means)
    }
}
