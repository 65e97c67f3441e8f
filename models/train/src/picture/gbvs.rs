//! Graph-based visual saliency, after the description by Harel, Koch and Perona (2006).
//!
//! The method takes the equilibrium of two Markov chains over the cells of a small grid. Both chains
//! are reversible, so each equilibrium has a closed form and needs no iteration.

use std::f32::consts::PI;

use ndarray::{Array2, Zip, s};
use tapsight_data::picture::Size;

use tapsight_predict::picture::raster::Raster;
use tapsight_predict::picture::smooth::{blurred, nearness};

/// The number of cells along the grid's longer side.
const GRID_CELLS: usize = 32;
/// Features are computed with this many pixels to a cell's side, at each of three scales.
const SCALES: [usize; 3] = [8, 4, 2];
/// How far an edge of each chain reaches, in cells. For the first, the paper gives a tenth to a fifth
/// of the grid's width.
const ACTIVATION_REACH: f32 = 0.15 * GRID_CELLS as f32;
const CONCENTRATION_REACH: f32 = 0.06 * GRID_CELLS as f32;
/// The final map is blurred by this many cells.
const BLUR: f32 = 0.02 * GRID_CELLS as f32;
/// This is added to every feature, so that its logarithm exists.
const LEAST_FEATURE: f32 = 0.01;

/// Scales a map so that it sums to 1. A map of zeros stays as it is.
fn unit_sum(map: Array2<f32>) -> Array2<f32> {
    let sum = map.sum().max(f32::MIN_POSITIVE);
    map / sum
}

/// The equilibrium of the chain whose edges weigh the dissimilarity of two cells by their nearness.
/// Those weights are symmetric, so a cell's share is that of its own edges.
fn activation(feature: &Array2<f32>) -> Array2<f32> {
    let logarithms = feature.mapv(|value| (value + LEAST_FEATURE).ln());
    let down = nearness(feature.nrows(), ACTIVATION_REACH);
    let across = nearness(feature.ncols(), ACTIVATION_REACH);
    unit_sum(Array2::from_shape_fn(feature.dim(), |(row, column)| {
        let own = logarithms[[row, column]];
        let mut sum = 0.0;
        for (others, near_row) in logarithms.outer_iter().zip(down.row(row)) {
            let edges = Zip::from(others).and(across.row(column));
            sum += near_row * edges.fold(0.0, |sum, other, near| sum + near * (own - other).abs());
        }
        sum
    }))
}

/// The equilibrium of the chain whose edges weigh the activation of their end by its nearness.
fn concentration(activation: &Array2<f32>) -> Array2<f32> {
    unit_sum(activation * blurred(activation, CONCENTRATION_REACH))
}

/// The strength of the lines at `angle` around each pixel, by a pair of Gabor filters.
fn lines(intensity: &Array2<f32>, angle: f32) -> Array2<f32> {
    const RADIUS: usize = 3;
    const WAVELENGTH: f32 = 4.0;
    const SIGMA: f32 = 1.5;
    let (rows, columns) = intensity.dim();
    let padded = Array2::from_shape_fn((rows + 2 * RADIUS, columns + 2 * RADIUS), |(y, x)| {
        let inside = |at: usize, count: usize| at.saturating_sub(RADIUS).min(count - 1);
        intensity[[inside(y, rows), inside(x, columns)]]
    });
    let response = |phase: f32| {
        let kernel = Array2::from_shape_fn((2 * RADIUS + 1, 2 * RADIUS + 1), |(y, x)| {
            let x = x as f32 - RADIUS as f32;
            let y = y as f32 - RADIUS as f32;
            let wave = (2.0 * PI * (x * angle.cos() + y * angle.sin()) / WAVELENGTH + phase).cos();
            wave * (-(x * x + y * y) / (2.0 * SIGMA * SIGMA)).exp()
        });
        let mean = kernel.mean().unwrap_or(0.0);
        let mut sums = Array2::<f32>::zeros((rows, columns));
        for ((y, x), weight) in kernel.indexed_iter() {
            sums.scaled_add(
                weight - mean,
                &padded.slice(s![y..y + rows, x..x + columns]),
            );
        }
        sums.mapv_into(f32::abs)
    };
    response(0.0) + response(PI / 2.0)
}

