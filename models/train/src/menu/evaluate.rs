//! Scores a menu model on people's sequences, and compares it with the SDP (search, decision and
//! pointing) model and with the data's noise ceiling.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tapsight_data::menu::MenuKind;
use tapsight_data::sequence::Sequence;
use tapsight_predict::menu::MenuModel;

use super::Options;
use super::scores::{Cells, Scored, Scores};
use super::sets::{deal, of_set, people_among, score, timed};
use super::trainer::Trainer;
use crate::{Dataset, Error, Progress};

/// The refitted SDP is cross-validated with this many folds, so that each person is predicted from
/// other people's data.
const SDP_FOLDS: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    pub simulated: bool,
    /// The number of trials without a time, such as wrong and unusable ones. They stay in their
    /// sequences, but add nothing to the scores.
    pub unscored_trials: usize,
    /// How many of the people scored here were in the model's training data. Their scores make the
    /// model look better than it is.
    pub people_seen_in_training: usize,
    pub folds: Option<usize>,
    pub overall: Scores,
    pub by_source: BTreeMap<String, Scores>,
    pub by_organisation: BTreeMap<String, Scores>,
    pub by_length: BTreeMap<usize, Scores>,
}

/// Scores an existing model, without any training.
pub fn evaluate(
    model: &mut MenuModel,
    datasets: &[Dataset<Sequence>],
    seed: u64,
) -> Result<Report, Error> {
    let sets = timed(datasets)?;
    let fold_of = deal(&sets, SDP_FOLDS, seed);
    let mut scored = Vec::new();
    for fold in 0..SDP_FOLDS {
        let tested = |sequence: &Sequence| fold_of[sequence.participant.as_str()] == fold;
        scored.extend(score(&sets, tested, |sequences| {
            Ok(model.predict(sequences)?)
        })?);
    }
    Ok(Report {
        people_seen_in_training: people_among(&model.card.seen, &sets),
        ..report(datasets, &scored, seed)
    })
}

/// Scores the method of training: each fold of people is predicted by a model that was trained
/// without them.
pub fn cross_validate(
    datasets: &[Dataset<Sequence>],
    options: &Options,
    folds: usize,
    progress: Progress,
) -> Result<Report, Error> {
    let sets = timed(datasets)?;
    let trainer = Trainer::new(options, progress)?;
    let people_seen_in_training = trainer
        .parent
        .as_ref()
        .map_or(0, |card| people_among(&card.seen, &sets));
    let scored = trainer.cross_validate(&sets, folds)?;
    Ok(Report {
        folds: Some(folds),
        people_seen_in_training,
        ..report(datasets, &scored, options.seed)
    })
}

fn report(datasets: &[Dataset<Sequence>], scored: &[(usize, Scored)], seed: u64) -> Report {
    let all: Vec<&Scored> = scored.iter().map(|(_, scored)| scored).collect();
    let trials = || {
        datasets
            .iter()
            .flat_map(|set| &set.items)
            .flat_map(|sequence| &sequence.trials)
    };
    let kinds: BTreeSet<MenuKind> = trials()
        .filter(|trial| trial.time_ms.is_some())
        .map(|trial| trial.menu.kind(trial.input))
        .collect();
    let organisations: BTreeSet<_> = kinds.iter().map(|kind| kind.organisation).collect();
    let lengths: BTreeSet<_> = kinds.iter().map(|kind| kind.length).collect();
    let subset = |keep: &dyn Fn(MenuKind) -> bool| Cells::new(&all, keep).scores(seed);
    Report {
        simulated: all.iter().any(|scored| scored.sequence.simulated),
        unscored_trials: trials().filter(|trial| trial.time_ms.is_none()).count(),
        people_seen_in_training: 0,
        folds: None,
        overall: subset(&|_| true),
        by_source: (datasets.iter().enumerate())
            .map(|(index, set)| {
                (
                    set.name.clone(),
                    Cells::new(&of_set(scored, index), |_| true).scores(seed),
                )
            })
            .collect(),
        by_organisation: organisations
            .into_iter()
            .map(|key| (key.to_string(), subset(&|kind| kind.organisation == key)))
            .collect(),
        by_length: lengths
            .into_iter()
            .map(|length| (length, subset(&|kind| kind.length == length)))
            .collect(),
    }
}
