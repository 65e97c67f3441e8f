//! Reads eye trackers' exports. Columns are found by name, so versions, orders, separators and
//! locales do not matter.

mod columns;
mod eyelink;
pub mod filter;
mod gazepoint;
mod plain;
mod tobii;

use self::columns::Table;
use self::filter::Sample;
use crate::geometry::Point;
use crate::recording::DEFAULT_PX_PER_DEGREE;
use crate::{ReadError, named_enum};

named_enum! {
    pub enum Eye { Left = "left", Right = "right" }
}

named_enum! {
    pub enum TimeUnit { Seconds = "s", Milliseconds = "ms", Microseconds = "us", Nanoseconds = "ns" }
}

impl TimeUnit {
    fn ms(self) -> f64 {
        [1e3, 1.0, 1e-3, 1e-6][self as usize]
    }
}

/// What a file may leave unsaid.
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

/// Reads the option `screen` as it is typed.
pub fn screen_size(text: &str) -> Result<[f32; 2], &'static str> {
    let side = |text: &str| text.parse::<u16>().ok().filter(|&px| px > 0).map(f32::from);
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("expected a size such as 1920x1080")
}

/// Reads the option of this name as it is typed.
pub fn px_per_degree(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|px| (4.0..=1000.0).contains(px))
        .ok_or("expected a number from 4 to 1000")
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fixation {
    pub start_ms: f64,
    pub duration_ms: f64,
    pub at: Point,
}

/// A click, or with no place a key press.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Act {
    pub t_ms: f64,
    pub is_click: bool,
    pub at: Option<Point>,
}

/// One file's gaze, on the tracker's clock and in the display's pixels.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Gaze {
    pub fixations: Vec<Fixation>,
    pub acts: Vec<Act>,
    /// The times of the messages that [`Options::start_message`] names.
    pub task_starts_ms: Vec<f64>,
    pub screen: Option<[f32; 2]>,
    /// The time of day in UTC at which the tracker's clock was 0, if the file says.
    pub zero_of_day_ms: Option<f64>,
    /// The numbers in that day's date, in whatever order the file has them.
    pub date: Vec<i32>,
    /// Whether the fixations are the velocity filter's, and not the tracker's own.
    pub filtered: bool,
    /// The recordings in it, where it has several that one clock keeps apart.
    pub recordings: Vec<String>,
}

pub fn read(text: &str, options: &Options) -> Result<Gaze, ReadError> {
    let mut gaze = if eyelink::is_asc(text) {
        eyelink::read(text, options)?
    } else {
        let mut readers = [gazepoint::READER, tobii::READER, plain::READER].into_iter();
        let found = readers
            .find_map(|Reader { recognises, read }| Some((Table::find(text, recognises)?, read)));
        let (table, read) = found.ok_or_else(|| {
            let known = "Tobii Pro Lab, Tobii Studio, Gazepoint, EyeLink (.asc) and Pupil Neon";
            ReadError::File(format!(
                "this is none of the exports of {known}, and has no columns such as t_ms, x and y"
            ))
        })?;
        read(table, options)?
    };
    if gaze.fixations.is_empty() {
        return Err(ReadError::File("found no fixation in it".into()));
    }
    if let Some(name) = options
        .start_message
        .as_ref()
        .filter(|_| gaze.task_starts_ms.is_empty())
    {
        return Err(ReadError::File(format!(
            "it has no EyeLink MSG line that begins with {name:?}"
        )));
    }
    gaze.screen = options.screen.or(gaze.screen);
    gaze.fixations
        .sort_by(|a, b| a.start_ms.total_cmp(&b.start_ms));
    Ok(gaze)
}

/// One maker's tables.
struct Reader {
    recognises: fn(&[columns::Heading]) -> bool,
    read: fn(Table, &Options) -> Result<Gaze, ReadError>,
}

fn both_eyes() -> ReadError {
    ReadError::File("it has both eyes; pass --eye left or --eye right".into())
}

fn only_eye(eye: Eye) -> ReadError {
    ReadError::File(format!("it has only the {eye} eye"))
}

impl Options {
    /// Pixels for each unit of a position that runs from 0 to 1.
    fn screen_for_fractions(&self) -> Result<[f32; 2], ReadError> {
        self.screen.ok_or_else(|| {
            ReadError::File(
                "its positions run from 0 to 1; pass the screen's size, as --screen 1920x1080"
                    .into(),
            )
        })
    }
}

impl Gaze {
    /// Keeps the tracker's own fixations and, where there are none, finds them in `samples`.
    fn or_filtered(mut self, samples: &[Sample], options: &Options) -> Self {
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

#[cfg(test)]
mod tests;
