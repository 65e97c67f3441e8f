//! The ways in which attention can be predicted, and the grid and scale of its maps.

use crate::named_enum;

/// An attention map has one value for each square cell of this size, taken at the cell's centre.
pub const CELL_PX: f32 = 8.0;

named_enum! {
    /// How much of a recording an attention model may read.
    pub enum Mode {
        /// Only the layout's boxes, for a design that nobody has used yet. This mode is our
        /// addition to those of Xu et al.
        Layout = "layout",
        /// The whole task, which is summed up in a single map.
        Static = "static",
        /// The input before and after each moment, and the task's duration.
        Offline = "offline",
        /// Only the input up to each moment.
        Online = "online",
    }
}

named_enum! {
    /// The methods of predicting attention, with the most accurate first.
    pub enum Method {
        /// Our own method: a gated mixture, whose maps are probabilities.
        Mixture = "mixture",
        /// Ridge regression over blurred maps (Xu et al. 2016).
        Paper = "paper",
    }
}

impl Mode {
    /// Whether the mode predicts a map for each moment, rather than one for the whole task.
    pub fn is_dynamic(self) -> bool {
        matches!(self, Self::Offline | Self::Online)
    }
}

/// Rescales a map so that its lowest value becomes 0 and its highest 255. A flat map becomes all 0.
pub fn levels(values: &[f32]) -> Vec<u8> {
    let (low, high) = values
        .iter()
        .fold((f32::MAX, f32::MIN), |(low, high), &value| {
            (low.min(value), high.max(value))
        });
    let range = if high - low > 1e-4 * high.abs() {
        high - low
    } else {
        f32::INFINITY
    };
    values
        .iter()
        .map(|value| ((value - low) / range * 255.0) as u8)
        .collect()
}
