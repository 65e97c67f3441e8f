//! The data that a model learns from.

use tapsight_data::recording::Recording;
use tapsight_data::sequence::Sequence;

/// The menu model learns from the sequences, and an attention model from the recordings.
#[derive(Default)]
pub struct Examples {
    pub sequences: Vec<Sequence>,
    pub recordings: Vec<Recording>,
}

impl Examples {
    pub fn is_empty(&self) -> bool {
        self.sequences.is_empty() && self.recordings.is_empty()
    }

    pub fn append(&mut self, other: Self) {
        self.sequences.extend(other.sequences);
        self.recordings.extend(other.recordings);
    }
}
