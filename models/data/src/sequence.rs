//! The selections that a person makes in a menu, in order, and which of them count.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::menu::{Input, Menu, Organisation};

/// A trial that takes more than this many times its sequence's median is a lapse, in which the
/// person did something else. This rule is our own, not the paper's.
const LAPSE_MEDIANS: f64 = 10.0;

/// Whatever the median, a trial that takes no longer than the first bound is never a lapse, and one
/// that takes longer than the second always is. These bounds are also our own.
const LAPSE_BOUNDS_MS: [f64; 2] = [20_000.0, 60_000.0];

/// The rule of [`lapse_limit_ms`] in words.
pub const LAPSE_RULE: &str = "over 60 s, or over 20 s and ten times the person's median";

/// The longest time that does not count as a lapse, in a sequence whose trials took `times_ms`.
pub fn lapse_limit_ms(mut times_ms: Vec<f64>) -> f64 {
    times_ms.sort_unstable_by(f64::total_cmp);
    let median_ms = times_ms
        .get(times_ms.len().saturating_sub(1) / 2)
        .copied()
        .unwrap_or(0.0);
    (LAPSE_MEDIANS * median_ms).clamp(LAPSE_BOUNDS_MS[0], LAPSE_BOUNDS_MS[1])
}

/// One selection from a menu.
#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    pub menu: Arc<Menu>,
    pub input: Input,
    /// The index of the item that the person was asked for, where 0 is the top item.
    pub target: usize,
    /// The number of the trial's block, counted from 1.
    pub block: u32,
    /// `None` unless the trial was correct and usable. Trials without a time stay in the sequence,
    /// because the person still saw the menu in them.
    pub time_ms: Option<f32>,
}

/// How much an earlier selection of an item affects the time to select it now (Li et al., Figure
/// 6).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sway {
    pub organisation: Organisation,
    /// How far back the earlier selection is, where 1 is the item's most recent one.
    pub selections_ago: usize,
    /// The mean absolute derivative of the time with respect to the earlier selection's target
    /// flag.
    pub sway_ms: f32,
}

/// One run of trials, in order, over which a person learns.
#[derive(Debug, Clone, PartialEq)]
pub struct Sequence {
    pub participant: String,
    /// Whether the trials come from a simulation or a pilot run, rather than from a real
    /// participant.
    pub simulated: bool,
    pub trials: Vec<Trial>,
}

impl Sequence {
    pub fn times_ms(&self) -> impl Iterator<Item = f32> + Clone {
        self.trials.iter().filter_map(|trial| trial.time_ms)
    }
}
