//! Saliency from region covariances, after the description by Erdem and Erdem (2013).
//!
//! A picture is cut into square blocks, and each block is described by the covariance of seven
//! features of its pixels. A block is salient if it is unlike even the most similar blocks nearby.

use nalgebra::{Cholesky, SMatrix, SVector};
use ndarray::Array2;
use tapsight_data::picture::Size;

use tapsight_predict::picture::raster::{Colour, Raster};
use tapsight_predict::picture::smooth::{blurred, resampled};

/// The picture is first made square, with this many pixels a side.
const SIDE: usize = 512;
const BLOCK_SIDES: [usize; 5] = [8, 16, 32, 64, 128];
/// A block is compared with those that are at most this many blocks away along each axis.
const RADIUS: usize = 3;
/// The most similar one in this many of those blocks count.
const MOST_SIMILAR: usize = 10;
/// The product of the five maps is blurred by this share of the side.
const BLUR: f32 = 0.02;
/// This is added to each feature's variance. A screen has many blank blocks, beside which even an
/// invisible difference would otherwise be infinitely large.
const LEAST_VARIANCE: f64 = 25.0;

/// A pixel's L*, a* and b*, the strength of its gradient along each axis, and its x and y.
type Features = SVector<f64, 7>;
type Covariance = SMatrix<f64, 7, 7>;

/// Converts sRGB to CIE L*a*b*.
fn lab(colour: Colour, linear: &[f32; 256]) -> [f32; 3] {
    let [red, green, blue] = colour.map(|level| linear[usize::from(level)]);
    let compress = |share: f32| match share {
        ..0.008_856 => 7.787 * share + 16.0 / 116.0,
        _ => share.cbrt(),
    };
    let x = compress((0.4124 * red + 0.3576 * green + 0.1805 * blue) / 0.9505);
    let y = compress(0.2126 * red + 0.7152 * green + 0.0722 * blue);
    let z = compress((0.0193 * red + 0.1192 * green + 0.9505 * blue) / 1.089);
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

fn features(picture: &Raster) -> Array2<Features> {
    let linear = std::array::from_fn(|level| match level as f32 / 255.0 {
        dark @ ..0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    });
    let colours = Array2::from_shape_fn((SIDE, SIDE), |(y, x)| lab(picture.at(x, y), &linear));
    let lightness = |y: usize, x: usize| colours[[y.min(SIDE - 1), x.min(SIDE - 1)]][0];
    Array2::from_shape_fn((SIDE, SIDE), |(y, x)| {
        let [l, a, b] = colours[[y, x]];
        let across = (lightness(y, x + 1) - lightness(y, x.saturating_sub(1))).abs();
        let down = (lightness(y + 1, x) - lightness(y.saturating_sub(1), x)).abs();
        Features::from([l, a, b, across, down, x as f32, y as f32].map(f64::from))
    })
}

struct Block {
    covariance: Covariance,
    /// The inverse of the covariance's Cholesky factor, which turns the covariance into the identity.
    whitening: Covariance,
}

impl Block {
    fn new(pixels: ndarray::ArrayView2<Features>) -> Self {
        let count = pixels.len() as f64;
        let mean = pixels.iter().sum::<Features>() / count;
        let products = pixels
            .iter()
            .map(|pixel| (pixel - mean) * (pixel - mean).transpose());
        let covariance =
            products.sum::<Covariance>() / (count - 1.0) + Covariance::identity() * LEAST_VARIANCE;
        let whitening = Cholesky::new(covariance)
            .and_then(|factors| factors.l().solve_lower_triangular(&Covariance::identity()))
            .expect("the least variance makes the covariance positive definite");
        Self {
            covariance,
            whitening,
        }
    }

    /// The length of the logarithms of the two covariances' generalised eigenvalues.
    fn distance(&self, other: &Self) -> f32 {
        let relative = self.whitening * other.covariance * self.whitening.transpose();
        let eigenvalues = relative.symmetric_eigenvalues();
        eigenvalues.map(|value| value.max(1e-12).ln()).norm() as f32
    }
}

/// The salience of each block of `side` pixels, with the paper's bias towards the centre.
fn salience(features: &Array2<Features>, side: usize) -> Array2<f32> {
    let count = SIDE / side;
    let blocks = Vec::from_iter(
        features
            .exact_chunks((side, side))
            .into_iter()
            .map(Block::new),
    );
    let mut dissimilarities = vec![Vec::new(); blocks.len()];
    for (index, block) in blocks.iter().enumerate() {
        let later = blocks.iter().enumerate().skip(index + 1);
        for (other_index, other) in later.take(RADIUS * (count + 1)) {
            let down = other_index / count - index / count;
            let across = (other_index % count).abs_diff(index % count);
            if down.max(across) <= RADIUS {
                let apart = (down as f32).hypot(across as f32);
                let dissimilarity = block.distance(other) / (1.0 + apart);
                dissimilarities[index].push(dissimilarity);
                dissimilarities[other_index].push(dissimilarity);
            }
        }
    }
    Array2::from_shape_fn((count, count), |(row, column)| {
        let nearby = &mut dissimilarities[row * count + column];
        nearby.sort_by(f32::total_cmp);
        let most_similar = &nearby[..nearby.len().div_ceil(MOST_SIMILAR)];
        let from_centre = |index: usize| (index as f32 + 0.5) / count as f32 - 0.5;
        let centrality = 1.0 - from_centre(row).hypot(from_centre(column)) / 0.5f32.hypot(0.5);
        centrality * most_similar.iter().sum::<f32>() / most_similar.len() as f32
    })
}

pub(super) fn map(screen: &Raster) -> Array2<f32> {
    let features = features(&screen.resized(Size {
        width: SIDE,
        height: SIDE,
    }));
    let count = SIDE / BLOCK_SIDES[0];
    let places = Vec::from_iter((0..count).map(|cell| (cell as f32 + 0.5) / count as f32));
    let mut product = Array2::ones((count, count));
    for side in BLOCK_SIDES {
        product *= &resampled(&salience(&features, side), &places, &places);
    }
    blurred(&product, BLUR * count as f32)
}
