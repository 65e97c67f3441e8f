//! What is read from a tracker's file.

use super::filter::{self, Sample};
use super::options::Options;
use crate::geometry::Point;
use crate::screen::DEFAULT_PX_PER_DEGREE;
use crate::tracks::Fixation;

/// A click or a key press. Only a click can have a position.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClickOrKey {
    pub t_ms: f64,
    pub is_click: bool,
    pub at: Option<Point>,
}

/// One file's gaze, on the tracker's clock and in the display's pixels.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Gaze {
    pub fixations: Vec<Fixation>,
    pub acts: Vec<ClickOrKey>,
    /// The times of the messages that [`Options::start_message`] names.
    pub task_starts_ms: Vec<f64>,
    pub screen: Option<[f32; 2]>,
    /// The time of day in UTC at which the tracker's clock was 0, if the file says.
    pub zero_of_day_ms: Option<f64>,
    /// The numbers in the recording's UTC date, in whatever order the file has them.
    pub date: Vec<i32>,
    /// Whether the fixations were found by our velocity filter, rather than by the tracker.
    pub filtered: bool,
    /// The names of the file's recordings, if several that share one clock were read together.
    pub recordings: Vec<String>,
}

impl Gaze {
    /// Keeps the tracker's own fixations or, if there are none, finds fixations in `samples`.
    pub(super) fn or_filtered(mut self, samples: &[Sample], options: &Options) -> Self {
        if self.fixations.is_empty() {
            self.fixations = filter::fixations(
                samples,
                options.px_per_degree.unwrap_or(DEFAULT_PX_PER_DEGREE),
            );
            self.filtered = true;
        }
        self
    }
}
