//! A picture's pixels at the scale at which the models see them. The browser and the command line
//! both scale pictures with this code, so that they predict the same.

use std::convert::Infallible;
use std::ops::Range;

use tapsight_data::picture::Size;
use tapsight_data::picture::viewing::Page;
use tapsight_data::recording::Screen;

use crate::onnx::lanes::Lanes;

/// The pixels in one degree of visual angle, as the network sees a picture.
pub const PX_PER_DEGREE: f32 = 19.5;
/// The network halves a screen five times, so both of its sides are multiples of this.
pub const SIDE_STEP: usize = 32;
/// A screen that would have more pixels than this is made smaller. A 4K screen at a density of 1
/// just fits.
const MAX_SCREEN_PIXELS: f32 = 5e6;
/// The same for a whole page.
const MAX_PAGE_PIXELS: f32 = 40e6;
/// This many rows are scaled at a time, so that a long page need not be in memory twice.
const STRIP_ROWS: usize = 128;

pub type Colour = [u8; 3];

#[derive(Debug, Clone, PartialEq)]
pub struct Raster {
    pub size: Size,
    /// The red, green and blue of each pixel, row by row.
    pub pixels: Vec<Colour>,
}

/// The run of source pixels that one pixel of a scaled picture is a weighted mean of.
struct Blend {
    sources: Range<usize>,
    weights: Vec<f32>,
}

/// The blend for each of `to` pixels that stand for `from` pixels, by a triangle filter.
fn blends(from: usize, to: usize) -> Vec<Blend> {
    let ratio = from as f32 / to as f32;
    let radius = ratio.max(1.0);
    let blend = |index: usize| {
        let centre = (index as f32 + 0.5) * ratio;
        let first = ((centre - radius + 0.5) as usize).min(from - 1);
        let sources = first..((centre + radius + 0.5) as usize).clamp(first + 1, from);
        let weight =
            |source: usize| (1.0 - (source as f32 + 0.5 - centre).abs() / radius).max(1e-6);
        let total: f32 = sources.clone().map(weight).sum();
        let weights = sources.clone().map(|source| weight(source) / total);
        Blend {
            weights: weights.collect(),
            sources,
        }
    };
    (0..to).map(blend).collect()
}

/// A pixel's colour where it lies on white, as it does in a browser.
#[inline(always)]
fn on_white([red, green, blue, alpha]: [u8; 4]) -> Lanes {
    let colour = Lanes::from([red.into(), green.into(), blue.into(), 0.0]);
    if alpha == u8::MAX {
        return colour;
    }
    let white = Lanes::splat(255.0);
    white + (colour - white) * Lanes::splat(f32::from(alpha) / 255.0)
}

impl Raster {
    /// The size at which the models see one screen of `page`.
    pub fn screen_size_for(page: Page) -> Size {
        let Screen {
            width,
            height,
            px_per_degree,
        } = page.screen;
        let scale = (PX_PER_DEGREE / px_per_degree)
            .min((MAX_SCREEN_PIXELS / (width * height)).sqrt())
            .min((MAX_PAGE_PIXELS / (width * page.height)).sqrt());
        let side = |px: f32| ((px * scale / SIDE_STEP as f32).round() as usize).max(1) * SIDE_STEP;
        Size {
            width: side(width),
            height: side(height),
        }
    }

    /// The size at which the models see the whole of `page`.
    pub fn size_for(page: Page) -> Size {
        let screen = Self::screen_size_for(page);
        Size {
            height: (screen.height as f32 * page.height / page.screen.height).round() as usize,
            ..screen
        }
    }

    /// Scales a picture of size `from`. `read_rows` returns a range of its rows, with the red,
    /// green, blue and alpha of each pixel.
    pub fn scaled<E>(
        from: Size,
        to: Size,
        mut read_rows: impl FnMut(Range<usize>) -> Result<Vec<u8>, E>,
    ) -> Result<Self, E> {
        let across = blends(from.width, to.width);
        let down = blends(from.height, to.height);
        let mut pixels = Vec::with_capacity(to.width * to.height);
        let mut sums = vec![Lanes::ZERO; from.width];
        let strip_rows = (STRIP_ROWS * to.height / from.height).clamp(1, STRIP_ROWS);
        for strip in down.chunks(strip_rows) {
            let top = strip[0].sources.start;
            let bytes = read_rows(top..strip[strip.len() - 1].sources.end)?;
            let source = bytes.as_chunks::<4>().0;
            for row in strip {
                sums.fill(Lanes::ZERO);
                for (source_row, &weight) in row.sources.clone().zip(&row.weights) {
                    let source = &source[(source_row - top) * from.width..];
                    for (sum, &pixel) in sums.iter_mut().zip(source) {
                        *sum += on_white(pixel) * Lanes::splat(weight);
                    }
                }
                for column in &across {
                    // Starting from a half makes the conversion below round to the nearest value.
                    let mut colour = Lanes::splat(0.5);
                    for (&sum, &weight) in sums[column.sources.start..].iter().zip(&column.weights)
                    {
                        colour += sum * Lanes::splat(weight);
                    }
                    let [red, green, blue, _] = colour.fast_trunc_int().to_array();
                    pixels.push([red as u8, green as u8, blue as u8]);
                }
            }
        }
        Ok(Self { size: to, pixels })
    }

    pub fn resized(&self, to: Size) -> Self {
        let read_rows = |rows| {
            let pixels = self.rows(rows).pixels.into_iter();
            let opaque = pixels.map(|[red, green, blue]| [red, green, blue, u8::MAX]);
            Ok::<_, Infallible>(Vec::from_iter(opaque).into_flattened())
        };
        let Ok(resized) = Self::scaled(self.size, to, read_rows);
        resized
    }

    /// A copy of some rows.
    pub fn rows(&self, rows: Range<usize>) -> Self {
        let width = self.size.width;
        Self {
            size: Size {
                width,
                height: rows.len(),
            },
            pixels: self.pixels[rows.start * width..rows.end * width].to_vec(),
        }
    }

    pub fn from_fn(size: Size, colour_at: impl Fn(usize, usize) -> Colour) -> Self {
        let places = 0..size.width * size.height;
        let pixels = places.map(|index| colour_at(index % size.width, index / size.width));
        Self {
            size,
            pixels: pixels.collect(),
        }
    }

    #[inline(always)]
    pub fn at(&self, x: usize, y: usize) -> Colour {
        self.pixels[y * self.size.width + x]
    }
}

#[cfg(test)]
mod tests {
    use image::imageops::{self, FilterType};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn scaling_agrees_with_the_image_crate(sides in [1..300usize, 1..300, 1..200, 1..200]) {
            let from = Size { width: sides[0], height: sides[1] };
            let to = Size { width: sides[2], height: sides[3] };
            let raster = Raster::from_fn(from, |x, y| [(x * y) as u8, (x * 37) as u8, (y * 91) as u8]);
            let bytes = raster.pixels.as_flattened().to_vec();
            let image = image::RgbImage::from_raw(from.width as u32, from.height as u32, bytes).unwrap();
            let theirs = imageops::resize(&image, to.width as u32, to.height as u32, FilterType::Triangle);
            let ours = raster.resized(to).pixels.into_flattened();
            prop_assert_eq!(ours.len(), theirs.len());
            prop_assert!(ours.iter().zip(theirs.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
        }
    }

    #[test]
    fn a_transparent_pixel_is_white() {
        assert_eq!(on_white([9, 9, 9, 0]).to_array()[..3], [255.0; 3]);
    }
}
