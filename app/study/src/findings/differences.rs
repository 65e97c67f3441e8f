//! The difference between each pair of conditions, in numbers and in a sentence.

use serde::Serialize;

use super::estimate::{ByPerson, Estimate, FEWEST_PEOPLE, holm};
use super::sample::{Group, Sample};
use crate::session::outcome::Outcome;
use crate::words::{duration, people};

/// Every difference is `b` less `a`.
#[derive(Debug, Clone, Serialize)]
pub struct Difference {
    pub a: String,
    pub b: String,
    /// Whether each person is compared with themselves.
    pub paired: bool,
    /// How many people's times are compared, in `a` and in `b`.
    pub people: [usize; 2],
    pub difference_ms: Option<f64>,
    pub low_ms: Option<f64>,
    pub high_ms: Option<f64>,
    pub p: Option<f64>,
    /// The p after Holm's correction for all the pairs' times.
    pub holm_p: Option<f64>,
    pub predicted_ms: Option<f64>,
    /// The difference in errors, in percentage points.
    pub errors: Estimate,
    pub sentence: String,
}

/// Compares one measure between two conditions. Also returns how many people it rests on in each.
fn compare(
    a: &Group,
    b: &Group,
    paired: bool,
    measure: fn(&Outcome) -> Option<f64>,
) -> (Estimate, [usize; 2]) {
    let values = |group: &Group| {
        ByPerson::from_iter(
            group
                .outcomes
                .iter()
                .filter_map(|(&person, outcome)| Some((person, measure(outcome)?))),
        )
    };
    Estimate::between(&values(a), &values(b), paired)
}

pub(super) fn of(sample: &Sample) -> Vec<Difference> {
    if !sample.definition().own.get().measures_time() {
        return Vec::new();
    }
    let has_errors = sample.definition().kind().profile().has_errors;
    let mut differences = Vec::new();
    for (index, a) in sample.groups.iter().enumerate() {
        for b in &sample.groups[index + 1..] {
            let paired = sample.are_paired(a, b);
            let (time, people) = compare(a, b, paired, |outcome| outcome.overall.mean_ms());
            let (predicted, _) = compare(a, b, paired, |outcome| outcome.predicted_ms);
            let (errors, _) = compare(a, b, paired, |outcome| outcome.overall.error_percent());
            differences.push(Difference {
                a: a.name.clone(),
                b: b.name.clone(),
                paired,
                people,
                difference_ms: time.value,
                low_ms: time.interval.map(|[low, _]| low),
                high_ms: time.interval.map(|[_, high]| high),
                p: time.p,
                holm_p: None,
                predicted_ms: predicted.value,
                errors: if has_errors {
                    errors
                } else {
                    Estimate::default()
                },
                sentence: String::new(),
            });
        }
    }
    let adjusted = holm(&Vec::from_iter(
        differences.iter().map(|difference| difference.p),
    ));
    for (difference, holm_p) in differences.iter_mut().zip(adjusted) {
        difference.holm_p = holm_p;
        difference.sentence =
            difference.time_in_words() + &difference.errors_in_words().unwrap_or_default();
    }
    differences
}

impl Difference {
    /// Whether the difference in time stands after the correction for several comparisons.
    pub fn is_clear(&self) -> bool {
        self.holm_p.is_some_and(|p| p < 0.05)
    }

    fn time_in_words(&self) -> String {
        let Self { a, b, .. } = self;
        let [in_a, in_b] = self.people;
        let (Some(difference_ms), Some(low_ms), Some(high_ms)) =
            (self.difference_ms, self.low_ms, self.high_ms)
        else {
            let cause = match self.paired {
                _ if in_a.min(in_b) >= FEWEST_PEOPLE => {
                    "the times do not vary between people".into()
                }
                true => format!(
                    "{} did both, and it takes at least {FEWEST_PEOPLE}",
                    people(in_a)
                ),
                false => format!(
                    "they have {in_a} and {}, and each needs at least {FEWEST_PEOPLE}",
                    people(in_b)
                ),
            };
            return format!("“{a}” against “{b}”: too few to say, since {cause}.");
        };
        let time = |time_ms: f64| duration(time_ms.abs(), high_ms.abs().max(low_ms.abs()));
        if low_ms <= 0.0 && high_ms >= 0.0 {
            let direction = if difference_ms < 0.0 {
                "faster"
            } else {
                "slower"
            };
            return format!(
                "There is no clear difference between “{a}” and “{b}”: “{b}” was {} {direction} (95% interval from {} faster to {} slower).",
                time(difference_ms),
                time(low_ms),
                time(high_ms)
            );
        }
        let ([faster, slower], [least_ms, most_ms]) = if difference_ms < 0.0 {
            ([b, a], [high_ms, low_ms])
        } else {
            ([a, b], [low_ms, high_ms])
        };
        let doubt = if self.is_clear() {
            ""
        } else {
            ", but among so many comparisons this may be chance"
        };
        format!(
            "“{faster}” was {} faster than “{slower}” (95% interval {} to {}){doubt}.",
            time(difference_ms),
            time(least_ms),
            time(most_ms)
        )
    }

    /// A further sentence, if the interval of the difference in errors leaves out 0.
    fn errors_in_words(&self) -> Option<String> {
        let [low, high] = self.errors.interval.filter(|_| self.errors.is_clear())?;
        let (worse, least, most) = if low > 0.0 {
            (&self.b, low, high)
        } else {
            (&self.a, -high, -low)
        };
        let points = self.errors.value?.abs();
        Some(format!(
            " “{worse}” had more errors, by {points:.1} percentage points ({least:.1} to {most:.1})."
        ))
    }
}

pub(super) fn note_on_several(differences: &[Difference]) -> Option<String> {
    let count = differences
        .iter()
        .filter(|difference| difference.p.is_some())
        .count();
    (count > 1).then(|| {
        format!(
            "These are {count} comparisons, and each interval holds for one alone. So some may leave out 0 by chance. A \
             difference in time is marked as possible chance if it does not survive Holm's correction for multiple comparisons."
        )
    })
}
