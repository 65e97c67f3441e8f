//! The data behind a study's charts: each session's curves, averaged over people.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tapsight_data::card::{Card, Case};
use tapsight_data::menu::Input;
use tapsight_data::statistics::t_95;

use super::digest::{Cohort, DigestedSession};
use super::revisions::{Forms, Revisions};
use crate::kinds::Measure;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// How many trials are left out for taking too long.
    pub lapses: usize,
    pub people: usize,
    /// How many sessions' logs have not been read yet.
    pub unread: usize,
    /// A warning, if the predictions go beyond the data that the model was trained on.
    pub caution: Option<String>,
    /// The ID of a session to plot over time as an example. One with gaze is preferred.
    pub example: Option<String>,
    pub series: Vec<Series>,
}

/// One line of a figure, with a mean for each place along its axis.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub measure: Measure,
    pub name: String,
    pub predicted: bool,
    pub means: Vec<Option<Mean>>,
}

/// A mean over people.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    pub value: f32,
    /// Half the width of the 95% confidence interval, or None if there is only one person.
    pub margin: Option<f32>,
    pub people: usize,
}

/// Identifies one line of a figure. Lines are sorted by these fields, and drawn in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Line<'a> {
    measure: Measure,
    rank: usize,
    name: &'a str,
    /// The first revision of the study that has the stimulus in this form. It separates stimuli
    /// that share a name but were changed by a revision.
    form: Option<u32>,
    input: Option<Input>,
    predicted: bool,
}

impl Line<'_> {
    /// The line's name, followed by its revision or input if other lines have the same name.
    fn title(&self, all: &[Line]) -> String {
        let namesakes = || all.iter().filter(|other| other.name == self.name);
        let has_other_form = namesakes().any(|other| other.form != self.form);
        let has_other_input =
            namesakes().any(|other| other.form == self.form && other.input != self.input);
        let revision = self
            .form
            .filter(|_| has_other_form)
            .map(|revision| format!("revision {revision}"));
        let input = self
            .input
            .filter(|_| has_other_input)
            .map(|input| input.to_string());
        Vec::from_iter(
            [self.name.to_string()]
                .into_iter()
                .chain(revision)
                .chain(input),
        )
        .join(", ")
    }
}

/// Sums over people of the value at one place on a line.
#[derive(Clone, Copy, Default)]
struct Sums {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Sums {
    fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
    }

    fn mean(self) -> Option<Mean> {
        let Self {
            count,
            sum,
            squares,
        } = self;
        let variance = ((squares - sum * sum / count) / (count - 1.0)).max(0.0);
        let margin = (count > 1.0).then(|| (t_95(count - 1.0) * (variance / count).sqrt()) as f32);
        (count > 0.0).then_some(Mean {
            value: (sum / count) as f32,
            margin,
            people: count as usize,
        })
    }
}

impl Figures {
    /// Computes the figures of a cohort. `card` describes the model that made the predictions.
    pub fn of(
        sessions: &[DigestedSession],
        revisions: &Revisions,
        card: Option<&Card>,
        cohort: Cohort,
    ) -> Self {
        let is_wanted = |session: &&DigestedSession| cohort.has(session.facts) && session.is_kept();
        let wanted = Vec::from_iter(sessions.iter().filter(is_wanted));
        let digests = Vec::from_iter(wanted.iter().filter_map(|session| session.digest));
        let has_recording = |session: &&&DigestedSession| {
            let mut cases = session.digest.iter().flat_map(|digest| &digest.cases);
            cases.any(|case| matches!(case, Case::Attention(_)))
        };
        let example = wanted
            .iter()
            .filter(has_recording)
            .min_by_key(|session| !session.has_gaze);
        Self {
            lapses: digests.iter().map(|digest| digest.lapses).sum(),
            people: digests
                .iter()
                .filter(|digest| !digest.curves.is_empty())
                .count(),
            unread: wanted.len() - digests.len(),
            caution: card
                .and_then(|card| card.caution_for(digests.iter().flat_map(|digest| &digest.cases))),
            example: example.map(|session| session.facts.id.clone()),
            series: mean_series(&wanted, revisions),
        }
    }
}

/// Averages the sessions' curves. Curves of different inputs are averaged separately, and so are
/// those of a stimulus that a revision changed without renaming it.
fn mean_series(sessions: &[&DigestedSession], revisions: &Revisions) -> Vec<Series> {
    let mut forms = Forms::new(revisions);
    let mut sums_by_line: BTreeMap<Line, Vec<Sums>> = BTreeMap::new();
    for session in sessions {
        let revision = session.facts.revision;
        for curve in session.digest.iter().flat_map(|digest| &digest.curves) {
            let name = curve.name.as_str();
            let form = forms.of(revision, name);
            let line = Line {
                measure: curve.measure,
                rank: curve.rank,
                name,
                form,
                input: curve.input,
                predicted: curve.predicted,
            };
            let sums = sums_by_line.entry(line).or_default();
            sums.resize(sums.len().max(curve.values.len()), Sums::default());
            for (sums, value) in sums.iter_mut().zip(&curve.values) {
                if let Some(value) = *value {
                    sums.add(value.into());
                }
            }
        }
    }

    let lines = Vec::from_iter(sums_by_line.keys().copied());
    sums_by_line.retain(|_, sums| !sums.is_empty());
    let series = |(line, sums): (Line, Vec<Sums>)| Series {
        measure: line.measure,
        name: line.title(&lines),
        predicted: line.predicted,
        means: sums.into_iter().map(Sums::mean).collect(),
    };
    sums_by_line.into_iter().map(series).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_of_two_people_has_the_margin_of_one_degree_of_freedom() {
        let Mean {
            value,
            margin,
            people,
        } = Sums {
            count: 2.0,
            sum: 4.0,
            squares: 10.0,
        }
        .mean()
        .unwrap();
        assert_eq!((value, people), (2.0, 2));
        assert!((margin.unwrap() - 12.706).abs() < 0.001);
    }
}
