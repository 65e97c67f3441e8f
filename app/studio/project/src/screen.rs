//! A screen whose attention is predicted: a synthesized editor, or a picture with boxes on it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tapsight_data::group::GroupBox;
use tapsight_data::recording::{Recording, Screen};
use tapsight_synthesis::layout::{Application, Layout, Theme};

/// The width and height of a synthesized editor's screen, which are those of a laptop.
pub const EDITOR_PX: [f32; 2] = [1280.0, 800.0];
/// The mixture model reads at most this many boxes.
pub const MAX_BOXES: usize = 200;

/// A designer's screenshot, with the boxes that they have drawn on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// The image as a `data:` URL. It is empty if the design came from a link.
    pub image: Arc<str>,
    /// The width and height in CSS pixels.
    pub size: [f32; 2],
    pub boxes: Vec<GroupBox>,
}

impl Picture {
    /// Takes over the boxes of the picture that this one replaces. They are scaled by the ratio of
    /// the widths, unless those are within 5% of each other, and are kept inside the new picture.
    pub fn take_boxes(&mut self, old: Self) {
        let [width, height] = self.size;
        let scale = Some(width / old.size[0])
            .filter(|scale| (scale - 1.0).abs() > 0.05)
            .unwrap_or(1.0);
        let place = |GroupBox { group, area }| {
            let [x, y, box_width, box_height] =
                <[f32; 4]>::from(area).map(|px| (px * scale).round());
            let box_width = box_width.min(width);
            let box_height = box_height.min(height);
            GroupBox::new(
                group,
                [
                    x.min(width - box_width),
                    y.min(height - box_height),
                    box_width,
                    box_height,
                ],
            )
        };
        self.boxes = old.boxes.into_iter().map(place).collect();
    }
}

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
    pub fn size(&self) -> [f32; 2] {
        self.picture
            .as_ref()
            .filter(|_| self.shows_picture)
            .map_or(EDITOR_PX, |picture| picture.size)
    }

    pub fn boxes(&self) -> Vec<GroupBox> {
        match &self.picture {
            _ if !self.shows_picture => self.layout.arrange(EDITOR_PX).groups,
            Some(picture) => picture.boxes.clone(),
            None => Vec::new(),
        }
    }

    /// The design as a recording with boxes but no input, which is how the models read a screen
    /// that nobody has used yet.
    pub fn unused(&self) -> Recording {
        let [width, height] = self.size();
        Recording::of_boxes(Screen::new(width, height), self.boxes())
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        self.layout.check()?;
        let Some(picture) = &self.picture else {
            return Ok(());
        };
        if !(picture.image.is_empty() || picture.image.starts_with("data:image/")) {
            return Err("its picture must be inside the file".into());
        }
        if picture.boxes.len() > MAX_BOXES {
            return Err(format!("it may have at most {MAX_BOXES} boxes"));
        }
        Self {
            shows_picture: true,
            ..self.clone()
        }
        .unused()
        .check()
    }

    /// Drops what a link does not carry: the picture's image, or the whole picture if it is not
    /// shown.
    pub(crate) fn strip(&mut self) {
        self.picture = self
            .picture
            .take()
            .filter(|_| self.shows_picture)
            .map(|picture| Picture {
                image: "".into(),
                ..picture
            });
    }
}
