//! The screen that something is seen on.

use serde::{Deserialize, Serialize};

use crate::geometry::ScreenBox;

/// Our estimate of the pixels in one degree of visual angle, for a desktop screen at arm's length.
/// A browser cannot measure this.
pub const DEFAULT_PX_PER_DEGREE: f32 = 40.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub width: f32,
    pub height: f32,
    #[serde(default = "default_px_per_degree")]
    pub px_per_degree: f32,
}

fn default_px_per_degree() -> f32 {
    DEFAULT_PX_PER_DEGREE
}

impl Default for Screen {
    /// The display that Xu et al. used.
    fn default() -> Self {
        Self::new(1920.0, 1200.0)
    }
}

impl Screen {
    pub fn new(width: f32, height: f32) -> Self {
        Self {
            width,
            height,
            px_per_degree: DEFAULT_PX_PER_DEGREE,
        }
    }

    pub fn area(self) -> ScreenBox {
        ScreenBox::between(0.0, 0.0, self.width, self.height)
    }
}
