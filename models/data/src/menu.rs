//! Menus and the runs of selections that people make in them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::card::MenuKind;
use crate::named_enum;

/// The most items in a menu that any reader accepts.
pub const MAX_ITEMS: usize = 200;
/// Ours: the expected time under a given usage is the mean over this many selections, from the first on.
pub const USAGE_SELECTIONS: usize = 192;

named_enum! {
    pub enum Organisation { Unordered = "unordered", Alphabetical = "alphabetical", Semantic = "semantic" }
}

named_enum! {
    pub enum Input { Touch = "touch", Mouse = "mouse" }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Menu {
    /// Top first. A label is empty where the data does not have it.
    pub labels: Vec<String>,
    pub organisation: Organisation,
}

impl Menu {
    pub fn kind(&self, input: Input) -> MenuKind {
        MenuKind { organisation: self.organisation, input, length: self.labels.len() }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    pub menu: Arc<Menu>,
    pub input: Input,
    /// From 0, top first.
    pub target: usize,
    /// From 1.
    pub block: u32,
    /// Only for a correct, usable trial. The others stay in the sequence, since the person saw them.
    pub time_ms: Option<f32>,
}

/// How much an earlier selection of an item sways the time of the current one (Li et al., Figure 6).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sway {
    pub organisation: Organisation,
    /// 1 for the item's latest selection before this one.
    pub selections_ago: usize,
    /// The mean size of the time's derivative by that selection's target flag.
    pub sway_ms: f32,
}

/// One run of trials, in order, over which a person learns.
#[derive(Debug, Clone, PartialEq)]
pub struct Sequence {
    pub participant: String,
    pub simulated: bool,
    pub trials: Vec<Trial>,
}

impl Sequence {
    pub fn times_ms(&self) -> impl Iterator<Item = f32> + Clone {
        self.trials.iter().filter_map(|trial| trial.time_ms)
    }
}
