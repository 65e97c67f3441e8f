//! Shares of people, and differences between such shares, with their 95% intervals.

use serde::Serialize;

use super::estimate::{ByPerson, Estimate, FEWEST_PEOPLE};

/// The standard normal distribution has 2.5% of its mass beyond this.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Proportion {
    pub count: usize,
    pub people: usize,
    /// The share in percent, with Wilson's interval.
    pub percent: Estimate,
}

impl Proportion {
    pub fn new(count: usize, people: usize) -> Self {
        let total = people as f64;
        let share = count as f64 / total;
        let centre = (count as f64 + Z * Z / 2.0) / (total + Z * Z);
        let margin = Z * (total * share * (1.0 - share) + Z * Z / 4.0).sqrt() / (total + Z * Z);
        let ends = [centre - margin, centre + margin].map(|end| 100.0 * end.clamp(0.0, 1.0));
        let percent = Estimate {
            value: (people > 0).then_some(100.0 * share),
            interval: (people >= FEWEST_PEOPLE).then_some(ends),
            p: None,
        };
        Self {
            count,
            people,
            percent,
        }
    }

    pub fn of(outcomes: &ByPerson<bool>) -> Self {
        Self::new(
            outcomes.values().filter(|&&did| did).count(),
            outcomes.len(),
        )
    }
}

/// The correlation between the same people's outcomes in two conditions, with Newcombe's correction
/// for continuity.
fn correlation(a: &ByPerson<bool>, b: &ByPerson<bool>) -> f64 {
    let count = |wanted: [bool; 2]| {
        a.iter()
            .filter(|&(person, &in_a)| [in_a, b[person]] == wanted)
            .count() as f64
    };
    let [both, only_a, only_b, neither] =
        [[true, true], [true, false], [false, true], [false, false]].map(count);
    let margins = (both + only_a) * (only_b + neither) * (both + only_b) * (only_a + neither);
    let excess = both * neither - only_a * only_b;
    let corrected = if excess > 0.0 {
        (excess - a.len() as f64 / 2.0).max(0.0)
    } else {
        excess
    };
    if margins > 0.0 {
        corrected / margins.sqrt()
    } else {
        0.0
    }
}

/// The share in `b` less that in `a`, in percentage points, with the interval that Newcombe (1998)
/// builds from the two Wilson intervals. If `paired`, only people who have both outcomes count.
pub fn difference(a: &ByPerson<bool>, b: &ByPerson<bool>, paired: bool) -> Estimate {
    let counted = |own: &ByPerson<bool>, other: &ByPerson<bool>| {
        let mut own = own.clone();
        own.retain(|person, _| !paired || other.contains_key(person));
        own
    };
    let in_a = counted(a, b);
    let in_b = counted(b, a);
    let [a, b] = [&in_a, &in_b].map(|outcomes| Proportion::of(outcomes).percent);
    let Some((value_a, value_b)) = a.value.zip(b.value) else {
        return Estimate::default();
    };
    let phi = if paired {
        correlation(&in_a, &in_b)
    } else {
        0.0
    };
    let combined = |x: f64, y: f64| (x * x - 2.0 * phi * x * y + y * y).max(0.0).sqrt();
    let value = value_b - value_a;
    let interval = a
        .interval
        .zip(b.interval)
        .map(|([low_a, high_a], [low_b, high_b])| {
            [
                value - combined(value_b - low_b, high_a - value_a),
                value + combined(high_b - value_b, value_a - low_a),
            ]
        });
    Estimate {
        value: Some(value),
        interval,
        p: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The outcomes of `people`, of whom those in `did` succeeded.
    fn outcomes(people: usize, did: impl Fn(usize) -> bool) -> ByPerson<bool> {
        (0..people).map(|person| (person, did(person))).collect()
    }

    fn ends(estimate: Estimate) -> String {
        let [low, high] = estimate.interval.unwrap();
        format!("{low:.2} {high:.2}")
    }

    #[test]
    fn the_intervals_are_those_of_newcombes_worked_examples() {
        assert_eq!(ends(Proportion::new(81, 263).percent), "25.53 36.62");
        assert_eq!(ends(Proportion::new(0, 20).percent), "0.00 16.11");
        let unpaired = difference(
            &outcomes(80, |person| person < 48),
            &outcomes(70, |person| person < 56),
            false,
        );
        assert_eq!(ends(unpaired), "5.24 33.39");
        let paired = difference(
            &outcomes(50, |person| !(36..48).contains(&person)),
            &outcomes(50, |person| person < 48),
            true,
        );
        assert_eq!(ends(paired), "5.69 34.04");
    }

    #[test]
    fn two_people_give_a_share_but_no_interval() {
        let two = outcomes(2, |_| true);
        assert_eq!(
            difference(&two, &outcomes(9, |_| false), true),
            Estimate {
                value: Some(-100.0),
                interval: None,
                p: None
            }
        );
    }
}
