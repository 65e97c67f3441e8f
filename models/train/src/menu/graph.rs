//! The menu network as two ONNX files, so that each distinct task is encoded only once.

use ndarray::ArrayView2;
use tapsight_data::model::{MENU_ENCODER_FILE, MENU_PREDICTOR_FILE};
use tapsight_predict::menu::features::{FEATURES_KEY, ITEM_FEATURES, PAPER_FEATURES};
use tapsight_predict::menu::{ENCODER_CELLS, PREDICTOR_CELLS, TASK_FEATURES};
use tapsight_predict::{Error, ModelFiles};

use super::network::{FLOOR_MS, Network, Part};
use crate::layers::Matrix;
use crate::onnx::{Builder, Constants};

const UNIT: &str = "unit_ms";

/// ONNX stores an LSTM's matrices with a row for each output, while the trainer has a row for each
/// input.
fn is_transposed(part: Part) -> bool {
    matches!(
        part,
        Part::EncoderInput
            | Part::EncoderRecurrent
            | Part::PredictorInput
            | Part::PredictorRecurrent
    )
}

fn transposed(values: &[f32], shape: (usize, usize)) -> Vec<f32> {
    ArrayView2::from_shape(shape, values)
        .expect("the part has this size")
        .t()
        .iter()
        .copied()
        .collect()
}

fn add(graph: &mut Builder, network: &Network, part: Part) {
    let (rows, columns) = part.shape();
    let values = &network.parameters[part.range()];
    match part {
        _ if is_transposed(part) => graph.constant(
            part.name(),
            &[1, columns, rows],
            transposed(values, part.shape()),
        ),
        // ONNX expects a second bias for the recurrent weights, which we leave at 0.
        Part::EncoderBias | Part::PredictorBias => {
            graph.constant(
                part.name(),
                &[1, 2 * columns],
                values.iter().copied().chain(vec![0.0; columns]),
            );
        }
        _ => graph.constant(part.name(), &[rows, columns], values.iter().copied()),
    }
}

/// Adds an LSTM node and its weights. The initial state becomes two inputs of the graph, because
/// tract needs it in that form.
fn lstm(
    graph: &mut Builder,
    network: &Network,
    input: &str,
    parts: [Part; 3],
    state: &str,
    outputs: &[&str],
) {
    graph.input("first_hidden", state);
    graph.input("first_cell", state);
    parts.into_iter().for_each(|part| add(graph, network, part));
    let [weights, recurrent, bias] = parts.map(Part::name);
    let inputs = [
        input,
        weights,
        recurrent,
        bias,
        "",
        "first_hidden",
        "first_cell",
    ];
    graph.node_with(
        outputs,
        "LSTM",
        &inputs,
        Some(("hidden_size", parts[1].shape().0 as i64)),
    );
}

pub fn write(network: &Network, files: &mut ModelFiles) {
    let mut graph = Builder::default();
    let state = format!("1, tasks, {ENCODER_CELLS}");
    graph.metadata(FEATURES_KEY, ITEM_FEATURES);
    graph.input("items", &format!("length, tasks, {ITEM_FEATURES}"));
    let parts = [
        Part::EncoderInput,
        Part::EncoderRecurrent,
        Part::EncoderBias,
    ];
    lstm(
        &mut graph,
        network,
        "items",
        parts,
        &state,
        &["", "encodings"],
    );
    graph.output("encodings", &state);
    files
        .0
        .insert(MENU_ENCODER_FILE, graph.finish("menu_encoder"));

    let mut graph = Builder::default();
    let state = format!("1, sequences, {PREDICTOR_CELLS}");
    graph.input("tasks", &format!("trials, sequences, {TASK_FEATURES}"));
    let parts = [
        Part::PredictorInput,
        Part::PredictorRecurrent,
        Part::PredictorBias,
    ];
    lstm(
        &mut graph,
        network,
        "tasks",
        parts,
        &state,
        &["directions", "last_hidden", "last_cell"],
    );
    Part::ALL[Part::Projection as usize..]
        .iter()
        .for_each(|&part| add(&mut graph, network, part));
    graph.constant(UNIT, &[1], [network.unit_ms]);
    graph.constant("floor_ms", &[1], [FLOOR_MS]);
    graph.integers("without_direction", &[0, -1, PREDICTOR_CELLS as i64]);
    graph.node("hidden", "Reshape", &["directions", "without_direction"]);
    graph.node("projected", "MatMul", &["hidden", Part::Projection.name()]);
    graph.node(
        "shifted",
        "Add",
        &["projected", Part::ProjectionBias.name()],
    );
    graph.node("rectified", "Relu", &["shifted"]);
    graph.node("combined", "MatMul", &["rectified", Part::Output.name()]);
    graph.node("units", "Add", &["combined", Part::OutputBias.name()]);
    graph.node("linear_ms", "Mul", &["units", UNIT]);
    graph.node("times_ms", "Max", &["linear_ms", "floor_ms"]);
    graph.output("times_ms", "trials, sequences, 1");
    graph.output("last_hidden", &state);
    graph.output("last_cell", &state);
    files
        .0
        .insert(MENU_PREDICTOR_FILE, graph.finish("menu_predictor"));
}

/// The inverse of [`write`], for fine-tuning.
pub fn read(files: &ModelFiles) -> Result<Network, Error> {
    let constant = |file, name: &str, size: usize| {
        Constants::read(files, file)?
            .get(name, size)
            .map(<[f32]>::to_vec)
    };
    let mut parameters = Vec::new();
    for part in Part::ALL {
        let file = if part < Part::PredictorInput {
            MENU_ENCODER_FILE
        } else {
            MENU_PREDICTOR_FILE
        };
        let copies = if matches!(part, Part::EncoderBias | Part::PredictorBias) {
            2
        } else {
            1
        };
        let (rows, columns) = part.shape();
        // A model that has only the paper's features gets weights of 0 for the others.
        if part == Part::EncoderInput
            && let Ok(values) = constant(file, part.name(), PAPER_FEATURES * columns)
        {
            parameters.extend(transposed(&values, (columns, PAPER_FEATURES)));
            parameters.resize(part.size(), 0.0);
            continue;
        }
        let mut values = constant(file, part.name(), copies * part.size())?;
        values.truncate(part.size());
        parameters.extend(if is_transposed(part) {
            transposed(&values, (columns, rows))
        } else {
            values
        });
    }
    Ok(Network {
        parameters,
        unit_ms: constant(MENU_PREDICTOR_FILE, UNIT, 1)?[0],
    })
}
