//! Scores attention maps against fixations, as in Tables 2 and 3 of Xu et al.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::Array2;
use serde::Serialize;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::recording::Recording;
use tapsight_predict::attention::analysis::{guesses, is_near};
use tapsight_predict::attention::features::{
    FIRST_INPUT_CHANNEL, Features, TIME_POINTS, time_point_ms,
};
use tapsight_predict::attention::{AttentionModel, Graphs, methods};
use tapsight_predict::{ModelFiles, metrics};

use super::blur::Profiles;
use super::comparison::{Comparison, Means, Metric, Predictor, central_gaussian};
use super::page_maps::{PageMap, PixelMethods};
use super::truth;
use crate::{Error, Progress, in_parallel};

/// Which metrics to compute.
#[derive(Clone, Copy)]
pub enum Depth<'a> {
    NssOnly,
    /// All of them, and also for these methods that see only pixels.
    Everything(PixelMethods<'a>),
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Scores {
    pub people: usize,
    pub recordings: usize,
    /// The methods that see only pixels are scored on these alone.
    pub recordings_with_pictures: usize,
    #[serde(flatten)]
    pub comparison: Comparison,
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
    let load = |method| Ok((method, AttentionModel::load(files, method)?));
    let load_all = || methods(files).into_iter().map(load).collect();
    let score = |models: &mut Vec<(Method, AttentionModel)>, &recording: &&Recording| {
        progress(format!(
            "Scored {} recordings",
            done.fetch_add(1, Ordering::Relaxed)
        ));
        let page_maps = match depth {
            Depth::NssOnly => Vec::new(),
            Depth::Everything(pixel_methods) => pixel_methods.maps(recording)?,
        };
        let mut by_mode = BTreeMap::new();
        for mode in Mode::ALL
            .into_iter()
            .filter(|&mode| truth::serves(recording, mode))
        {
            by_mode.insert(mode, within(models, &page_maps, recording, mode, depth)?);
        }
        Ok::<_, Error>(by_mode)
    };
    let scored = in_parallel(recordings, load_all, score)?;

    let mut modes = BTreeMap::new();
    for mode in Mode::ALL {
        let mut by_person: BTreeMap<&str, Vec<Means>> = BTreeMap::new();
        let mut recordings_with_pictures = 0;
        for (recording, by_mode) in recordings.iter().zip(&scored) {
            if let Some(&means) = by_mode.get(&mode) {
                by_person
                    .entry(&recording.participant)
                    .or_default()
                    .push(means);
                recordings_with_pictures += usize::from(recording.picture.is_some());
            }
        }
        let people = Vec::from_iter(by_person.into_values());
        if !people.is_empty() {
            let scores = Scores {
                people: people.len(),
                recordings: people.iter().map(Vec::len).sum(),
                recordings_with_pictures,
                comparison: Comparison::new(&people),
            };
            modes.insert(mode, scores);
        }
    }
    Ok(modes)
}

/// Scores the models and the baselines on one recording, averaged over its moments.
fn within(
    models: &mut [(Method, AttentionModel)],
    page_maps: &[PageMap],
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
        maps.extend(
            page_maps
                .iter()
                .map(|map| (map.method.into(), map.at(recording, mode, t_ms))),
        );
        let truth = matches!(depth, Depth::Everything(_)).then(|| truth::map(&fixations, grid));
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
            let Some(truth) = &truth else {
                means.add(predictor, Metric::Nss, metrics::nss(map.view(), &cells));
                continue;
            };
            means.add_map(predictor, map.view(), &cells, Some(truth.view()));
            if let Some(next) = next.filter(|_| mode == Mode::Online) {
                let [first, second] =
                    guesses(map.view(), grid).map(|guess| is_near(guess, next.at, grid));
                means.add(predictor, Metric::FirstGuess, f64::from(first));
                means.add(predictor, Metric::EitherGuess, f64::from(first || second));
            }
        }
    }
    Ok(means)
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
