//! The grid of cells that an attention map divides the screen into.

use ndarray::Array1;
use tapsight_data::attention::CELL_PX;
use tapsight_data::geometry::Point;
use tapsight_data::recording::Screen;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    pub screen: Screen,
    pub rows: usize,
    pub columns: usize,
}

impl Grid {
    pub fn new(screen: Screen) -> Self {
        let cells = |px: f32| (px / CELL_PX).ceil() as usize;
        Self {
            screen,
            rows: cells(screen.height),
            columns: cells(screen.width),
        }
    }

    /// The blur's standard deviation. The paper gives none, so we chose one degree of visual angle.
    pub fn sigma_px(self) -> f32 {
        self.screen.px_per_degree
    }

    /// The `(row, column)` under a point, unless it is off the screen.
    pub fn cell(self, point: Point) -> Option<(usize, usize)> {
        self.screen
            .area()
            .contains(point)
            .then(|| ((point.y / CELL_PX) as usize, (point.x / CELL_PX) as usize))
    }

    /// The centre of row or column `index`, in pixels.
    pub fn centre(index: usize) -> f32 {
        (index as f32 + 0.5) * CELL_PX
    }

    pub fn centres(count: usize) -> Array1<f32> {
        (0..count).map(Self::centre).collect()
    }
}
