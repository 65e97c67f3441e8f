//! The mixture's network and its likelihood, over one flat list of parameters.
//!
//! Each anchor contributes a few components. A component is a box, shifted and shrunk within its
//! anchor, whose edges are blurred by a logistic curve. Its density is therefore the product of a
//! horizontal and a vertical profile, and can be drawn in the same way as the paper's maps.

use candle_core::{Device, Result, Tensor};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use tapsight_predict::attention::mixture::scene::{ANCHOR_FEATURES, CONTEXT_FEATURES, Scene};

use crate::layers::{Matrix, dense};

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

/// The probability density of each look, per square degree.
pub fn density(parameters: &Tensor, looks: &[Look]) -> Result<Tensor> {
    let device = &Device::Cpu;
    let apply = |input: &Tensor, layer: Layer| dense(input, &layer.of(parameters)?);
    let places = || {
        looks
            .iter()
            .flat_map(|look| look.scene.places.iter().map(move |place| (place, look.at)))
    };
    let count = places().count();
    // The anchors of all looks are stacked as rows. This holds the index of each row's look.
    let owners = Tensor::from_iter(
        (0u32..)
            .zip(looks)
            .flat_map(|(index, look)| look.scene.places.iter().map(move |_| index)),
        device,
    )?;
    let contexts = Tensor::from_iter(
        looks
            .iter()
            .flat_map(|look| look.scene.context.iter().copied()),
        device,
    )?
    .reshape((looks.len(), ()))?;
    let anchors = Tensor::from_iter(
        looks
            .iter()
            .flat_map(|look| look.scene.anchors.as_flattened().iter().copied()),
        device,
    )?
    .reshape((count, ()))?;
    let for_components = |value: fn(&[f32; 4], [f32; 2], usize) -> f32| {
        let values = places().flat_map(|(place, at)| {
            (0..2 * COMPONENTS).map(move |column| value(place, at, column / COMPONENTS))
        });
        Tensor::from_iter(values, device)?.reshape((count, ()))
    };
    let distance = for_components(|place, at, axis| at[axis] - place[axis])?;
    let half_size = for_components(|place, _, axis| place[2 + axis] / 2.0)?;

    let gates =
        apply(&apply(&contexts, Layer::Context)?.relu()?, Layer::Gate)?.index_select(&owners, 0)?;
    let hidden = apply(
        &(apply(&anchors, Layer::Anchor)? + gates)?.relu()?,
        Layer::Hidden,
    )?
    .relu()?;
    let weight = ((apply(&hidden, Layer::Weight)? / f64::from(WEIGHT_RANGE))?.tanh()?
        * f64::from(WEIGHT_RANGE))?
    .exp()?;
    let distance = (distance - (apply(&hidden, Layer::Shift)? * half_size.affine(0.5, 1.0)?)?)?;
    let half = ((apply(&hidden, Layer::Size)?.tanh()?.affine(0.5, 0.5)? * half_size)?
        + f64::from(LEAST_HALF_SIZE))?;
    let blur = ((apply(&hidden, Layer::Blur)?.tanh()? * f64::from(BLUR_RANGE))?.exp()?
        + f64::from(LEAST_BLUR))?;
    let edges =
        (((&distance + &half)? / &blur)?.tanh()? - ((&distance - &half)? / &blur)?.tanh()?)?;
    let profiles = (edges / (half * 4.0)?)?;
    let weighted = ((profiles.narrow(1, 0, COMPONENTS)?
        * profiles.narrow(1, COMPONENTS, COMPONENTS)?)?
        * &weight)?;

    let total = |terms: Tensor| {
        Tensor::zeros((looks.len(), COMPONENTS), terms.dtype(), device)?
            .index_add(&owners, &terms.contiguous()?, 0)?
            .sum(1)
    };
    let floor = Tensor::from_iter(
        looks.iter().map(|look| FLOOR / look.screen_square_degrees),
        device,
    )?;
    ((total(weighted)? / total(weight)?)? * f64::from(1.0 - FLOOR))? + floor
}
