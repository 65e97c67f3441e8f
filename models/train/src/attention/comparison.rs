//! The scores of several predictors of attention, side by side.

use std::collections::BTreeMap;

use ndarray::{Array2, ArrayView2};
use serde::Serialize;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::named_enum;
use tapsight_data::picture::PictureMethod;
use tapsight_predict::attention::grid::Grid;
use tapsight_predict::metrics::{self, Cell};

use crate::estimate::{Estimate, Jackknife};

named_enum! {
    /// Everything whose maps are scored. Reports list them in this order, with the models first.
    pub enum Predictor {
        Mixture = "mixture",
        Paper = "paper",
        Pixels = "pixels",
        Gbvs = "gbvs",
        Covsal = "covsal",
        CentralGaussian = "central_gaussian",
        MeanMap = "mean_map",
        InputAlone = "input_alone",
        EqualBoxes = "equal_boxes",
        OtherViewers = "other_viewers",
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

impl From<PictureMethod> for Predictor {
    fn from(method: PictureMethod) -> Self {
        match method {
            PictureMethod::Pixels => Self::Pixels,
            PictureMethod::Gbvs => Self::Gbvs,
            PictureMethod::Covsal => Self::Covsal,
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
            Self::Pixels => "picture model",
            Self::Gbvs => "GBVS",
            Self::Covsal => "CovSal",
            Self::CentralGaussian => "central Gaussian",
            Self::MeanMap => "mean map",
            Self::OtherViewers => "other viewers",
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

/// A sum and a count for each predictor and metric.
#[derive(Clone, Copy, Default)]
pub(crate) struct Means([[(f64, f64); Metric::ALL.len()]; Predictor::ALL.len()]);

impl Means {
    pub fn add(&mut self, predictor: Predictor, metric: Metric, value: f64) {
        let (sum, count) = &mut self.0[predictor as usize][metric as usize];
        *sum += value;
        *count += 1.0;
    }

    pub fn get(&self, predictor: Predictor, metric: Metric) -> Option<f64> {
        let (sum, count) = self.0[predictor as usize][metric as usize];
        (count > 0.0).then(|| sum / count)
    }

    /// Adds a map's scores at the `fixated` cells and, if there is a `truth`, against that map.
    pub fn add_map(
        &mut self,
        predictor: Predictor,
        map: ArrayView2<f32>,
        fixated: &[Cell],
        truth: Option<ArrayView2<f32>>,
    ) {
        self.add(predictor, Metric::Nss, metrics::nss(map, fixated));
        let auc = metrics::auc(map, fixated);
        self.add(predictor, Metric::AucJudd, auc.judd);
        self.add(predictor, Metric::AucBorji, auc.borji);
        if let Some(truth) = truth {
            self.add(predictor, Metric::Cc, metrics::cc(map, truth));
            self.add(
                predictor,
                Metric::Similarity,
                metrics::similarity(map, truth),
            );
        }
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

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    #[serde(flatten)]
    pub predictors: BTreeMap<Predictor, BTreeMap<Metric, Estimate>>,
    /// The first predictor's NSS minus each other one's, where both have been scored.
    pub nss_gain_over: BTreeMap<Predictor, Estimate>,
}

impl Comparison {
    /// Averages over all recordings or pictures, each of which has its own means. The intervals come
    /// from leaving out each of `groups` in turn, which are people or sites.
    pub(crate) fn new(groups: &[Vec<Means>]) -> Self {
        let overall = Jackknife::new(groups.len(), |kept| {
            Means::of(kept.iter().flat_map(|&group| &groups[group]))
        });
        let mut predictors: BTreeMap<Predictor, BTreeMap<Metric, Estimate>> = BTreeMap::new();
        for predictor in Predictor::ALL {
            for metric in Metric::ALL {
                if let Some(estimate) = overall.estimate(|means| means.get(predictor, metric)) {
                    predictors
                        .entry(predictor)
                        .or_default()
                        .insert(metric, estimate);
                }
            }
        }
        let mut listed = predictors.keys().copied();
        let first = listed
            .next()
            .filter(|&first| first < Predictor::CentralGaussian);
        let gain_over = |other: Predictor| {
            let gain = |means: &Means| {
                Some(means.get(first?, Metric::Nss)? - means.get(other, Metric::Nss)?)
            };
            let mean_gain = Jackknife::new(groups.len(), |kept| {
                let all = kept.iter().flat_map(|&group| &groups[group]);
                let gains = Vec::from_iter(all.filter_map(gain));
                (!gains.is_empty()).then(|| gains.iter().sum::<f64>() / gains.len() as f64)
            });
            Some((other, mean_gain.estimate(|&mean| mean)?))
        };
        let others = listed.filter(|&other| other != Predictor::TrueMap);
        Self {
            nss_gain_over: others.filter_map(gain_over).collect(),
            predictors,
        }
    }

    pub fn value(&self, predictor: Predictor, metric: Metric) -> Option<f64> {
        Some(self.predictors.get(&predictor)?.get(&metric)?.value)
    }
}

/// The baseline that is a Gaussian in the middle of the screen. We chose a standard deviation of a
/// quarter of the screen's width and height.
pub(crate) fn central_gaussian(grid: Grid) -> Array2<f32> {
    let z = |cell, size_px: f32| (Grid::centre(cell) / size_px - 0.5) * 4.0;
    Array2::from_shape_fn((grid.rows, grid.columns), |(row, column)| {
        (-(z(row, grid.screen.height).powi(2) + z(column, grid.screen.width).powi(2)) / 2.0).exp()
    })
}
