//! Menu selection time (Li, Bengio and Bailly 2018).

mod blocks;
pub mod features;
mod memo;
mod memory;
mod model;
mod orders;
pub mod suggest;
mod tables;
mod usage;
pub mod words;

pub use self::model::{ENCODER_CELLS, LONGEST_LEARNT, MenuModel, PREDICTOR_CELLS, TASK_FEATURES};
pub use self::tables::PredictedTable;
