//! Visual attention from mouse, caret and layout (Xu, Sugano and Bulling 2016).

pub mod analysis;
pub mod dwell;
pub mod features;
pub mod grid;
pub mod mixture;
pub mod paper;

use ndarray::{Array2, Array3, ArrayD, Axis};
use ndarray_npy::WriteNpyExt;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::card::Card;
use tapsight_data::recording::Recording;

use self::features::{Features, TIME_POINTS, time_point_ms};
use self::mixture::Mixture;
use self::paper::Paper;
use crate::{Error, ModelFiles};

/// A folder may hold a model of each method.
pub fn files(method: Method) -> &'static [&'static str] {
    match method {
        Method::Mixture => &mixture::FILES,
        Method::Paper => &paper::FILES,
    }
}

pub fn card_file(method: Method) -> &'static str {
    match method {
        Method::Mixture => mixture::CARD_FILE,
        Method::Paper => paper::CARD_FILE,
    }
}

/// The methods that have a model among `files`, the best first.
pub fn methods(files: &ModelFiles) -> Vec<Method> {
    Method::ALL.into_iter().filter(|&method| files.get(card_file(method)).is_ok()).collect()
}

pub enum Graphs {
    Mixture(Box<Mixture>),
    Paper(Box<Paper>),
}

pub struct AttentionModel {
    pub card: Card,
    pub graphs: Graphs,
}

impl AttentionModel {
    pub fn load(files: &ModelFiles, method: Method) -> Result<Self, Error> {
        let card = files.card(card_file(method))?;
        let graphs = match method {
            Method::Mixture => Graphs::Mixture(Mixture::load(files)?.into()),
            Method::Paper => Graphs::Paper(Paper::load(files)?.into()),
        };
        Ok(Self { card, graphs })
    }

    /// `[row, column]` for layout and static mode, `[time point, row, column]` for offline and online.
    pub fn predict(&mut self, recording: &Recording, mode: Mode) -> Result<ArrayD<f32>, Error> {
        let features = Features::new(recording);
        if !mode.is_dynamic() {
            return Ok(self.map_at(&features, mode, 0.0)?.into_dyn());
        }
        let mut maps = Array3::zeros((TIME_POINTS, features.grid.rows, features.grid.columns));
        for (index, mut map) in maps.axis_iter_mut(Axis(0)).enumerate() {
            map.assign(&self.map_at(&features, mode, time_point_ms(recording, index))?);
        }
        Ok(maps.into_dyn())
    }

    /// The map at one moment, which layout and static mode ignore.
    pub fn map_at(&mut self, features: &Features, mode: Mode, t_ms: f64) -> Result<Array2<f32>, Error> {
        match &mut self.graphs {
            Graphs::Mixture(mixture) => mixture.map_at(features, mode, t_ms),
            Graphs::Paper(paper) => Ok(paper.map_at(features, mode, t_ms)?.0),
        }
    }
}

/// Writes maps in NumPy's format.
pub fn write_npy(maps: &ArrayD<f32>, writer: impl std::io::Write) -> std::io::Result<()> {
    maps.write_npy(writer).map_err(std::io::Error::other)
}
