//! Writes the paper's model as ONNX. For speed, the graph draws the map as one matrix product of
//! vertical and horizontal profiles, instead of blurring each channel.

use tapsight_data::attention::Mode;
use tapsight_data::group::Group;
use tapsight_data::model::paper_graph_file;
use tapsight_predict::attention::features::channels;
use tapsight_predict::attention::paper::{Paper, STEP_KEY};
use tapsight_predict::{Error, ModelFiles};

use crate::onnx::{Builder, Constants, INT64};

/// The fitted parameters of one mode.
#[derive(Debug, Clone)]
pub struct Weights {
    /// For each point of normalised time, a weight for each channel.
    pub sets: Vec<Vec<f32>>,
    /// The regression that estimates normalised time: an intercept, and then a weight for each
    /// value of the frame's `clock`.
    pub time: Vec<f32>,
    /// The length of one step of the online window.
    pub step_ms: f64,
}

pub fn write(weights: &Weights) -> Vec<u8> {
    let sets = weights.sets.len();
    let channels = weights.sets[0].len();
    let groups = Group::ALL.len();
    let mut graph = Builder::default();
    graph.metadata(STEP_KEY, weights.step_ms);
    graph.input("edges", "marks, 4");
    graph.input("strengths", &format!("marks, {channels}"));
    graph.input("clock", &groups.to_string());
    graph.input("xs", "columns");
    graph.input("ys", "rows");
    graph.input("sigma", "1");
    graph.output("map", "rows, columns");
    graph.output("normalised_time", "1");

    graph.constant(
        "time_weights",
        &[groups],
        weights.time[1..].iter().map(|weight| weight * sets as f32),
    );
    graph.constant("time_bias", &[1], [weights.time[0] * sets as f32]);
    graph.constant("first_set", &[], [0.0]);
    graph.constant("last_set", &[], [(sets - 1) as f32]);
    graph.constant(
        "weights",
        &[sets, channels],
        weights.sets.iter().flatten().copied(),
    );
    graph.node("time_terms", "Mul", &["clock", "time_weights"]);
    graph.node("time_sum", "ReduceSum", &["time_terms"]);
    graph.node("time", "Add", &["time_sum", "time_bias"]);
    graph.node("time_from_first", "Max", &["time", "first_set"]);
    graph.node("time_within", "Min", &["time_from_first", "last_set"]);
    graph.constant("sets", &[1], [sets as f32]);
    graph.node("normalised_time", "Div", &["time_within", "sets"]);
    graph.node_with(&["set"], "Cast", &["time_within"], Some(("to", INT64)));
    graph.node("set_weights", "Gather", &["weights", "set"]);
    graph.node("channel_weights", "Transpose", &["set_weights"]);
    graph.node("mark_weights", "MatMul", &["strengths", "channel_weights"]);

    graph.constant("root_half", &[1], [std::f32::consts::FRAC_1_SQRT_2]);
    graph.constant("quarter", &[1], [0.25]);
    graph.node("per_px", "Div", &["root_half", "sigma"]);
    graph.node_with(
        &["left", "top", "right", "bottom"],
        "Split",
        &["edges"],
        Some(("axis", 1)),
    );
    for (centres, edge) in [
        ("xs", "left"),
        ("xs", "right"),
        ("ys", "top"),
        ("ys", "bottom"),
    ] {
        let [px, z, erf] = ["px", "z", "erf"].map(|stage| format!("{edge}_{stage}"));
        graph.node(&px, "Sub", &[centres, edge]);
        graph.node(&z, "Mul", &[&px, "per_px"]);
        graph.node(&erf, "Erf", &[&z]);
    }
    graph.node("across", "Sub", &["left_erf", "right_erf"]);
    graph.node("down", "Sub", &["top_erf", "bottom_erf"]);
    graph.node("mark_scales", "Mul", &["mark_weights", "quarter"]);
    graph.node("down_weighted", "Mul", &["down", "mark_scales"]);
    graph.node("down_by_row", "Transpose", &["down_weighted"]);
    graph.node("map", "MatMul", &["down_by_row", "across"]);
    graph.finish("attention")
}

/// The inverse of [`write`]. Returns `None` if the model lacks the mode.
pub fn read(files: &ModelFiles, mode: Mode) -> Result<Option<Weights>, Error> {
    let Ok(constants) = Constants::read(files, paper_graph_file(mode)) else {
        return Ok(None);
    };
    let sets = crate::attention::truth::moments(mode);
    let constant = |name, size| constants.get(name, size).map(<[f32]>::to_vec);
    let time = [
        constant("time_bias", 1)?,
        constant("time_weights", Group::ALL.len())?,
    ]
    .concat();
    Ok(Some(Weights {
        sets: constant("weights", sets * channels(mode))?
            .chunks(channels(mode))
            .map(<[f32]>::to_vec)
            .collect(),
        time: time.iter().map(|weight| weight / sets as f32).collect(),
        step_ms: Paper::load(files)?.online_step_ms,
    }))
}
