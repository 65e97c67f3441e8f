//! Confidence intervals by the jackknife, which computes a figure again with each person left out
//! in turn. Each interval is centred on its estimate.

use rayon::prelude::*;
use serde::Serialize;
use tapsight_data::statistics::t_95;

use crate::rounded;

/// With more people than this, they are divided into this many groups, and a whole group is left
/// out at a time.
const MOST_GROUPS: usize = 200;

/// A figure and its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// Some figures computed on everyone, and again with each person left out in turn. All the figures
/// share the same subsets of people, so a difference between two of them gets a paired interval.
pub(crate) struct Jackknife<T> {
    whole: T,
    parts: Vec<T>,
}

impl<T: Send> Jackknife<T> {
    /// `figures` is called with the indices of the people to include.
    pub fn new(people: usize, figures: impl Fn(&[usize]) -> T + Sync) -> Self {
        let groups = people.min(MOST_GROUPS);
        let without = |group: usize| {
            figures(&Vec::from_iter(
                (0..people).filter(|person| person % groups != group),
            ))
        };
        Self {
            whole: figures(&Vec::from_iter(0..people)),
            parts: (0..groups).into_par_iter().map(without).collect(),
        }
    }

    /// Estimates the figure that `of` picks out. With only one person, both ends of the interval
    /// are the figure itself.
    pub fn estimate(&self, of: impl Fn(&T) -> Option<f64>) -> Option<Estimate> {
        let value = of(&self.whole)?;
        let parts: Vec<f64> = self.parts.iter().filter_map(of).collect();
        let count = parts.len().max(1) as f64;
        let mean = parts.iter().sum::<f64>() / count;
        let squares: f64 = parts.iter().map(|part| (part - mean).powi(2)).sum();
        let margin = t_95(count - 1.0) * (squares * (count - 1.0) / count).sqrt();
        Some(Estimate {
            value: rounded(value),
            low: rounded(value - margin),
            high: rounded(value + margin),
        })
    }
}

pub(crate) fn quantiles(mut values: Vec<f64>, shares: [f64; 2]) -> Option<[f64; 2]> {
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(shares.map(|share| values[(share * last as f64).round() as usize]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_of_a_mean_is_students() {
        let values = [2.0, 4.0, 4.0, 5.0, 10.0];
        let mean = |people: &[usize]| {
            people.iter().map(|&person| values[person]).sum::<f64>() / people.len() as f64
        };
        let Estimate { value, low, high } = Jackknife::new(values.len(), mean)
            .estimate(|&mean| Some(mean))
            .unwrap();
        // The standard deviation is 3, and t is 2.776.
        assert!(
            value == 5.0 && (high - 8.725).abs() < 0.02 && (low - 1.275).abs() < 0.02,
            "{low} to {high}"
        );
    }
}
