//! The data that a model learns from.

use tapsight_data::recording::Recording;
use tapsight_data::sequence::Sequence;

use super::picture::viewed::Viewing;

/// The menu model learns from the sequences, an attention model from the recordings, and the picture
/// model from the viewings.
#[derive(Default)]
pub struct Examples {
    pub sequences: Vec<Sequence>,
    pub recordings: Vec<Recording>,
    pub viewings: Vec<Viewing>,
}

impl Examples {
    pub fn is_empty(&self) -> bool {
        self.sequences.is_empty() && self.recordings.is_empty() && self.viewings.is_empty()
    }

    pub fn append(&mut self, other: Self) {
        self.sequences.extend(other.sequences);
        self.recordings.extend(other.recordings);
        self.viewings.extend(other.viewings);
    }
}