/// The feature maps of the three channels: intensity, colour and orientation.
fn channels(picture: &Raster) -> [Vec<Array2<f32>>; 3] {
    let of_colours = |feature: fn([f32; 3]) -> f32| {
        Array2::from_shape_fn((picture.size.height, picture.size.width), |(y, x)| {
            feature(picture.at(x, y).map(|level| f32::from(level) / 255.0))
        })
    };
    let intensity = of_colours(|[red, green, blue]| (red + green + blue) / 3.0);
    let red_green = of_colours(|[red, green, _]| (red - green).abs());
    let blue_yellow = of_colours(|[red, green, blue]| (blue - red.min(green)).abs());
    let angles = (0..4).map(|quarter| quarter as f32 * PI / 4.0);
    let orientations = angles.map(|angle| lines(&intensity, angle)).collect();
    [vec![intensity], vec![red_green, blue_yellow], orientations]
}

pub(super) fn map(screen: &Raster) -> Array2<f32> {
    let longer = screen.size.width.max(screen.size.height);
    let cells = |pixels: usize| (pixels * GRID_CELLS).div_ceil(longer);
    let rows = cells(screen.size.height);
    let columns = cells(screen.size.width);
    let mut sum = Array2::zeros((rows, columns));
    for scale in SCALES {
        let picture = screen.resized(Size {
            width: columns * scale,
            height: rows * scale,
        });
        for features in channels(&picture) {
            for feature in &features {
                let blocks = Zip::from(feature.exact_chunks((scale, scale)));
                let on_grid = blocks.map_collect(|block| block.mean().unwrap_or(0.0));
                let salience = concentration(&activation(&on_grid));
                sum.scaled_add(1.0 / features.len() as f32, &salience);
            }
        }
    }
    blurred(&sum, BLUR)
}

#[cfg(test)]
mod tests {
    use ndarray::Array1;

    use super::*;

    /// Runs the chain over a grid of 5 x 7 cells in which an edge has the given weight times the
    /// nearness of its ends, until it has settled.
    fn equilibrium(reach: f32, weight: impl Fn(usize, usize) -> f32) -> Array1<f32> {
        let near = nearness(7, reach);
        let mut steps = Array2::from_shape_fn((35, 35), |(from, to)| {
            weight(from, to) * near[[from / 7, to / 7]] * near[[from % 7, to % 7]]
        });
        for mut row in steps.outer_iter_mut() {
            row /= row.sum();
        }
        (0..2000).fold(Array1::from_elem(35, 1.0 / 35.0), |mass, _| {
            mass.dot(&steps)
        })
    }

    #[test]
    fn the_closed_forms_are_where_the_chains_settle() {
        let values = Array1::from_shape_fn(35, |cell| (cell * cell % 13) as f32 / 13.0 + 0.1);
        let feature = values.clone().into_shape_with_order((5, 7)).unwrap();
        let agree = |ours: Array2<f32>, literal: Array1<f32>| {
            assert!(ours.iter().zip(&literal).all(|(a, b)| (a - b).abs() < 1e-4));
        };
        let dissimilarity = |a: usize, b: usize| {
            ((values[a] + LEAST_FEATURE) / (values[b] + LEAST_FEATURE))
                .ln()
                .abs()
        };
        agree(
            activation(&feature),
            equilibrium(ACTIVATION_REACH, dissimilarity),
        );
        agree(
            concentration(&feature),
            equilibrium(CONCENTRATION_REACH, |_, to| values[to]),
        );
    }
}
