//! The mixture's network and its likelihood, over one flat list of parameters.
//!
//! Each anchor contributes a few components. A component is a box, shifted and shrunk within its
//! anchor, whose edges are blurred by a logistic curve. Its density is therefore the product of a
//! horizontal and a vertical profile, and can be drawn in the same way as the paper's maps.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, Zip, s};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use tapsight_predict::attention::mixture::scene::{ANCHOR_FEATURES, CONTEXT_FEATURES, Scene};

use tapsight_predict::onnx::lanes::tanh;

use crate::layers::Matrix;

const HIDDEN: usize = 40;
pub const COMPONENTS: usize = 3;

/// The smallest half-width and half-height of a component, in degrees.
pub const LEAST_HALF_SIZE: f32 = 0.1;
/// The smallest blur of a component, in degrees.
pub const LEAST_BLUR: f32 = 0.25;
/// The logarithms of a component's blur and weight are kept within plus or minus these ranges.
pub const BLUR_RANGE: f32 = 3.0;
pub const WEIGHT_RANGE: f32 = 10.0;
/// The share of attention that is spread evenly over the screen, so that no look has a probability
/// of 0.
pub const FLOOR: f32 = 0.003;

tapsight_data::named_enum! {
    /// A matrix of the network, whose last row is its bias. Its name is that of its constant in the
    /// ONNX file.
    pub enum Layer {
        Context = "context_layer",
        Gate = "gate_layer",
        Anchor = "anchor_layer",
        Hidden = "hidden_layer",
        // The rest are the output layers. `Weight` has a column for each component. The others have
        // a column for each component's x, and then one for each component's y.
        Weight = "weight_layer",
        Shift = "shift_layer",
        Size = "size_layer",
        Blur = "blur_layer",
    }
}

impl Matrix for Layer {
    fn shape(self) -> (usize, usize) {
        match self {
            Self::Context => (CONTEXT_FEATURES + 1, HIDDEN),
            Self::Anchor => (ANCHOR_FEATURES + 1, HIDDEN),
            Self::Gate | Self::Hidden => (HIDDEN + 1, HIDDEN),
            Self::Weight => (HIDDEN + 1, COMPONENTS),
            Self::Shift | Self::Size | Self::Blur => (HIDDEN + 1, 2 * COMPONENTS),
        }
    }

    fn earlier(self) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().take(self as usize)
    }
}

/// Random parameters to start training from.
pub fn initial(rng: &mut ChaCha8Rng) -> Vec<f32> {
    let mut parameters = Vec::new();
    for layer in Layer::ALL {
        let (rows, columns) = layer.shape();
        let spread = if layer < Layer::Weight { 1.5 } else { 0.1 } / (rows as f32).sqrt();
        parameters.extend((0..(rows - 1) * columns).map(|_| rng.random_range(-spread..spread)));
        // An anchor's three components start with a small, a medium and a large blur.
        parameters.extend((0..columns).map(|column| {
            if layer == Layer::Blur {
                0.3 * (column % COMPONENTS) as f32
            } else {
                0.0
            }
        }));
    }
    parameters
}

/// A scene, and where the person looked in it, in degrees.
pub struct Look {
    pub scene: Scene,
    pub at: [f32; 2],
    pub screen_square_degrees: f32,
}

impl Layer {
    const OUTPUTS: [Self; 4] = [Self::Weight, Self::Shift, Self::Size, Self::Blur];

    fn matrix(self, parameters: &[f32]) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape(self.shape(), &parameters[self.range()]).expect(SIZED)
    }

    /// Applies the layer to each row of `input`.
    fn apply(self, parameters: &[f32], input: &Array2<f32>) -> Array2<f32> {
        let matrix = self.matrix(parameters);
        input.dot(&matrix.slice(s![..-1, ..])) + matrix.row(input.ncols())
    }

    /// Adds the layer's gradient, given its `input` and the `slopes` of the loss by its output.
    fn add_gradient(self, input: &Array2<f32>, slopes: &Array2<f32>, gradient: &mut [f32]) {
        let mut own =
            ArrayViewMut2::from_shape(self.shape(), &mut gradient[self.range()]).expect(SIZED);
        general_mat_mul(
            1.0,
            &input.t(),
            slopes,
            1.0,
            &mut own.slice_mut(s![..-1, ..]),
        );
        own.row_mut(input.ncols())
            .scaled_add(1.0, &slopes.sum_axis(Axis(0)));
    }

    /// The slopes by the layer's input, given those by its output.
    fn pass_back(self, parameters: &[f32], slopes: &Array2<f32>) -> Array2<f32> {
        slopes.dot(&self.matrix(parameters).slice(s![..-1, ..]).t())
    }
}

