//! The events that only a menu study logs. This is a stored format: add variants and optional
//! fields, and never change those that exist.

use serde::{Deserialize, Serialize};
use tapsight_data::geometry::ScreenBox;
use tapsight_data::menu::Input;

use crate::session::pointer::Hit;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum MenuEvent {
    /// The page showed different text from the plan's, for example because the browser translated
    /// it.
    LabelChanged,
    /// A label did not fit its row, even at the smallest font size.
    LabelCut,
    /// Start or an item was chosen by keyboard or assistive technology.
    Activate { on: Hit },
    /// Where the Start button was drawn.
    StartPlaced { area: ScreenBox },
    /// The person pressed and released the Start button.
    Started,
    /// The menu appeared. The event's time is that of the menu's first frame.
    MenuShown,
    /// Where the menu's first row was drawn.
    MenuPlaced { first_item: ScreenBox },
    /// The person selected `item`, which counts from 0. The event's time is that of the release,
    /// and `down_ms` is that of the press.
    Selected {
        item: usize,
        down_ms: f64,
        input: Input,
    },
}

impl MenuEvent {
    /// The `type` of each variant.
    pub(crate) const TYPES: &[&str] = &[
        "label_changed",
        "label_cut",
        "activate",
        "start_placed",
        "started",
        "menu_shown",
        "menu_placed",
        "selected",
    ];

    /// The types that decide whether a trial has been done.
    pub(crate) const PROGRESS_TYPES: &[&str] = &["started", "selected"];
}
