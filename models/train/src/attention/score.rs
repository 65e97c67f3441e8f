//! Scores attention maps against fixations, as in Tables 2 and 3 of Xu et al.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::Array2;
use rayon::prelude::*;
use serde::Serialize;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::named_enum;
use tapsight_data::recording::Recording;
use tapsight_predict::attention::analysis::{guesses, is_near};
use tapsight_predict::attention::features::{
    FIRST_INPUT_CHANNEL, Features, TIME_POINTS, time_point_ms,
};
use tapsight_predict::attention::grid::Grid;
use tapsight_predict::attention::{AttentionModel, Graphs, methods};
use tapsight_predict::{ModelFiles, metrics};

use super::blur::Profiles;
use super::truth;
use crate::estimate::{Estimate, Jackknife};
use crate::{Error, Progress};

named_enum! {
    /// Everything whose maps are scored. Reports list them in this order, with the models first.
    pub enum Predictor {
        Mixture = "mixture",
        Paper = "paper",
        CentralGaussian = "central_gaussian",
        InputAlone = "input_alone",
        EqualBoxes = "equal_boxes",
        TrueMap = "true_map",
    }
}

impl From<Method> for Predictor {
    fn from(method: Method) -> Self {
        match method {
            Method::Mixture => Self::Mixture,
            Method::Paper => Self::Paper,
        }
    }
}

impl Predictor {
    /// The baseline for a mode, which uses that mode's input without any fitting.
    pub fn simple(mode: Mode) -> Self {
        if mode == Mode::Layout {
            Self::EqualBoxes
        } else {
            Self::InputAlone
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Mixture => "mixture",
            Self::Paper => "paper's model",
            Self::CentralGaussian => "central Gaussian",
            Self::InputAlone => "mouse and caret alone",
            Self::EqualBoxes => "boxes at equal height",
            Self::TrueMap => "true map",
        }
    }
}

named_enum! {
    pub enum Metric {
        Nss = "nss",
        AucJudd = "auc_judd",
        AucBorji = "auc_borji",
        Cc = "cc",
        Similarity = "similarity",
        /// In online mode, how often the map's peak is near the next fixation (Figure 11).
        FirstGuess = "first_guess",
        /// In online mode, how often either of the map's two highest peaks is near that fixation.
        EitherGuess = "first_or_second_guess",
        /// For the paper's online model, the absolute error in its estimate of normalised time.
        TimeError = "time_error",
    }
}

/// Which metrics to compute.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    NssOnly,
    Everything,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Scores {
    pub people: usize,
    pub recordings: usize,
    #[serde(flatten)]
    pub predictors: BTreeMap<Predictor, BTreeMap<Metric, Estimate>>,
    /// The first model's NSS minus each other predictor's, on the same people. The first model is
    /// the mixture if there is one.
    pub nss_gain_over: BTreeMap<Predictor, Estimate>,
}

/// A sum and a count for each predictor and metric.
#[derive(Clone, Copy, Default)]
struct Means([[(f64, f64); Metric::ALL.len()]; Predictor::ALL.len()]);

impl Means {
    fn add(&mut self, predictor: Predictor, metric: Metric, value: f64) {
        let (sum, count) = &mut self.0[predictor as usize][metric as usize];
        *sum += value;
        *count += 1.0;
    }

    fn get(&self, predictor: Predictor, metric: Metric) -> Option<f64> {
        let (sum, count) = self.0[predictor as usize][metric as usize];
        (count > 0.0).then(|| sum / count)
    }

    /// Averages the means of several parts, giving each part the same weight.
    fn of<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for (part, predictor) in
            parts.flat_map(|part| Predictor::ALL.map(|predictor| (part, predictor)))
        {
            for metric in Metric::ALL {
                part.get(predictor, metric)
                    .into_iter()
                    .for_each(|value| all.add(predictor, metric, value));
            }
        }
        all
    }
}

/// Scores every model among `files`, in each mode that any recording can be used for. Scores are
/// averaged within each recording, and then over the recordings.
pub fn by_mode(
    files: &ModelFiles,
    recordings: &[&Recording],
    depth: Depth,
    progress: Progress,
) -> Result<BTreeMap<Mode, Scores>, Error> {
    let done = AtomicUsize::new(0);
    // tract takes a while to plan a graph, so the loaded models are reused for several recordings.
    let score = |recordings: &[&Recording]| {
        let load = |method| Ok((method, AttentionModel::load(files, method)?));
        let mut models = methods(files)
            .into_iter()
            .map(load)
            .collect::<Result<Vec<_>, Error>>()?;
        let one = |recording: &&Recording| {
            progress(format!(
                "Scored {} recordings",
                done.fetch_add(1, Ordering::Relaxed)
            ));
            let served = Mode::ALL
                .into_iter()
                .filter(|&mode| truth::serves(recording, mode));
            served
                .map(|mode| {
                    Ok((
                        mode,
                        recording.participant.clone(),
                        within(&mut models, recording, mode, depth)?,
                    ))
                })
                .collect()
        };
        recordings
            .iter()
            .map(one)
            .collect::<Result<Vec<Vec<_>>, Error>>()
    };
    let mut modes: BTreeMap<Mode, BTreeMap<String, Vec<Means>>> = BTreeMap::new();
    for (mode, person, means) in recordings
        .par_chunks(4)
        .map(score)
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .flatten()
        .flatten()
    {
        modes
            .entry(mode)
            .or_default()
            .entry(person)
            .or_default()
            .push(means);
    }
    Ok(modes
        .into_iter()
        .map(|(mode, people)| (mode, over_people(&Vec::from_iter(people.into_values()))))
        .collect())
}

