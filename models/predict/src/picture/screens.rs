//! Predicts a page one screen at a time, and joins the screens' maps.

use ndarray::{Array1, Array2, Axis, s};
use tapsight_data::attention::{CELL_PX, Cells};
use tapsight_data::picture::viewing::Page;

use super::raster::Raster;
use super::smooth::{blurred, resampled};
use crate::attention::cells;
use crate::attention::grid::Grid;

/// Neighbouring screens overlap by at least this share of their height, and one fades into the
/// other there.
const OVERLAP: f32 = 0.2;

/// A screen's coarse map is blurred by this many of its cells, so that they do not show.
const SMOOTHING: f32 = 0.5;

/// Which part of a page a screen shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Position {
    Top,
    /// A part that a person has scrolled to, so that its elements may be at any height.
    Scrolled,
}

/// The centres of `count` cells as shares of a side of `length_px`.
pub fn centres(count: usize, length_px: f32) -> Vec<f32> {
    Vec::from_iter((0..count).map(|cell| Grid::centre(cell) / length_px))
}

/// One screen of a page.
pub struct Part {
    pub raster: Raster,
    pub position: Position,
    /// How far down the page it begins.
    pub top_px: f32,
}

/// The top of each screen of `page`, as a share of the furthest that the page can scroll.
fn tops(page: Page) -> impl Iterator<Item = f32> {
    let scrollable_px = page.height - page.screen.height;
    let steps = (scrollable_px / (page.screen.height * (1.0 - OVERLAP))).ceil();
    (0..=steps as usize).map(move |step| step as f32 / steps.max(1.0))
}

/// Cuts a page into overlapping screens, from the top down.
pub fn split(raster: &Raster, page: Page) -> impl Iterator<Item = Part> {
    let screen_rows = Raster::screen_size_for(page).height;
    tops(page).map(move |top| {
        let top_row = (top * (raster.size.height - screen_rows) as f32).round() as usize;
        Part {
            raster: raster.rows(top_row..top_row + screen_rows),
            position: match top_row {
                0 => Position::Top,
                _ => Position::Scrolled,
            },
            top_px: top * (page.height - page.screen.height),
        }
    })
}

/// Joins a coarse map of each screen of `page` into one map that sums to 1. Every screen gets the
/// same attention, as if a person spent equally long on each.
pub fn join(page: Page, maps: &[Array2<f32>]) -> Cells {
    let grid = Grid::new(page.whole());
    let screen_px = page.screen.height;
    let across = centres(grid.columns, page.screen.width);
    let mut sums = Array2::<f32>::zeros((grid.rows, grid.columns));
    let mut weights = Array2::<f32>::zeros((grid.rows, 1));
    for (top, coarse) in tops(page).zip(maps) {
        let top_px = top * (page.height - screen_px);
        let first = (top_px / CELL_PX) as usize;
        let end = (((top_px + screen_px) / CELL_PX).ceil() as usize + 1).min(grid.rows);
        let down = (first..end).map(|row| (Grid::centre(row) - top_px) / screen_px);
        let down = Vec::from_iter(down);
        let fade = |place: &f32| (place.min(1.0 - place) / OVERLAP).clamp(1e-3, 1.0);
        let fades = Array1::from_iter(down.iter().map(fade)).insert_axis(Axis(1));
        let faded = resampled(&blurred(coarse, SMOOTHING), &down, &across) * &fades;
        sums.slice_mut(s![first..end, ..]).scaled_add(1.0, &faded);
        weights
            .slice_mut(s![first..end, ..])
            .scaled_add(1.0, &fades);
    }
    cells((sums / weights).view()).normalised()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tapsight_data::picture::viewing::Device;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(12))]
        #[test]
        fn a_dark_band_anywhere_on_a_page_of_any_length_is_where_the_map_peaks(
            width in 100..400u16, height in 100..5000u16, place in 0.1..0.9f32
        ) {
            let page = Page::on(Device::Phone, [width.into(), height.into()]);
            let size = Raster::size_for(page);
            let band = (place * size.height as f32) as usize;
            let raster = Raster::from_fn(size, |_, y| [if y.abs_diff(band) < 4 { 0 } else { 250 }; 3]);
            let darkness = |Part { raster, .. }| {
                let shape = (raster.size.height, 1);
                Array2::from_shape_fn(shape, |(y, _)| f32::from(255 - raster.at(0, y)[0]))
            };
            let map = join(page, &Vec::from_iter(split(&raster, page).map(darkness)));
            prop_assert_eq!(map.rows(), usize::from(height).div_ceil(8));
            prop_assert!((map.values.iter().sum::<f32>() - 1.0).abs() < 1e-3);
            let peak = map.values.iter().position(|&value| value == map.range()[1]).unwrap();
            prop_assert!((Grid::centre(peak / map.columns) - place * page.height).abs() < 12.0);
        }
    }
}
