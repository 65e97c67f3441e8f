//! Writes the mixture as ONNX. The graph runs the network, and then draws the map as one matrix
//! product of vertical and horizontal profiles. It must compute the same as `network::Pass`.

use tapsight_data::model::MIXTURE_GRAPH_FILE;
use tapsight_predict::attention::mixture::READS_ELEMENTS;
use tapsight_predict::attention::mixture::scene::{
    ANCHOR_FEATURES, BASIC_FEATURES, CONTEXT_FEATURES,
};
use tapsight_predict::{Error, ModelFiles};

use super::network::{BLUR_RANGE, FLOOR, LEAST_BLUR, LEAST_HALF_SIZE, Layer, WEIGHT_RANGE};
use crate::layers::Matrix;
use crate::onnx::{Builder, Constants};

fn bias_of(layer: Layer) -> String {
    format!("{layer}_bias")
}

pub fn write(parameters: &[f32]) -> ModelFiles {
    let mut graph = Builder::default();
    graph.input("context", &format!("1, {CONTEXT_FEATURES}"));
    graph.input("features", &format!("anchors, {ANCHOR_FEATURES}"));
    graph.input("places", "anchors, 4");
    graph.input("present", "anchors, 1");
    graph.input("xs", "columns");
    graph.input("ys", "rows");
    graph.output("map", "rows, columns");
    graph.metadata(READS_ELEMENTS, 1);
    let apply = |graph: &mut Builder, input: &str, layer: Layer| {
        let (rows, columns) = layer.shape();
        let bias = bias_of(layer);
        let (weights, biases) = parameters[layer.range()].split_at((rows - 1) * columns);
        graph.constant(layer.name(), &[rows - 1, columns], weights.iter().copied());
        graph.constant(&bias, &[columns], biases.iter().copied());
        let product = graph.step("MatMul", &[input, layer.name()]);
        graph.step("Add", &[&product, &bias])
    };

    let context = apply(&mut graph, "context", Layer::Context);
    let context = graph.step("Relu", &[&context]);
    let gates = apply(&mut graph, &context, Layer::Gate);
    let anchors = apply(&mut graph, "features", Layer::Anchor);
    let gated = graph.step("Add", &[&anchors, &gates]);
    let gated = graph.step("Relu", &[&gated]);
    let hidden = apply(&mut graph, &gated, Layer::Hidden);
    let hidden = graph.step("Relu", &[&hidden]);
    let [weight, shift, size, blur] = [Layer::Weight, Layer::Shift, Layer::Size, Layer::Blur]
        .map(|layer| apply(&mut graph, &hidden, layer));

    let weight = graph.chain(
        &weight,
        &[
            ("Div", Some(WEIGHT_RANGE)),
            ("Tanh", None),
            ("Mul", Some(WEIGHT_RANGE)),
            ("Exp", None),
        ],
    );
    let weight = graph.step("Mul", &[&weight, "present"]);
    let all_weights = graph.step("ReduceSum", &[&weight]);
    let weight = graph.step("Div", &[&weight, &all_weights]);
    let size = graph.chain(
        &size,
        &[("Tanh", None), ("Add", Some(1.0)), ("Mul", Some(0.25))],
    );
    let blur = graph.chain(
        &blur,
        &[
            ("Tanh", None),
            ("Mul", Some(BLUR_RANGE)),
            ("Exp", None),
            ("Add", Some(LEAST_BLUR)),
        ],
    );
    graph.node_with(
        &["x", "y", "width", "height"],
        "Split",
        &["places"],
        Some(("axis", 1)),
    );
    for (name, both) in [("shift", &shift), ("size", &size), ("blur", &blur)] {
        graph.node_with(
            &[&format!("x_{name}"), &format!("y_{name}")],
            "Split",
            &[both],
            Some(("axis", 1)),
        );
    }

    // From here on, every component is a row.
    graph.integers("one_column", &[-1, 1]);
    let [across, down] =
        [("x", "width", "xs"), ("y", "height", "ys")].map(|(axis, extent, cells)| {
            let reach = graph.chain(extent, &[("Mul", Some(0.25)), ("Add", Some(1.0))]);
            let shift = graph.step("Mul", &[&format!("{axis}_shift"), &reach]);
            let centre = graph.step("Add", &[axis, &shift]);
            let half = graph.step("Mul", &[&format!("{axis}_size"), extent]);
            let half = graph.chain(&half, &[("Add", Some(LEAST_HALF_SIZE))]);
            let [centre, half, blur] = [centre, half, format!("{axis}_blur")]
                .map(|values| graph.step("Reshape", &[&values, "one_column"]));
            let distance = graph.step("Sub", &[cells, &centre]);
            let [near, far] = ["Add", "Sub"].map(|side| {
                let edge = graph.step(side, &[&distance, &half]);
                let edge = graph.step("Div", &[&edge, &blur]);
                graph.step("Tanh", &[&edge])
            });
            let profile = graph.step("Sub", &[&near, &far]);
            graph.step("Div", &[&profile, &half])
        });
    let weight = graph.step("Reshape", &[&weight, "one_column"]);
    let down = graph.step("Mul", &[&down, &weight]);
    let down = graph.step("Transpose", &[&down]);
    let density = graph.step("MatMul", &[&down, &across]);
    // Each of the two profiles still has to be divided by 4. The ReLU removes any slightly negative
    // values that rounding has left.
    let density = graph.chain(
        &density,
        &[("Relu", None), ("Mul", Some((1.0 - FLOOR) / 16.0))],
    );

    // The last cell's centre and the first one's add up to the screen's size.
    let [width, height] = ["xs", "ys"].map(|cells| {
        let [first, last] = ["ReduceMin", "ReduceMax"].map(|end| graph.step(end, &[cells]));
        graph.step("Add", &[&first, &last])
    });
    graph.constant("floor", &[1], [FLOOR]);
    let area = graph.step("Mul", &[&width, &height]);
    let floor = graph.step("Div", &["floor", &area]);
    let density = graph.step("Add", &[&density, &floor]);
    let on_screen = graph.step("ReduceSum", &[&density]);
    graph.node("map", "Div", &[&density, &on_screen]);
    ModelFiles([(MIXTURE_GRAPH_FILE, graph.finish("attention_mixture"))].into())
}

/// The inverse of [`write`], for fine-tuning.
pub fn read(files: &ModelFiles) -> Result<Vec<f32>, Error> {
    let constants = Constants::read(files, MIXTURE_GRAPH_FILE)?;
    let mut parameters = Vec::new();
    for layer in Layer::ALL {
        let (rows, columns) = layer.shape();
        let size = (rows - 1) * columns;
        match constants.get(layer.name(), BASIC_FEATURES * columns) {
            // A model that does not read elements begins with weights of 0 for their features.
            Ok(basic) if layer == Layer::Anchor => {
                parameters.extend(basic.iter().chain(std::iter::repeat(&0.0)).take(size))
            }
            _ => parameters.extend(constants.get(layer.name(), size)?),
        }
        parameters.extend(constants.get(&bias_of(layer), columns)?);
    }
    Ok(parameters)
}
