//! Enlarges and blurs small maps.

use ndarray::Array2;

/// The weight of a sample at `distance` in Catmull and Rom's cubic interpolation.
fn cubic(distance: f32) -> f32 {
    match distance.abs() {
        near @ ..1.0 => 1.5 * near.powi(3) - 2.5 * near.powi(2) + 1.0,
        far @ ..2.0 => -0.5 * far.powi(3) + 2.5 * far.powi(2) - 4.0 * far + 2.0,
        _ => 0.0,
    }
}

/// The matrix that interpolates `count` evenly spaced values. It has a row for each of `places`,
/// which run from 0 to 1.
fn interpolation(places: &[f32], count: usize) -> Array2<f32> {
    let mut matrix = Array2::zeros((places.len(), count));
    for (row, place) in places.iter().enumerate() {
        let at = place * count as f32 - 0.5;
        for step in -1..=2 {
            let sample = at.floor() + step as f32;
            matrix[[row, (sample as usize).min(count - 1)]] += cubic(at - sample);
        }
    }
    matrix
}

/// Samples a coarse map at the given shares of its height and width, and scales the result to a
/// mean of 1. This interpolates the logarithms, which keeps peaks round and values positive.
pub fn resampled(coarse: &Array2<f32>, down: &[f32], across: &[f32]) -> Array2<f32> {
    let highest = coarse.fold(f32::MIN_POSITIVE, |highest, &value| highest.max(value));
    let logarithms = coarse.mapv(|value| (value / highest + 1e-5).ln());
    let fine = interpolation(down, coarse.nrows())
        .dot(&logarithms)
        .dot(&interpolation(across, coarse.ncols()).t())
        .mapv_into(f32::exp);
    let mean = fine.mean().unwrap_or(1.0);
    fine / mean
}

/// The Gaussian of the distance between every two of `count` cells in a line.
pub fn nearness(count: usize, sigma: f32) -> Array2<f32> {
    Array2::from_shape_fn((count, count), |(a, b)| {
        (-(a.abs_diff(b).pow(2) as f32) / (2.0 * sigma * sigma)).exp()
    })
}

/// For each cell, the sum of the map's values, each weighted by its nearness.
pub fn blurred(map: &Array2<f32>, sigma: f32) -> Array2<f32> {
    nearness(map.nrows(), sigma)
        .dot(map)
        .dot(&nearness(map.ncols(), sigma))
}
