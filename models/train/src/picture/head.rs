//! The head of the picture model, and the gradient of its loss.
//!
//! The head projects each of the backbone's layers to a few channels and sums them. Three residual
//! blocks then compare each cell with ever wider surroundings, and an output turns each cell into a
//! score. The map is the softmax of the scores.

use std::ops::Range;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut2, Axis, Zip};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use tapsight_predict::onnx::planes::{
    Convolution, Plane, Taps, Window, add_doubled, each_doubling_weight,
};
use tapsight_predict::picture::network::{LAYERS, PLACES};

pub const CHANNELS: usize = 24;
pub const WINDOWS: [Window; 3] = [
    Window::centred(3, 1, 1),
    Window::centred(3, 1, 2),
    Window::centred(3, 1, 4),
];
const TAPS: usize = 9;
const CONTIGUOUS: &str = "the arrays are in standard order";

/// A matrix among the head's parameters. They are stored one after another, in this order.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Part {
    /// For one of [`LAYERS`].
    Projection(usize),
    /// For one of [`WINDOWS`]: the weights of each channel's taps.
    Filter(usize),
    /// For the same: how the filtered channels are mixed.
    Mix(usize),
    /// The biases of the projections' sum, and then of each block.
    Bias(usize),
    /// For one dataset: the weight of each channel in the score.
    Output(usize),
    /// For the same: the score of each of [`PLACES`].
    Prior(usize),
}

impl Part {
    pub fn all(datasets: usize) -> impl Iterator<Item = Self> {
        let blocks = 0..WINDOWS.len();
        (0..LAYERS.len())
            .map(Self::Projection)
            .chain(blocks.clone().map(Self::Filter))
            .chain(blocks.map(Self::Mix))
            .chain((0..=WINDOWS.len()).map(Self::Bias))
            .chain((0..datasets).flat_map(|set| [Self::Output(set), Self::Prior(set)]))
    }

    pub fn shape(self) -> (usize, usize) {
        match self {
            Self::Projection(layer) => (CHANNELS, LAYERS[layer].channels),
            Self::Filter(_) => (CHANNELS, TAPS),
            Self::Mix(_) => (CHANNELS, CHANNELS),
            Self::Bias(_) => (CHANNELS, 1),
            Self::Output(_) => (1, CHANNELS),
            Self::Prior(_) => (1, PLACES.cells()),
        }
    }

    pub fn size(self) -> usize {
        self.shape().0 * self.shape().1
    }

    pub fn range(self) -> Range<usize> {
        let earlier = Self::all(usize::MAX).take_while(|&part| part != self);
        let start = earlier.map(Self::size).sum();
        start..start + self.size()
    }

    pub fn of(self, parameters: &[f32]) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape(self.shape(), &parameters[self.range()]).expect(CONTIGUOUS)
    }

    fn of_mut(self, parameters: &mut [f32]) -> ArrayViewMut2<'_, f32> {
        ArrayViewMut2::from_shape(self.shape(), &mut parameters[self.range()]).expect(CONTIGUOUS)
    }
}

/// Random parameters to start training from.
pub fn initial(datasets: usize, rng: &mut ChaCha8Rng) -> Vec<f32> {
    let mut parameters = Vec::new();
    for part in Part::all(datasets) {
        let spread = match part {
            Part::Projection(_) => 0.3,
            Part::Filter(_) | Part::Mix(_) => 1.5,
            Part::Output(_) => 0.3,
            Part::Bias(_) | Part::Prior(_) => 0.0,
        } / (part.shape().1 as f32).sqrt();
        parameters.extend((0..part.size()).map(|_| spread * rng.random_range(-1.0..1.0)));
    }
    parameters
}

/// What the head reads. Every array has a row for each channel and a column for each cell.
pub struct Input<'a> {
    pub plane: Plane,
    pub layers: &'a [Array2<f32>],
    pub places: ArrayView2<'a, f32>,
    /// Which dataset's output and prior to use.
    pub dataset: usize,
}

/// The values within one block.
struct Block {
    input: Array2<f32>,
    filtered: Array2<f32>,
    added: Array2<f32>,
}

/// One run of the head, with everything that its gradient needs.
pub struct Pass {
    blocks: Vec<Block>,
    last: Array2<f32>,
    /// The predicted map, which sums to 1.
    pub map: Array1<f32>,
}

fn flat(planes: &Array2<f32>) -> &[f32] {
    planes.as_slice().expect(CONTIGUOUS)
}

