//! Fits the menu network, once or for each fold of people.

use std::time::Instant;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use tapsight_data::card::Card;
use tapsight_data::model::MENU_WORDS_FILE;
use tapsight_data::sequence::Sequence;
use tapsight_predict::menu::MenuModel;
use tapsight_predict::menu::words::Words;

use super::fit::{self, Examples, Fitted};
use super::network::Network;
use super::options::{Options, Recipe, Start};
use super::scores::Scored;
use super::settings::Settings;
use super::{graph, loss, sets, simulated};
use crate::{Error, Progress};

/// One person in this many is held out to tell when to stop.
const HELD_OUT: usize = 5;

pub struct Trainer<'a> {
    pub options: &'a Options,
    pub progress: Progress<'a>,
    pub word_table: &'a [u8],
    pub words: Words,
    /// The pre-trained or existing network to start from, or `None` to start from random weights.
    pub base: Option<Network>,
    /// The card of the model that is being fine-tuned, if any.
    pub parent: Option<Card>,
    /// The sequences that `base` was pre-trained on in this run. Empty if there was no
    /// pre-training.
    pub simulated: Vec<Sequence>,
}

impl<'a> Trainer<'a> {
    pub fn new(options: &'a Options, progress: Progress<'a>) -> Result<Self, Error> {
        let (word_table, base, parent) = match &options.start {
            Start::Scratch { words, .. } => (words.as_slice(), None, None),
            Start::Model(files) => (
                files.get(MENU_WORDS_FILE)?,
                Some(graph::read(files)?),
                Some(MenuModel::load(files)?.card),
            ),
        };
        let words = Words::read(word_table).map_err(tapsight_predict::Error::from)?;
        let mut trainer = Self {
            options,
            progress,
            word_table,
            words,
            base,
            parent,
            simulated: Vec::new(),
        };
        if let Start::Scratch {
            pretrain: count @ 1..,
            ..
        } = options.start
        {
            // The 64 extra sequences are held out to measure the loss.
            let simulated = simulated::sequences(count + 64, &trainer.words, options.seed);
            let examples = loss::examples(&simulated);
            let start = Network::new(1000.0, &mut ChaCha8Rng::seed_from_u64(options.seed));
            let settings = Settings::pretraining(count);
            let (training, held_out) = examples.split_at(count);
            trainer.base = Some(
                trainer
                    .descend(
                        start,
                        Examples {
                            training,
                            held_out,
                            rehearsal: &[],
                        },
                        settings,
                        "Pre-training",
                    )?
                    .network,
            );
            trainer.simulated = simulated;
        }
        Ok(trainer)
    }

    /// Runs one stage of gradient descent, and reports its progress under the name `stage`.
    pub fn descend(
        &self,
        start: Network,
        examples: Examples,
        settings: Settings,
        stage: &str,
    ) -> Result<Fitted, Error> {
        let began = Instant::now();
        let report = |updates, loss| {
            (self.progress)(format!(
                "{stage}: {updates} updates, held-out loss {loss:.4}"
            ))
        };
        let fitted = fit::fit(
            start,
            examples,
            &self.words,
            settings,
            self.options.seed,
            report,
        )?;
        let seconds = began.elapsed().as_secs_f64();
        (self.progress)(format!(
            "{stage}: done in {seconds:.1} s, at {:.0} trials a second\n",
            fitted.trials as f64 / seconds
        ));
        Ok(fitted)
    }

