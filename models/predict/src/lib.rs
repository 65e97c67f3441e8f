//! Computes features, runs ONNX models and scores predictions, both natively and in the browser.
//! This crate does not use the DOM, the clock, the network or the database.

pub mod attention;
pub mod loaded;
pub mod menu;
pub mod metrics;
pub mod onnx;
pub mod picture;

use std::collections::BTreeMap;

use tapsight_data::ReadError;
use tapsight_data::card::{self, Card};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{file}: {cause}")]
    Model { file: &'static str, cause: String },
    #[error(transparent)]
    Input(#[from] ReadError),
}

/// The files of a model folder, by name. The caller reads them from a disk, the executable or the
/// network.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ModelFiles(pub BTreeMap<&'static str, Vec<u8>>);

impl ModelFiles {
    pub fn get(&self, file: &'static str) -> Result<&[u8], Error> {
        self.0
            .get(file)
            .map(Vec::as_slice)
            .ok_or_else(|| Error::in_file(file, "the file is missing"))
    }

    pub fn card(&self, file: &'static str) -> Result<Card, Error> {
        card::FORMAT
            .read_json(self.get(file)?)
            .map_err(|cause| Error::in_file(file, cause))
    }

    /// The checksum of every file except `card_file`, for storing in that card.
    pub fn checksums(&self, card_file: &str) -> BTreeMap<String, u32> {
        let others = self.0.iter().filter(|(name, _)| **name != card_file);
        others
            .map(|(name, bytes)| (name.to_string(), crc32fast::hash(bytes)))
            .collect()
    }
}

/// Checks a model against its `card`, which came from `file`. First `probe`, the model's output for
/// its known input, must match the recorded output, and then the files must match their checksums.
fn verify(files: &ModelFiles, card: &Card, file: &'static str, probe: &[f32]) -> Result<(), Error> {
    let tolerance = 1e-3
        * card
            .probe
            .iter()
            .fold(0.0, |largest: f32, value| largest.max(value.abs()));
    let agrees = probe.len() == card.probe.len()
        && probe
            .iter()
            .zip(&card.probe)
            .all(|(a, b)| (a - b).abs() <= tolerance);
    let cause = "the model gives a wrong answer for a known input, so nothing is shown; either \
                 its files are damaged or from different models, or this device computes them \
                 wrongly";
    if !agrees {
        return Err(Error::in_file(file, cause));
    }
    for (&name, bytes) in &files.0 {
        if card
            .checksums
            .get(name)
            .is_some_and(|&recorded| recorded != crc32fast::hash(bytes))
        {
            return Err(Error::in_file(
                name,
                "the file is cut short, changed, or from another model than its card",
            ));
        }
    }
    Ok(())
}

impl Error {
    fn in_file(file: &'static str, cause: impl std::fmt::Display) -> Self {
        Self::Model {
            file,
            cause: format!("{cause:#}"),
        }
    }
}
