//! Runs the menu model's two graphs.

use std::sync::Arc;

use ndarray::{Array2, Array3, ArrayD, ArrayView1, Axis, s};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use tapsight_data::card::Card;
use tapsight_data::menu::{Input, Menu, Organisation};
use tapsight_data::model::{
    MENU_CARD_FILE, MENU_ENCODER_FILE, MENU_PREDICTOR_FILE, MENU_WORDS_FILE,
};
use tapsight_data::sequence::Trial;

use super::features::{self, CONTEXT_FEATURES, ITEM_FEATURES, Tasks};
use super::words::Words;
use crate::onnx::Graph;
use crate::{Error, ModelFiles};

/// The size of the LSTM that reads a menu item by item (Li et al., "Model Configuration").
pub const ENCODER_CELLS: usize = 16;

/// The size of the LSTM that reads a sequence trial by trial (Li et al., "Model Configuration").
pub const PREDICTOR_CELLS: usize = 32;

/// The predictor's input for a trial is the task's encoding followed by the trial's context.
pub const TASK_FEATURES: usize = ENCODER_CELLS + CONTEXT_FEATURES;

/// The encoder's input is padded to this many tasks, so that tract needs only one plan for each
/// length of menu.
pub(super) const TASKS_PER_RUN: usize = 16;

/// The predictor's input is padded to this many trials, so that one plan serves sequences of any
/// length.
const TRIALS_PER_RUN: usize = 64;

/// A designer's menu comes without an order of targets, so its times are the mean over this many
/// random orders.
pub(super) const ORDERS: usize = 8;

pub struct MenuModel {
    pub card: Card,
    pub(super) words: Words,
    encoder: Graph,
    predictor: Graph,
}

impl MenuModel {
    pub fn load(files: &ModelFiles) -> Result<Self, Error> {
        Ok(Self {
            card: files.card(MENU_CARD_FILE)?,
            words: Words::read(files.get(MENU_WORDS_FILE)?)
                .map_err(|cause| Error::in_file(MENU_WORDS_FILE, cause))?,
            encoder: Graph::load(files, MENU_ENCODER_FILE)?,
            predictor: Graph::load(files, MENU_PREDICTOR_FILE)?,
        })
    }

    /// Predicts the times for a fixed menu. The card stores these, so that the model can be
    /// verified later.
    pub fn probe(&mut self) -> Result<Vec<f32>, Error> {
        let labels = "Open Save Print Share Rename Settings Help Quit".split(' ');
        let menu = Menu::from_labels(labels, Organisation::Semantic);
        let sequences = in_blocks(menu, Input::Touch, 2);
        Ok(self.predict(&[&sequences[0]])?.remove(0))
    }

    /// Fails unless the model's output for a known input, and its files' checksums, match its card.
    pub fn verify(&mut self, files: &ModelFiles) -> Result<(), Error> {
        let probe = self.probe()?;
        crate::verify(files, &self.card, MENU_CARD_FILE, &probe)
    }

    /// The time in ms of each trial in each of several sequences, each done by a person who starts
    /// as a novice.
    pub fn predict(&mut self, sequences: &[&[Trial]]) -> Result<Vec<Vec<f32>>, Error> {
        let tasks = Tasks::new(sequences.iter().copied().flatten(), &self.words);
        let encodings = self.encode(tasks.batches(TASKS_PER_RUN))?;
        let mut encodings = tasks.of_trial.iter().map(|&task| encodings.row(task));
        sequences
            .iter()
            .map(|trials| self.times_ms(trials, &mut encodings))
            .collect()
    }

    /// Predicts the time in ms as `[item, block]` under the paper's design, in which each block has
    /// every item as its target once, in random order.
    pub fn predict_blocks(
        &mut self,
        menu: Menu,
        input: Input,
        blocks: usize,
    ) -> Result<Array2<f32>, Error> {
        let length = menu.items.len();
        let sequences = in_blocks(menu, input, blocks);
        let times = self.predict(&sequences.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        let mut means = Array2::zeros((length, blocks));
        for (trial, time_ms) in sequences.iter().flatten().zip(times.into_iter().flatten()) {
            means[[trial.target, trial.block as usize - 1]] += time_ms / ORDERS as f32;
        }
        Ok(means)
    }

    /// Runs the encoder, and returns one row for each task in `batches`.
    pub(super) fn encode(
        &mut self,
        batches: impl Iterator<Item = Array3<f32>>,
    ) -> Result<Array2<f32>, Error> {
        let mut encodings = Array2::zeros((0, ENCODER_CELLS));
        let state = ArrayD::zeros(&[1, TASKS_PER_RUN, ENCODER_CELLS][..]);
        for batch in batches {
            let (length, count, _) = batch.dim();
            let mut items = Array3::zeros((length, TASKS_PER_RUN, ITEM_FEATURES));
            items.slice_mut(s![.., ..count, ..]).assign(&batch);
            let [last] = self.encoder.run(
                &[items.view().into_dyn(), state.view(), state.view()],
                [state.shape()],
            )?;
            encodings
                .append(Axis(0), last.slice(s![0, ..count, ..]))
                .expect("the output's shape is checked");
        }
        Ok(encodings)
    }

    /// Runs the predictor over one sequence, taking one of `encodings` for each trial.
    pub(super) fn times_ms<'a>(
        &mut self,
        trials: &[Trial],
        encodings: &mut impl Iterator<Item = ArrayView1<'a, f32>>,
    ) -> Result<Vec<f32>, Error> {
        let state: &[usize] = &[1, 1, PREDICTOR_CELLS];
        let mut hidden = ArrayD::zeros(state);
        let mut cell = ArrayD::zeros(state);
        let mut times_ms = Vec::with_capacity(trials.len());
        for chunk in trials.chunks(TRIALS_PER_RUN) {
            let mut tasks = Array3::zeros((TRIALS_PER_RUN, 1, TASK_FEATURES));
            for (step, (trial, encoding)) in chunk.iter().zip(&mut *encodings).enumerate() {
                tasks
                    .slice_mut(s![step, 0, ..ENCODER_CELLS])
                    .assign(&encoding);
                tasks
                    .slice_mut(s![step, 0, ENCODER_CELLS..])
                    .assign(&ArrayView1::from(&features::context(trial)));
            }
            let inputs = [tasks.view().into_dyn(), hidden.view(), cell.view()];
            let times;
            [times, hidden, cell] = self
                .predictor
                .run(&inputs, [&[TRIALS_PER_RUN, 1, 1], state, state])?;
            times_ms.extend(times.iter().take(chunk.len()));
        }
        Ok(times_ms)
    }
}

/// Makes [`ORDERS`] sequences in the paper's design, in which each block has every item as its
/// target once.
pub(super) fn in_blocks(menu: Menu, input: Input, blocks: usize) -> Vec<Vec<Trial>> {
    let length = menu.items.len();
    let menu = Arc::new(menu);
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut sequences = vec![Vec::new(); ORDERS];
    let mut targets: Vec<usize> = (0..length).collect();
    for block in 1..=blocks as u32 {
        targets.shuffle(&mut rng);
        // Each sequence gets the same shuffle with a different rotation, so that every item comes
        // early in some sequences and late in others.
        for (order, trials) in sequences.iter_mut().enumerate() {
            let rotated = targets
                .iter()
                .cycle()
                .skip(order * length / ORDERS)
                .take(length);
            trials.extend(rotated.map(|&target| Trial {
                menu: menu.clone(),
                input,
                target,
                block,
                time_ms: None,
            }));
        }
    }
    sequences
}