    /// Returns the trained network, and the people who were held out to decide when to stop.
    pub fn fit(
        &self,
        sets: &[Vec<&Sequence>],
        stage: &str,
    ) -> Result<(Network, Vec<String>), Error> {
        let fold_of = sets::deal(sets, HELD_OUT, self.options.seed);
        if fold_of.len() < 2 {
            return Err(Error::Data(
                "training needs at least two people, since it holds some out to tell when to stop"
                    .into(),
            ));
        }
        let all: Vec<&Sequence> = sets.concat();
        let (held_out, kept): (Vec<&Sequence>, Vec<&Sequence>) = all
            .iter()
            .partition(|sequence| fold_of[sequence.participant.as_str()] == 0);
        let times_ms = || {
            all.iter()
                .flat_map(|sequence| sequence.times_ms())
                .map(f64::from)
        };
        let mean_ms = times_ms().sum::<f64>() / times_ms().count() as f64;
        let start = match &self.base {
            Some(base) if self.simulated.is_empty() => self.levelled(base.clone(), &all)?,
            Some(base) => base.clone(),
            None => Network::new(
                mean_ms as f32,
                &mut ChaCha8Rng::seed_from_u64(self.options.seed),
            ),
        };
        let candidates = match (self.options.recipe, &self.base) {
            (Recipe::Paper, _) => vec![Settings::PAPER],
            (Recipe::Fast, None) => vec![Settings::FROM_SCRATCH],
            (Recipe::Fast, Some(_)) if self.simulated.is_empty() => {
                Settings::adapting(kept.len()).into()
            }
            (Recipe::Fast, Some(_)) => vec![Settings::rehearsing(kept.len())],
        };
        let mut training = loss::examples(kept);
        let mut checking = loss::examples(held_out.iter().copied());
        if self.options.recipe == Recipe::Fast {
            loss::correct(&mut training);
            loss::correct(&mut checking);
        }
        let examples = Examples {
            training: &training,
            held_out: &checking,
            rehearsal: &loss::examples(&self.simulated),
        };
        let fits = candidates
            .into_iter()
            .map(|settings| self.descend(start.clone(), examples, settings, stage));
        let best = fits
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .min_by(|a, b| a.loss.total_cmp(&b.loss));
        let network = best.expect("there is a candidate").network;
        // The held-out people count towards the mean too. A model that was pre-trained in this run
        // is not rescaled, because that would also change its times on menus that the data does not
        // cover.
        let network = if self.options.recipe == Recipe::Fast && self.simulated.is_empty() {
            self.levelled(network, &all)?
        } else {
            network
        };
        Ok((
            network,
            held_out
                .iter()
                .map(|sequence| sequence.participant.clone())
                .collect(),
        ))
    }

    /// Rescales the network's output so that its mean prediction on `sequences` equals their mean
    /// observed time.
    pub fn levelled(&self, network: Network, sequences: &[&Sequence]) -> Result<Network, Error> {
        let predicted = fit::predict(
            &network,
            &Vec::from_iter(sequences.iter().map(|run| run.trials.as_slice())),
            &self.words,
        )?;
        let pairs = sequences
            .iter()
            .flat_map(|sequence| &sequence.trials)
            .zip(predicted.into_iter().flatten());
        let (observed_ms, predicted_ms) = pairs.fold((0.0, 0.0), |sums, (trial, predicted)| {
            trial.time_ms.map_or(sums, |time_ms| {
                (sums.0 + f64::from(time_ms), sums.1 + f64::from(predicted))
            })
        });
        Ok(Network {
            unit_ms: network.unit_ms * (observed_ms / predicted_ms) as f32,
            ..network
        })
    }

    pub fn score<'s>(
        &self,
        network: &Network,
        sets: &[Vec<&'s Sequence>],
        tested: impl Fn(&Sequence) -> bool,
    ) -> Result<Vec<(usize, Scored<'s>)>, Error> {
        sets::score(sets, tested, |sequences| {
            Ok(fit::predict(network, sequences, &self.words)?)
        })
    }

    pub fn cross_validate<'s>(
        &self,
        sets: &[Vec<&'s Sequence>],
        folds: usize,
    ) -> Result<Vec<(usize, Scored<'s>)>, Error> {
        let fold_of = sets::deal(sets, folds.max(1), self.options.seed);
        if !(2..=fold_of.len()).contains(&folds) {
            return Err(Error::Data(format!(
                "expected from 2 folds to one for each of the {} people, found {folds}",
                fold_of.len()
            )));
        }
        let mut scored = Vec::new();
        for fold in 0..folds {
            let tested = |sequence: &Sequence| fold_of[sequence.participant.as_str()] == fold;
            let others: Vec<Vec<&Sequence>> = sets
                .iter()
                .map(|set| set.iter().copied().filter(|run| !tested(run)).collect())
                .collect();
            let (network, _) = self.fit(&others, &format!("Fold {} of {folds}", fold + 1))?;
            scored.extend(self.score(&network, sets, tested)?);
        }
        Ok(scored)
    }
}
