//! The ways in which attention can be predicted, and the grid and scale of its maps.

use crate::geometry::ScreenBox;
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

/// How much of a design a heatmap covers where it is hottest, unless the user chooses otherwise.
pub const HEATMAP_OPACITY: f32 = 0.7;

/// The RGBA colour of a heatmap at a level from 0 to 1. The scale is perceptually uniform, and fades
/// out towards its low end so that the design shows through.
pub fn heat_colour(level: f64) -> [u8; 4] {
    let [red, green, blue] = colorous::INFERNO
        .eval_continuous(0.15 + 0.8 * level)
        .as_array();
    [red, green, blue, (255.0 * level) as u8]
}

/// An attention map's values, row by row.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cells {
    pub columns: usize,
    pub values: Vec<f32>,
}

impl Cells {
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns.max(1)
    }

    /// The lowest and the highest value.
    pub fn range(&self) -> [f32; 2] {
        let widen = |[low, high]: [f32; 2], &value: &f32| [low.min(value), high.max(value)];
        self.values.iter().fold([f32::MAX, f32::MIN], widen)
    }

    /// Scales the values so that they sum to 1. If any is negative, all are first raised so that
    /// the lowest is 0.
    pub fn normalised(mut self) -> Self {
        let floor = self.range()[0].min(0.0);
        let above_floor = self.values.iter().map(|value| f64::from(value - floor));
        let total = above_floor.sum::<f64>().max(f64::MIN_POSITIVE);
        for value in &mut self.values {
            *value = (f64::from(*value - floor) / total) as f32;
        }
        self
    }

    /// The sum of the map within `area`. A cell that the area's edge cuts counts in proportion.
    pub fn sum_in(&self, area: ScreenBox) -> f32 {
        let columns = Vec::from_iter(covered(area.x, area.right(), self.columns));
        let in_row = |(row, height): (usize, f32)| {
            let values = &self.values[row * self.columns..];
            let parts = columns.iter().map(|&(index, width)| values[index] * width);
            height * parts.sum::<f32>()
        };
        let rows = covered(area.y, area.bottom(), self.rows());
        rows.map(in_row).fold(0.0, |sum, part| sum + part)
    }
}

/// The cells, out of `count`, that lie between two edges, each with the part of it that does.
fn covered(from_px: f32, to_px: f32, count: usize) -> impl Iterator<Item = (usize, f32)> {
    let from = from_px / CELL_PX;
    let to = to_px / CELL_PX;
    let cells = from as usize..(to.ceil() as usize).min(count);
    cells.map(move |cell| (cell, to.min(cell as f32 + 1.0) - from.max(cell as f32)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn an_area_of_an_even_map_has_its_share_of_the_surface(
            x in -20.0..90.0f32, y in -20.0..50.0f32, width in 0.0..99.0f32, height in 0.0..60.0f32
        ) {
            let cells = Cells { columns: 10, values: vec![3.0; 50] }.normalised();
            let area = ScreenBox { x, y, width, height };
            let inside = area.intersection([0.0, 0.0, 80.0, 40.0].into());
            let expected = inside.map_or(0.0, ScreenBox::square_px) / 3200.0;
            prop_assert!((cells.sum_in(area) - expected).abs() < 1e-5);
        }
    }
}
