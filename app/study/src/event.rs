//! What a page logs. This is a stored format: add variants and optional fields, and never change
//! those that exist.

use serde::{Deserialize, Serialize};
use tapsight_data::format::Format;
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::menu::Input;
use tapsight_data::named_enum;
use tapsight_data::recording::Group;

use crate::device::Device;

pub const FORMAT: Format = Format {
    kind: "events",
    version: 1,
};

/// The caret's exact steps would spell out letter widths, so its x is rounded to this.
pub const CARET_STEP_PX: f32 = 16.0;

/// An event, and when it happened on its page load's clock.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Timed {
    pub t_ms: f64,
    #[serde(flatten)]
    pub event: Event,
}

/// Positions are CSS pixels from the top left of the viewport.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// The first event of every page load. `wall_ms` is the Unix time of its clock's zero.
    PageLoad {
        wall_ms: f64,
        device: Device,
    },
    /// At a page load, and whenever the window changes.
    Viewport(Viewport),
    Visibility {
        hidden: bool,
    },
    /// The wall clock moved against the page's clock, or the page stood still: the device slept or
    /// its time was set.
    ClockJump {
        wall_ms: f64,
        jump_ms: f64,
    },
    StorageFailed,
    /// The page showed other text than was planned, as a translating browser does.
    LabelChanged,
    /// A label did not fit its row, even in the smallest type.
    LabelCut,
    /// The browser put its own colours in place of the stimulus's, and could not be told not to.
    ColoursForced,

    StepStart {
        step: usize,
    },
    StepEnd {
        step: usize,
    },
    /// The button that ends a step other than a trial.
    Continue,
    Answer {
        question: String,
        value: String,
    },
    Finished,
    Withdrew,

    PointerMove {
        at: Point,
    },
    PointerDown(Contact),
    PointerUp(Contact),
    PointerCancel {
        id: i32,
    },
    /// Start or an item was chosen by keyboard or assistive technology.
    Activate {
        on: Hit,
    },

    StartPlaced {
        area: ScreenBox,
    },
    /// The finger left Start.
    Started,
    /// At the time of the menu's first frame.
    MenuShown,
    MenuPlaced {
        first_item: ScreenBox,
    },
    /// At the time that the finger left the item. `item` counts from 0.
    Selected {
        item: usize,
        down_ms: f64,
        input: Input,
    },

    /// The box called `name` appeared or moved or, with no area, went.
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
    /// `key` names a key that types nothing; any other is `character`, unless the study keeps text.
    KeyDown {
        key: String,
    },
    KeyUp {
        key: String,
    },
    /// The text changed. `kind` is the browser's `inputType`, and `length` the characters that came
    /// in.
    Edit {
        kind: String,
        length: usize,
    },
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
    /// A toolbar button, a shortcut, or a drop-down or dialog that opened or closed.
    Action {
        name: String,
    },
    DraftRestored,
    /// Only in a study that keeps text: a field as it stood at the end of the task.
    Text {
        field: String,
        text: String,
    },
}

impl Event {
    /// The Unix time of the page's clock's zero, where the event states it.
    pub fn wall_ms(&self) -> Option<f64> {
        if let Self::PageLoad { wall_ms, .. } | Self::ClockJump { wall_ms, .. } = self {
            Some(*wall_ms)
        } else {
            None
        }
    }

    /// Whether the stored form of an event has any bearing on how far a session has come. It spares
    /// parsing the rest.
    pub fn bears_on_progress(stored: &str) -> bool {
        let kind = stored
            .split_once(r#","type":""#)
            .and_then(|(_, rest)| rest.split_once('"'));
        kind.is_none_or(|(kind, _)| {
            matches!(
                kind,
                "page_load"
                    | "clock_jump"
                    | "step_start"
                    | "step_end"
                    | "started"
                    | "selected"
                    | "withdrew"
            )
        })
    }

    pub fn at(self, t_ms: f64) -> Timed {
        // No browser's clock is finer than a microsecond, and short numbers keep uploads small.
        Timed {
            t_ms: round_ms(t_ms),
            event: self,
        }
    }
}

pub fn round_ms(t_ms: f64) -> f64 {
    (t_ms * 1000.0).round() / 1000.0
}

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

named_enum! {
    pub enum PointerKind { Touch = "touch", Pen = "pen", Mouse = "mouse" }
}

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

/// What lay under a pointer in the menu study.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hit {
    Start,
    Item(usize),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_form_has_named_tags() {
        let stored = r#"{"t_ms":12.5,"type":"pointer_down","id":2,"kind":"touch","at":[30.0,40.5],"width":9.0,"height":8.0,"on":{"item":3}}"#;
        let timed: Timed = serde_json::from_str(stored).unwrap();
        assert!(matches!(
            timed.event,
            Event::PointerDown(Contact {
                on: Some(Hit::Item(3)),
                ..
            })
        ));
        assert_eq!(serde_json::to_string(&timed).unwrap(), stored);
    }
}
