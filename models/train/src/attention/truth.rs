//! Where a person really looked.

use ndarray::Array2;
use tapsight_data::attention::Mode;
use tapsight_data::geometry::Point;
use tapsight_data::recording::Recording;
use tapsight_data::tracks::latest;
use tapsight_predict::attention::features::{Mark, TIME_POINTS, time_point_ms};
use tapsight_predict::attention::grid::Grid;

use super::blur::Profiles;

/// How many maps a mode has for one recording.
pub fn moments(mode: Mode) -> usize {
    if mode.is_dynamic() { TIME_POINTS } else { 1 }
}

/// The fixations on the screen that map `moment` should predict. In layout and static mode these
/// are all of them. In the other modes it is only the last one that has begun.
pub fn fixations(recording: &Recording, mode: Mode, moment: usize) -> Vec<Point> {
    let all = recording.fixations.as_slice();
    let chosen = match mode.is_dynamic() {
        true => latest(all, time_point_ms(recording, moment), |fixation| {
            fixation.start_ms
        })
        .map_or(&[][..], std::slice::from_ref),
        false => all,
    };
    chosen
        .iter()
        .map(|fixation| fixation.at)
        .filter(|&point| recording.screen.area().contains(point))
        .collect()
}

/// Whether the recording can be used to train or test a mode. It needs a fixation on the screen.
/// Offline and online mode also need input that is timed more finely than in whole seconds.
pub fn serves(recording: &Recording, mode: Mode) -> bool {
    !(fixations(recording, Mode::Static, 0).is_empty()
        || mode.is_dynamic() && recording.has_coarse_clock())
}

/// The true map, which is the sum of the blurred fixations.
pub fn map(fixations: &[Point], grid: Grid) -> Array2<f32> {
    Profiles::new(
        &Vec::from_iter(fixations.iter().map(|&at| Mark::point(0, at, grid))),
        grid,
    )
    .map()
}
