//! Remembers what was predicted for each level, so that an edit to a large tree costs only the
//! levels that it changes.

use std::collections::HashMap;

use ndarray::Array2;
use tapsight_data::menu::{Input, Menu};

/// Everything is forgotten once the remembered levels have more items than this.
const MOST_ITEMS: usize = 20_000;

/// A level, the input, and the number of blocks or selections.
type Key = (Menu, Input, usize);

#[derive(Default)]
pub(super) struct Memo {
    pub blocks: HashMap<Key, Array2<f32>>,
    pub usage_ms: HashMap<Key, f32>,
}

impl Memo {
    pub fn trim(&mut self) {
        let levels = self.blocks.keys().chain(self.usage_ms.keys());
        if levels.map(|(level, ..)| level.items.len()).sum::<usize>() > MOST_ITEMS {
            *self = Self::default();
        }
    }
}
