//! Checks a participant's device before they are assigned to a condition. The check looks at what
//! the device can do, and never at the name of the device or its browser.

use serde::{Deserialize, Serialize};
use tapsight_data::menu::Input;

use crate::phrases::{Phrase, fill};

tapsight_data::named_enum! {
    /// The kind of pointer that a participant's device must have.
    pub enum Admit { Any = "any", Touch = "touch", Mouse = "mouse" }
}

impl Admit {
    pub(crate) fn input(self) -> Option<Input> {
        match self {
            Self::Any => None,
            Self::Touch => Some(Input::Touch),
            Self::Mouse => Some(Input::Mouse),
        }
    }

    /// A sentence for a report's method paragraph, with a space before it. It may be empty.
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Any => "",
            Self::Touch => " Only touch screens were admitted.",
            Self::Mouse => " Only computers with a mouse were admitted.",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Device {
    /// The screen's width and height in CSS pixels.
    pub screen: [f32; 2],
    /// The width and height of the page's visible area in CSS pixels.
    pub viewport: [f32; 2],
    pub pixel_ratio: f32,
    /// Whether the main pointer is a finger.
    pub touch: bool,
    /// The smallest step seen in the page's clock.
    pub timer_step_ms: f64,
    /// None if the page drew too few frames to measure in the time allowed.
    pub frame_rate_hz: Option<f64>,
}

/// What a study needs of a device.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Needs {
    /// The kind of pointer that is required, or None if any will do.
    pub input: Option<Input>,
    /// The minimum width and height of the visible area.
    pub viewport: [f32; 2],
    /// The screen sizes that are admitted, in either orientation. An empty list admits any size.
    pub screens: Vec<[f32; 2]>,
}

impl Needs {
    /// Returns a message that tells the person why their device cannot take part, or None if it
    /// can. `text_of` looks a phrase up in the study's language.
    pub fn refusal(&self, device: &Device, text_of: impl Fn(Phrase) -> String) -> Option<String> {
        let [width, height] = device.viewport.map(|px| px as u32);
        let [least_width, least_height] = self.viewport.map(|px| px as u32);
        let [screen_width, screen_height] = device.screen;
        let is_listed = self.screens.contains(&[screen_width, screen_height])
            || self.screens.contains(&[screen_height, screen_width]);
        match self.input {
            Some(Input::Touch) if !device.touch => Some(text_of(Phrase::NeedsTouch)),
            Some(Input::Mouse) if device.touch => Some(text_of(Phrase::NeedsMouse)),
            _ if !(is_listed || self.screens.is_empty()) => Some(text_of(Phrase::NeedsOtherScreen)),
            _ if width < least_width || height < least_height => {
                let needed = format!("{least_width} × {least_height}");
                let shown = format!("{width} × {height}");
                Some(fill(
                    &text_of(Phrase::NeedsMoreRoom),
                    &[("needed", &needed), ("shown", &shown)],
                ))
            }
            _ => None,
        }
    }
}
