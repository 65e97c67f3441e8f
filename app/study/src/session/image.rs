//! A picture's file that belongs to a study.

use serde::{Deserialize, Serialize};
use tapsight_data::geometry::ScreenBox;
use tapsight_data::picture::Size;

/// What is known of a picture once its file has been found and checked. This is a stored format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// The SHA-256 of the file, under which the store keeps it.
    pub id: String,
    /// The size in the file's own pixels, when the picture is upright.
    pub width: usize,
    pub height: usize,
}

/// Looks up a file that a study file names, or says what is wrong with it.
pub type FindImage<'a> = &'a mut dyn FnMut(&str) -> Result<Image, String>;

impl Image {
    pub fn size(&self) -> Size {
        Size {
            width: self.width,
            height: self.height,
        }
    }

    /// The whole picture, in the file's own pixels.
    pub fn area(&self) -> ScreenBox {
        [0.0, 0.0, self.width as f32, self.height as f32].into()
    }
}
