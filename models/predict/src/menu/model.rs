//! Runs the menu model's two graphs.

use ndarray::{Array2, Array3, ArrayD, ArrayView1, Axis, s};
use tapsight_data::card::Card;
use tapsight_data::menu::{Input, Menu, Organisation};
use tapsight_data::model::{
    MENU_CARD_FILE, MENU_ENCODER_FILE, MENU_PREDICTOR_FILE, MENU_WORDS_FILE,
};
use tapsight_data::sequence::Trial;

use super::features::{
    CONTEXT_FEATURES, Context, FEATURES_KEY, ITEM_FEATURES, PAPER_FEATURES, Tasks,
};
use super::memo::Memo;
use super::orders::in_blocks;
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

/// The predictor's input is padded to one of these numbers of trials, so that two plans serve
/// sequences of any length.
const LONG_RUN: usize = 64;
const SHORT_RUN: usize = 8;

/// The length of the longest menu in pre-training.
pub const LONGEST_LEARNT: usize = 200;

pub struct MenuModel {
    pub card: Card,
    pub(super) words: Words,
    pub(super) memo: Memo,
    /// How many of an item's features the encoder takes.
    item_features: usize,
    encoder: Graph,
    predictor: Graph,
}

impl MenuModel {
    pub fn load(files: &ModelFiles) -> Result<Self, Error> {
        // The card comes first, since it says if the model is from a newer release.
        let card = files.card(MENU_CARD_FILE)?;
        let encoder = Graph::load(files, MENU_ENCODER_FILE)?;
        let stated = encoder
            .number(FEATURES_KEY)
            .map_or(PAPER_FEATURES, |count| count as usize);
        Ok(Self {
            memo: Memo::default(),
            item_features: stated.min(ITEM_FEATURES),
            card,
            words: Words::read(files.get(MENU_WORDS_FILE)?)
                .map_err(|cause| Error::in_file(MENU_WORDS_FILE, cause))?,
            encoder,
            predictor: Graph::load(files, MENU_PREDICTOR_FILE)?,
        })
    }

    /// Whether the model reads a menu's groups, order and fold. If not, it knows only the organisation
    /// that it is told.
    pub fn reads_layout(&self) -> bool {
        self.item_features > PAPER_FEATURES
    }

    /// Says what the model cannot see in this menu, if anything.
    pub fn blind_spot(&self, menu: &Menu) -> Option<&'static str> {
        let is_unjudged = |menu: &Menu| {
            menu.organisation == Organisation::Semantic && !self.words.understands(menu)
        };
        let levels = menu.levels();
        if levels
            .iter()
            .any(|level| level.indices.len() > LONGEST_LEARNT)
        {
            Some(
                "The model has learnt from no list of over 200 items. Its times for a longer level are too short.",
            )
        } else if !self.reads_layout() {
            Some(
                "This model sees only a menu's organisation, not its groups, look-alike labels or scrolling.",
            )
        } else if levels.iter().any(|level| is_unjudged(&level.menu)) {
            Some(
                "The model knows the meanings of English words only, so it takes your groups as coherent.",
            )
        } else {
            None
        }
    }

    /// Predicts the times for a fixed menu. The card stores these, so that the model can be
    /// verified later.
    pub fn probe(&mut self) -> Result<Vec<f32>, Error> {
        let labels = "Open Save Print Share Rename Settings Help Quit".split(' ');
        let menu = Menu::from_labels(labels, Organisation::Semantic);
        let sequences = in_blocks(menu, &[1; 8], Input::Touch, 2);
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
        let mut inputs = tasks
            .of_trial
            .iter()
            .map(|&task| encodings.row(task))
            .zip(&tasks.contexts);
        sequences
            .iter()
            .map(|trials| self.times_ms(trials.len(), &mut inputs))
            .collect()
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
            let mut items = Array3::zeros((length, TASKS_PER_RUN, self.item_features));
            items.slice_mut(s![.., ..count, ..]).assign(&batch.slice(s![
                ..,
                ..,
                ..self.item_features
            ]));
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

    /// Runs the predictor over one sequence of `trials`, taking an encoding and a context for each.
    pub(super) fn times_ms<'a>(
        &mut self,
        trials: usize,
        inputs: &mut impl Iterator<Item = (ArrayView1<'a, f32>, &'a Context)>,
    ) -> Result<Vec<f32>, Error> {
        let state: &[usize] = &[1, 1, PREDICTOR_CELLS];
        let mut hidden = ArrayD::zeros(state);
        let mut cell = ArrayD::zeros(state);
        let mut times_ms = Vec::with_capacity(trials);
        while times_ms.len() < trials {
            let left = trials - times_ms.len();
            let run = if left <= 3 * SHORT_RUN {
                SHORT_RUN
            } else {
                LONG_RUN
            };
            let mut tasks = Array3::zeros((run, 1, TASK_FEATURES));
            for (step, (encoding, context)) in (0..left.min(run)).zip(&mut *inputs) {
                tasks
                    .slice_mut(s![step, 0, ..ENCODER_CELLS])
                    .assign(&encoding);
                tasks
                    .slice_mut(s![step, 0, ENCODER_CELLS..])
                    .assign(&ArrayView1::from(context));
            }
            let inputs = [tasks.view().into_dyn(), hidden.view(), cell.view()];
            let times;
            [times, hidden, cell] = self.predictor.run(&inputs, [&[run, 1, 1], state, state])?;
            times_ms.extend(times.iter().take(left));
        }
        Ok(times_ms)
    }
}
