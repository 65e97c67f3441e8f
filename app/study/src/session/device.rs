//! The check of a participant's device, made before they are assigned. It rests on capabilities,
//! never on names.

use serde::{Deserialize, Serialize};
use tapsight_data::menu::Input;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Device {
    /// Width and height in CSS pixels.
    pub screen: [f32; 2],
    pub viewport: [f32; 2],
    pub pixel_ratio: f32,
    /// Whether the main pointer is a finger.
    pub touch: bool,
    /// The smallest step seen in the page's clock.
    pub timer_step_ms: f64,
    /// Absent where the page drew no frames in time.
    pub frame_rate_hz: Option<f64>,
}

/// What a study needs of a device.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Needs {
    pub input: Option<Input>,
    /// The least visible width and height.
    pub viewport: [f32; 2],
    /// If not empty, the only screen sizes admitted, either way up.
    pub screens: Vec<[f32; 2]>,
}

impl Needs {
    /// Why the device cannot take part, in words for its owner.
    pub fn refusal(&self, device: &Device) -> Option<String> {
        let [width, height] = device.viewport.map(|px| px as u32);
        let [least_width, least_height] = self.viewport.map(|px| px as u32);
        let [across, down] = device.screen;
        let listed =
            self.screens.contains(&[across, down]) || self.screens.contains(&[down, across]);
        match self.input {
            Some(Input::Touch) if !device.touch => {
                Some("This study needs a phone with a touch screen.".into())
            }
            Some(Input::Mouse) if device.touch => {
                Some("This study needs a computer with a mouse and a keyboard.".into())
            }
            _ if !(listed || self.screens.is_empty()) => Some(
                "This study runs on a few screen sizes only, and yours is not one of them.".into(),
            ),
            _ if width < least_width || height < least_height => Some(format!(
                "This study needs a visible area of {least_width} × {least_height}, and this \
                 browser shows {width} × {height}."
            )),
            _ => None,
        }
    }
}
