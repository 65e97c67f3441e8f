//! The paper's loss (Li et al., Eq. 3), and our corrections to the times and weights that go into
//! it.

use std::collections::BTreeMap;

use tapsight_data::menu::MenuKind;
use tapsight_data::sequence::{Sequence, Trial};

use super::network::FLOOR_MS;

/// How much of a person's own pace is taken out of their times, from 0 (none) to 1 (all).
const PACE_FORGIVEN: f32 = 0.8;

/// Fewer times than this say little about how much a person varies.
const ENOUGH_TIMES: usize = 20;
/// A sequence's weight may be at most this many times the median weight. Within any one table of
/// the reference data, the largest ratio is 7.
const MOST_WEIGHT: f32 = 10.0;

/// A sequence to train on, with the weight and the corrections for its loss.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub trials: &'a [Trial],
    /// The weight of the sequence's squared errors, which is `1 / c_s` in Eq. 3.
    pub weight: f32,
    /// The factor that the sequence's times are multiplied by.
    scale: f32,
    /// How much of the person's own pace is taken out: 0, or `PACE_FORGIVEN` after [`correct`].
    forgiven: f32,
}

/// Makes examples whose times are not yet corrected. Unlike the paper, we treat every sequence as
/// varying by at least a tenth of its mean, since a short or flat one would otherwise outweigh all
/// the others.
pub fn examples<'a>(sequences: impl IntoIterator<Item = &'a Sequence>) -> Vec<Example<'a>> {
    let example = |sequence: &'a Sequence| {
        let count = sequence.times_ms().count().max(1) as f32;
        let mean_ms = sequence.times_ms().sum::<f32>() / count;
        let squares: f32 = sequence
            .times_ms()
            .map(|time_ms| (time_ms - mean_ms).powi(2))
            .sum();
        let least = count.max(ENOUGH_TIMES as f32) * (0.1 * mean_ms).powi(2);
        Example {
            trials: &sequence.trials,
            weight: 1.0 / squares.max(least).max(1.0),
            scale: 1.0,
            forgiven: 0.0,
        }
    };
    sequences.into_iter().map(example).collect()
}

/// Keeps someone who left after a few trials, or who tapped without looking, from outweighing
/// everyone else.
fn limit_weights(examples: &mut [Example]) {
    let is_long = |example: &Example| {
        example
            .trials
            .iter()
            .filter(|trial| trial.time_ms.is_some())
            .count()
            >= ENOUGH_TIMES
    };
    let mut weights = Vec::from_iter(
        examples
            .iter()
            .filter(|example| is_long(example))
            .map(|example| example.weight),
    );
    weights.sort_by(f32::total_cmp);
    let Some(&median) = weights.get(weights.len().saturating_sub(1) / 2) else {
        return;
    };
    for example in examples {
        let most = if is_long(example) {
            MOST_WEIGHT * median
        } else {
            median
        };
        example.weight = example.weight.min(most);
    }
}

/// Applies our own corrections for real people's times, which the paper does not make.
///
/// Eq. 3 favours people whose times vary little. They tend to be the quick ones, so a model fitted
/// by it predicts times that are too short. The times on each kind of menu are therefore scaled so
/// that their weighted mean equals their plain mean.
///
/// Most of each person's own pace is also taken out, since no model can know it. If it were left
/// in, the network would learn to recognise people, and the pace of a few held-out people would
/// decide when training stops.
pub fn correct(examples: &mut [Example]) {
    limit_weights(examples);
    let kind = |example: &Example| example.trials[0].menu.kind(example.trials[0].input);
    let mut sums: BTreeMap<MenuKind, [f64; 4]> = BTreeMap::new();
    for example in examples.iter() {
        let sums = sums.entry(kind(example)).or_default();
        let weight = f64::from(example.weight);
        for time_ms in example
            .trials
            .iter()
            .filter_map(|trial| trial.time_ms)
            .map(f64::from)
        {
            sums.iter_mut()
                .zip([time_ms, 1.0, weight * time_ms, weight])
                .for_each(|(sum, term)| *sum += term);
        }
    }
    for example in examples {
        let [total_ms, count, weighted_ms, weights] = sums[&kind(example)];
        example.scale = ((total_ms / count) / (weighted_ms / weights)) as f32;
        example.forgiven = PACE_FORGIVEN;
    }
}

impl Example<'_> {
    /// The trials in `range`, or as many of them as there are.
    pub fn window(mut self, range: std::ops::Range<usize>) -> Self {
        self.trials =
            &self.trials[range.start.min(self.trials.len())..range.end.min(self.trials.len())];
        self
    }

    /// The factor to multiply the observed times by, given the network's predictions. It combines
    /// `scale` with taking out the person's pace. Less is taken out if there are only a few trials,
    /// since they say little about the pace.
    pub fn factor(&self, predicted_ms: impl Iterator<Item = f32>) -> f32 {
        let timed = self
            .trials
            .iter()
            .zip(predicted_ms)
            .filter_map(|(trial, predicted)| Some([trial.time_ms?, predicted.max(FLOOR_MS), 1.0]));
        let [observed, predicted, count] = timed.fold([1.0, 1.0, 0.0], |sums, terms| {
            std::array::from_fn(|at| sums[at] + terms[at])
        });
        self.scale / (self.scale * observed / predicted).powf(self.forgiven * count / (count + 5.0))
    }

    /// The weighted sum of squared errors. The predictions are scaled to the person's pace, rather
    /// than the times to the network's, so that a network cannot lower the loss by predicting short
    /// times.
    pub fn loss(&self, predicted_ms: &[f32]) -> f32 {
        let factor = self.factor(predicted_ms.iter().copied());
        let errors = self
            .trials
            .iter()
            .zip(predicted_ms)
            .filter_map(|(trial, predicted)| Some(trial.time_ms? - predicted / factor));
        self.weight * errors.map(|error| error * error).sum::<f32>()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tapsight_data::menu::{Input, Menu, Organisation};

    use super::*;

    #[test]
    fn the_loss_is_one_less_r_squared_and_skips_trials_without_a_time() {
        let menu = Arc::new(Menu::from_labels(
            vec![String::new(); 2],
            Organisation::Unordered,
        ));
        let trial = |time_ms| Trial {
            menu: menu.clone(),
            input: Input::Touch,
            target: 0,
            block: 1,
            time_ms,
        };
        let trials = [Some(1000.0), None, Some(2000.0), Some(3000.0)]
            .map(trial)
            .to_vec();
        let sequence = Sequence {
            participant: "p".into(),
            simulated: true,
            trials,
        };
        assert_eq!(
            examples([&sequence])[0].loss(&[1500.0, 9e9, 2000.0, 2500.0]),
            0.25
        );
    }
}