const SIZED: &str = "the list has a value for each place in the matrix";

fn relu(sums: Array2<f32>) -> Array2<f32> {
    sums.mapv_into(|sum| sum.max(0.0))
}

/// The slopes by the input of a ReLU, given those by its `output`.
fn before_relu(mut slopes: Array2<f32>, output: &Array2<f32>) -> Array2<f32> {
    Zip::from(&mut slopes)
        .and(output)
        .for_each(|slope, &output| *slope = if output > 0.0 { *slope } else { 0.0 });
    slopes
}

/// A component's density along one axis, and its slopes by the three outputs that shape it.
#[derive(Clone, Copy)]
struct Profile {
    density: f32,
    by_shift: f32,
    by_size: f32,
    by_blur: f32,
}

impl Profile {
    /// `offset` runs from the anchor's centre to the look, and `extent` is the anchor's size.
    fn new(offset: f32, extent: f32, shift: f32, size: f32, blur: f32) -> Self {
        let reach = extent / 4.0 + 1.0;
        let distance = offset - shift * reach;
        let size = tanh(size);
        let half = (size + 1.0) * extent / 4.0 + LEAST_HALF_SIZE;
        let blur_level = tanh(blur);
        let added_blur = (BLUR_RANGE * blur_level).exp();
        let blur = added_blur + LEAST_BLUR;

        let near = tanh((distance + half) / blur);
        let far = tanh((distance - half) / blur);
        let density = (near - far).max(0.0) / (4.0 * half);
        let near_slope = (1.0 - near * near) / (4.0 * half * blur);
        let far_slope = (1.0 - far * far) / (4.0 * half * blur);
        let by_half = near_slope + far_slope - density / half;
        let by_blur = (far_slope * (distance - half) - near_slope * (distance + half)) / blur;
        Self {
            density,
            by_shift: (far_slope - near_slope) * reach,
            by_size: by_half * (1.0 - size * size) * extent / 4.0,
            by_blur: by_blur * added_blur * BLUR_RANGE * (1.0 - blur_level * blur_level),
        }
    }
}

struct Component {
    weight: f32,
    /// The slope of the weight by its output.
    weight_slope: f32,
    /// Along x and along y.
    profiles: [Profile; 2],
}

impl Component {
    fn density(&self) -> f32 {
        self.profiles[0].density * self.profiles[1].density
    }
}

/// One run of the network on some looks, with everything that its gradient needs. The anchors of
/// all the looks are stacked as rows.
pub struct Pass<'a> {
    looks: &'a [Look],
    /// For each anchor, the index of its look.
    owners: Vec<usize>,
    contexts: Array2<f32>,
    summaries: Array2<f32>,
    anchors: Array2<f32>,
    gated: Array2<f32>,
    hidden: Array2<f32>,
    /// By anchor, and then by component.
    components: Vec<Component>,
}

/// The sums over one look's components.
#[derive(Clone, Copy, Default)]
struct Totals {
    weight: f32,
    weighted_density: f32,
}

impl<'a> Pass<'a> {
    pub fn new(parameters: &[f32], looks: &'a [Look]) -> Self {
        let mut owners = Vec::new();
        let mut contexts = Vec::new();
        let mut anchors = Vec::new();
        for (index, Look { scene, .. }) in looks.iter().enumerate() {
            owners.resize(owners.len() + scene.anchors.len(), index);
            contexts.extend_from_slice(&scene.context);
            anchors.extend_from_slice(&scene.anchors);
        }
        let contexts =
            Array2::from_shape_vec((looks.len(), CONTEXT_FEATURES), contexts).expect(SIZED);
        let anchors = Array2::from(anchors);
        let summaries = relu(Layer::Context.apply(parameters, &contexts));
        let gates = Layer::Gate.apply(parameters, &summaries);
        let mut gated = Layer::Anchor.apply(parameters, &anchors);
        for (mut row, &owner) in gated.outer_iter_mut().zip(&owners) {
            row += &gates.row(owner);
        }
        let gated = relu(gated);
        let hidden = relu(Layer::Hidden.apply(parameters, &gated));
        let [weights, shifts, sizes, blurs] =
            Layer::OUTPUTS.map(|layer| layer.apply(parameters, &hidden));

        let mut components = Vec::with_capacity(COMPONENTS * owners.len());
        let places = looks.iter().flat_map(|look| &look.scene.places);
        for (row, (place, &owner)) in places.zip(&owners).enumerate() {
            for component in 0..COMPONENTS {
                let profile = |axis: usize| {
                    let cell = [row, axis * COMPONENTS + component];
                    let offset = looks[owner].at[axis] - place[axis];
                    Profile::new(
                        offset,
                        place[2 + axis],
                        shifts[cell],
                        sizes[cell],
                        blurs[cell],
                    )
                };
                let level = tanh(weights[[row, component]] / WEIGHT_RANGE);
                let weight = (WEIGHT_RANGE * level).exp();
                components.push(Component {
                    weight,
                    weight_slope: weight * (1.0 - level * level),
                    profiles: [profile(0), profile(1)],
                });
            }
        }
        Self {
            looks,
            owners,
            contexts,
            summaries,
            anchors,
            gated,
            hidden,
            components,
        }
    }