/// Averages over all the recordings, with intervals from leaving out each person in turn. `people`
/// holds the means of each person's recordings.
fn over_people(people: &[Vec<Means>]) -> Scores {
    let jackknife = Jackknife::new(people.len(), |kept| {
        Means::of(kept.iter().flat_map(|&person| &people[person]))
    });
    let mut predictors = BTreeMap::new();
    for (predictor, metric) in Predictor::ALL
        .into_iter()
        .flat_map(|predictor| Metric::ALL.map(|metric| (predictor, metric)))
    {
        if let Some(estimate) = jackknife.estimate(|means| means.get(predictor, metric)) {
            predictors
                .entry(predictor)
                .or_insert_with(BTreeMap::new)
                .insert(metric, estimate);
        }
    }
    let best = predictors
        .keys()
        .next()
        .copied()
        .filter(|&first| first <= Predictor::Paper);
    let gain = |&other: &Predictor| {
        Some((
            other,
            jackknife.estimate(|means| {
                Some(means.get(best?, Metric::Nss)? - means.get(other, Metric::Nss)?)
            })?,
        ))
    };
    let nss_gain_over = predictors
        .keys()
        .skip(1)
        .filter(|&&other| other != Predictor::TrueMap)
        .filter_map(gain)
        .collect();
    Scores {
        people: people.len(),
        recordings: people.iter().map(Vec::len).sum(),
        predictors,
        nss_gain_over,
    }
}

/// Scores the models and the baselines on one recording, averaged over its moments.
fn within(
    models: &mut [(Method, AttentionModel)],
    recording: &Recording,
    mode: Mode,
    depth: Depth,
) -> Result<Means, Error> {
    let features = Features::new(recording);
    let mut means = Means::default();
    let grid = features.grid;
    let central = central_gaussian(features.grid);
    for moment in 0..truth::moments(mode) {
        let fixations = truth::fixations(recording, mode, moment);
        let t_ms = time_point_ms(recording, moment);
        let cells: Vec<_> = fixations.iter().filter_map(|&at| grid.cell(at)).collect();
        if cells.is_empty() {
            continue;
        }
        let mut maps = vec![
            (Predictor::CentralGaussian, central.clone()),
            (Predictor::simple(mode), simple(&features, mode, t_ms)),
        ];
        for (method, model) in models.iter_mut() {
            let map = match &mut model.graphs {
                Graphs::Paper(paper) if !paper.has(mode) => continue,
                Graphs::Paper(paper) if mode == Mode::Online => {
                    let (map, time) = paper.map_at(&features, mode, t_ms)?;
                    means.add(
                        Predictor::Paper,
                        Metric::TimeError,
                        (f64::from(time) - (moment as f64 + 0.5) / TIME_POINTS as f64).abs(),
                    );
                    map
                }
                _ => model.map_at(&features, mode, t_ms)?,
            };
            maps.push(((*method).into(), map));
        }
        let truth = (depth == Depth::Everything).then(|| truth::map(&fixations, grid));
        let next = recording.fixations.get(
            recording
                .fixations
                .partition_point(|fixation| fixation.start_ms <= t_ms),
        );
        for (predictor, map) in maps
            .iter()
            .map(|(predictor, map)| (*predictor, map))
            .chain(truth.as_ref().map(|map| (Predictor::TrueMap, map)))
        {
            let mut add = |metric, value| means.add(predictor, metric, value);
            add(Metric::Nss, metrics::nss(map.view(), &cells));
            let Some(truth) = &truth else { continue };
            let auc = metrics::auc(map.view(), &cells);
            add(Metric::AucJudd, auc.judd);
            add(Metric::AucBorji, auc.borji);
            add(Metric::Cc, metrics::cc(map.view(), truth.view()));
            add(
                Metric::Similarity,
                metrics::similarity(map.view(), truth.view()),
            );
            if let Some(next) = next.filter(|_| mode == Mode::Online) {
                let [first, second] =
                    guesses(map.view(), grid).map(|guess| is_near(guess, next.at, grid));
                add(Metric::FirstGuess, f64::from(first));
                add(Metric::EitherGuess, f64::from(first || second));
            }
        }
    }
    Ok(means)
}

/// The baseline that is a Gaussian in the middle of the screen. We chose a standard deviation of a
/// quarter of the screen's width and height.
fn central_gaussian(grid: Grid) -> Array2<f32> {
    let z = |cell, size_px: f32| (Grid::centre(cell) / size_px - 0.5) * 4.0;
    Array2::from_shape_fn((grid.rows, grid.columns), |(row, column)| {
        (-(z(row, grid.screen.height).powi(2) + z(column, grid.screen.width).powi(2)) / 2.0).exp()
    })
}

/// The map of [`Predictor::simple`]: the blurred mouse and caret or, in layout mode, the blurred
/// boxes.
fn simple(features: &Features, mode: Mode, t_ms: f64) -> Array2<f32> {
    if mode.is_dynamic() {
        let points = [
            features.recording.mouse_at(t_ms),
            features.recording.caret_at(t_ms),
        ];
        return truth::map(&Vec::from_iter(points.into_iter().flatten()), features.grid);
    }
    let mut marks = features.frame(mode, t_ms, 0.0).marks;
    marks.retain(|mark| mode == Mode::Layout || mark.channel >= FIRST_INPUT_CHANNEL);
    Profiles::new(&marks, features.grid).map()
}
