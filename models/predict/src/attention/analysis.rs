//! The analyses of Xu et al.: how gaze correlates with input (Table 1), which group has the focus
//! over time (Figure 7), and guessing the next fixation (Figure 11).

use ndarray::{Array2, ArrayView2, s};
use tapsight_data::attention::CELL_PX;
use tapsight_data::geometry::Point;
use tapsight_data::group::{Group, GroupBox};
use tapsight_data::named_enum;
use tapsight_data::recording::Recording;
use tapsight_data::tracks::latest;

use super::dwell::{Dwell, Shares};
use super::grid::Grid;
use crate::metrics::pearson;

/// The interval at which gaze and input are sampled (Xu et al., "Correlations with User Input").
const SAMPLE_MS: f64 = 10.0;
/// The largest lag that is tried in either direction, in samples, which makes one second. This
/// limit is our own.
const MAX_LAG: usize = 100;
/// Only the first hour of a recording is analysed. This limit is also our own.
const MAX_SAMPLES: usize = 360_000;
/// A guess is right if it lies within this distance of the fixation, and a second guess must lie
/// further than this from the first. The distance is our own choice.
pub const GUESS_DEGREES: f32 = 2.0;

named_enum! {
    /// The input that gaze is compared with.
    pub enum Signal {
        Mouse = "mouse",
        Caret = "caret",
        /// Whichever of the two moved last.
        Combined = "combined",
    }
}

/// How closely an input and the gaze move together along one axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Coupling {
    pub correlation: f64,
    /// The lag at which the cross-correlation peaks. It is positive if the input follows the eye.
    pub lag_ms: f64,
}

/// The coupling of gaze and `signal`, for x and for y. An axis has `None` if the signal or the gaze
/// is absent or never moves along it.
pub fn coupling(recording: &Recording, signal: Signal) -> [Option<Coupling>; 2] {
    let input = |t_ms: f64| {
        let moved_ms =
            latest(&recording.mouse, t_ms, |sample| sample.t_ms).map(|sample| sample.t_ms);
        let caret_is_newer = latest(&recording.caret, t_ms, |sample| sample.t_ms)
            .map(|sample| sample.t_ms)
            > moved_ms;
        match signal {
            Signal::Mouse => recording.mouse_at(t_ms),
            Signal::Caret => recording.caret_at(t_ms),
            Signal::Combined => recording
                .caret_at(t_ms)
                .filter(|_| caret_is_newer)
                .or_else(|| recording.mouse_at(t_ms)),
        }
    };
    let gaze = |t_ms| {
        latest(&recording.fixations, t_ms, |fixation| fixation.start_ms)
            .map(|fixation| fixation.at)
            .filter(|&at| recording.screen.area().contains(at))
    };
    let times_ms = (0..MAX_SAMPLES)
        .map(|index| index as f64 * SAMPLE_MS)
        .take_while(|&t_ms| t_ms < recording.duration_ms);
    let (gaze, input): (Vec<_>, Vec<_>) = times_ms.map(|t_ms| (gaze(t_ms), input(t_ms))).unzip();
    [0, 1].map(|axis| {
        let gaze = along(&gaze, axis);
        let input = RunningSums::new(&along(&input, axis));
        let fixations: Vec<&[Option<f64>]> = gaze.chunk_by(PartialEq::eq).collect();
        let at_lag = |lag: isize| input.correlation(&fixations, lag);
        let correlation = at_lag(0)?;
        let lags =
            (-(MAX_LAG as isize)..=MAX_LAG as isize).filter_map(|lag| Some((at_lag(lag)?, lag)));
        Some(Coupling {
            correlation,
            lag_ms: lags.max_by(|a, b| a.0.total_cmp(&b.0))?.1 as f64 * SAMPLE_MS,
        })
    })
}

/// Takes one coordinate of each sample, relative to the first sample that has a position. A
/// constant signal is then exactly 0.
fn along(samples: &[Option<Point>], axis: usize) -> Vec<Option<f64>> {
    let coordinate = |at: &Point| f64::from(<[f32; 2]>::from(*at)[axis]);
    let origin = samples.iter().flatten().next().map_or(0.0, coordinate);
    samples
        .iter()
        .map(|at| Some(coordinate(at.as_ref()?) - origin))
        .collect()
}

/// The count, sum and sum of squares of a signal's values before each sample. Gaze is constant
/// within a fixation, so with these a correlation costs one step for each fixation, and not one for
/// each sample.
struct RunningSums(Vec<[f64; 3]>);

impl RunningSums {
    fn new(samples: &[Option<f64>]) -> Self {
        let mut sums = vec![[0.0; 3]];
        for sample in samples {
            let before @ [count, sum, squares] = sums[sums.len() - 1];
            sums.push(sample.map_or(before, |value| {
                [count + 1.0, sum + value, squares + value * value]
            }));
        }
        Self(sums)
    }

