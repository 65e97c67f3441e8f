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
    /// The menu, or another level of it, appeared. The event's time is that of its first frame.
    MenuShown,
    /// Where a level's first item was drawn, and how many rows showed if there were more.
    MenuPlaced {
        first_item: ScreenBox,
        #[serde(skip_serializing_if = "Option::is_none")]
        visible_rows: Option<usize>,
    },
    /// The level was scrolled to this distance from its top.
    MenuScrolled { top_px: i32 },
    /// The person went to the level inside `parent`, or back to the top level. The times are as for
    /// a selection.
    Entered {
        parent: Option<usize>,
        down_ms: f64,
        input: Input,
    },
    /// In a tree test, the person said that they would give up.
    GaveUp,
    /// The person selected `item`, which counts from 0 through all levels. The event's time is that of the release,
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
        "menu_scrolled",
        "entered",
        "gave_up",
        "selected",
    ];

    /// The types that decide whether a trial has been done.
    pub(crate) const PROGRESS_TYPES: &[&str] = &["started", "selected"];
}
