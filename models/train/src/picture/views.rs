//! What the heads are trained on. The backbone never changes, so its description of each picture is
//! computed once and kept.

use ndarray::{Array1, Array2, ArrayD, Axis};
use tapsight_data::attention::CELL_PX;
use tapsight_data::geometry::Point;
use tapsight_data::picture::viewing::Page;
use tapsight_data::recording::Screen;
use tapsight_predict::onnx::planes::Plane;
use tapsight_predict::picture::decode::Decoded;
use tapsight_predict::picture::network::{Backbone, LAYERS, head_plane};
use tapsight_predict::picture::screens::{self, Position};

use super::shown::Shown;
use crate::Error;

/// Standardises the channels of one layer: each value becomes `value * factor + offset`.
#[derive(Debug, Clone, PartialEq)]
pub struct Scale {
    pub factors: Vec<f32>,
    pub offsets: Vec<f32>,
}

/// A standardised value is kept in one byte, with this many steps to a standard deviation.
const STEPS: f32 = 16.0;

impl Scale {
    /// Standardised values are cut off at this many standard deviations.
    pub const LIMIT: f32 = 127.0 / STEPS;

    /// Measures the scale of each of [`LAYERS`] on the first screens of some pictures.
    pub fn measure(backbone: &mut Backbone, pictures: &[&Shown]) -> Result<Vec<Self>, Error> {
        let mut means = LAYERS.map(|layer| Array1::<f32>::zeros(layer.channels));
        let mut mean_squares = means.clone();
        for picture in pictures {
            let raster = picture.decode()?.raster(picture.page);
            let first = screens::split(&raster, picture.page).next();
            let screen = first.expect("a page has a first screen");
            for (index, layer) in backbone.describe(&screen.raster)?.into_iter().enumerate() {
                let values = by_channel(layer);
                let weight = 1.0 / (values.ncols() * pictures.len()) as f32;
                means[index].scaled_add(weight, &values.sum_axis(Axis(1)));
                mean_squares[index].scaled_add(weight, &values.pow2().sum_axis(Axis(1)));
            }
        }
        let scale = |(means, mean_squares): (Array1<f32>, Array1<f32>)| {
            let variances = mean_squares - means.pow2();
            // A channel that hardly varies in these pictures must not be amplified without limit.
            let least = 0.1 * variances.mean().unwrap_or(0.0) + 1e-6;
            let factors = variances.mapv(|variance| (variance.max(0.0) + least).sqrt().recip());
            Self {
                offsets: (-means * &factors).to_vec(),
                factors: factors.to_vec(),
            }
        };
        Ok(means.into_iter().zip(mean_squares).map(scale).collect())
    }

    fn pack(&self, layer: ArrayD<f32>) -> Array2<i8> {
        let mut values = by_channel(layer);
        for (channel, mut values) in values.outer_iter_mut().enumerate() {
            values *= self.factors[channel] * STEPS;
            values += self.offsets[channel] * STEPS;
        }
        values.mapv(|steps| (steps + 0.5f32.copysign(steps)).max(-127.0) as i8)
    }
}

/// Gives one of the backbone's outputs a row for each channel.
fn by_channel(layer: ArrayD<f32>) -> Array2<f32> {
    let channels = layer.shape()[1];
    let cells = layer.len() / channels;
    layer
        .into_shape_with_order((channels, cells))
        .expect("an output is in standard order")
}

/// One screen of a picture, as the head sees it.
pub struct View {
    pub plane: Plane,
    pub position: Position,
    layers: Vec<Array2<i8>>,
    /// The true map on the head's grid. It sums to 1, or is `None` if nobody looked at this screen.
    pub truth: Option<Array1<f32>>,
}

/// The fixations on a screen, blurred by one degree, on the head's grid.
fn true_map(places: &[Point], screen: Screen, plane: Plane) -> Array1<f32> {
    // The scoring blurs a fixation that is already one cell wide.
    let variance = screen.px_per_degree.powi(2) + CELL_PX.powi(2) / 12.0;
    let profiles = |cells: usize, length_px: f32, along: fn(Point) -> f32| {
        Array2::from_shape_fn((cells, places.len()), |(cell, look)| {
            let distance = (cell as f32 + 0.5) / cells as f32 * length_px - along(places[look]);
            // The limit keeps the values out of the range in which floats are slow.
            (-distance * distance / (2.0 * variance)).max(-30.0).exp()
        })
    };
    let down = profiles(plane.rows, screen.height, |at| at.y);
    let across = profiles(plane.columns, screen.width, |at| at.x);
    let map = Array1::from_iter(down.dot(&across.t()));
    &map / map.sum()
}

impl View {
    /// A view of each of the picture's screens, from the top down. The network sees the picture
    /// `zoom` times as large as usual.
    pub fn all(
        backbone: &mut Backbone,
        scales: &[Scale],
        picture: &Shown,
        decoded: &Decoded,
        zoom: f32,
    ) -> Result<Vec<Self>, Error> {
        let screen = picture.page.screen;
        let zoomed = Page {
            screen: Screen {
                px_per_degree: screen.px_per_degree / zoom,
                ..screen
            },
            ..picture.page
        };
        let raster = decoded.raster(zoomed);
        let places = picture.places();
        let mut views = Vec::new();
        for part in screens::split(&raster, zoomed) {
            let on_screen = places.iter().map(|at| Point {
                y: at.y - part.top_px,
                ..*at
            });
            let places = Vec::from_iter(on_screen.filter(|&at| screen.area().contains(at)));
            let plane = head_plane(part.raster.size);
            let layers = backbone.describe(&part.raster)?.into_iter().zip(scales);
            views.push(Self {
                plane,
                position: part.position,
                layers: layers.map(|(layer, scale)| scale.pack(layer)).collect(),
                truth: (!places.is_empty()).then(|| true_map(&places, screen, plane)),
            });
        }
        Ok(views)
    }

    /// Writes the standardised layers into `layers`. Each channel is multiplied by the next `gain`,
    /// which is how training drops channels.
    pub fn unpack(&self, layers: &mut Vec<Array2<f32>>, mut gain: impl FnMut() -> f32) {
        let mut buffers = std::mem::take(layers).into_iter();
        for packed in &self.layers {
            // The last view's memory is used again, since fresh memory is slow at this size.
            let mut values = buffers
                .next()
                .unwrap_or_default()
                .into_raw_vec_and_offset()
                .0;
            values.clear();
            for channel in packed.outer_iter() {
                let factor = gain() / STEPS;
                let steps = channel.as_slice().expect("a layer is in standard order");
                values.extend(steps.iter().map(|&steps| f32::from(steps) * factor));
            }
            layers
                .push(Array2::from_shape_vec(packed.dim(), values).expect("the size is the same"));
        }
    }
}
