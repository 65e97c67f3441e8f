//! NSS of an attention model beside two baselines.

use ndarray::Array2;
use tapsight_data::attention::Mode;
use tapsight_data::card::Score;
use tapsight_data::geometry::Point;
use tapsight_data::recording::Recording;
use tapsight_predict::attention::AttentionModel;
use tapsight_predict::attention::features::{FIRST_INPUT_CHANNEL, Features, Mark, time_point_ms};
use tapsight_predict::attention::grid::Grid;
use tapsight_predict::metrics::nss;

use super::blur::Profiles;
use super::truth;
use crate::{Error, people, rounded};

/// Averaged within each recording, then over recordings. None where no recording serves the mode.
pub fn score(
    model: &mut AttentionModel,
    source: &str,
    recordings: &[&Recording],
    mode: Mode,
) -> Result<Option<Score>, Error> {
    let mut scored = Vec::new();
    for recording in recordings.iter().filter(|recording| truth::serves(recording, mode)) {
        let features = Features::new(recording);
        let (grid, mut moments) = (features.grid, Vec::new());
        let central = central_gaussian(grid);
        for moment in 0..truth::moments(mode) {
            let cells: Vec<_> =
                truth::fixations(recording, mode, moment).into_iter().filter_map(|at| grid.cell(at)).collect();
            if !cells.is_empty() {
                let t_ms = time_point_ms(recording, moment);
                let simple = Profiles::new(&simple_marks(&features, mode, t_ms), grid).map();
                moments.push(
                    [&model.map_at(&features, mode, t_ms)?, &central, &simple].map(|map| nss(map.view(), &cells)),
                );
            }
        }
        scored.extend(mean(&moments).map(|means| (recording.participant.as_str(), means)));
    }
    let simple = if mode == Mode::Layout { "boxes at equal height" } else { "mouse and caret alone" };
    let means = mean(&scored.iter().map(|&(_, means)| means).collect::<Vec<_>>());
    Ok(means.map(|means| means.map(rounded)).map(|[model, central, alone]| Score {
        source: source.into(),
        measure: format!("NSS, {mode}"),
        people: people::count(scored.iter().map(|&(person, _)| person)),
        model,
        baselines: vec![("central Gaussian".into(), central), (simple.into(), alone)],
    }))
}

fn mean(rows: &[[f64; 3]]) -> Option<[f64; 3]> {
    (!rows.is_empty())
        .then(|| std::array::from_fn(|at| rows.iter().map(|row| row[at]).sum::<f64>() / rows.len() as f64))
}

/// Ours: its standard deviation is a quarter of the screen each way.
fn central_gaussian(grid: Grid) -> Array2<f32> {
    let z = |cell, size_px: f32| (Grid::centre(cell) / size_px - 0.5) * 4.0;
    Array2::from_shape_fn((grid.rows, grid.columns), |(row, column)| {
        (-(z(row, grid.screen.height).powi(2) + z(column, grid.screen.width).powi(2)) / 2.0).exp()
    })
}

/// What a mode can predict with no fitting.
fn simple_marks(features: &Features, mode: Mode, t_ms: f64) -> Vec<Mark> {
    if mode.is_dynamic() {
        let points: [Option<Point>; 2] = [features.recording.mouse_at(t_ms), features.recording.caret_at(t_ms)];
        return points.into_iter().flatten().map(|point| Mark::point(0, point, features.grid)).collect();
    }
    let mut marks = features.frame(mode, t_ms, 0.0).marks;
    marks.retain(|mark| mode == Mode::Layout || mark.channel >= FIRST_INPUT_CHANNEL);
    marks
}
