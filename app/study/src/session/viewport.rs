//! The window that a page is shown in.

use serde::{Deserialize, Serialize};
use tapsight_data::geometry::Point;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    pub width: f32,
    pub height: f32,
    /// Where the viewport's top left lies on its display. Without `display`, it counts from the
    /// main display's corner.
    pub origin: Point,
    pub pixel_ratio: f32,
    /// A phone on its side.
    pub sideways: bool,
    /// The page is magnified by a pinch.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pinched: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub display: Option<Display>,
}

impl Viewport {
    /// One that fills its display.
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
    /// In the units of the viewport's origin.
    pub size: [f32; 2],
    /// How many of those units a CSS pixel of the page takes: 1.1 where the browser is zoomed to
    /// 110%.
    pub zoom: f32,
}
