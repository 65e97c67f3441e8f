//! Scores attention models on recordings with gaze, and runs the paper's analyses on those
//! recordings.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use tapsight_data::attention::Mode;
use tapsight_data::group::Group;
use tapsight_data::recording::Recording;
use tapsight_predict::ModelFiles;
use tapsight_predict::attention::analysis::{Signal, coupling, dwell_over_time};
use tapsight_predict::attention::methods;

use super::page_maps::PixelMethods;
use super::score::{self, Depth, Scores};
use super::{digest, with_gaze};
use crate::{Dataset, Error, Progress, people, rounded};

const DWELL_POINTS: usize = 10;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    pub recordings_without_gaze: usize,
    /// How many of the people scored here were in a model's training data. Their scores make the
    /// model look better than it is.
    pub people_seen_in_training: usize,
    pub by_source: BTreeMap<String, Source>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Source {
    pub simulated: bool,
    pub modes: BTreeMap<Mode, Scores>,
    /// How closely each input and the gaze move together, for x and for y (Xu et al., Table 1).
    pub gaze_and_input: BTreeMap<Signal, [Option<MeanCoupling>; 2]>,
    /// For each group, the share of tasks whose focus is in it at each tenth of normalised time (Xu
    /// et al., Figure 7).
    pub dwell: BTreeMap<Group, Vec<f64>>,
}

/// The mean correlation and the median lag over recordings. The lag is a median because one
/// recording's lag can be far off.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct MeanCoupling {
    pub correlation: f64,
    pub lag_ms: f64,
}

/// Scores every attention model among `files`, and on recordings with pictures also `pixel_methods`.
pub fn evaluate(
    files: &ModelFiles,
    pixel_methods: PixelMethods,
    datasets: &[Dataset<Recording>],
    progress: Progress,
) -> Result<Report, Error> {
    let sets = with_gaze(datasets)?;
    let mut by_source = BTreeMap::new();
    let mut seen = Vec::new();
    for method in methods(files) {
        seen.extend(files.card(method.card_file())?.seen);
    }
    for Dataset { name, items } in &sets {
        let dwell = dwell_over_time(items, DWELL_POINTS);
        let over_time = |group: Group| {
            (
                group,
                Vec::from_iter(
                    dwell
                        .iter()
                        .map(|shares| rounded(shares[group as usize].into())),
                ),
            )
        };
        let source = Source {
            simulated: items.iter().any(|recording| recording.simulated),
            modes: score::by_mode(files, items, Depth::Everything(pixel_methods), progress)?,
            gaze_and_input: Signal::ALL
                .map(|signal| (signal, mean_coupling(items, signal)))
                .into(),
            dwell: Group::ALL
                .map(over_time)
                .into_iter()
                .filter(|(_, shares)| shares.iter().any(|&share| share > 0.0))
                .collect(),
        };
        by_source.insert(name.clone(), source);
    }
    let scored = || sets.iter().flat_map(|set| &set.items);
    Ok(Report {
        recordings_without_gaze: datasets.iter().map(|set| set.items.len()).sum::<usize>()
            - scored().count(),
        people_seen_in_training: people::count(
            scored()
                .filter(|recording| seen.contains(&digest(recording)))
                .map(|recording| recording.participant.as_str()),
        ),
        by_source,
    })
}

fn mean_coupling(recordings: &[&Recording], signal: Signal) -> [Option<MeanCoupling>; 2] {
    let all: Vec<_> = recordings
        .par_iter()
        .filter(|recording| !recording.has_coarse_clock())
        .map(|recording| coupling(recording, signal))
        .collect();
    [0, 1].map(|axis| {
        let mut found: Vec<_> = all.iter().filter_map(|axes| axes[axis]).collect();
        found.sort_by(|a, b| a.lag_ms.total_cmp(&b.lag_ms));
        let lag_ms = found.get(found.len() / 2)?.lag_ms;
        Some(MeanCoupling {
            correlation: rounded(
                found.iter().map(|coupled| coupled.correlation).sum::<f64>() / found.len() as f64,
            ),
            lag_ms,
        })
    })
}
