//! Menus and the runs of selections that people make in them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::card::MenuKind;
use crate::named_enum;

/// The most items in a menu that any reader accepts.
pub const MAX_ITEMS: usize = 200;
/// Ours: the expected time under a given usage is the mean over this many selections, from the
/// first on.
pub const USAGE_SELECTIONS: usize = 192;

/// Ours: a trial this many times as long as its sequence's median is a lapse, in which the person
/// did something else.
const LAPSE_MEDIANS: f64 = 10.0;
/// Ours: whatever the median, a trial up to the first of these is no lapse, and one over the second
/// is.
const LAPSE_BOUNDS_MS: [f64; 2] = [20_000.0, 60_000.0];
/// The rule of [`lapse_limit_ms`] in words.
pub const LAPSE_RULE: &str = "over 60 s, or over 20 s and ten times the person's median";

/// The longest time that is no lapse, in a sequence whose trials took `times_ms`.
pub fn lapse_limit_ms(mut times_ms: Vec<f64>) -> f64 {
    times_ms.sort_unstable_by(f64::total_cmp);
    let median_ms = times_ms
        .get(times_ms.len().saturating_sub(1) / 2)
        .copied()
        .unwrap_or(0.0);
    (LAPSE_MEDIANS * median_ms).clamp(LAPSE_BOUNDS_MS[0], LAPSE_BOUNDS_MS[1])
}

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
        MenuKind {
            organisation: self.organisation,
            input,
            length: self.labels.len(),
        }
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
    /// Only for a correct, usable trial. The others stay in the sequence, since the person saw
    /// them.
    pub time_ms: Option<f32>,
}

/// How much an earlier selection of an item sways the time of the current one (Li et al., Figure
/// 6).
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
