//! What all parts of the menu page share.

use std::sync::Arc;

use leptos::prelude::*;
use tapsight_data::menu::{Input, Menu, MenuKind};
use tapsight_data::model::Model;
use tapsight_project::Side;
use tapsight_project::menu::MenuDesign;

use crate::design::compare::Designs;
use crate::models::status::Prediction;
use crate::studio::Studio;

/// The number of blocks that are predicted. In a block, every item is selected once.
pub const BLOCKS: usize = 12;

/// What the model says of one menu.
#[derive(Clone, PartialEq)]
pub struct Forecast {
    pub menu: Menu,
    pub input: Input,
    /// The kind of each level.
    pub kinds: Vec<MenuKind>,
    /// The indices of the items that can be chosen.
    pub leaves: Vec<usize>,
    /// What the model cannot see in this menu, if anything.
    pub blind_spot: Option<String>,
    /// The predicted times, indexed like `leaves` and then by block.
    pub times_ms: Vec<Vec<f32>>,
    /// The mean time of a selection when items are chosen in proportion to their uses.
    pub usage_ms: f32,
}

impl Forecast {
    /// The time of an item's whole path in one block. A parent has none.
    pub fn time_ms(&self, item: usize, block: usize) -> Option<f32> {
        Some(self.times_ms[self.leaves.binary_search(&item).ok()?][block])
    }
}

/// One design's menu, or the error in its text, and what is predicted for it.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub menu: Memo<Result<Menu, String>>,
    pub forecast: RwSignal<Option<Arc<Forecast>>>,
    pub prediction: RwSignal<Prediction>,
}

#[derive(Clone, Copy)]
pub struct Page {
    pub studio: Studio,
    pub designs: Designs<MenuDesign>,
    pub input: Memo<Input>,
    pub outcomes: [Outcome; 2],
    /// The sheet that was read last, if several of its columns could hold the counts of uses.
    pub sheet: RwSignal<Option<Sheet>>,
}

impl Page {
    pub fn outcome(self, side: Side) -> Outcome {
        self.outcomes[side as usize]
    }

    /// The factors that turn a predicted time into the ends of the 90% interval for a mean over
    /// people.
    pub fn band(self) -> Option<[f32; 2]> {
        Some(self.studio.models.card(Model::Menu)?.spread?.mean)
    }

    pub fn forecasts(self) -> Vec<(Side, Arc<Forecast>)> {
        self.designs
            .sides()
            .iter()
            .filter_map(|&side| Some((side, self.outcome(side).forecast.get()?)))
            .collect()
    }

    /// Says which of the menus lie outside the model's evidence.
    pub fn caution(self) -> Option<String> {
        self.studio.models.card(Model::Menu)?.caution(
            self.forecasts()
                .into_iter()
                .flat_map(|(_, forecast)| forecast.kinds.clone()),
        )
    }
}

/// A file or pasted cells that went into a design.
#[derive(Clone)]
pub struct Sheet {
    pub name: String,
    pub text: String,
    pub side: Side,
    /// The columns that could hold the counts of uses. The column in use comes first.
    pub count_columns: Vec<String>,
}
