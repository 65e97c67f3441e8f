//! Finds fixations in raw samples by their velocity.
//!
//! The velocity threshold and the limits for merging are the defaults of Tobii's I-VT filter. We
//! chose the window, the minimum durations and the settling time ourselves, to agree with the human
//! coders of Andersson et al. 2017.

use std::ops::Range;

use crate::geometry::Point;
use crate::tracks::Fixation;

/// The eye counts as resting while it moves more slowly than this.
const DEGREES_A_SECOND: f64 = 30.0;
/// The span of time over which a sample's velocity is measured.
const WINDOW_MS: f64 = 10.0;
/// Two slow stretches that are this close in time and place are merged, since they are one fixation
/// that noise has cut in two.
const MERGE_MS: f64 = 75.0;
const MERGE_DEGREES: f32 = 0.5;
const LEAST_STRETCH_MS: f64 = 6.0;
const LEAST_FIXATION_MS: f64 = 40.0;
/// This much is cut from the start of each fixation, because the eye wobbles for a moment after a
/// saccade.
const SETTLING_MS: f64 = 4.0;

#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub t_ms: f64,
    /// `None` if the tracker lost the eye.
    pub at: Option<Point>,
}

/// The sum of x, the sum of y and the count, over the samples that have a position.
fn sums(samples: &[Sample]) -> [f64; 3] {
    samples
        .iter()
        .filter_map(|sample| sample.at)
        .fold([0.0; 3], |[x, y, count], at| {
            [x + f64::from(at.x), y + f64::from(at.y), count + 1.0]
        })
}

fn mean([x, y, count]: [f64; 3]) -> Point {
    Point {
        x: (x / count) as f32,
        y: (y / count) as f32,
    }
}

/// The mean position of the samples that have one.
pub fn centre(samples: &[Sample]) -> Option<Point> {
    Some(sums(samples)).filter(|sums| sums[2] > 0.0).map(mean)
}

fn median_step_ms(samples: &[Sample]) -> Option<f64> {
    let mut steps_ms: Vec<f64> = samples
        .array_windows()
        .map(|[a, b]| b.t_ms - a.t_ms)
        .filter(|&step| step > 0.0)
        .collect();
    steps_ms.sort_unstable_by(f64::total_cmp);
    steps_ms.get(steps_ms.len() / 2).copied()
}

/// Finds the fixations in `samples`, which must be in order of time.
pub fn fixations(samples: &[Sample], px_per_degree: f32) -> Vec<Fixation> {
    let Some(step_ms) = median_step_ms(samples) else {
        return Vec::new();
    };
    let reach = ((WINDOW_MS / 2.0 / step_ms + 0.05).floor() as usize).max(1);
    let degrees = |a: Point, b: Point| (a.x - b.x).hypot(a.y - b.y) / px_per_degree;
    let is_slow = |index: usize| {
        let before = samples[index.saturating_sub(reach)];
        let after = samples[(index + reach).min(samples.len() - 1)];
        let elapsed_ms = after.t_ms - before.t_ms;
        // The velocity is unknown across lost samples or a long gap, so such a sample is not slow.
        let moved = before
            .at
            .zip(after.at)
            .filter(|_| samples[index].at.is_some() && elapsed_ms < MERGE_MS + 2.0 * step_ms);
        moved.is_some_and(|(from, to)| {
            f64::from(degrees(from, to)) < DEGREES_A_SECOND * elapsed_ms / 1000.0
        })
    };

    let slow: Vec<usize> = (0..samples.len()).filter(|&index| is_slow(index)).collect();
    let mut found: Vec<(Range<f64>, [f64; 3])> = Vec::new();
    for stretch in slow.chunk_by(|a, b| a + 1 == *b) {
        let stretch = &samples[stretch[0]..=stretch[stretch.len() - 1]];
        let span_ms = stretch[0].t_ms..stretch[stretch.len() - 1].t_ms;
        let new = sums(stretch);
        match found.last_mut() {
            _ if span_ms.end - span_ms.start < LEAST_STRETCH_MS => {}
            Some((last_ms, last))
                if span_ms.start - last_ms.end < MERGE_MS
                    && degrees(mean(*last), mean(new)) < MERGE_DEGREES =>
            {
                last_ms.end = span_ms.end;
                *last = std::array::from_fn(|at| last[at] + new[at]);
            }
            _ => found.push((span_ms, new)),
        }
    }
    let fixation = |(span_ms, sums): (Range<f64>, _)| Fixation {
        start_ms: span_ms.start + SETTLING_MS,
        duration_ms: span_ms.end - span_ms.start - SETTLING_MS,
        at: mean(sums),
    };
    found
        .into_iter()
        .filter(|(span_ms, _)| span_ms.end - span_ms.start >= LEAST_FIXATION_MS)
        .map(fixation)
        .collect()
}
