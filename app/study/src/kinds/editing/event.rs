//! The events that only an editing study logs. This is a stored format: add variants and optional
//! fields, and never change those that exist.

use serde::{Deserialize, Serialize};
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::Group;

/// The caret's x position is rounded to a multiple of this, since its exact steps would reveal the
/// widths of the typed letters.
pub const CARET_STEP_PX: f32 = 16.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum EditingEvent {
    /// The box called `name` appeared or moved. If `area` is None, it disappeared.
    Region {
        name: String,
        group: Group,
        area: Option<ScreenBox>,
    },
    Focus {
        group: Option<Group>,
    },
    Caret {
        at: Option<Point>,
    },
    /// `key` is the name of a command key, such as `Enter`. Unless the study keeps text, any other
    /// key is masked as `modifier` or `character`.
    KeyDown {
        key: String,
    },
    KeyUp {
        key: String,
    },
    /// The text changed. `kind` is the browser's `inputType`, and `length` counts the new
    /// characters.
    Edit {
        kind: String,
        length: usize,
    },
    /// An input method began or ended composing text.
    Composition {
        active: bool,
    },
    Selection {
        length: usize,
    },
    Wheel {
        by: Point,
    },
    Scroll {
        group: Option<Group>,
        top_px: f32,
    },
    /// A toolbar button or a shortcut was used, or a drop-down or dialog opened or closed.
    Action {
        name: String,
    },
    /// The editor opened with the text from an earlier page load.
    DraftRestored,
    /// A field's text at the end of the task. Only a study that keeps text logs this.
    Text {
        field: String,
        text: String,
    },
}

impl EditingEvent {
    /// The `type` of each variant.
    pub(crate) const TYPES: &[&str] = &[
        "region",
        "focus",
        "caret",
        "key_down",
        "key_up",
        "edit",
        "composition",
        "selection",
        "wheel",
        "scroll",
        "action",
        "draft_restored",
        "text",
    ];
}
