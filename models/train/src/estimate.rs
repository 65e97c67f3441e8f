//! Intervals from resampling people.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde::Serialize;

use crate::rounded;

const RESAMPLES: usize = 1000;

/// A figure and its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// Some figures for everyone, and for each of many draws of as many people. Figures taken from one are paired.
pub(crate) struct Resampled<T> {
    whole: T,
    draws: Vec<T>,
}

impl<T: Send> Resampled<T> {
    /// `figures` gets people by their index.
    pub fn new(people: usize, seed: u64, figures: impl Fn(&[usize]) -> T + Sync) -> Self {
        let draw = |index: usize| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(index as u64);
            figures(&Vec::from_iter((0..people).map(|_| rng.random_range(0..people))))
        };
        Self { whole: figures(&Vec::from_iter(0..people)), draws: (0..RESAMPLES).into_par_iter().map(draw).collect() }
    }

    pub fn estimate(&self, of: impl Fn(&T) -> Option<f64>) -> Option<Estimate> {
        let [low, high] = quantiles(self.draws.iter().filter_map(&of).collect(), [0.025, 0.975])?;
        Some(Estimate { value: rounded(of(&self.whole)?), low: rounded(low), high: rounded(high) })
    }
}

pub(crate) fn quantiles(mut values: Vec<f64>, shares: [f64; 2]) -> Option<[f64; 2]> {
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(shares.map(|share| values[(share * last as f64).round() as usize]))
}
