//! Trains the menu network (Li, Bengio and Bailly 2018).

mod card;
pub mod evaluate;
mod fit;
mod graph;
mod loss;
mod lstm;
mod network;
pub mod scores;
mod sdp;
mod settings;
mod simulated;
pub mod words;

use std::time::Instant;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use tapsight_data::card::Card;
use tapsight_data::menu::Sequence;
use tapsight_predict::ModelFiles;
use tapsight_predict::menu::words::Words;
use tapsight_predict::menu::{CARD_FILE, MenuModel, WORDS_FILE};

use self::fit::{Examples, Fitted};
use self::network::Network;
use self::scores::Scored;
use self::settings::Settings;
use crate::{Dataset, Error, Progress, Rival, add_rival, card_json, people};

/// One person in this many is held out to tell when to stop.
const HELD_OUT: usize = 5;

tapsight_data::named_enum! {
    pub enum Recipe {
        /// Adam on batches of whole sequences.
        Fast = "fast",
        /// Adagrad on one sequence at a time, as in the paper.
        Paper = "paper",
    }
}

/// Where the weights begin.
pub enum Start {
    /// At random, with this table of reduced word vectors, then pre-trained on this many simulated
    /// sequences.
    Scratch { words: Vec<u8>, pretrain: usize },
    /// At an existing model, whose word table stays.
    Model(ModelFiles),
}

pub struct Options {
    pub start: Start,
    pub recipe: Recipe,
    pub rival: Option<Rival>,
    pub seed: u64,
}

/// With `folds`, the card's scores come from cross-validation, and not from the people who told
/// training when to stop.
pub fn train(
    datasets: &[Dataset<Sequence>],
    options: &Options,
    folds: Option<usize>,
    notes: &[String],
    progress: Progress,
) -> Result<ModelFiles, Error> {
    let sets = timed(datasets)?;
    let trainer = Trainer::new(options, progress)?;
    let (network, held_out) = trainer.fit(&sets, "Training")?;
    let scored = match folds {
        Some(folds) => trainer.cross_validate(&sets, folds)?,
        None => trainer.score(&network, &sets, |sequence| {
            held_out.contains(&sequence.participant)
        })?,
    };
    let mut notes = notes.to_vec();
    if let Some(seen @ 1..) = trainer
        .parent
        .as_ref()
        .map(|card| evaluate::people_among(&card.seen, &sets))
    {
        notes.push(format!(
            "The model that it began as was trained on {seen} of these people, so its scores lean \
             high."
        ));
    }
    let mut card = card::describe(
        datasets,
        &scored,
        options,
        trainer.parent.as_ref(),
        folds,
        &notes,
    );
    let mut files = ModelFiles(
        [
            (CARD_FILE, card_json(&card)),
            (WORDS_FILE, trainer.word_table.to_vec()),
        ]
        .into(),
    );
    graph::write(&network, &mut files);
    card.probe = MenuModel::load(&files)?.probe()?;
    card.checksums = files.checksums(CARD_FILE);
    if let Some(Rival { name, files: rival }) = &options.rival {
        let tested =
            |sequence: &Sequence| folds.is_some() || held_out.contains(&sequence.participant);
        let mut rival = MenuModel::load(rival)?;
        let scored = evaluate::score(&sets, tested, |sequences| Ok(rival.predict(sequences)?))?;
        let theirs = card::scores(datasets, &scored, options.seed);
        add_rival(
            &mut card,
            name,
            &theirs,
            evaluate::people_among(&rival.card.seen, &sets) > 0,
        );
    }
    files.0.insert(CARD_FILE, card_json(&card));
    Ok(files)
}

/// Each dataset's sequences that have any time to learn from.
fn timed(datasets: &[Dataset<Sequence>]) -> Result<Vec<Vec<&Sequence>>, Error> {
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

fn digest(sequence: &Sequence) -> u32 {
    people::digest(sequence.times_ms().map(f64::from))
}

struct Trainer<'a> {
    options: &'a Options,
    progress: Progress<'a>,
    word_table: &'a [u8],
    words: Words,
    /// Absent for training from scratch.
    base: Option<Network>,
    parent: Option<Card>,
    /// What `base` was pre-trained on just now.
    simulated: Vec<Sequence>,
}

impl<'a> Trainer<'a> {
    fn new(options: &'a Options, progress: Progress<'a>) -> Result<Self, Error> {
        let (word_table, base, parent) = match &options.start {
            Start::Scratch { words, .. } => (words.as_slice(), None, None),
            Start::Model(files) => (
                files.get(WORDS_FILE)?,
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
            let simulated = simulated::sequences(count + 64, options.seed);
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

    fn descend(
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

    /// Gives the network, and the people who were held out to tell when to stop.
    fn fit(&self, sets: &[Vec<&Sequence>], stage: &str) -> Result<(Network, Vec<String>), Error> {
        let fold_of = evaluate::deal(sets, HELD_OUT, self.options.seed);
        if fold_of.len() < 2 {
            return Err(Error::Data(
                "training needs at least two people, since it holds some out to tell when to stop"
                    .into(),
            ));
        }
        let all: Vec<&Sequence> = sets.concat();
        let (held_out, kept): (Vec<&Sequence>, Vec<&Sequence>) = all
            .iter()
            .partition(|it| fold_of[it.participant.as_str()] == 0);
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
        // The held-out people count towards the mean too. A pre-trained model must stay as it is on
        // other menus.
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

    /// Scales the output to the observed mean.
    fn levelled(&self, network: Network, sequences: &[&Sequence]) -> Result<Network, Error> {
        let predicted = fit::predict(
            &network,
            &Vec::from_iter(sequences.iter().map(|it| it.trials.as_slice())),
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

    fn score<'s>(
        &self,
        network: &Network,
        sets: &[Vec<&'s Sequence>],
        tested: impl Fn(&Sequence) -> bool,
    ) -> Result<Vec<(usize, Scored<'s>)>, Error> {
        evaluate::score(sets, tested, |sequences| {
            Ok(fit::predict(network, sequences, &self.words)?)
        })
    }

    fn cross_validate<'s>(
        &self,
        sets: &[Vec<&'s Sequence>],
        folds: usize,
    ) -> Result<Vec<(usize, Scored<'s>)>, Error> {
        let fold_of = evaluate::deal(sets, folds.max(1), self.options.seed);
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
                .map(|set| set.iter().copied().filter(|it| !tested(it)).collect())
                .collect();
            let (network, _) = self.fit(&others, &format!("Fold {} of {folds}", fold + 1))?;
            scored.extend(self.score(&network, sets, tested)?);
        }
        Ok(scored)
    }
}

#[cfg(test)]
mod tests;
