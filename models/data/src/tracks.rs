//! The samples in a recording's tracks. In files, each is an array that begins with its time.

use serde::{Deserialize, Serialize};

use crate::geometry::Point;
use crate::group::Group;

/// The last entry of a track at or before `t_ms`.
pub fn latest<T>(track: &[T], t_ms: f64, time_of: impl Fn(&T) -> f64) -> Option<&T> {
    track[..track.partition_point(|entry| time_of(entry) <= t_ms)].last()
}

/// A stretch of time in which the eyes rest on one place.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "(f64, f64, f32, f32)", into = "(f64, f64, f32, f32)")]
pub struct Fixation {
    pub start_ms: f64,
    pub duration_ms: f64,
    pub at: Point,
}

impl Fixation {
    pub fn end_ms(self) -> f64 {
        self.start_ms + self.duration_ms
    }
}

impl From<(f64, f64, f32, f32)> for Fixation {
    fn from((start_ms, duration_ms, x, y): (f64, f64, f32, f32)) -> Self {
        Self {
            start_ms,
            duration_ms,
            at: Point { x, y },
        }
    }
}

impl From<Fixation> for (f64, f64, f32, f32) {
    fn from(
        Fixation {
            start_ms,
            duration_ms,
            at,
        }: Fixation,
    ) -> Self {
        (start_ms, duration_ms, at.x, at.y)
    }
}

/// Where the mouse moved to, or where it clicked.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "(f64, f32, f32)", into = "(f64, f32, f32)")]
pub struct MouseSample {
    pub t_ms: f64,
    pub at: Point,
}

impl From<(f64, f32, f32)> for MouseSample {
    fn from((t_ms, x, y): (f64, f32, f32)) -> Self {
        Self {
            t_ms,
            at: Point { x, y },
        }
    }
}

impl From<MouseSample> for (f64, f32, f32) {
    fn from(MouseSample { t_ms, at }: MouseSample) -> Self {
        (t_ms, at.x, at.y)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "(f64, Option<f32>, Option<f32>)")]
#[serde(into = "(f64, Option<f32>, Option<f32>)")]
pub struct CaretSample {
    pub t_ms: f64,
    /// `None` while no text field has the focus.
    pub at: Option<Point>,
}

impl From<(f64, Option<f32>, Option<f32>)> for CaretSample {
    fn from((t_ms, x, y): (f64, Option<f32>, Option<f32>)) -> Self {
        Self {
            t_ms,
            at: x.zip(y).map(|(x, y)| Point { x, y }),
        }
    }
}

impl From<CaretSample> for (f64, Option<f32>, Option<f32>) {
    fn from(CaretSample { t_ms, at }: CaretSample) -> Self {
        (t_ms, at.map(|at| at.x), at.map(|at| at.y))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "(f64, Option<Group>)", into = "(f64, Option<Group>)")]
pub struct FocusSample {
    pub t_ms: f64,
    /// `None` while the focus is outside every group.
    pub group: Option<Group>,
}

impl From<(f64, Option<Group>)> for FocusSample {
    fn from((t_ms, group): (f64, Option<Group>)) -> Self {
        Self { t_ms, group }
    }
}

impl From<FocusSample> for (f64, Option<Group>) {
    fn from(FocusSample { t_ms, group }: FocusSample) -> Self {
        (t_ms, group)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "(f64, f32)", into = "(f64, f32)")]
pub struct ScrollSample {
    pub t_ms: f64,
    /// How far down the page is scrolled.
    pub top_px: f32,
}

impl From<(f64, f32)> for ScrollSample {
    fn from((t_ms, top_px): (f64, f32)) -> Self {
        Self { t_ms, top_px }
    }
}

impl From<ScrollSample> for (f64, f32) {
    fn from(ScrollSample { t_ms, top_px }: ScrollSample) -> Self {
        (t_ms, top_px)
    }
}