fn flat_mut(planes: &mut Array2<f32>) -> &mut [f32] {
    planes.as_slice_mut().expect(CONTIGUOUS)
}

/// Filters each channel by itself.
fn filter(planes: &Array2<f32>, plane: Plane, window: Window, weights: &[f32]) -> Array2<f32> {
    let convolution = Convolution {
        window,
        groups: CHANNELS,
        weights,
        biases: &[0.0; CHANNELS],
    };
    let mut filtered = Array2::zeros(planes.dim());
    convolution.apply(flat(planes), plane, flat_mut(&mut filtered));
    filtered
}

fn coarse(plane: Plane) -> Plane {
    Plane {
        rows: plane.rows / 2,
        columns: plane.columns / 2,
    }
}

pub fn run(parameters: &[f32], input: &Input) -> Pass {
    let plane = input.plane;
    let mut hidden = Array2::zeros((CHANNELS, plane.cells())) + Part::Bias(0).of(parameters);
    let mut of_coarse = Array2::zeros((CHANNELS, coarse(plane).cells()));
    for (index, values) in input.layers.iter().enumerate() {
        let sum = match LAYERS[index].is_coarse {
            true => &mut of_coarse,
            false => &mut hidden,
        };
        general_mat_mul(
            1.0,
            &Part::Projection(index).of(parameters),
            values,
            1.0,
            sum,
        );
    }
    add_doubled(flat(&of_coarse), coarse(plane), flat_mut(&mut hidden));

    let mut blocks = Vec::new();
    for (index, window) in WINDOWS.into_iter().enumerate() {
        let filtered = filter(
            &hidden,
            plane,
            window,
            &parameters[Part::Filter(index).range()],
        );
        let mixed = Part::Mix(index).of(parameters).dot(&filtered);
        let added = (mixed + Part::Bias(index + 1).of(parameters)).mapv_into(|sum| sum.max(0.0));
        let output = &hidden + &added;
        blocks.push(Block {
            input: std::mem::replace(&mut hidden, output),
            filtered,
            added,
        });
    }
    let scores = Part::Output(input.dataset).of(parameters).dot(&hidden)
        + Part::Prior(input.dataset).of(parameters).dot(&input.places);
    let highest = scores.fold(f32::MIN, |highest, &score| highest.max(score));
    let weights = scores.row(0).mapv(|score| (score - highest).exp());
    Pass {
        blocks,
        last: hidden,
        map: &weights / weights.sum(),
    }
}

/// A map less its mean, scaled to a length of 1, and the length that it had.
fn centred(map: ArrayView1<f32>) -> (Array1<f32>, f32) {
    let deviations = &map - 1.0 / map.len() as f32;
    let length = deviations.dot(&deviations).sqrt().max(1e-9);
    (deviations / length, length)
}

/// The gradient of the loss by each cell's score. The loss is the cross-entropy of the true map and
/// the predicted one, less their correlation.
fn slopes_of_scores(map: &Array1<f32>, truth: ArrayView1<f32>) -> Array1<f32> {
    let (predicted, length) = centred(map.view());
    let (actual, _) = centred(truth);
    let correlation = predicted.dot(&actual);
    let by_map = (actual - predicted * correlation) / length;
    let mean_slope = by_map.dot(map);
    map - &truth - (by_map - mean_slope) * map
}

