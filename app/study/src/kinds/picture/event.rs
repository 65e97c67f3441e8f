//! The events that only a picture study logs. This is a stored format: add variants and optional
//! fields, and never change those that exist.

use serde::{Deserialize, Serialize};
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::menu::Input;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum PictureEvent {
    /// The person pressed Start.
    #[serde(rename = "picture_started")]
    Started,
    /// The event's time is that of the picture's first frame.
    #[serde(rename = "picture_shown")]
    Shown,
    /// Where the picture lies in the viewport. This is logged again whenever it moves.
    #[serde(rename = "picture_placed")]
    Placed { area: ScreenBox },
    /// The person clicked. `at` is the place of the press, in the file's own pixels. The event's time
    /// is that of the release.
    #[serde(rename = "picture_clicked")]
    Clicked { at: Point, input: Input },
    /// The event's time is that of the first frame without a picture that showed for a set time.
    #[serde(rename = "picture_hidden")]
    Hidden,
}

impl PictureEvent {
    /// The `type` of each variant.
    pub(crate) const TYPES: &[&str] = &[
        "picture_started",
        "picture_shown",
        "picture_placed",
        "picture_clicked",
        "picture_hidden",
    ];
}
