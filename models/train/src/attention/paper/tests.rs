use ndarray::Ix2;
use rand::RngExt;
use tapsight_data::attention::Method;
use tapsight_data::geometry::Point;
use tapsight_predict::attention::grid::Grid;
use tapsight_predict::attention::{AttentionModel, features};

use super::graph;
use super::*;
use crate::Dataset;
use crate::attention::made_up::recording;
use crate::attention::{Options, train, truth};

fn trained() -> ModelFiles {
    let datasets = [Dataset {
        name: "made-up".into(),
        items: (0..12).map(recording).collect(),
    }];
    train(
        &datasets,
        &Options {
            method: Method::Paper,
            start: None,
            rival: None,
            seed: 1,
        },
        &[],
        &|_| {},
    )
    .unwrap()
}

/// Blurs as the paper does, by convolving a binary map of pixels with a Gaussian. Returns the value
/// at one cell.
fn literal_blur(covers: impl Fn(Point) -> bool, grid: Grid, (row, column): (usize, usize)) -> f32 {
    let sigma = grid.sigma_px();
    let mut sum = 0.0;
    for dy in (-60..60).map(|pixel| pixel as f32 + 0.5) {
        for dx in (-60..60).map(|pixel| pixel as f32 + 0.5) {
            if covers(Point {
                x: Grid::centre(column) + dx,
                y: Grid::centre(row) + dy,
            }) {
                sum += (-(dx * dx + dy * dy) / (2.0 * sigma * sigma)).exp();
            }
        }
    }
    sum / (std::f32::consts::TAU * sigma * sigma)
}

#[test]
fn the_fast_graph_equals_blurring_each_channel() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let sets: Vec<Vec<f32>> = (0..TIME_POINTS)
        .map(|_| {
            (0..features::channels(Mode::Online))
                .map(|_| rng.random_range(-1.0..1.0))
                .collect()
        })
        .collect();
    let mut time = vec![0.0; 11];
    let step_ms = 700.0;
    let t_ms = 9000.0;
    time[0] = 0.3725;
    let mut files = trained();
    files.0.insert(
        paper_graph_file(Mode::Online),
        graph::write(&Weights {
            sets: sets.clone(),
            time,
            step_ms,
        }),
    );
    let recording = recording(99);
    let features = Features::new(&recording);
    let fast = AttentionModel::load(&files, Method::Paper)
        .unwrap()
        .map_at(&features, Mode::Online, t_ms)
        .unwrap();

    let grid = features.grid;
    let weights = &sets[74];
    for (cell, &value) in fast.indexed_iter().step_by(7) {
        let mut literal = weights[0];
        for group in [Group::Content, Group::Finish] {
            let covers = |at| {
                grid.screen.area().contains(at)
                    && recording
                        .boxes_at(t_ms)
                        .any(|shown| shown.group == group && shown.area.contains(at))
            };
            literal += weights[features::group_channel(group)] * literal_blur(covers, grid, cell);
        }
        for tap in 0..11 {
            let then_ms = t_ms - (10 - tap) as f64 * step_ms;
            for (first, point) in [
                (11, recording.mouse_at(then_ms)),
                (22, recording.caret_at(then_ms)),
            ] {
                let Point { x, y } = point.unwrap();
                let blur = literal_blur(
                    |at| (at.x - x).abs() < 4.0 && (at.y - y).abs() < 4.0,
                    grid,
                    cell,
                );
                literal += weights[first + tap] * blur * std::f32::consts::TAU * 1.5 * 1.5;
            }
        }
        assert!(
            (literal - value).abs() < 2e-3,
            "{cell:?}: {literal} against {value}"
        );
    }
}

#[test]
fn training_finds_the_input_that_gaze_follows() {
    let files = trained();
    assert_eq!(files, trained());
    let mut model = AttentionModel::load(&files, Method::Paper).unwrap();
    assert!(model.card.sources[0].simulated);
    let online = model
        .card
        .scores
        .iter()
        .find(|score| score.measure == "NSS, online")
        .unwrap();
    assert!(
        online.people == 3
            && online
                .baselines
                .iter()
                .all(|(_, baseline)| online.model > *baseline),
        "{online:?}"
    );

    let unseen = recording(50);
    let map = model
        .predict(&unseen, Mode::Static)
        .unwrap()
        .into_dimensionality::<Ix2>()
        .unwrap();
    let grid = Grid::new(unseen.screen);
    let sum = |points: Vec<Point>| {
        points
            .into_iter()
            .map(|point| map[grid.cell(point).unwrap()])
            .sum::<f32>()
    };
    let carets = unseen
        .caret
        .iter()
        .filter_map(|sample| unseen.caret_at(sample.t_ms))
        .collect();
    assert!(sum(truth::fixations(&unseen, Mode::Static, 0)) > sum(carets));
}
