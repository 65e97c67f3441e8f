//! What a plan holds for a picture study. This is a stored format.

use serde::{Deserialize, Serialize};
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::picture::viewing::{Device, Page, Viewing};

use crate::session::image::Image;

/// A design is never shown at less than this share of its natural size, at which text of 16 px is
/// still about 10 px. The limit is our own choice.
const SMALLEST_SCALE: f32 = 0.65;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PicturePlan {
    pub full_screen: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PictureStep {
    Picture(Task),
}

/// A part of a picture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Area {
    pub name: String,
    /// In the file's own pixels.
    #[serde(rename = "box")]
    pub place: ScreenBox,
    /// Whether a click in it is a right answer.
    #[serde(default)]
    pub target: bool,
}

/// One showing of one picture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub condition: String,
    /// The task's number within its condition, from 1.
    pub number: usize,
    /// The file's name in the study file.
    pub file: String,
    pub image: Image,
    pub device: Device,
    /// The file's pixels for each CSS pixel of the design.
    pub density: f32,
    /// Pictures of one site are kept on one side when a model's data is split.
    pub site: String,
    pub prompt: String,
    /// How long the picture shows. If this is None, it shows until it is clicked.
    pub seconds: Option<f64>,
    pub areas: Vec<Area>,
}

impl Task {
    /// The picture as a page, in the file's own pixels.
    pub fn page(&self) -> Page {
        Viewing {
            device: self.device,
            density: self.density,
        }
        .page(self.image.size())
    }

    /// The narrowest that the picture may be shown, in CSS px.
    pub fn least_width_px(&self) -> f32 {
        (SMALLEST_SCALE * self.image.width as f32 / self.density).round()
    }

    /// The widest that it may be shown in a window of this height. That is its natural width, unless
    /// it shows for a set time and can be made to fit without scrolling.
    pub fn greatest_width_px(&self, window_height_px: f32) -> f32 {
        let natural_px = self.image.width as f32 / self.density;
        let fitting_px =
            (window_height_px * self.image.width as f32 / self.image.height as f32).floor();
        if self.seconds.is_some() && fitting_px >= self.least_width_px() {
            natural_px.min(fitting_px)
        } else {
            natural_px
        }
    }

    /// The picture's width and height in a window of this size, in CSS px.
    pub fn shown_size_px(&self, [window_width, window_height]: [f32; 2]) -> [f32; 2] {
        let width = window_width
            .min(self.greatest_width_px(window_height))
            .max(self.least_width_px());
        [
            width,
            width * self.image.height as f32 / self.image.width as f32,
        ]
    }

    /// Converts a point in the viewport to the file's own pixels, if the picture lies at `shown`.
    pub fn in_file(&self, at: Point, shown: ScreenBox) -> Point {
        let to_tenths = |px: f32| (10.0 * px).round() / 10.0;
        Point {
            x: to_tenths((at.x - shown.x) * self.image.width as f32 / shown.width),
            y: to_tenths((at.y - shown.y) * self.image.height as f32 / shown.height),
        }
    }

    /// Whether a click is a right answer, or None if the task has no targets.
    pub fn is_hit(&self, at: Point) -> Option<bool> {
        let mut targets = self.areas.iter().filter(|area| area.target).peekable();
        targets.peek()?;
        Some(targets.any(|target| target.place.contains(at)))
    }
}