    /// The correlation between the gaze and this signal taken `lag` samples later. `fixations` is
    /// the gaze, cut into runs of equal samples.
    fn correlation(&self, fixations: &[&[Option<f64>]], lag: isize) -> Option<f64> {
        let before =
            |sample: usize| self.0[sample.saturating_add_signed(lag).min(self.0.len() - 1)];
        let mut moments = [0.0; 6];
        let mut end = 0;
        for fixation in fixations {
            let start = end;
            end += fixation.len();
            let Some(gaze) = fixation[0] else { continue };
            let [count, sum, squares] =
                std::array::from_fn(|term| before(end)[term] - before(start)[term]);
            let terms = [
                count,
                count * gaze,
                sum,
                count * gaze * gaze,
                squares,
                gaze * sum,
            ];
            moments
                .iter_mut()
                .zip(terms)
                .for_each(|(moment, term)| *moment += term);
        }
        pearson(moments)
    }
}

/// The share of the tasks whose focus is in each group, at each of `points` evenly spaced fractions
/// of a task's duration.
pub fn dwell_over_time(recordings: &[&Recording], points: usize) -> Vec<Shares> {
    let mut shares = vec![[0.0; Group::ALL.len()]; points];
    for recording in recordings {
        let dwell = Dwell::new(recording);
        for (index, shares) in shares.iter_mut().enumerate() {
            if let Some(group) =
                dwell.focus_at((index as f64 + 0.5) / points as f64 * recording.duration_ms)
            {
                shares[group as usize] += 1.0 / recordings.len() as f32;
            }
        }
    }
    shares
}

/// Each group's share of a map.
pub fn shares(map: ArrayView2<f32>, boxes: impl Iterator<Item = GroupBox>) -> Shares {
    let boxes = Vec::from_iter(boxes);
    let mut shares = Shares::default();
    boxes
        .iter()
        .zip(box_shares(map, &boxes))
        .for_each(|(shown, share)| shares[shown.group as usize] += share);
    shares
}

/// Each box's share of a map. Where boxes overlap, a cell belongs to a dialog if there is one, and
/// otherwise to the smallest box. A map with negative values is first raised so that its lowest
/// value is 0.
pub fn box_shares(map: ArrayView2<f32>, boxes: &[GroupBox]) -> Vec<f32> {
    let mut by_size = Vec::from_iter((0u32..).zip(boxes.iter().map(|shown| shown.area)));
    by_size.sort_by(|(_, a), (_, b)| b.square_px().total_cmp(&a.square_px()));
    by_size.sort_by_key(|&(index, _)| boxes[index as usize].group == Group::Window);
    // For each cell, the index of the box that it belongs to. The index `boxes.len()` stands for no
    // box.
    let mut owners = Array2::from_elem(map.dim(), boxes.len() as u32);
    let cells = |from: f32, to: f32, count: usize| {
        [from, to.max(from)].map(|px| ((px / CELL_PX - 0.5).ceil().max(0.0) as usize).min(count))
    };
    for (index, area) in by_size {
        let [top, bottom] = cells(area.y, area.bottom(), map.nrows());
        let [left, right] = cells(area.x, area.right(), map.ncols());
        owners.slice_mut(s![top..bottom, left..right]).fill(index);
    }
    let floor = map.fold(0.0, |floor: f32, &value| floor.min(value));
    let mut sums = vec![0.0; boxes.len() + 1];
    map.iter()
        .zip(&owners)
        .for_each(|(value, &owner)| sums[owner as usize] += f64::from(value - floor));
    let total = sums.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    sums[..boxes.len()]
        .iter()
        .map(|sum| (sum / total) as f32)
        .collect()
}

/// The centre of the highest cell among those that are `allowed`.
fn highest(map: ArrayView2<f32>, allowed: impl Fn(Point) -> bool) -> Point {
    let place = |(row, column)| Point {
        x: Grid::centre(column),
        y: Grid::centre(row),
    };
    let best = map
        .indexed_iter()
        .fold(((0, 0), f32::MIN), |best, (cell, &value)| {
            if value > best.1 && allowed(place(cell)) {
                (cell, value)
            } else {
                best
            }
        });
    place(best.0)
}

pub fn peak(map: ArrayView2<f32>) -> Point {
    highest(map, |_| true)
}

/// The `count` likeliest places to look, the likeliest first. Each is a peak of the map, and lies at
/// least `apart_px` from those before it.
pub fn peaks(map: ArrayView2<f32>, count: usize, apart_px: f32) -> Vec<Point> {
    let is_peak = |&((row, column), &value): &((usize, usize), &f32)| {
        let rows = row.saturating_sub(1)..(row + 2).min(map.nrows());
        let columns = column.saturating_sub(1)..(column + 2).min(map.ncols());
        rows.into_iter()
            .all(|row| columns.clone().all(|column| map[[row, column]] <= value))
    };
    let mut candidates = Vec::from_iter(map.indexed_iter().filter(is_peak));
    candidates.sort_by(|a, b| b.1.total_cmp(a.1));
    let mut chosen: Vec<Point> = Vec::new();
    for ((row, column), _) in candidates {
        let at = Point {
            x: Grid::centre(column),
            y: Grid::centre(row),
        };
        let is_apart = |other: &Point| (other.x - at.x).hypot(other.y - at.y) >= apart_px;
        if chosen.len() < count && chosen.iter().all(is_apart) {
            chosen.push(at);
        }
    }
    chosen
}

