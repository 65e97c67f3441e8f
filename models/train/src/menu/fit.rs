//! The training loop.

use std::collections::BTreeSet;

use candle_core::{Device, Result, Tensor, Var};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use tapsight_data::menu::Input;
use tapsight_data::sequence::Trial;
use tapsight_predict::menu::PREDICTOR_CELLS;
use tapsight_predict::menu::words::Words;

use super::loss::Example;
use super::lstm::State;
use super::network::{self, Network};
use super::settings::Settings;

/// A batch is cut into this many parts whatever the machine, so that a seed gives one model
/// everywhere.
const SHARDS: usize = 2;
/// The weight of a rehearsed sequence relative to a new one. The first applies if the new data
/// lacks the sequence's input (touch or mouse), and the second if it has that input.
const REHEARSAL_WEIGHTS: [f32; 2] = [0.4, 0.1];

pub struct Fitted {
    pub network: Network,
    /// The network's loss on the held-out people.
    pub loss: f32,
    /// How many trials went through a forward and a backward pass.
    pub trials: usize,
}

/// Predicts many sequences in parallel, in small groups of similar length.
pub fn predict(network: &Network, sequences: &[&[Trial]], words: &Words) -> Result<Vec<Vec<f32>>> {
    let mut order = Vec::from_iter(0..sequences.len());
    order.sort_by_key(|&index| sequences[index].len());
    let groups = order.par_chunks(8).map(|group| {
        network.predict(
            &Vec::from_iter(group.iter().map(|&index| sequences[index])),
            words,
        )
    });
    let mut all = vec![Vec::new(); sequences.len()];
    for (&index, times_ms) in order
        .iter()
        .zip(groups.collect::<Result<Vec<_>>>()?.into_iter().flatten())
    {
        all[index] = times_ms;
    }
    Ok(all)
}

fn mean_loss(network: &Network, examples: &[Example], words: &Words) -> Result<f32> {
    let predictions = predict(
        network,
        &Vec::from_iter(examples.iter().map(|example| example.trials)),
        words,
    )?;
    Ok(examples
        .iter()
        .zip(predictions)
        .map(|(example, predicted)| example.loss(&predicted))
        .sum::<f32>()
        / examples.len() as f32)
}

/// Some sequences of a batch, with the state that they have reached.
struct Shard<'a> {
    examples: &'a [Example<'a>],
    state: State,
    rng: ChaCha8Rng,
}

impl Shard<'_> {
    /// The gradient of the loss over the next `settings.unroll` trials from `start`, and the number
    /// of trials that it covers.
    fn gradient(
        &mut self,
        network: &Network,
        start: usize,
        settings: &Settings,
        words: &Words,
    ) -> Result<(Vec<f32>, usize)> {
        let windows = Vec::from_iter(
            self.examples
                .iter()
                .map(|example| example.window(start..start + settings.unroll)),
        );
        let sequences = Vec::from_iter(windows.iter().map(|window| window.trials));
        let trials = sequences.iter().map(|trials| trials.len()).sum();
        if trials == 0 {
            return Ok((vec![0.0; network.parameters.len()], 0));
        }
        let parameters =
            Var::from_slice(&network.parameters, network.parameters.len(), &Device::Cpu)?;
        let output = network::forward(
            &parameters,
            &sequences,
            words,
            &mut self.state,
            Some((settings.dropout, &mut self.rng)),
        )?;
        let mut observed = vec![0.0; output.elem_count()];
        let mut weights = vec![0.0; output.elem_count()];
        for (column, (window, predicted)) in windows
            .iter()
            .zip(output.t()?.to_vec2::<f32>()?)
            .enumerate()
        {
            let factor = window.factor(predicted.iter().map(|units| units * network.unit_ms))
                / network.unit_ms;
            for (place, trial) in (column..).step_by(windows.len()).zip(window.trials) {
                if let Some(time_ms) = trial.time_ms {
                    observed[place] = factor * time_ms;
                    weights[place] = window.weight * network.unit_ms.powi(2);
                }
            }
        }
        let [observed, weights] = [observed, weights]
            .map(|values| Tensor::from_vec(values, output.shape(), &Device::Cpu));
        let gradients = ((output - observed?)?.sqr()? * weights?)?
            .sum_all()?
            .backward()?;
        Ok((
            gradients
                .get(&parameters)
                .expect("the loss depends on the parameters")
                .to_vec1()?,
            trials,
        ))
    }
}

