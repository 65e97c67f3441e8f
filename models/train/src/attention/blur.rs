//! Blurs marks in the two forms that the trainer needs: as a whole map, and by channel at chosen
//! cells.

use ndarray::{Array2, ArrayViewMut1};
use tapsight_predict::attention::features::Mark;
use tapsight_predict::attention::grid::Grid;

/// The vertical and horizontal profiles of some blurred marks. The blur of mark `k` at a cell is
/// `down[[row, k]] * across[[column, k]]`.
pub struct Profiles {
    down: Array2<f32>,
    across: Array2<f32>,
}

impl Profiles {
    pub fn new(marks: &[Mark], grid: Grid) -> Self {
        let step = |distance_px: f32| {
            let z = distance_px / (grid.sigma_px() * std::f32::consts::SQRT_2);
            // Beyond this, erf is 1 to the precision of f32.
            if z.abs() > 4.0 {
                z.signum()
            } else {
                libm::erff(z)
            }
        };
        let profile = |cell, from: f32, to: f32| {
            (step(Grid::centre(cell) - from) - step(Grid::centre(cell) - to)) / 2.0
        };
        Self {
            down: Array2::from_shape_fn((grid.rows, marks.len()), |(row, k)| {
                marks[k].strength * profile(row, marks[k].area.y, marks[k].area.bottom())
            }),
            across: Array2::from_shape_fn((grid.columns, marks.len()), |(column, k)| {
                profile(column, marks[k].area.x, marks[k].area.right())
            }),
        }
    }

    /// The map that is the sum of all the blurred marks.
    pub fn map(&self) -> Array2<f32> {
        self.down.dot(&self.across.t())
    }

    /// Adds each mark's blur at one cell to its channel.
    pub fn add_at(
        &self,
        marks: &[Mark],
        (row, column): (usize, usize),
        mut channels: ArrayViewMut1<f32>,
    ) {
        for ((mark, down), across) in marks
            .iter()
            .zip(self.down.row(row))
            .zip(self.across.row(column))
        {
            channels[mark.channel] += down * across;
        }
    }
}
