//! A picture that people were shown, and where they looked.

use std::sync::Arc;

use ndarray::Array2;
use tapsight_data::geometry::Point;
use tapsight_data::picture::looks::Look;
use tapsight_data::picture::viewing::{Device, Page};
use tapsight_predict::attention::grid::Grid;
use tapsight_predict::metrics::Cell;
use tapsight_predict::picture::decode::Decoded;

use crate::attention::truth;
use crate::{Error, people};

#[derive(Debug, Clone)]
pub struct Shown {
    /// What to call the picture in a message.
    pub name: String,
    /// Pictures of one site are alike, so they are never on both sides of a split.
    pub site: String,
    /// The file's bytes. Decoded pictures would take too much memory to keep.
    pub file: Arc<[u8]>,
    pub device: Device,
    /// The picture as a page, in the file's own pixels.
    pub page: Page,
    /// The fixations that lie on the picture. There is at least one.
    pub looks: Vec<Look>,
}

impl Shown {
    pub(super) fn decode(&self) -> Result<Decoded, Error> {
        Decoded::read(&self.file).map_err(|cause| Error::Data(format!("{}: {cause}", self.name)))
    }

    pub(super) fn grid(&self) -> Grid {
        Grid::new(self.page.whole())
    }

    pub(super) fn places(&self) -> Vec<Point> {
        self.looks.iter().map(|look| look.at).collect()
    }

    pub(super) fn cells(&self, places: &[Point]) -> Vec<Cell> {
        places
            .iter()
            .filter_map(|&at| self.grid().cell(at))
            .collect()
    }

    /// Everyone's fixations, blurred by one degree.
    pub(super) fn true_map(&self) -> Array2<f32> {
        truth::map(&self.places(), self.grid())
    }

    /// A hash by which a card recognises a picture that its model was trained on.
    pub(super) fn digest(&self) -> u32 {
        crc32fast::hash(&self.file)
    }
}

pub(super) fn people<'a>(pictures: impl IntoIterator<Item = &'a Shown>) -> usize {
    let looks = pictures.into_iter().flat_map(|picture| &picture.looks);
    people::count(looks.map(|look| look.participant.as_str()))
}
