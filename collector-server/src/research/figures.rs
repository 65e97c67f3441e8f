//! The papers' figures for a study, as means over its people.

use std::collections::{BTreeMap, BTreeSet};

use tapsight_data::recording::Group;
use tapsight_study::definition::Definition;
use tapsight_study::derive::Status;
use tapsight_study::research::{Figures, Mean, Measure, Series};

use super::reader::Reading;

/// Student's t for a 95% interval, to within 1%.
fn t_95(people: f64) -> f64 {
    match people - 1.0 {
        ..1.5 => 12.71,
        ..2.5 => 4.30,
        ..3.5 => 3.18,
        freedom => 1.96 + 2.372 / freedom + 3.5 / freedom.powi(2),
    }
}

fn mean([count, sum, squares]: [f64; 3]) -> Option<Mean> {
    let variance = ((squares - sum * sum / count) / (count - 1.0)).max(0.0);
    let margin = (count > 1.0).then(|| (t_95(count) * (variance / count).sqrt()) as f32);
    (count > 0.0).then_some(Mean { value: (sum / count) as f32, margin, people: count as usize })
}

/// Of the participants or, with `rehearsal`, of the pilots and simulated sessions. The two are never mixed.
/// Nor are the forms that a menu has had under one name: each goes by the first of `revisions` that has it.
pub fn figures(reading: &Reading, revisions: &BTreeMap<u32, Definition>, rehearsal: bool) -> Figures {
    let wanted = reading.sessions.iter().filter(|(session, _)| {
        let facts = &session.facts;
        (facts.simulated || facts.pilot) == rehearsal && facts.excluded.is_none() && session.status != Status::Withdrawn
    });
    let read = Vec::from_iter(wanted.clone().filter_map(|(session, digest)| Some((session, digest.as_ref()?))));
    let mut sums: BTreeMap<_, Vec<[f64; 3]>> = BTreeMap::new();
    let mut forms = BTreeMap::new();
    let curves = read.iter().flat_map(|(session, digest)| digest.curves.iter().map(|it| (session.facts.revision, it)));
    for (revision, curve) in curves {
        let form = *forms.entry((&curve.name, revision)).or_insert_with(|| {
            revisions.iter().find(|(_, study)| study.has_same_menu(&revisions[&revision], &curve.name)).map(|it| *it.0)
        });
        // Shorter names first puts a menu of 8 before one of 12.
        let order = if curve.measure == Measure::Dwell { 0 } else { curve.name.len() };
        let sums = sums.entry((curve.measure, order, &curve.name, form, curve.predicted)).or_default();
        sums.resize(sums.len().max(curve.values.len()), [0.0; 3]);
        for ([count, sum, squares], value) in
            sums.iter_mut().zip(&curve.values).filter_map(|(sums, value)| Some((sums, f64::from((*value)?))))
        {
            (*count, *sum, *squares) = (*count + 1.0, *sum + value, *squares + value * value);
        }
    }
    let series = sums.into_iter().filter(|(_, sums)| !sums.is_empty());
    let has_other_form = |name, form| forms.iter().any(|(&(other, _), &its)| other == name && its != form);
    let series = series.map(|((measure, _, name, form, predicted), sums)| Series {
        measure,
        name: match form {
            Some(revision) if has_other_form(name, form) => format!("{name}, revision {revision}"),
            _ => name.clone(),
        },
        predicted,
        means: sums.into_iter().map(mean).collect(),
    });
    let with_task = read.iter().filter(|(_, digest)| digest.has_task);
    let editor = BTreeSet::from([Group::Content, Group::Finish]);
    let caution = reading.card.as_ref().and_then(|card| match with_task.clone().next() {
        Some(_) => (!card.has_seen_together(&editor))
            .then(|| "The model has seen nobody's gaze in an editor, so its shares are an extrapolation.".into()),
        None => card.caution(read.iter().flat_map(|(_, digest)| digest.menus.iter().copied())),
    });
    Figures {
        people: read.iter().filter(|(_, digest)| !digest.curves.is_empty()).count(),
        unread: wanted.count() - read.len(),
        caution,
        example: with_task.min_by_key(|(session, _)| !session.has_gaze).map(|(session, _)| session.facts.id.clone()),
        series: series.collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_follow_the_tables_of_t() {
        for (people, t) in [(2.0, 12.706), (5.0, 2.776), (6.0, 2.571), (11.0, 2.228), (31.0, 2.042)] {
            assert!((t_95(people) / t - 1.0).abs() < 0.01, "{people}");
        }
        let Mean { value, margin, people } = mean([2.0, 4.0, 10.0]).unwrap();
        assert_eq!((value, margin, people), (2.0, Some(12.71), 2));
    }
}
