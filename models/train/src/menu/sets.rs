//! The sequences that a model is trained or scored on: choosing them, dividing them into folds, and
//! scoring them.

use tapsight_data::sequence::{Sequence, Trial};

use super::baselines::Baseline;
use super::scores::Scored;
use crate::{Dataset, Error, people};

/// Each dataset's sequences that have any time to learn from.
pub fn timed(datasets: &[Dataset<Sequence>]) -> Result<Vec<Vec<&Sequence>>, Error> {
    let has_times = |sequence: &&Sequence| sequence.times_ms().next().is_some();
    let sets: Vec<Vec<&Sequence>> = datasets
        .iter()
        .map(|set| set.items.iter().filter(has_times).collect())
        .collect();
    if sets.iter().all(Vec::is_empty) {
        return Err(Error::Data(
            "the tables have no correct, usable trial of under a minute".into(),
        ));
    }
    Ok(sets)
}

/// A hash by which a card recognises a sequence that its model was trained on.
pub fn digest(sequence: &Sequence) -> u32 {
    people::digest(sequence.times_ms().map(f64::from))
}

/// How many of the people have a sequence among a card's `seen`.
pub(super) fn people_among(seen: &[u32], sets: &[Vec<&Sequence>]) -> usize {
    let known = sets
        .iter()
        .flatten()
        .filter(|sequence| seen.binary_search(&digest(sequence)).is_ok());
    people::count(known.map(|sequence| sequence.participant.as_str()))
}

/// Assigns each participant to one of `folds` folds.
pub(super) fn deal<'a>(
    sets: &[Vec<&'a Sequence>],
    folds: usize,
    seed: u64,
) -> std::collections::HashMap<&'a str, usize> {
    people::deal(
        sets.iter()
            .map(|set| set.iter().map(|sequence| sequence.participant.as_str())),
        folds,
        seed,
    )
}

/// Predicts the `tested` sequences, and returns each with the index of its set. The baselines are fitted to
/// the rest of that set or, if there is no rest, to the tested sequences themselves.
pub(super) fn score<'a>(
    sets: &[Vec<&'a Sequence>],
    tested: impl Fn(&Sequence) -> bool,
    mut predict: impl FnMut(&[&[Trial]]) -> Result<Vec<Vec<f32>>, Error>,
) -> Result<Vec<(usize, Scored<'a>)>, Error> {
    let mut scored = Vec::new();
    for (index, set) in sets.iter().enumerate() {
        let (test, rest): (Vec<&Sequence>, Vec<&Sequence>) =
            set.iter().partition(|sequence| tested(sequence));
        let fitted_to = if rest.is_empty() { &test } else { &rest };
        let refitted = Baseline::refitted_sdp(fitted_to);
        let after_bailly = Baseline::after_bailly(fitted_to);
        let predicted = predict(&Vec::from_iter(
            test.iter().map(|sequence| sequence.trials.as_slice()),
        ))?;
        scored.extend(test.into_iter().zip(predicted).map(|(sequence, model)| {
            (
                index,
                Scored {
                    sequence,
                    predicted_ms: [
                        model,
                        Baseline::published_sdp().predict(sequence),
                        refitted.predict(sequence),
                        after_bailly.predict(sequence),
                    ],
                },
            )
        }));
    }
    Ok(scored)
}

pub(super) fn of_set<'a>(scored: &'a [(usize, Scored<'a>)], set: usize) -> Vec<&'a Scored<'a>> {
    scored
        .iter()
        .filter(|(index, _)| *index == set)
        .map(|(_, scored)| scored)
        .collect()
}
