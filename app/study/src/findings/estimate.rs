//! Means and differences over people, with their 95% intervals.

use std::collections::BTreeMap;

use serde::Serialize;
use tapsight_data::statistics::{p_of_t, t_95};

/// With fewer people than this, no interval is given. Two people would give one, but it would rest on
/// a single difference between them.
pub const FEWEST_PEOPLE: usize = 3;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Estimate {
    /// None if nobody has a value.
    pub value: Option<f64>,
    /// The 95% interval. None if there are too few people, or if their values do not vary.
    pub interval: Option<[f64; 2]>,
    /// The two-sided p against a true value of 0, if there is an interval.
    #[serde(skip)]
    pub p: Option<f64>,
}

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some((values[last / 2] + values[last.div_ceil(2)]) / 2.0)
}

/// A value for each of some people, by their index in the sample.
pub type ByPerson<T> = BTreeMap<usize, T>;

/// The square of the standard error of the mean, or None if there are too few values.
fn squared_error(values: &[f64]) -> Option<f64> {
    let centre = mean(values).filter(|_| values.len() >= FEWEST_PEOPLE)?;
    let count = values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    Some(squares / (count - 1.0) / count)
}

impl Estimate {
    fn new(value: Option<f64>, squared_error: Option<f64>, freedom: f64) -> Self {
        let without_interval = Self {
            value,
            ..Self::default()
        };
        let (Some(value), Some(error)) = (value, squared_error.map(f64::sqrt)) else {
            return without_interval;
        };
        // Equal values can differ by rounding, which must not pass for a very narrow interval.
        if !(error.is_finite() && error > 1e-9 * value.abs().max(1.0)) {
            return without_interval;
        }
        let margin = t_95(freedom) * error;
        Self {
            value: Some(value),
            interval: Some([value - margin, value + margin]),
            p: Some(p_of_t(value / error, freedom)),
        }
    }

    /// The mean, by Student's t. Given each person's difference, this is the paired t test.
    pub fn of_mean(values: &[f64]) -> Self {
        Self::new(
            mean(values),
            squared_error(values),
            values.len() as f64 - 1.0,
        )
    }

    /// The mean of `b` less that of `a`, and how many people it rests on in each. If `paired`, each
    /// person is compared with themselves.
    pub fn between(a: &ByPerson<f64>, b: &ByPerson<f64>, paired: bool) -> (Self, [usize; 2]) {
        if paired {
            let differences = Vec::from_iter(
                a.iter()
                    .filter_map(|(person, in_a)| Some(b.get(person)? - in_a)),
            );
            return (Self::of_mean(&differences), [differences.len(); 2]);
        }
        let [in_a, in_b] = [a, b].map(|values| Vec::from_iter(values.values().copied()));
        (Self::of_difference(&in_a, &in_b), [a.len(), b.len()])
    }

    /// Whether the interval leaves out 0.
    pub fn is_clear(self) -> bool {
        self.interval
            .is_some_and(|[low, high]| low > 0.0 || high < 0.0)
    }

    /// The mean of `b` less that of `a`, for two different sets of people, by Welch's t.
    pub fn of_difference(a: &[f64], b: &[f64]) -> Self {
        let difference = mean(b).zip(mean(a)).map(|(b, a)| b - a);
        let Some((error_a, error_b)) = squared_error(a).zip(squared_error(b)) else {
            return Self::new(difference, None, 0.0);
        };
        let share = |error: f64, values: &[f64]| error.powi(2) / (values.len() as f64 - 1.0);
        let freedom = (error_a + error_b).powi(2) / (share(error_a, a) + share(error_b, b));
        Self::new(difference, Some(error_a + error_b), freedom)
    }
}

/// Adjusts each p for the number of tests, by Holm's method. A None is not a test.
pub fn holm(ps: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut tests = Vec::from_iter(
        ps.iter()
            .enumerate()
            .filter_map(|(index, p)| Some((index, (*p)?))),
    );
    tests.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    let mut adjusted = vec![None; ps.len()];
    let mut highest: f64 = 0.0;
    for (rank, &(index, p)) in tests.iter().enumerate() {
        highest = highest.max(p * (tests.len() - rank) as f64).min(1.0);
        adjusted[index] = Some(highest);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Student's sleep data, for which the manual of R's `t.test` gives both tests.
    const FIRST: [f64; 10] = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
    const SECOND: [f64; 10] = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];

    fn rounded(estimate: Estimate) -> String {
        let [low, high] = estimate.interval.unwrap();
        format!("{low:.4} {high:.4} {:.4}", estimate.p.unwrap())
    }

    #[test]
    fn both_tests_give_the_textbook_results() {
        assert_eq!(
            rounded(Estimate::of_difference(&FIRST, &SECOND)),
            "-0.2055 3.3655 0.0794"
        );
        let differences = Vec::from_iter(SECOND.iter().zip(FIRST).map(|(b, a)| b - a));
        assert_eq!(
            rounded(Estimate::of_mean(&differences)),
            "0.7001 2.4599 0.0028"
        );
    }

    #[test]
    fn few_people_or_equal_values_give_no_interval() {
        for values in [&[][..], &[1.0], &[1.0, 2.0], &[0.1; 7]] {
            assert_eq!(Estimate::of_mean(values).interval, None);
            assert_eq!(Estimate::of_difference(values, values).interval, None);
        }
        assert_eq!(Estimate::of_difference(&FIRST, &[1.0]).interval, None);
    }

    #[test]
    fn holm_keeps_the_order_of_the_tests() {
        assert_eq!(
            holm(&[Some(0.04), None, Some(0.01), Some(0.03)]),
            [Some(0.06), None, Some(0.03), Some(0.06)]
        );
    }
}
