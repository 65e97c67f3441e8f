//! The ways in which attention can be predicted, and the grid and scale of its maps.

use crate::named_enum;

/// Attention maps have one value for each square of this size, taken at its centre.
pub const CELL_PX: f32 = 8.0;

named_enum! {
    /// What an attention model may see.
    pub enum Mode {
        /// Ours: the boxes only, for a design that nobody has used yet.
        Layout = "layout",
        /// The whole task, for one map.
        Static = "static",
        /// Some time before and after each moment, and the task's duration.
        Offline = "offline",
        /// The past only.
        Online = "online",
    }
}

named_enum! {
    /// The best comes first.
    pub enum Method {
        /// Ours: a gated mixture, whose maps are probabilities.
        Mixture = "mixture",
        /// Ridge regression over blurred maps (Xu et al. 2016).
        Paper = "paper",
    }
}

impl Mode {
    /// Whether it gives a map for each moment.
    pub fn is_dynamic(self) -> bool {
        matches!(self, Self::Offline | Self::Online)
    }
}

/// Where each value of a map lies between the map's lowest and highest, from 0 to 255. A flat map
/// is all 0.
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
