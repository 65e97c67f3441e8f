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
