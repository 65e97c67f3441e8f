//! The settings for each stage of training.

use super::network::Part;
use crate::descent::{Descent, Optimizer};
use crate::layers::Matrix;

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub optimizer: Optimizer,
    pub rate: f32,
    /// Sequences in a batch.
    pub batch: usize,
    /// Trials between two updates.
    pub unroll: usize,
    pub dropout: f32,
    /// The pull of each parameter towards where it began, for each unit of the rate.
    pub decay: f32,
    /// A further pull on the weights of the labels, by which a network could otherwise tell one
    /// person's menu from another's.
    pub label_decay: f32,
    /// Updates between two looks at the held-out people.
    pub check_every: usize,
    /// After this many looks without a gain the rate falls, and the next time training ends with
    /// its best network. With none, it ends after `max_updates` with its last.
    pub patience: Option<usize>,
    /// The rate falls steadily, to reach nothing here.
    pub max_updates: usize,
}

impl Settings {
    /// "Model Configuration", and the iterations of "Performance Results".
    pub const PAPER: Self = Self {
        optimizer: Optimizer::Adagrad,
        rate: 0.01,
        batch: 1,
        unroll: 40,
        dropout: 0.1,
        decay: 0.0,
        label_decay: 0.0,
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
        // The first row of the encoder's input is the target flag's.
        descent.decays[Part::EncoderInput.shape().1..Part::EncoderInput.size()]
            .fill(self.decay + self.label_decay);
        descent
    }

    /// Simulated times have no noise to overfit.
    pub fn pretraining(sequences: usize) -> Self {
        Self {
            rate: 0.015,
            batch: 16,
            decay: 0.0,
            label_decay: 5.0,
            patience: None,
            max_updates: 100.max(2 * sequences),
            ..Self::FROM_SCRATCH
        }
    }

    /// A few held-out people cannot tell when to stop, so the amount of data sets how far the
    /// network may move. `firmness` is the decay for one sequence.
    fn fine_tuning(sequences: usize, firmness: f32, least_updates: usize) -> Self {
        let decay = firmness / sequences.max(15) as f32;
        let max_updates = (14 * sequences).clamp(least_updates, 8000);
        Self {
            rate: 0.003,
            decay,
            label_decay: 0.0,
            check_every: 50,
            patience: None,
            max_updates,
            ..Self::FROM_SCRATCH
        }
    }

    /// Straight after pre-training, where rehearsal also holds the network in place.
    pub fn rehearsing(sequences: usize) -> Self {
        Self::fine_tuning(sequences, 20.0, 800)
    }

    /// For an existing model. The first suits people who are much like those that it knows, whose
    /// noise the second would learn; the second suits people who are not.
    pub fn adapting(sequences: usize) -> [Self; 2] {
        [(250.0, 0.002), (35.0, 0.003)].map(|(firmness, rate)| {
            let settings = Self::fine_tuning(sequences, firmness, 400);
            Self {
                rate,
                label_decay: 4.0 * settings.decay,
                ..settings
            }
        })
    }
}
