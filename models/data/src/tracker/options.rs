//! What a researcher can tell the reader about a tracker's file.

use super::error::{Error, Missing};
use crate::named_enum;

named_enum! {
    pub enum Eye { Left = "left", Right = "right" }
}

named_enum! {
    pub enum TimeUnit {
        Seconds = "s",
        Milliseconds = "ms",
        Microseconds = "us",
        Nanoseconds = "ns"
    }
}

impl TimeUnit {
    pub(super) fn ms(self) -> f64 {
        match self {
            Self::Seconds => 1e3,
            Self::Milliseconds => 1.0,
            Self::Microseconds => 1e-3,
            Self::Nanoseconds => 1e-6,
        }
    }
}

/// Facts that a tracker's file may not state, and choices among what it holds.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub screen: Option<[f32; 2]>,
    pub eye: Option<Eye>,
    pub px_per_degree: Option<f32>,
    pub time_unit: Option<TimeUnit>,
    pub recording: Option<String>,
    /// The first words of the EyeLink messages that each mark a task's start.
    pub start_message: Option<String>,
}

/// Parses the option `screen` from text such as `1920x1080`.
pub fn screen_size(text: &str) -> Result<[f32; 2], &'static str> {
    let side = |text: &str| text.parse::<u16>().ok().filter(|&px| px > 0).map(f32::from);
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("expected a size such as 1920x1080")
}

/// Parses the option `px_per_degree`.
pub fn px_per_degree(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|px| (4.0..=1000.0).contains(px))
        .ok_or("expected a number from 4 to 1000")
}

impl Options {
    /// The screen's size, which is needed to turn positions that run from 0 to 1 into pixels.
    pub(super) fn screen_for_fractions(&self) -> Result<[f32; 2], Error> {
        self.screen.ok_or(Missing::Screen.into())
    }
}

/// The error for a file that has only `eye`, when the other eye was asked for.
pub(super) fn only_eye(eye: Eye) -> Error {
    Error::in_file(format!("it has only the {eye} eye"))
}
