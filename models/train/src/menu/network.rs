//! The paper's network (Li et al., Figures 2 and 3) over one flat list of parameters.

use candle_core::{Device, Result, Tensor};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use tapsight_data::sequence::Trial;
use tapsight_predict::menu::features::{CONTEXT_FEATURES, ITEM_FEATURES, Tasks};
use tapsight_predict::menu::words::Words;
use tapsight_predict::menu::{ENCODER_CELLS, PREDICTOR_CELLS, TASK_FEATURES};

use super::lstm::{self, State};
use crate::layers::{self, Matrix};

/// The size of the ReLU layer (Li et al., "Model Configuration").
const PROJECTION: usize = 16;
/// No prediction goes below this time. The floor is our addition, since the paper's linear output
/// has no lower bound.
pub const FLOOR_MS: f32 = 100.0;

tapsight_data::named_enum! {
    /// A matrix of the network. Its name is that of its constant in the ONNX files.
    pub enum Part {
        EncoderInput = "encoder_input",
        EncoderRecurrent = "encoder_recurrent",
        EncoderBias = "encoder_bias",
        PredictorInput = "predictor_input",
        PredictorRecurrent = "predictor_recurrent",
        PredictorBias = "predictor_bias",
        Projection = "projection",
        ProjectionBias = "projection_bias",
        Output = "output",
        OutputBias = "output_bias",
    }
}

impl Matrix for Part {
    fn shape(self) -> (usize, usize) {
        let encoder = 4 * ENCODER_CELLS;
        let predictor = 4 * PREDICTOR_CELLS;
        match self {
            Self::EncoderInput => (ITEM_FEATURES, encoder),
            Self::EncoderRecurrent => (ENCODER_CELLS, encoder),
            Self::EncoderBias => (1, encoder),
            Self::PredictorInput => (TASK_FEATURES, predictor),
            Self::PredictorRecurrent => (PREDICTOR_CELLS, predictor),
            Self::PredictorBias => (1, predictor),
            Self::Projection => (PREDICTOR_CELLS, PROJECTION),
            Self::ProjectionBias => (1, PROJECTION),
            Self::Output => (PROJECTION, 1),
            Self::OutputBias => (1, 1),
        }
    }

    fn earlier(self) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().take(self as usize)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    pub parameters: Vec<f32>,
    /// The time that an output of 1 stands for.
    pub unit_ms: f32,
}

impl Network {
    pub fn new(unit_ms: f32, rng: &mut ChaCha8Rng) -> Self {
        let mut parameters = Vec::new();
        for part in Part::ALL {
            let (rows, columns) = part.shape();
            let is_forget = |index: usize| index * 4 / columns == 2;
            parameters.extend((0..part.size()).map(|index| match part {
                // The target flag starts with large weights. Every other attribute starts at 0, so
                // it matters only if the data supports it.
                Part::EncoderInput if index < columns => rng.random_range(-2.0..2.0),
                Part::EncoderInput => 0.0,
                // The forget gates' biases vary widely, so that the cells start with memories of
                // many lengths, from one step to a whole menu or several blocks.
                Part::EncoderBias if is_forget(index) => rng.random_range(0.0..3.0),
                Part::PredictorBias if is_forget(index) => rng.random_range(-2.0..4.0),
                Part::EncoderBias | Part::PredictorBias => rng.random_range(-0.5..0.5),
                Part::ProjectionBias => 0.1,
                Part::OutputBias => 1.0,
                _ => rng.random_range(-1.0..1.0) / (rows as f32).sqrt(),
            }));
        }
        Self {
            parameters,
            unit_ms,
        }
    }

    /// The time in ms of each trial of each sequence.
    pub fn predict(&self, sequences: &[&[Trial]], words: &Words) -> Result<Vec<Vec<f32>>> {
        let parameters = Tensor::from_slice(&self.parameters, self.parameters.len(), &Device::Cpu)?;
        let output = forward(
            &parameters,
            sequences,
            words,
            &mut State::zeros(sequences.len(), PREDICTOR_CELLS),
            None,
        )?;
        let rows = output.t()?.to_vec2::<f32>()?.into_iter().zip(sequences);
        Ok(rows
            .map(|(row, trials)| {
                row[..trials.len()]
                    .iter()
                    .map(|units| (units * self.unit_ms).max(FLOOR_MS))
                    .collect()
            })
            .collect())
    }
}

/// Runs the network, and returns its output as `[trial, sequence]` in units of `unit_ms`. Values
/// past the end of a shorter sequence mean nothing. `dropout` is the share of the predictor's
/// inputs to drop.
pub fn forward(
    parameters: &Tensor,
    sequences: &[&[Trial]],
    words: &Words,
    state: &mut State,
    dropout: Option<(f32, &mut ChaCha8Rng)>,
) -> Result<Tensor> {
    let device = &Device::Cpu;
    let part = |part: Part| part.of(parameters);
    let dense = |input: &Tensor, weights: Part, bias: Part| {
        layers::dense(input, &Tensor::cat(&[part(weights)?, part(bias)?], 0)?)
    };

    let tasks = Tasks::new(sequences.iter().copied().flatten(), words);
    let mut encodings = Vec::new();
    for batch in tasks.batches(usize::MAX) {
        let (length, count, _) = batch.dim();
        let items = Tensor::from_vec(
            batch.into_raw_vec_and_offset().0,
            (length * count, ITEM_FEATURES),
            device,
        )?;
        let gates =
            dense(&items, Part::EncoderInput, Part::EncoderBias)?.reshape((length, count, ()))?;
        let hidden = lstm::run(
            &gates,
            &part(Part::EncoderRecurrent)?,
            &mut State::zeros(count, ENCODER_CELLS),
        )?;
        encodings.push(hidden.get(length - 1)?);
    }

    let steps = sequences
        .iter()
        .map(|trials| trials.len())
        .max()
        .unwrap_or(0);
    let width = sequences.len();
    let mut task_at = vec![0; steps * width];
    let mut contexts = vec![[0.0; CONTEXT_FEATURES]; steps * width];
    let places = sequences
        .iter()
        .enumerate()
        .flat_map(|(column, trials)| (column..).step_by(width).take(trials.len()));
    for ((place, &task), context) in places.zip(&tasks.of_trial).zip(&tasks.contexts) {
        task_at[place] = task as u32;
        contexts[place] = *context;
    }
    let encodings = Tensor::cat(&encodings, 0)?
        .index_select(&Tensor::from_vec(task_at, steps * width, device)?, 0)?;
    let contexts = Tensor::from_slice(
        contexts.as_flattened(),
        (steps * width, CONTEXT_FEATURES),
        device,
    )?;
    let mut inputs = Tensor::cat(&[encodings, contexts], 1)?;
    if let Some((share, rng)) = dropout.filter(|(share, _)| *share > 0.0) {
        let mask = (0..inputs.elem_count()).map(|_| {
            if rng.random::<f32>() < share {
                0.0
            } else {
                1.0 / (1.0 - share)
            }
        });
        inputs = inputs.mul(&Tensor::from_iter(mask, device)?.reshape(inputs.shape())?)?;
    }

    let gates =
        dense(&inputs, Part::PredictorInput, Part::PredictorBias)?.reshape((steps, width, ()))?;
    let hidden =
        lstm::run(&gates, &part(Part::PredictorRecurrent)?, state)?.reshape((steps * width, ()))?;
    let projected = dense(&hidden, Part::Projection, Part::ProjectionBias)?.relu()?;
    dense(&projected, Part::Output, Part::OutputBias)?.reshape((steps, width))
}
