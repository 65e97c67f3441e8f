//! How many clicks and how much gaze each named area of a picture got.

use std::collections::BTreeMap;

use serde::Serialize;
use tapsight_data::tracks::Fixation;

use super::plan::Area;
use super::sighting::Sighting;
use crate::findings::estimate::{ByPerson, Estimate, mean};
use crate::findings::proportion::Proportion;

/// Each person's sighting of one task, by their index in the sample.
pub(super) type Sightings<'a> = BTreeMap<usize, &'a Sighting>;

#[derive(Debug, Clone, Serialize)]
pub struct AreaFindings {
    #[serde(flatten)]
    pub area: Area,
    /// Of those who clicked, how many clicked in the area.
    pub clicked: Proportion,
    /// Of those with gaze, how many looked at it.
    pub seen: Proportion,
    /// The mean over people of its share of their time looking at the picture.
    pub dwell_percent: Estimate,
    pub dwell_ms: Option<f64>,
    /// How long those who looked at it took to do so, on average.
    pub first_look_ms: Option<f64>,
    /// Its share of a newcomer's first glance, according to the model. The server fills this in.
    pub predicted_percent: Option<f64>,
    /// Each person's own value, for comparing designs.
    #[serde(skip)]
    pub(super) clicks: ByPerson<bool>,
    #[serde(skip)]
    pub(super) dwells_percent: ByPerson<f64>,
}

impl AreaFindings {
    pub(super) fn new(area: &Area, sightings: &Sightings) -> Self {
        let mut clicks = ByPerson::new();
        let mut dwells_percent = ByPerson::new();
        let mut dwells_ms = Vec::new();
        let mut first_looks_ms = Vec::new();
        for (&person, sighting) in sightings {
            clicks.extend(
                sighting
                    .click
                    .map(|click| (person, area.place.contains(click.at))),
            );
            let total_ms: f64 = sighting.looks.iter().map(|look| look.duration_ms).sum();
            if total_ms > 0.0 {
                let within: Vec<&Fixation> = sighting
                    .looks
                    .iter()
                    .filter(|look| area.place.contains(look.at))
                    .collect();
                let dwell_ms = within.iter().fold(0.0, |sum, look| sum + look.duration_ms);
                dwells_ms.push(dwell_ms);
                dwells_percent.insert(person, 100.0 * dwell_ms / total_ms);
                first_looks_ms.extend(within.first().map(|look| look.start_ms));
            }
        }
        Self {
            area: area.clone(),
            clicked: Proportion::of(&clicks),
            seen: Proportion::new(first_looks_ms.len(), dwells_ms.len()),
            dwell_percent: Estimate::of_mean(&Vec::from_iter(dwells_percent.values().copied())),
            dwell_ms: mean(&dwells_ms),
            first_look_ms: mean(&first_looks_ms),
            predicted_percent: None,
            clicks,
            dwells_percent,
        }
    }
}
