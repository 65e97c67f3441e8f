//! Where a person really looked.

use tapsight_data::attention::Mode;
use tapsight_data::geometry::Point;
use tapsight_data::recording::{Recording, latest};
use tapsight_predict::attention::features::{TIME_POINTS, time_point_ms};

/// How many maps a mode has for one recording.
pub fn moments(mode: Mode) -> usize {
    if mode.is_dynamic() { TIME_POINTS } else { 1 }
}

/// The fixations on the screen that map `moment` should predict: all of them, or the last one begun.
pub fn fixations(recording: &Recording, mode: Mode, moment: usize) -> Vec<Point> {
    let all = recording.fixations.as_slice();
    let chosen = match mode.is_dynamic() {
        true => {
            latest(all, time_point_ms(recording, moment), |fixation| fixation.0).map_or(&[][..], std::slice::from_ref)
        }
        false => all,
    };
    chosen.iter().map(|&(_, _, x, y)| Point { x, y }).filter(|&point| recording.screen.area().contains(point)).collect()
}

/// Whether the recording can teach or test a mode. Input stamped in whole seconds says nothing about moments.
pub fn serves(recording: &Recording, mode: Mode) -> bool {
    let mouse = recording.mouse.iter().map(|sample| sample.0);
    let mut input_ms =
        mouse.chain(recording.caret.iter().map(|sample| sample.0)).chain(recording.keys.iter().copied()).peekable();
    let coarse = input_ms.peek().is_some() && input_ms.all(|t_ms| t_ms % 1000.0 == 0.0);
    !(fixations(recording, Mode::Static, 0).is_empty() || mode.is_dynamic() && coarse)
}