/// Two guesses at the next fixation: the map's highest point, and the highest point that is not
/// near that one.
pub fn guesses(map: ArrayView2<f32>, grid: Grid) -> [Point; 2] {
    let first = peak(map);
    [first, highest(map, |at| !is_near(at, first, grid))]
}

pub fn is_near(a: Point, b: Point, grid: Grid) -> bool {
    (a.x - b.x).powi(2) + (a.y - b.y).powi(2) <= (GUESS_DEGREES * grid.screen.px_per_degree).powi(2)
}

#[cfg(test)]
mod tests {
    use tapsight_data::recording::Screen;

    use super::*;

    #[test]
    fn a_mouse_that_follows_the_eye_has_that_lag() {
        let mut recording = Recording {
            duration_ms: 20_000.0,
            ..Recording::default()
        };
        for step in 0..50u16 {
            let t_ms = f64::from(step) * 400.0;
            let x = f32::from(step * 373 % 900);
            recording.fixations.push((t_ms, 300.0, x, 50.0).into());
            recording.mouse.push((t_ms + 120.0, x, 50.0).into());
        }
        let [x, y] = coupling(&recording, Signal::Combined);
        assert!(
            x.is_some_and(|x| x.lag_ms == 120.0 && x.correlation > 0.5) && y.is_none(),
            "{x:?}"
        );
        assert_eq!(coupling(&recording, Signal::Caret), [None; 2]);
    }

    proptest::proptest! {
        #[test]
        fn running_sums_give_the_correlation_of_the_samples(
            samples in proptest::collection::vec(proptest::array::uniform2(0..4u8), 0..40),
            lag in -5..5isize
        ) {
            let [gaze, input] = [0, 1].map(|signal| {
                Vec::from_iter(
                    samples.iter().map(|pair| (pair[signal] > 0).then_some(f64::from(pair[signal])))
                )
            });
            let pairs = gaze
                .iter()
                .skip((-lag).max(0) as usize)
                .zip(input.iter().skip(lag.max(0) as usize));
            let literal =
                crate::metrics::correlation(pairs.filter_map(|(gaze, input)| gaze.zip(*input)));
            let fast = RunningSums::new(&input)
                .correlation(&Vec::from_iter(gaze.chunk_by(PartialEq::eq)), lag);
            proptest::prop_assert!((literal.unwrap_or(9.0) - fast.unwrap_or(9.0)).abs() < 1e-9);
        }
    }

    #[test]
    fn a_dialog_lies_on_top_of_smaller_boxes() {
        let boxes = [
            GroupBox::new(Group::Window, [0.0, 0.0, 16.0, 8.0]),
            GroupBox::new(Group::Finish, [8.0, 0.0, 8.0, 8.0]),
        ];
        assert_eq!(
            box_shares(ndarray::array![[1.0, 1.0, 2.0]].view(), &boxes),
            [0.5, 0.0]
        );
    }

    #[test]
    fn dwell_is_the_share_of_tasks_in_each_group() {
        let task = |switch_ms| Recording {
            duration_ms: 100.0,
            focus: vec![
                (0.0, Some(Group::Title)).into(),
                (switch_ms, Some(Group::Content)).into(),
            ],
            ..Recording::default()
        };
        let shares = dwell_over_time(&[&task(10.0), &task(60.0)], 2);
        assert_eq!([&shares[0][..2], &shares[1][..2]], [[0.5, 0.5], [0.0, 1.0]]);
    }

    #[test]
    fn a_small_box_takes_its_share_from_the_one_beneath() {
        let boxes = [
            GroupBox::new(Group::Window, [8.0, 0.0, 8.0, 8.0]),
            GroupBox::new(Group::Content, [-5.0, 0.0, 29.0, 99.0]),
        ];
        let shares = shares(
            ndarray::array![[1.0, 2.0, 3.0, 4.0]].view(),
            boxes.into_iter(),
        );
        assert_eq!(
            [Group::Content, Group::Window, Group::Title].map(|group| shares[group as usize]),
            [0.4, 0.2, 0.0]
        );
    }

    #[test]
    fn the_second_guess_passes_over_the_first_ones_slope() {
        let grid = Grid::new(Screen::new(400.0, 16.0));
        let mut map = ndarray::Array2::zeros((2, 50));
        map[[0, 5]] = 3.0;
        map[[0, 6]] = 2.0;
        map[[1, 40]] = 1.0;
        assert_eq!(
            guesses(map.view(), grid),
            [[44.0, 4.0], [324.0, 12.0]].map(Point::from)
        );
    }
}
