//! The settings for each stage of training.

use tapsight_predict::menu::features::PAPER_FEATURES;

use super::network::Part;
use crate::descent::{Descent, Optimizer};
use crate::layers::Matrix;

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub optimizer: Optimizer,
    /// The learning rate at the start.
    pub rate: f32,
    /// The number of sequences in a batch.
    pub batch: usize,
    /// The number of trials of each sequence that one update covers.
    pub unroll: usize,
    pub dropout: f32,
    /// How strongly each parameter is pulled back to its starting value. The pull is multiplied by
    /// the learning rate.
    pub decay: f32,
    /// An extra pull on the weights that read the labels. Without it, the network could use the
    /// labels to recognise each person's menu.
    pub label_decay: f32,
    /// The same for the weights that read the groups, the order, the fold and the look-alikes.
    pub layout_decay: f32,
    /// The number of updates between two checks of the loss on the held-out people.
    pub check_every: usize,
    /// After this many checks without improvement, the learning rate is cut. The second time,
    /// training ends with its best network. With `None`, training ends after `max_updates` with its
    /// last network.
    pub patience: Option<usize>,
    /// The learning rate falls linearly, and reaches 0 after this many updates.
    pub max_updates: usize,
}

impl Settings {
    /// The paper's settings (Li et al., "Model Configuration"), with the number of iterations from
    /// "Performance Results".
    pub const PAPER: Self = Self {
        optimizer: Optimizer::Adagrad,
        rate: 0.01,
        batch: 1,
        unroll: 40,
        dropout: 0.1,
        decay: 0.0,
        label_decay: 0.0,
        layout_decay: 0.0,
        check_every: 2000,
        patience: Some(6),
        max_updates: 10_000_000,
    };

    pub const FROM_SCRATCH: Self = Self {
        optimizer: Optimizer::Adam,
        rate: 0.01,
        batch: 8,
        unroll: 256,
        dropout: 0.0,
        decay: 0.03,
        label_decay: 10.0,
        layout_decay: 3.0,
        check_every: 100,
        patience: Some(6),
        max_updates: 20_000,
    };

    pub fn descent(&self, origin: &[f32]) -> Descent {
        let mut descent = Descent::new(
            self.optimizer,
            self.rate,
            self.decay,
            self.max_updates,
            origin,
        );
        // The first row of the encoder's input weights belongs to the target flag. Then come the rows that read the label, and those that read the layout.
        let row = Part::EncoderInput.shape().1;
        descent.decays[row..PAPER_FEATURES * row].fill(self.decay + self.label_decay);
        descent.decays[PAPER_FEATURES * row..Part::EncoderInput.size()]
            .fill(self.decay + self.layout_decay);
        descent
    }

    /// The settings for pre-training. There is no general decay or early stopping, because
    /// simulated times have no noise to overfit.
    pub fn pretraining(sequences: usize) -> Self {
        Self {
            rate: 0.015,
            batch: 16,
            decay: 0.0,
            label_decay: 5.0,
            layout_decay: 0.0,
            patience: None,
            max_updates: 100.max(2 * sequences),
            ..Self::FROM_SCRATCH
        }
    }

    /// The settings for fine-tuning. A few held-out people are not enough to tell when to stop, so
    /// the amount of data sets how far the network may move. The decay is `firmness` divided by the
    /// number of sequences.
    fn fine_tuning(sequences: usize, firmness: f32, least_updates: usize) -> Self {
        let decay = firmness / sequences.max(15) as f32;
        let max_updates = (14 * sequences).clamp(least_updates, 8000);
        Self {
            rate: 0.003,
            decay,
            label_decay: 0.0,
            layout_decay: 0.0,
            check_every: 50,
            patience: None,
            max_updates,
            ..Self::FROM_SCRATCH
        }
    }

    /// The settings for fine-tuning straight after pre-training, when rehearsing the simulated
    /// sequences also holds the network in place.
    pub fn rehearsing(sequences: usize) -> Self {
        Self::fine_tuning(sequences, 20.0, 800)
    }

    /// Two candidate settings for fine-tuning an existing model. The first is firm, and suits
    /// people much like those that the model knows, whose noise the second would learn. The second
    /// is loose, and suits people who behave differently.
    pub fn adapting(sequences: usize) -> [Self; 2] {
        [(250.0, 0.002), (35.0, 0.003)].map(|(firmness, rate)| {
            let settings = Self::fine_tuning(sequences, firmness, 400);
            Self {
                rate,
                label_decay: 4.0 * settings.decay,
                layout_decay: 4.0 * settings.decay,
                ..settings
            }
        })
    }
}
