//! Fits and scores the model that predicts attention from a picture's pixels.

pub mod backbone;
mod card;
mod covsal;
pub mod evaluate;
mod fit;
mod gbvs;
mod graph;
mod head;
pub mod shown;
mod trainer;
mod views;

use tapsight_data::attention::Cells;
use tapsight_data::geometry::Point;
use tapsight_data::picture::PictureMethod;
use tapsight_data::picture::viewing::Page;
use tapsight_predict::attention::cells;
use tapsight_predict::attention::grid::Grid;
use tapsight_predict::picture::network::PictureModel;
use tapsight_predict::picture::raster::Raster;
use tapsight_predict::picture::screens;

pub use self::trainer::{Options, Start, train};
use crate::Error;
use crate::attention::truth;

/// The map of some fixations on a page, each blurred by one degree.
pub fn gaze_map(places: &[Point], page: Page) -> Cells {
    cells(truth::map(places, Grid::new(page.whole())).view())
}

/// Predicts a page by any method. Only the method `pixels` uses `model`.
pub fn glance(
    model: &mut PictureModel,
    method: PictureMethod,
    raster: &Raster,
    page: Page,
) -> Result<Cells, Error> {
    let map_of_screen = match method {
        PictureMethod::Pixels => return Ok(model.glance(raster, page)?),
        PictureMethod::Gbvs => gbvs::map,
        PictureMethod::Covsal => covsal::map,
    };
    let maps = screens::split(raster, page).map(|part| map_of_screen(&part.raster));
    Ok(screens::join(page, &Vec::from_iter(maps)))
}
