//! Keeps the errors in a tracker's calibration out of the model.
//!
//! A person who looks at the caret looks at its line. So if their fixations near the caret lie a
//! little above or below it throughout a recording, that is the tracker's error and not attention.

use rand::rngs::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};
use tapsight_data::geometry::Point;
use tapsight_data::recording::Recording;
use tapsight_data::tracks::{Fixation, latest};

/// A fixation counts if it is within this many degrees of a caret that moved this recently.
const NEAR_DEGREES: f32 = 2.0;
const RECENT_MS: f64 = 1000.0;
/// With fewer such fixations than this, nothing is estimated.
const LEAST_FIXATIONS: usize = 10;

/// How far below its true place the recording's gaze lies, in pixels.
fn downward_px(recording: &Recording) -> Option<f32> {
    let below_caret = |fixation: &Fixation| {
        let t_ms = fixation.start_ms + fixation.duration_ms / 2.0;
        let sample = latest(&recording.caret, t_ms, |sample| sample.t_ms)?;
        let caret = sample.at?;
        let down_px = fixation.at.y - caret.y;
        let degrees = (fixation.at.x - caret.x).hypot(down_px) / recording.screen.px_per_degree;
        (degrees < NEAR_DEGREES && t_ms - sample.t_ms < RECENT_MS).then_some(down_px)
    };
    let mut offsets_px = Vec::from_iter(recording.fixations.iter().filter_map(below_caret));
    offsets_px.sort_by(f32::total_cmp);
    (offsets_px.len() >= LEAST_FIXATIONS).then(|| offsets_px[offsets_px.len() / 2])
}

/// How to correct the gaze of one recording.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Drift {
    downward_px: f32,
    /// The standard deviation of all the recordings' drifts.
    spread_px: f32,
}

impl Drift {
    /// The drift of each recording. One that has no estimate is left as it is.
    pub fn of_each(recordings: &[&Recording]) -> Vec<Self> {
        let estimates = Vec::from_iter(recordings.iter().map(|recording| downward_px(recording)));
        let known = || estimates.iter().flatten();
        let count = known().count().max(1) as f32;
        let mean = known().sum::<f32>() / count;
        let variance = known().map(|px| (px - mean).powi(2)).sum::<f32>() / count;
        let drift = |&downward_px: &f32| Self {
            downward_px,
            spread_px: variance.sqrt(),
        };
        estimates
            .iter()
            .map(|estimate| estimate.as_ref().map(drift).unwrap_or_default())
            .collect()
    }

    /// Takes the recording's own drift out of a point of gaze, and puts a random one in. The model
    /// so learns how widely a tracker scatters, but no direction.
    pub fn replace(self, at: Point, rng: &mut ChaCha8Rng) -> Point {
        let deviations: f32 = StandardNormal.sample(rng);
        Point {
            y: at.y - self.downward_px + deviations * self.spread_px,
            ..at
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Someone types along a line, and looks at it with the tracker `drift_px` too low. Every fourth
    /// look goes far away.
    fn typing(drift_px: f32) -> Recording {
        let mut recording = Recording::default();
        for step in 0..40u16 {
            let t_ms = f64::from(step) * 300.0;
            let x = 100.0 + f32::from(step) * 9.0;
            let y = if step % 4 == 0 {
                700.0
            } else {
                200.0 + drift_px
            };
            recording.caret.push((t_ms, Some(x), Some(200.0)).into());
            recording.fixations.push((t_ms, 250.0, x - 20.0, y).into());
        }
        recording
    }

    #[test]
    fn each_recording_has_its_own_drift_and_one_without_a_caret_has_none() {
        let drift = |downward_px| Drift {
            downward_px,
            spread_px: 10.0,
        };
        assert_eq!(
            Drift::of_each(&[&typing(24.0), &Recording::default(), &typing(4.0)]),
            [drift(24.0), Drift::default(), drift(4.0)]
        );
    }
}
