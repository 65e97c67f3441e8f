//! Menu selection time (Li, Bengio and Bailly 2018).

pub mod features;
mod memory;
mod model;
mod tables;
mod usage;
pub mod words;

pub use self::model::{ENCODER_CELLS, MenuModel, PREDICTOR_CELLS, TASK_FEATURES};
pub use self::tables::PredictedTable;
