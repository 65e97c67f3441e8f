//! A menu model's card.

use std::collections::BTreeSet;

use tapsight_data::card::{self, Card, Score, Source};
use tapsight_data::menu::Input;
use tapsight_data::sequence::Sequence;

use super::scores::{self, Cells, Measures, Predictor, Scored};
use super::sets::{digest, of_set};
use super::{Options, Start};
use crate::estimate::Estimate;
use crate::{Dataset, people};

/// Makes the card of a newly trained model. A fine-tuned model inherits the sources, evidence and
/// notes of its `parent`.
pub fn describe(
    datasets: &[Dataset<Sequence>],
    scored: &[(usize, Scored)],
    options: &Options,
    parent: Option<&Card>,
    folds: Option<usize>,
    notes: &[String],
) -> Card {
    const NO_TOUCH: &str = "No real touch data is in this model.";
    let sequences = || datasets.iter().flat_map(|set| &set.items);
    let real = sequences()
        .filter(|sequence| !sequence.simulated)
        .flat_map(|sequence| &sequence.trials);
    let mut evidence: BTreeSet<_> = real
        .filter(|trial| trial.time_ms.is_some())
        .map(|trial| trial.menu.kind(trial.input))
        .collect();
    let mut seen: BTreeSet<u32> = sequences().map(digest).collect();
    let mut sources = Vec::new();
    let mut notes = notes.to_vec();
    if let Start::Scratch {
        pretrain: count @ 1..,
        ..
    } = options.start
    {
        let name = "Pre-training on a simulated participant built from published laws".into();
        notes.push(tapsight_synthesis::person::assumptions());
        sources.push(Source {
            name,
            people: 0,
            amount: format!("{count} sequences mostly on menus of up to 32 items"),
            simulated: true,
        });
    }
    if let Some(parent) = parent {
        evidence.extend(&parent.evidence);
        seen.extend(&parent.seen);
        sources.extend(parent.sources.iter().cloned());
        notes.extend(
            parent
                .notes
                .iter()
                .filter(|note| *note != NO_TOUCH)
                .cloned(),
        );
    }
    sources.extend(datasets.iter().map(source));
    if !evidence.iter().any(|kind| kind.input == Input::Touch) {
        notes.insert(0, NO_TOUCH.into());
    }
    Card {
        share_error: None,
        format: card::FORMAT.to_string(),
        method: "An LSTM over the items feeding an LSTM over the trials (Li, Bengio and Bailly \
                 2018)."
            .into(),
        sources,
        scoring: match folds {
            Some(folds) => {
                format!(
                    "By {folds}-fold cross-validation: each person is predicted by a model \
                     trained without them."
                )
            }
            None => "On the fifth of the people who were held out of gradient descent. They may \
                     have told training when to stop and helped set the mean time, so these \
                     scores lean high."
                .into(),
        },
        scores: scores(datasets, scored, options.seed),
        evidence: evidence.into_iter().collect(),
        layouts: BTreeSet::new(),
        has_phones: false,
        has_both_inputs: false,
        checksums: Default::default(),
        probe: Vec::new(),
        spread: scores::spread(&Vec::from_iter(scored.iter().map(|(_, scored)| scored))),
        seen: seen.into_iter().collect(),
        notes,
    }
}

pub fn scores(datasets: &[Dataset<Sequence>], scored: &[(usize, Scored)], seed: u64) -> Vec<Score> {
    datasets
        .iter()
        .enumerate()
        .flat_map(|(index, set)| scores_of(&set.name, &of_set(scored, index), seed))
        .collect()
}

fn source(set: &Dataset<Sequence>) -> Source {
    Source {
        name: set.name.clone(),
        people: people::count(
            set.items
                .iter()
                .map(|sequence| sequence.participant.as_str()),
        ),
        amount: format!(
            "{} selections",
            set.items.iter().flat_map(Sequence::times_ms).count()
        ),
        simulated: set.items.iter().any(|sequence| sequence.simulated),
    }
}

fn scores_of(source: &str, scored: &[&Scored], seed: u64) -> Vec<Score> {
    let scores = Cells::new(scored, |_| true).scores(seed);
    let score = |measure: &str, of: fn(&Measures) -> Option<Estimate>, ceiling: Option<f64>| {
        let value = |predictor| Some(of(&scores.predictors[&predictor])?.value);
        let baselines = [
            ("SDP, published", value(Predictor::SdpPublished)),
            ("SDP, refitted", value(Predictor::SdpRefitted)),
            ("after Bailly et al., fitted", value(Predictor::AfterBailly)),
            ("noise ceiling", ceiling),
        ];
        let baselines = baselines
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_string(), value?)))
            .collect();
        Some(Score {
            source: source.into(),
            measure: measure.into(),
            people: scores.people,
            model: value(Predictor::Model)?,
            baselines,
        })
    };
    let both = [
        score(
            "R², target level",
            |measures| measures.target_r2,
            scores.noise_ceiling,
        ),
        score("R², menu level", |measures| measures.menu_r2, None),
    ];
    both.into_iter().flatten().collect()
}
