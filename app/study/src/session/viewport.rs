//! The window that a page is shown in.

use serde::{Deserialize, Serialize};
use tapsight_data::geometry::Point;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    pub width: f32,
    pub height: f32,
    /// The position of the viewport's top left corner on its display. If `display` is None, the
    /// position is measured from the corner of the main display.
    pub origin: Point,
    pub pixel_ratio: f32,
    /// Whether the device is a phone that is turned on its side.
    pub sideways: bool,
    /// Whether the page is magnified by a pinch gesture.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pinched: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub display: Option<Display>,
}

impl Viewport {
    /// Makes a viewport that fills its display.
    pub fn filling([width, height]: [f32; 2], pixel_ratio: f32) -> Self {
        let origin = Point { x: 0.0, y: 0.0 };
        Self {
            width,
            height,
            origin,
            pixel_ratio,
            sideways: false,
            pinched: false,
            display: None,
        }
    }
}

/// The display that a window is on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Display {
    /// The display's width and height, in the same units as the viewport's origin.
    pub size: [f32; 2],
    /// The size of one of the page's CSS pixels in the display's units. It is 1.1 if the browser is
    /// zoomed to 110%.
    pub zoom: f32,
}
