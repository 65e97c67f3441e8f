//! A screen whose attention is predicted: a synthesized editor, or a picture with boxes on it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tapsight_data::group::GroupBox;
use tapsight_data::recording::{Recording, Screen};
use tapsight_synthesis::layout::{Application, Layout, Theme};

/// A laptop's screen.
pub const EDITOR_PX: [f32; 2] = [1280.0, 800.0];
/// The mixture reads no more.
pub const MAX_BOXES: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// A `data:` address, or empty for a design that came by link.
    pub image: Arc<str>,
    /// In CSS px.
    pub size: [f32; 2],
    pub boxes: Vec<GroupBox>,
}

impl Picture {
    /// Takes over the boxes of the picture that it replaces. They are scaled with its width, unless
    /// that is nearly the same, and each is kept within it.
    pub fn take_boxes(&mut self, old: Self) {
        let [width, height] = self.size;
        let scale = Some(width / old.size[0])
            .filter(|scale| (scale - 1.0).abs() > 0.05)
            .unwrap_or(1.0);
        let place = |GroupBox { group, area }| {
            let [x, y, across, down] = <[f32; 4]>::from(area).map(|px| (px * scale).round());
            let across = across.min(width);
            let down = down.min(height);
            GroupBox::new(
                group,
                [x.min(width - across), y.min(height - down), across, down],
            )
        };
        self.boxes = old.boxes.into_iter().map(place).collect();
    }
}

/// It keeps both its editor and its picture, so that switching between them loses nothing.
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

    /// As the models read it, before anyone has used it.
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
