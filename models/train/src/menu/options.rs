//! The choices that a training run starts from.

use tapsight_predict::ModelFiles;

use crate::Rival;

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
    /// Start from random weights. `words` is the table of reduced word vectors, and `pretrain` is
    /// the number of simulated sequences to pre-train on.
    Scratch { words: Vec<u8>, pretrain: usize },
    /// Start from an existing model, and keep its table of words.
    Model(ModelFiles),
}

pub struct Options {
    pub start: Start,
    pub recipe: Recipe,
    pub rival: Option<Rival>,
    pub seed: u64,
}
