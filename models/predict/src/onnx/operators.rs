//! The ONNX operators that a graph may use.

use std::collections::HashSet;

use tract_onnx::model::{Onnx, OnnxOpRegister};
use tract_onnx::pb::ModelProto;
use tract_onnx::prelude::TractResult;
use tract_onnx::tract_hir::internal::*;
use tract_onnx::tract_hir::ops::identity::Identity;
use tract_onnx::tract_hir::ops::nn::{Reduce, Reducer};
use tract_onnx::tract_hir::ops::{array, cast, math, matmul};

use super::convolution::OnPlanes;
use super::lstm::Lstm;
use super::pointwise::Pointwise;
use super::sum::Sum;

type Built = TractResult<(Box<dyn InferenceOp>, Vec<String>)>;

fn built(operator: Box<dyn InferenceOp>) -> Built {
    Ok((operator, Vec::new()))
}

fn reduce_all(node: &tract_onnx::pb::NodeProto, operator: impl Expansion) -> Built {
    ensure!(
        node.input.len() == 1 && node.attribute.is_empty(),
        "expected a reduction over all axes"
    );
    built(expand(operator))
}

/// Only the operators that Tapsight's models use, some of them in faster forms of our own. Leaving
/// tract's others out makes the worker's download much smaller.
pub fn supported() -> Onnx {
    let mut all = OnnxOpRegister::default();
    all.insert("Add", |_, _| built(expand(Pointwise::Add)));
    all.insert("Sub", |_, _| built(expand(Pointwise::Sub)));
    all.insert("Mul", |_, _| built(expand(Pointwise::Mul)));
    all.insert("Div", |_, _| built(expand(Pointwise::Div)));
    all.insert("Max", |_, _| built(expand(Pointwise::Max)));
    all.insert("Min", |_, _| built(expand(Pointwise::Min)));
    all.insert("Erf", |_, _| built(math::erf().into_hir()));
    all.insert("Exp", |_, _| built(math::exp().into_hir()));
    all.insert("Tanh", |_, _| built(expand(Pointwise::Tanh)));
    all.insert("Relu", |_, _| built(expand(Pointwise::Relu)));
    all.insert("HardSwish", |_, _| built(expand(Pointwise::HardSwish)));
    all.insert("Conv", |_, node| built(expand(OnPlanes::convolve(node)?)));
    all.insert("GlobalAveragePool", |_, _| built(expand(OnPlanes::Average)));
    all.insert("Resize", |_, node| built(expand(OnPlanes::double(node)?)));
    all.insert("Identity", |_, _| built(Box::new(Identity)));
    all.insert("MatMul", |_, _| {
        built(expand(matmul::MatMulInference::default()))
    });
    all.insert("LSTM", |_, node| built(expand(Lstm::parse(node)?)));
    all.insert("ReduceSum", |_, node| reduce_all(node, Sum));
    all.insert("ReduceMin", |_, node| {
        reduce_all(node, Reduce::new(None, true, Reducer::Min))
    });
    all.insert("ReduceMax", |_, node| {
        reduce_all(node, Reduce::new(None, true, Reducer::Max))
    });
    all.insert("Cast", |_, node| {
        built(Box::new(cast::cast(node.get_attr("to")?)))
    });
    all.insert("Gather", |_, node| {
        built(expand(array::Gather::new(
            node.get_attr_opt("axis")?.unwrap_or(0),
        )))
    });
    all.insert("Reshape", |_, _| built(expand(array::Reshape::new(false))));
    all.insert("Transpose", |_, node| {
        built(expand(array::PermuteAxes::new(
            node.get_attr_opt_tvec("perm")?,
        )))
    });
    all.insert("Split", |_, node| {
        built(expand(array::Split::new(
            node.get_attr("axis")?,
            node.output.len(),
            None,
        )))
    });
    Onnx {
        op_register: all,
        ..Onnx::default()
    }
}

/// Turns a decoded file into a model. A file that uses an operator which `onnx` lacks is refused
/// with that operator's name.
pub fn parse(onnx: &Onnx, proto: &ModelProto) -> TractResult<InferenceModel> {
    let graph = proto.graph.as_ref().context("it has no graph")?;
    if let Some(node) = graph
        .node
        .iter()
        .find(|node| !onnx.op_register.0.contains_key(&node.op_type))
    {
        bail!("it uses the operator {}", node.op_type);
    }
    // tract would panic on an output that has no name or that no node produces.
    let made: HashSet<&String> = graph.node.iter().flat_map(|node| &node.output).collect();
    ensure!(
        graph
            .output
            .iter()
            .all(|output| !output.name.is_empty() && made.contains(&output.name)),
        "nothing gives its output"
    );
    onnx.model_for_proto_model(proto)
}
