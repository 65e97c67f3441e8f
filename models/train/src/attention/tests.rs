use ndarray::{Axis, Ix2};
use rand::RngExt;
use tapsight_data::geometry::{PageBox, Point};
use tapsight_data::recording::{Region, Screen};
use tapsight_predict::attention::grid::Grid;

use super::*;

/// A made-up person whose gaze is always on the mouse, and never on the caret.
fn recording(person: u64) -> Recording {
    let mut rng = ChaCha8Rng::seed_from_u64(person);
    let screen = Screen { width: 240.0, height: 180.0, px_per_degree: 12.0 };
    let mut recording = Recording::new(format!("r{person}"), format!("p{person}"), screen);
    (recording.duration_ms, recording.simulated) = (20_000.0, true);
    for t_ms in (0..14).map(|index| f64::from(index) * 1401.0) {
        let mut place = || (rng.random_range(5..55u8).into(), rng.random_range(5..40u8).into());
        let ((x, y), (caret_x, caret_y)): ((f32, f32), (f32, f32)) = (place(), place());
        recording.mouse.push((t_ms, 4.0 * x, 4.0 * y));
        recording.fixations.push((t_ms, 900.0, 4.0 * x, 4.0 * y));
        recording.caret.push((t_ms, Some(4.0 * caret_x), Some(4.0 * caret_y)));
    }
    let region = |group, area: [f32; 4]| Region {
        group,
        area: PageBox::from_screen(area.into(), 0.0),
        from_ms: None,
        until_ms: None,
    };
    recording.regions = vec![
        region(Group::Content, [20.0, 30.0, 120.0, 90.0]),
        region(Group::Content, [100.0, 80.0, 200.0, 40.0]),
        Region { from_ms: Some(5000.0), ..region(Group::Finish, [30.0, 140.0, 50.0, 20.0]) },
    ];
    recording
}

fn trained() -> ModelFiles {
    let datasets = [Dataset { name: "made-up".into(), items: (0..12).map(recording).collect() }];
    train(&datasets, 1, &[], &|_| {}).unwrap()
}

/// The paper's way: a binary map of pixels for each channel, convolved with a Gaussian.
fn literal_blur(covers: impl Fn(Point) -> bool, grid: Grid, (row, column): (usize, usize)) -> f32 {
    let (sigma, mut sum) = (grid.sigma_px(), 0.0);
    for dy in (-60..60).map(|pixel| pixel as f32 + 0.5) {
        for dx in (-60..60).map(|pixel| pixel as f32 + 0.5) {
            if covers(Point { x: Grid::centre(column) + dx, y: Grid::centre(row) + dy }) {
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
        .map(|_| (0..features::channels(Mode::Online)).map(|_| rng.random_range(-1.0..1.0)).collect())
        .collect();
    let (mut time, step_ms, t_ms) = (vec![0.0; 11], 700.0, 9000.0);
    time[0] = 0.3725;
    let mut files = trained();
    files.0.insert(graph_file(Mode::Online), graph::write(&Weights { sets: sets.clone(), time, step_ms }));
    let recording = recording(99);
    let features = Features::new(&recording);
    let fast = AttentionModel::load(&files).unwrap().map_at(&features, Mode::Online, t_ms).unwrap();

    let (grid, weights) = (features.grid, &sets[74]);
    for (cell, &value) in fast.indexed_iter().step_by(7) {
        let mut literal = weights[0];
        for group in [Group::Content, Group::Finish] {
            let covers = |at| {
                grid.screen.area().contains(at)
                    && recording.boxes_at(t_ms).any(|(of, area)| of == group && area.contains(at))
            };
            literal += weights[features::group_channel(group)] * literal_blur(covers, grid, cell);
        }
        for tap in 0..11 {
            let then_ms = t_ms - (10 - tap) as f64 * step_ms;
            for (first, point) in [(11, recording.mouse_at(then_ms)), (22, recording.caret_at(then_ms))] {
                let Point { x, y } = point.unwrap();
                let blur = literal_blur(|at| (at.x - x).abs() < 4.0 && (at.y - y).abs() < 4.0, grid, cell);
                literal += weights[first + tap] * blur * std::f32::consts::TAU * 1.5 * 1.5;
            }
        }
        assert!((literal - value).abs() < 2e-3, "{cell:?}: {literal} against {value}");
    }
}

#[test]
fn training_finds_the_input_that_gaze_follows() {
    let files = trained();
    assert_eq!(files, trained());
    let mut model = AttentionModel::load(&files).unwrap();
    assert!(model.card.sources[0].simulated);
    let online = model.card.scores.iter().find(|score| score.measure == "NSS, online").unwrap();
    assert!(online.people == 3 && online.baselines.iter().all(|(_, baseline)| online.model > *baseline), "{online:?}");

    let unseen = recording(50);
    let map = model.predict(&unseen, Mode::Static).unwrap().into_dimensionality::<Ix2>().unwrap();
    let grid = Grid::new(unseen.screen);
    let sum = |points: Vec<Point>| points.into_iter().map(|point| map[grid.cell(point).unwrap()]).sum::<f32>();
    let carets = unseen.caret.iter().filter_map(|sample| unseen.caret_at(sample.0)).collect();
    assert!(sum(truth::fixations(&unseen, Mode::Static, 0)) > sum(carets));
}

#[test]
fn an_online_map_knows_neither_the_future_nor_the_gaze() {
    let mut model = AttentionModel::load(&trained()).unwrap();
    let whole = recording(7);
    let mut cut = Recording { duration_ms: 9000.0, fixations: Vec::new(), ..whole.clone() };
    cut.mouse.retain(|sample| sample.0 <= 9000.0);
    cut.caret.retain(|sample| sample.0 <= 9000.0);
    let [a, b] = [&whole, &cut].map(|it| model.map_at(&Features::new(it), Mode::Online, 9000.0).unwrap());
    assert_eq!(a, b);
    assert_eq!(model.predict(&whole, Mode::Online).unwrap().len_of(Axis(0)), 200);
}

#[test]
fn without_gaze_the_trainer_says_what_it_needs() {
    let items = vec![Recording { fixations: Vec::new(), ..recording(1) }];
    let error = train(&[Dataset { name: "x".into(), items }], 1, &[], &|_| {}).unwrap_err();
    assert!(error.to_string().contains("learned from gaze"));
}
