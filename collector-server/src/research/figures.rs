//! The papers' figures for a study, as means over its people.

use std::collections::BTreeMap;

use tapsight_data::menu::Input;
use tapsight_predict::metrics::t_95;
use tapsight_study::definition::Definition;
use tapsight_study::derive::Status;
use tapsight_study::research::{Figures, Mean, Measure, Series};

use super::digest::Curve;
use super::reader::Reading;

/// One line of a figure. Lines are drawn in the order of these fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Line<'a> {
    measure: Measure,
    rank: usize,
    name: &'a str,
    /// The first revision that has the menu in this form.
    form: Option<u32>,
    input: Option<Input>,
    predicted: bool,
}

impl Line<'_> {
    /// Its name, with whatever tells it from the others of that name.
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

fn mean([count, sum, squares]: [f64; 3]) -> Option<Mean> {
    let variance = ((squares - sum * sum / count) / (count - 1.0)).max(0.0);
    let margin = (count > 1.0).then(|| (t_95(count) * (variance / count).sqrt()) as f32);
    (count > 0.0).then_some(Mean {
        value: (sum / count) as f32,
        margin,
        people: count as usize,
    })
}

/// Of the participants or, with `rehearsal`, of the pilots and simulated sessions. The two are
/// never mixed. Nor are the forms that a menu has had under one name: each goes by the first of
/// `revisions` that has it. Nor are touch and mouse.
pub fn figures(
    reading: &Reading,
    revisions: &BTreeMap<u32, Definition>,
    rehearsal: bool,
) -> Figures {
    let wanted = reading.sessions.iter().filter(|(session, _)| {
        let facts = &session.facts;
        facts.is_participant() != rehearsal
            && facts.excluded.is_none()
            && session.status != Status::Withdrawn
    });
    let read = Vec::from_iter(
        wanted
            .clone()
            .filter_map(|(session, digest)| Some((session, digest.as_ref()?))),
    );
    let mut sums: BTreeMap<_, Vec<[f64; 3]>> = BTreeMap::new();
    let mut forms = BTreeMap::new();
    let curves = read
        .iter()
        .flat_map(|(session, digest)| digest.curves.iter().map(|it| (session.facts.revision, it)));
    for (revision, curve) in curves {
        let form = *forms.entry((&curve.name, revision)).or_insert_with(|| {
            revisions
                .iter()
                .find(|(_, study)| study.has_same_menu(&revisions[&revision], &curve.name))
                .map(|it| *it.0)
        });
        // Shorter names first puts a menu of 8 before one of 12.
        let rank = if curve.measure == Measure::Dwell {
            0
        } else {
            curve.name.len()
        };
        let &Curve {
            measure,
            input,
            predicted,
            ..
        } = curve;
        let sums = sums
            .entry(Line {
                measure,
                rank,
                name: &curve.name,
                form,
                input,
                predicted,
            })
            .or_default();
        sums.resize(sums.len().max(curve.values.len()), [0.0; 3]);
        for ([count, sum, squares], value) in sums
            .iter_mut()
            .zip(&curve.values)
            .filter_map(|(sums, value)| Some((sums, f64::from((*value)?))))
        {
            *count = *count + 1.0;
            *sum = *sum + value;
            *squares = *squares + value * value;
        }
    }
    let lines = Vec::from_iter(sums.keys().copied());
    let series = sums
        .into_iter()
        .filter(|(_, sums)| !sums.is_empty())
        .map(|(line, sums)| Series {
            measure: line.measure,
            name: line.title(&lines),
            predicted: line.predicted,
            means: sums.into_iter().map(mean).collect(),
        });
    let with_task = read
        .iter()
        .filter(|(_, digest)| !digest.situations.is_empty());
    let caution = reading.card.as_ref().and_then(|card| {
        let of_tasks =
            card.attention_caution(read.iter().flat_map(|(_, digest)| &digest.situations));
        of_tasks.or_else(|| {
            card.caution(
                read.iter()
                    .flat_map(|(_, digest)| digest.menus.iter().copied()),
            )
        })
    });
    Figures {
        lapses: read.iter().map(|(_, digest)| digest.lapses).sum(),
        people: read
            .iter()
            .filter(|(_, digest)| !digest.curves.is_empty())
            .count(),
        unread: wanted.count() - read.len(),
        caution,
        example: with_task
            .min_by_key(|(session, _)| !session.has_gaze)
            .map(|(session, _)| session.facts.id.clone()),
        series: series.collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_follow_the_tables_of_t() {
        for (people, t) in [
            (2.0, 12.706),
            (5.0, 2.776),
            (6.0, 2.571),
            (11.0, 2.228),
            (31.0, 2.042),
        ] {
            assert!((t_95(people) / t - 1.0).abs() < 0.01, "{people}");
        }
        let Mean {
            value,
            margin,
            people,
        } = mean([2.0, 4.0, 10.0]).unwrap();
        assert_eq!((value, margin, people), (2.0, Some(12.71), 2));
    }
}
