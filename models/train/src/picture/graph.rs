//! Writes the picture model's heads as ONNX, and reads them back. The graph must compute the same
//! scores as `head::run`. Its output is the mean of the heads' scores.

use tapsight_data::model::PICTURE_HEAD_FILE;
use tapsight_predict::onnx::planes::Window;
use tapsight_predict::picture::network::{LAYERS, Layer, PLACES};
use tapsight_predict::{Error, ModelFiles};

use super::head::{CHANNELS, Part, WINDOWS};
use super::views::Scale;
use crate::onnx::{Builder, Constants};

/// The trained part of a picture model.
#[derive(Debug, Clone, PartialEq)]
pub struct Heads {
    /// For each of [`LAYERS`], how its channels are standardised.
    pub scales: Vec<Scale>,
    /// Each head's parameters. Only the output and the prior of the first dataset are written.
    pub parameters: Vec<Vec<f32>>,
}

/// The shape of a layer, as the graphs declare it.
pub fn shape_of(layer: Layer) -> String {
    let grid = if layer.is_coarse { "coarse_" } else { "" };
    format!("1, {}, {grid}rows, {grid}columns", layer.channels)
}

fn name_of(head: usize, part: Part) -> String {
    let name = match part {
        Part::Projection(layer) => format!("projection_{}", LAYERS[layer].name),
        Part::Filter(block) => format!("filter_{block}"),
        Part::Mix(block) => format!("mix_{block}"),
        Part::Bias(index) => format!("bias_{index}"),
        Part::Output(_) => "output".into(),
        Part::Prior(_) => "prior".into(),
    };
    format!("head_{head}_{name}")
}

fn scale_names(layer: Layer) -> [String; 2] {
    ["factors", "offsets"].map(|part| format!("{}_{part}", layer.name))
}

/// Adds one head, and returns the name of its scores. `layers` names the standardised layers.
fn write_head(graph: &mut Builder, head: usize, parameters: &[f32], layers: &[String]) -> String {
    for part in Part::all(1) {
        let (rows, columns) = part.shape();
        let shape = match part {
            Part::Bias(_) => vec![rows],
            Part::Filter(_) => vec![rows, 1, 3, 3],
            _ => vec![rows, columns, 1, 1],
        };
        graph.constant(
            &name_of(head, part),
            &shape,
            part.of(parameters).iter().copied(),
        );
    }
    let mix = |graph: &mut Builder, planes: &str, part: Part, biases: &str| {
        graph.convolution([planes, &name_of(head, part), biases], Window::CELL, 1)
    };

    let projections = layers.iter().enumerate().map(|(index, planes)| {
        let first_bias = name_of(head, Part::Bias(0));
        let biases = if index == 0 { &first_bias } else { "zeros" };
        let projected = mix(graph, planes, Part::Projection(index), biases);
        match LAYERS[index].is_coarse {
            true => graph.doubled(&projected),
            false => projected,
        }
    });
    let projections = Vec::from_iter(projections);
    let mut hidden = graph.sum(&projections);
    for (block, window) in WINDOWS.into_iter().enumerate() {
        let weights = name_of(head, Part::Filter(block));
        let filtered = graph.convolution([&hidden, &weights, "zeros"], window, CHANNELS);
        let biases = name_of(head, Part::Bias(block + 1));
        let mixed = mix(graph, &filtered, Part::Mix(block), &biases);
        let added = graph.step("Relu", &[&mixed]);
        hidden = graph.step("Add", &[&added, &hidden]);
    }
    let of_content = mix(graph, &hidden, Part::Output(0), "zero");
    let of_place = mix(graph, "places", Part::Prior(0), "zero");
    graph.sum(&[of_content, of_place])
}

pub fn write(heads: &Heads) -> Vec<u8> {
    let mut graph = Builder::default();
    graph.constant("zeros", &[CHANNELS], [0.0; CHANNELS]);
    graph.constant("zero", &[1], [0.0]);
    let mut layers = Vec::new();
    for (layer, scale) in LAYERS.into_iter().zip(&heads.scales) {
        graph.input(layer.name, &shape_of(layer));
        let [factors, offsets] = scale_names(layer);
        let shape = [1, layer.channels, 1, 1];
        graph.constant(&factors, &shape, scale.factors.iter().copied());
        graph.constant(&offsets, &shape, scale.offsets.iter().copied());
        let scaled = graph.step("Mul", &[layer.name, &factors]);
        let shifted = graph.step("Add", &[&scaled, &offsets]);
        let limits = [("Min", Some(Scale::LIMIT)), ("Max", Some(-Scale::LIMIT))];
        layers.push(graph.chain(&shifted, &limits));
    }
    graph.input("places", &format!("1, {}, rows, columns", PLACES.cells()));
    let each = heads.parameters.iter().enumerate();
    let each = Vec::from_iter(each.map(|(head, own)| write_head(&mut graph, head, own, &layers)));
    let sum = graph.sum(&each);
    graph.constant("heads", &[1], [each.len() as f32]);
    graph.node("scores", "Div", &[&sum, "heads"]);
    graph.output("scores", "1, 1, rows, columns");
    graph.finish("picture_head")
}

/// The inverse of [`write`], for fine-tuning. The file must have `count` heads.
pub fn read(files: &ModelFiles, count: usize) -> Result<Heads, Error> {
    let constants = Constants::read(files, PICTURE_HEAD_FILE)?;
    let mut scales = Vec::new();
    for layer in LAYERS {
        let [factors, offsets] = scale_names(layer);
        scales.push(Scale {
            factors: constants.get(&factors, layer.channels)?.to_vec(),
            offsets: constants.get(&offsets, layer.channels)?.to_vec(),
        });
    }
    let mut parameters = vec![Vec::new(); count];
    for (head, parameters) in parameters.iter_mut().enumerate() {
        for part in Part::all(1) {
            parameters.extend(constants.get(&name_of(head, part), part.size())?);
        }
    }
    Ok(Heads { scales, parameters })
}