/// Divides the examples into batches in random order, each of which is a list of shards. The
/// sequences in a shard have similar lengths, so that little padding is needed.
fn epoch<'a>(
    examples: &[Example<'a>],
    batch: usize,
    rng: &mut ChaCha8Rng,
) -> Vec<Vec<Vec<Example<'a>>>> {
    let mut examples = examples.to_vec();
    examples.shuffle(rng);
    examples
        .chunks_mut(8 * batch)
        .for_each(|pool| pool.sort_by_key(|example| example.trials.len()));
    let size = batch.min(examples.len()).div_ceil(SHARDS);
    let mut shards: Vec<Vec<Example>> = examples.chunks(size).map(<[_]>::to_vec).collect();
    shards.shuffle(rng);
    shards
        .chunks(SHARDS.min(batch))
        .map(<[_]>::to_vec)
        .collect()
}

#[derive(Clone, Copy)]
pub struct Examples<'a> {
    pub training: &'a [Example<'a>],
    pub held_out: &'a [Example<'a>],
    /// The examples that the network was pre-trained on. A few go into every batch, so that the
    /// network does not forget what the new data does not cover.
    pub rehearsal: &'a [Example<'a>],
}

/// Trains the network from `start`. Returns the network that did best on `held_out` or, if the
/// settings have no `patience`, the last one. `report` is called with the number of updates so far
/// and the held-out loss of the network that is being kept.
pub fn fit<'a>(
    start: Network,
    Examples {
        training,
        held_out,
        rehearsal,
    }: Examples<'a>,
    words: &Words,
    settings: Settings,
    seed: u64,
    report: impl Fn(usize, f32),
) -> Result<Fitted> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut descent = settings.descent(&start.parameters);
    // The running mean of the parameters is steadier than their latest values, so the mean is what
    // gets checked and kept.
    let mut current = start.clone();
    let mut average = start.clone();
    let mut best = Fitted {
        loss: mean_loss(&start, held_out, words)?,
        network: start,
        trials: 0,
    };
    let inputs: BTreeSet<Input> = training
        .iter()
        .map(|example| example.trials[0].input)
        .collect();
    let mut failed_checks = 0;
    let mut rate_cuts = 0;
    loop {
        for mut batch in epoch(training, settings.batch, &mut rng) {
            for _ in 0..SHARDS.min(rehearsal.len()) {
                let mut rehearsed = Vec::from_iter(
                    rehearsal
                        .sample(&mut rng, settings.batch / SHARDS)
                        .map(|example| example.window(0..settings.unroll)),
                );
                rehearsed.iter_mut().for_each(|example| {
                    example.weight *=
                        REHEARSAL_WEIGHTS[usize::from(inputs.contains(&example.trials[0].input))]
                });
                batch.push(rehearsed);
            }
            let mut shards = Vec::from_iter(batch.iter().map(|examples| Shard {
                examples,
                state: State::zeros(examples.len(), PREDICTOR_CELLS),
                rng: ChaCha8Rng::seed_from_u64(rng.random()),
            }));
            let sequences = batch.iter().flatten().count() as f32;
            let longest = batch
                .iter()
                .flatten()
                .map(|example| example.trials.len())
                .max()
                .unwrap_or(0);
            for first in (0..longest).step_by(settings.unroll) {
                let parts = shards
                    .par_iter_mut()
                    .map(|shard| shard.gradient(&current, first, &settings, words));
                let mut gradient = vec![0.0; current.parameters.len()];
                for (part, trials) in parts.collect::<Result<Vec<_>>>()? {
                    gradient
                        .iter_mut()
                        .zip(part)
                        .for_each(|(sum, slope)| *sum += slope / sequences);
                    best.trials += trials;
                }
                descent.update(&mut current.parameters, &gradient);
                let share =
                    (1.0 / settings.check_every as f32).max(2.0 / (1.0 + descent.updates as f32));
                average
                    .parameters
                    .iter_mut()
                    .zip(&current.parameters)
                    .for_each(|(mean, now)| *mean += share * (now - *mean));
                if !descent.updates.is_multiple_of(settings.check_every) {
                    continue;
                }

                let loss = mean_loss(&average, held_out, words)?;
                failed_checks = if loss < best.loss * 0.999 {
                    0
                } else {
                    failed_checks + 1
                };
                if loss < best.loss || settings.patience.is_none() {
                    best.loss = loss;
                    best.network = average.clone();
                }
                report(descent.updates, best.loss);
                if Some(failed_checks) == settings.patience {
                    failed_checks = 0;
                    rate_cuts += 1;
                    descent.rate /= 3.0;
                }
                if rate_cuts > 1 || descent.updates >= settings.max_updates {
                    return Ok(best);
                }
            }
        }
    }
}
