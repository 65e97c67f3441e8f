//! A screen whose attention is predicted: a synthesized editor, or a picture.

use serde::{Deserialize, Serialize};
use tapsight_data::group::GroupBox;
use tapsight_data::recording::{Recording, Screen};
use tapsight_synthesis::layout::{Application, Layout, Theme};

use crate::picture::{Area, Picture};

/// The width and height of a synthesized editor's screen, which are those of a laptop.
pub const EDITOR_PX: [f32; 2] = [1280.0, 800.0];
/// The design of a screen. It holds both an editor and a picture, so that switching between them
/// loses nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ScreenDesign {
    pub layout: Layout,
    pub theme: Theme,
    pub picture: Option<Picture>,
    pub shows_picture: bool,
}

impl Default for ScreenDesign {
    fn default() -> Self {
        Self {
            layout: Layout::synthesize(Application::Blog, 1),
            theme: Theme::Blue,
            picture: None,
            shows_picture: false,
        }
    }
}

impl ScreenDesign {
    pub fn shown_picture(&self) -> Option<&Picture> {
        self.picture.as_ref().filter(|_| self.shows_picture)
    }

    /// Whether the design shows a picture whose pixels are at hand.
    pub fn has_image(&self) -> bool {
        self.shown_picture()
            .is_some_and(|picture| !picture.image.is_empty())
    }

    pub fn size(&self) -> [f32; 2] {
        self.shown_picture()
            .map_or(EDITOR_PX, |picture| picture.size)
    }

    /// The boxes that a model is given. Of a picture with its image, these are only the areas that
    /// take typing, since marking an area to measure it must not change the prediction.
    pub fn boxes(&self) -> Vec<GroupBox> {
        if !self.shows_picture {
            return self.layout.arrange(EDITOR_PX).groups;
        }
        let is_given = |area: &&Area| area.group.takes_text() || !self.has_image();
        let areas = self.picture.iter().flat_map(|picture| &picture.areas);
        areas
            .filter(is_given)
            .map(|area| GroupBox::new(area.group, area.place))
            .collect()
    }

    /// The design as a recording with boxes but no input, which is how the models read a screen
    /// that nobody has used yet.
    pub fn unused(&self) -> Recording {
        let [width, height] = self.size();
        Recording::of_boxes(Screen::new(width, height), self.boxes())
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        self.layout.check()?;
        self.picture.as_ref().map_or(Ok(()), Picture::check)
    }

    /// Drops what a link does not carry: the picture's image, or the whole picture if it is not
    /// shown.
    pub(crate) fn strip(&mut self) {
        self.picture = self.picture.take().filter(|_| self.shows_picture);
        if let Some(picture) = &mut self.picture {
            picture.image = "".into();
        }
    }
}