    fn totals(&self) -> Vec<Totals> {
        let mut totals = vec![Totals::default(); self.looks.len()];
        for (index, component) in self.components.iter().enumerate() {
            let totals = &mut totals[self.owners[index / COMPONENTS]];
            totals.weight += component.weight;
            totals.weighted_density += component.weight * component.density();
        }
        totals
    }

    /// The probability density of each look, per square degree.
    pub fn densities(&self) -> Vec<f32> {
        let density = |(totals, look): (Totals, &Look)| {
            (1.0 - FLOOR) * totals.weighted_density / totals.weight
                + FLOOR / look.screen_square_degrees
        };
        self.totals()
            .into_iter()
            .zip(self.looks)
            .map(density)
            .collect()
    }

    /// The slopes of the loss by the outputs of each of [`Layer::OUTPUTS`].
    fn output_slopes(&self) -> [Array2<f32>; 4] {
        let totals = self.totals();
        let densities = self.densities();
        let mut slopes =
            Layer::OUTPUTS.map(|layer| Array2::zeros((self.owners.len(), layer.shape().1)));
        let [weights, shifts, sizes, blurs] = &mut slopes;
        for (index, component) in self.components.iter().enumerate() {
            let row = index / COMPONENTS;
            let owner = self.owners[row];
            let totals = totals[owner];
            let scale =
                (FLOOR - 1.0) / (densities[owner] * totals.weight * self.looks.len() as f32);
            let lead = component.density() - totals.weighted_density / totals.weight;
            weights[[row, index % COMPONENTS]] = scale * lead * component.weight_slope;
            for (axis, profile) in component.profiles.iter().enumerate() {
                let cell = [row, axis * COMPONENTS + index % COMPONENTS];
                let scale = scale * component.weight * component.profiles[1 - axis].density;
                shifts[cell] = scale * profile.by_shift;
                sizes[cell] = scale * profile.by_size;
                blurs[cell] = scale * profile.by_blur;
            }
        }
        slopes
    }

    /// The gradient of the loss, which is the mean of the looks' negative log densities.
    pub fn gradient(&self, parameters: &[f32]) -> Vec<f32> {
        let mut gradient = vec![0.0; parameters.len()];
        let mut of_hidden = Array2::zeros(self.hidden.dim());
        for (layer, slopes) in Layer::OUTPUTS.into_iter().zip(self.output_slopes()) {
            layer.add_gradient(&self.hidden, &slopes, &mut gradient);
            of_hidden += &layer.pass_back(parameters, &slopes);
        }
        let of_hidden = before_relu(of_hidden, &self.hidden);
        Layer::Hidden.add_gradient(&self.gated, &of_hidden, &mut gradient);
        let of_gated = before_relu(Layer::Hidden.pass_back(parameters, &of_hidden), &self.gated);
        Layer::Anchor.add_gradient(&self.anchors, &of_gated, &mut gradient);

        let mut of_gates = Array2::zeros(self.summaries.dim());
        for (row, &owner) in of_gated.outer_iter().zip(&self.owners) {
            of_gates.row_mut(owner).scaled_add(1.0, &row);
        }
        Layer::Gate.add_gradient(&self.summaries, &of_gates, &mut gradient);
        let of_summaries = before_relu(
            Layer::Gate.pass_back(parameters, &of_gates),
            &self.summaries,
        );
        Layer::Context.add_gradient(&self.contexts, &of_summaries, &mut gradient);
        gradient
    }
}
