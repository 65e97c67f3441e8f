//! A finger, a pen or a mouse on the page.

use serde::{Deserialize, Serialize};
use tapsight_data::geometry::Point;
use tapsight_data::menu::Input;
use tapsight_data::named_enum;

named_enum! {
    pub enum PointerKind { Touch = "touch", Pen = "pen", Mouse = "mouse" }
}

/// A pointer at the moment when it is pressed or released. `width` and `height` are the size of the
/// area that it touches.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub id: i32,
    pub kind: PointerKind,
    pub at: Point,
    pub width: f32,
    pub height: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<Hit>,
}

/// The control under a pointer.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hit {
    Start,
    /// One of a stimulus's items, counted from 0.
    Item(usize),
    /// A control that leads to the level inside this item, or to the top level.
    Level(Option<usize>),
    GiveUp,
}

impl PointerKind {
    pub fn input(self) -> Input {
        match self {
            Self::Mouse => Input::Mouse,
            Self::Touch | Self::Pen => Input::Touch,
        }
    }
}