impl Pass {
    /// Adds the gradient of the loss on the true map `truth` to `gradient`.
    pub fn add_gradient(
        &self,
        parameters: &[f32],
        input: &Input,
        truth: ArrayView1<f32>,
        gradient: &mut [f32],
    ) {
        let plane = input.plane;
        // Adds the gradient of a matrix that was multiplied with `values`.
        let add =
            |gradient: &mut [f32], part: Part, slopes: &Array2<f32>, values: ArrayView2<f32>| {
                general_mat_mul(1.0, slopes, &values.t(), 1.0, &mut part.of_mut(gradient));
            };
        let add_bias = |gradient: &mut [f32], index: usize, slopes: &Array2<f32>| {
            let sums = slopes.sum_axis(Axis(1)).insert_axis(Axis(1));
            Part::Bias(index).of_mut(gradient).scaled_add(1.0, &sums);
        };
        let of_scores = slopes_of_scores(&self.map, truth).insert_axis(Axis(0));
        let output = Part::Output(input.dataset);
        add(gradient, output, &of_scores, self.last.view());
        add(
            gradient,
            Part::Prior(input.dataset),
            &of_scores,
            input.places,
        );

        let mut of_hidden = Array2::zeros(self.last.dim());
        general_mat_mul(
            1.0,
            &output.of(parameters).t(),
            &of_scores,
            0.0,
            &mut of_hidden,
        );
        for (index, block) in self.blocks.iter().enumerate().rev() {
            let of_mixed = Zip::from(&of_hidden)
                .and(&block.added)
                .map_collect(|&slope, &added| if added > 0.0 { slope } else { 0.0 });
            add_bias(gradient, index + 1, &of_mixed);
            add(gradient, Part::Mix(index), &of_mixed, block.filtered.view());
            let mut of_filtered = Array2::zeros(of_mixed.dim());
            let mix = Part::Mix(index).of(parameters);
            general_mat_mul(1.0, &mix.t(), &of_mixed, 0.0, &mut of_filtered);

            let range = Part::Filter(index).range();
            let window = WINDOWS[index];
            add_filter_gradient(
                &block.input,
                &of_filtered,
                plane,
                window,
                &mut gradient[range.clone()],
            );
            // Slopes pass back through a filter by the same filter, turned by half a circle.
            let mut turned = parameters[range].to_vec();
            turned.chunks_mut(TAPS).for_each(<[f32]>::reverse);
            of_hidden += &filter(&of_filtered, plane, window, &turned);
        }

        add_bias(gradient, 0, &of_hidden);
        let mut of_coarse = Array2::zeros((CHANNELS, coarse(plane).cells()));
        let halves = flat_mut(&mut of_coarse).chunks_mut(coarse(plane).cells());
        for (half, whole) in halves.zip(flat(&of_hidden).chunks(plane.cells())) {
            each_doubling_weight(coarse(plane), |to, from, weight| {
                half[from] += weight * whole[to]
            });
        }
        for (index, values) in input.layers.iter().enumerate() {
            let slopes = match LAYERS[index].is_coarse {
                true => &of_coarse,
                false => &of_hidden,
            };
            add(gradient, Part::Projection(index), slopes, values.view());
        }
    }
}

fn add_filter_gradient(
    input: &Array2<f32>,
    slopes: &Array2<f32>,
    plane: Plane,
    window: Window,
    gradient: &mut [f32],
) {
    let mut taps = Taps::new(window, plane, 1);
    let channels = flat(input)
        .chunks(plane.cells())
        .zip(flat(slopes).chunks(plane.cells()));
    for ((input, slopes), gradient) in channels.zip(gradient.chunks_mut(TAPS)) {
        taps.fill(input);
        for (sum, product) in gradient.iter_mut().zip(taps.products_with(slopes)) {
            *sum += product;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use tapsight_predict::picture::network::places;
    use tapsight_predict::picture::screens::Position;

    use super::*;

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let plane = Plane {
            rows: 6,
            columns: 10,
        };
        let layers = LAYERS.map(|layer| {
            let shape = (layer.channels, layer.plane(plane).cells());
            Array2::from_shape_simple_fn(shape, || rng.random_range(-2.0..2.0))
        });
        let places = places(plane, Position::Top);
        let input = Input {
            plane,
            layers: &layers,
            places: places.view(),
            dataset: 1,
        };
        let weights = Array1::from_shape_simple_fn(plane.cells(), || rng.random::<f32>().powi(4));
        let truth = &weights / weights.sum();
        let loss = |parameters: &[f32]| {
            let map = run(parameters, &input).map;
            -truth.dot(&map.ln()) - centred(map.view()).0.dot(&centred(truth.view()).0)
        };
        let parameters = initial(2, &mut rng);
        let mut gradient = vec![0.0; parameters.len()];
        run(&parameters, &input).add_gradient(&parameters, &input, truth.view(), &mut gradient);

        // Each part in turn takes a small step along its own gradient.
        for part in Part::all(2) {
            let slopes = ArrayView1::from(&gradient[part.range()]);
            let length = slopes.dot(&slopes).sqrt();
            let loss_after = |step: f32| {
                let mut moved = parameters.clone();
                for index in part.range() {
                    moved[index] += step * gradient[index] / length.max(1e-9);
                }
                loss(&moved)
            };
            let measured = (loss_after(0.005) - loss_after(-0.005)) / 0.01;
            let is_unused = matches!(part, Part::Output(0) | Part::Prior(0));
            assert_eq!(length == 0.0, is_unused, "{part:?}");
            assert!(
                (measured - length).abs() < 0.05 * length + 3e-4,
                "{part:?}: {measured}, {length}"
            );
        }
    }
}
