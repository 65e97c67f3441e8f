//! The outcome of lining an eye tracker's file up with a session.

use std::collections::HashMap;

use tapsight_data::recording::Recording;
use tapsight_data::tracks::Fixation;

use crate::session::viewport::Viewport;

/// Why a tracker's file cannot be lined up with a session.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub struct Unsupported {
    pub cause: String,
    /// What the researcher could supply to make the file line up. The caller tells them how to
    /// supply it.
    pub remedy: Option<Remedy>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Remedy {
    /// The number of the task that the file begins with.
    FirstTask,
    /// The message that marks each task's start, or else the offset between the clocks.
    StartMessageOrOffset,
    /// The offset between the clocks.
    Offset,
    /// The correct size of the tracker's screen.
    Screen,
}

impl Unsupported {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            remedy: None,
        }
    }

    /// Adds the remedy that might let the file line up after all.
    pub(super) fn unless(self, remedy: Remedy) -> Self {
        Self {
            remedy: Some(remedy),
            ..self
        }
    }
}

/// What the alignment needs to know about one task of a session.
#[derive(Debug, Clone, Copy)]
pub struct TrackedTask<'a> {
    /// The task's number, from 1. If a reload cut a task in two, both parts have the same number.
    pub number: usize,
    pub recording: &'a Recording,
    /// The Unix time at which the recording began, by the participant's clock.
    pub wall_ms: Option<f64>,
    pub viewport: Viewport,
}

/// A session's gaze, by the ID of the recording that it belongs to.
pub type GazeByRecording = HashMap<String, Attached>;

/// How the tracker's clock was aligned with the session's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Basis {
    /// By matching clicks and key presses that both logs hold. `error_ms` is the root mean square
    /// of the time differences that remain.
    Acts {
        matched: usize,
        error_ms: f64,
    },
    /// By messages in the tracker's file that each mark a task's start. `error_ms` is the largest
    /// time difference that remains.
    Marks {
        count: usize,
        error_ms: f64,
    },
    WallClock,
    /// By an offset that the researcher gave.
    Given,
}

/// The gaze that is attached to one recording.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Attached {
    pub fixations: Vec<Fixation>,
    pub px_per_degree: Option<f32>,
    /// The name of the tracker's file. This and `report` are empty if they were not stored.
    #[serde(default)]
    pub file: String,
    /// A description of how well the file lined up.
    #[serde(default)]
    pub report: String,
}

impl Attached {
    pub fn add_to(&self, recording: &mut Recording) {
        recording.fixations.clone_from(&self.fixations);
        if let Some(px_per_degree) = self.px_per_degree {
            recording.screen.px_per_degree = px_per_degree;
        }
    }
}

/// Optional facts that a researcher supplies along with a tracker's file.
#[derive(Debug, Clone, Copy, Default)]
pub struct Hints {
    /// The tracker's time at the start of the session's first task. If given, it is used instead of
    /// an offset found from the logs.
    pub offset_ms: Option<f64>,
    /// The number of the task that the file's first start message marks, if that is not 1.
    pub first_task: Option<usize>,
    /// The number of the tracker's pixels in one degree of visual angle.
    pub px_per_degree: Option<f32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Alignment {
    pub basis: Basis,
    /// The tracker's time at the start of the session's first task.
    pub offset_ms: f64,
    /// The median distance that remains between matched clicks, if both logs have their positions.
    pub error_px: Option<f32>,
    /// The browser's zoom in the first task, which the positions are corrected for.
    pub zoom: f32,
    /// The share of the attached fixations that lie on the page.
    pub share_on_page: f32,
    /// The ID and the gaze of each recording that the file covers.
    pub recordings: Vec<(String, Attached)>,
}

impl Alignment {
    /// Describes how well the file lined up, in a few lines of text.
    pub fn report(&self) -> String {
        let basis = match self.basis {
            Basis::Acts { matched, error_ms } => {
                format!(
                    "Aligned by {matched} clicks and keys in both logs; the remaining error is \
                     {error_ms:.1} ms (RMS)."
                )
            }
            Basis::Marks { count: 1, .. } => {
                "Aligned by one start message. The remaining error is its own delay.".into()
            }
            Basis::Marks { count, error_ms } => {
                format!(
                    "Aligned by {count} start messages; the remaining error is at most \
                     {error_ms:.1} ms."
                )
            }
            Basis::WallClock => "Aligned by wall clock. The remaining error is that between the \
                                 two computers' clocks, which cannot be measured here."
                .into(),
            Basis::Given => {
                "Aligned by the given offset. The remaining error is that offset's own.".into()
            }
        };
        let is_zoomed = (self.zoom - 1.0).abs() > 0.01;
        let lines = [
            Some(basis),
            Some(format!(
                "The first task began at {:.1} ms on the tracker's clock.",
                self.offset_ms
            )),
            self.error_px.map(|error_px| {
                format!("Clicks in the two logs lie {error_px:.1} px apart (median).")
            }),
            is_zoomed.then(|| {
                format!(
                    "The browser was zoomed to {:.0}%, which is allowed for.",
                    100.0 * self.zoom
                )
            }),
            Some(format!(
                "{:.0}% of the fixations lie on the page.",
                100.0 * self.share_on_page
            )),
        ];
        lines
            .into_iter()
            .flatten()
            .map(|line| line + "\n")
            .collect()
    }
}
