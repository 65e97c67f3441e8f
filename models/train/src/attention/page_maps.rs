//! The maps of the methods that see only pixels, on a recording's picture. Xu et al. set their model
//! against such methods in Tables 2 and 3.

use ndarray::Array2;
use tapsight_data::attention::{CELL_PX, Cells, Mode};
use tapsight_data::geometry::PageBox;
use tapsight_data::picture::PictureMethod;
use tapsight_data::picture::element::PagePicture;
use tapsight_data::recording::Recording;
use tapsight_predict::ModelFiles;
use tapsight_predict::attention::features::{TIME_POINTS, time_point_ms};
use tapsight_predict::attention::grid::Grid;
use tapsight_predict::picture::decode::Decoded;
use tapsight_predict::picture::network::PictureModel;

use crate::{Error, picture};

/// What is needed to score the methods that see only pixels.
#[derive(Clone, Copy)]
pub struct PixelMethods<'a> {
    pub methods: &'a [PictureMethod],
    pub model: &'a ModelFiles,
    /// Reads a recording's picture, or says why it cannot.
    pub read: &'a (dyn Fn(&PagePicture) -> Result<Decoded, String> + Sync),
}

/// One method's map of a whole page.
pub struct PageMap {
    pub method: PictureMethod,
    cells: Cells,
    area: PageBox,
}

impl PageMap {
    /// Predicts a recording's picture by one method.
    pub fn new(
        model: &mut PictureModel,
        method: PictureMethod,
        recording: &Recording,
        picture: &PagePicture,
        decoded: &Decoded,
    ) -> Result<Self, Error> {
        let page = picture.page(recording.screen.height, recording.screen.px_per_degree);
        Ok(Self {
            method,
            cells: picture::glance(model, method, &decoded.raster(page), page)?,
            area: picture.area,
        })
    }

    /// The part of the map that is on the screen. It is 0 beside the picture.
    fn on_screen(&self, grid: Grid, scroll_px: f32) -> Array2<f32> {
        let area = self.area.on_screen(scroll_px);
        let cell = |index: usize, edge_px: f32, count: usize| {
            let cell = (Grid::centre(index) - edge_px) / CELL_PX;
            (0.0..count as f32).contains(&cell).then_some(cell as usize)
        };
        let rows = self.cells.rows();
        Array2::from_shape_fn((grid.rows, grid.columns), |(row, column)| {
            let place = cell(row, area.y, rows).zip(cell(column, area.x, self.cells.columns));
            place.map_or(0.0, |(row, column)| {
                self.cells.values[row * self.cells.columns + column]
            })
        })
    }

    /// The map for one of a recording's moments. In static mode, it is the mean of what was on the
    /// screen over the whole task.
    pub fn at(&self, recording: &Recording, mode: Mode, t_ms: f64) -> Array2<f32> {
        let grid = Grid::new(recording.screen);
        match mode {
            Mode::Layout => self.on_screen(grid, 0.0),
            Mode::Online | Mode::Offline => self.on_screen(grid, recording.scroll_at(t_ms)),
            Mode::Static => {
                let mut mean = Array2::zeros((grid.rows, grid.columns));
                for index in 0..TIME_POINTS {
                    let scroll_px = recording.scroll_at(time_point_ms(recording, index));
                    mean.scaled_add(1.0 / TIME_POINTS as f32, &self.on_screen(grid, scroll_px));
                }
                mean
            }
        }
    }
}

impl PixelMethods<'_> {
    /// Each method's map of the recording's picture, if it has one.
    pub(super) fn maps(&self, recording: &Recording) -> Result<Vec<PageMap>, Error> {
        let Some(picture) = recording
            .picture
            .as_ref()
            .filter(|_| !self.methods.is_empty())
        else {
            return Ok(Vec::new());
        };
        let decoded = (self.read)(picture).map_err(Error::Data)?;
        let mut model = PictureModel::load(self.model)?;
        let map = |&method| PageMap::new(&mut model, method, recording, picture, &decoded);
        self.methods.iter().map(map).collect()
    }
}
