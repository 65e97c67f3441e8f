//! Writes ONNX files, and reads their weights back.

use prost::Message;
use tract_onnx::pb::attribute_proto::AttributeType;
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::tensor_shape_proto::{Dimension, dimension};
use tract_onnx::pb::{self, type_proto};

const IR_VERSION: i64 = 7;
const OPSET: i64 = 13;
/// ONNX's code for 64-bit integers, for the `to` attribute of a `Cast` node.
pub const INT64: i64 = DataType::Int64 as i64;

/// Builds an ONNX graph node by node. Inputs, constants and nodes' outputs are referred to by name.
#[derive(Default)]
pub struct Builder {
    graph: pb::GraphProto,
    metadata: Vec<pb::StringStringEntryProto>,
}

/// Describes a float tensor whose `shape` is a list such as `"trials, 1, 20"`. A word in the list
/// is a symbolic size.
fn value(name: &str, shape: &str) -> pb::ValueInfoProto {
    let dim = shape.split(", ").map(|size| {
        let value = size.parse().map_or_else(
            |_| dimension::Value::DimParam(size.into()),
            dimension::Value::DimValue,
        );
        Dimension {
            value: Some(value),
            ..Dimension::default()
        }
    });
    let shape = Some(pb::TensorShapeProto { dim: dim.collect() });
    let tensor = type_proto::Value::TensorType(type_proto::Tensor {
        elem_type: DataType::Float as i32,
        shape,
    });
    let r#type = Some(pb::TypeProto {
        value: Some(tensor),
        ..pb::TypeProto::default()
    });
    pb::ValueInfoProto {
        name: name.into(),
        r#type,
        ..pb::ValueInfoProto::default()
    }
}

impl Builder {
    pub fn input(&mut self, name: &str, shape: &str) {
        self.graph.input.push(value(name, shape));
    }

    pub fn output(&mut self, name: &str, shape: &str) {
        self.graph.output.push(value(name, shape));
    }

    pub fn metadata(&mut self, key: &str, value: impl ToString) {
        self.metadata.push(pb::StringStringEntryProto {
            key: key.into(),
            value: value.to_string(),
        });
    }

    pub fn constant(&mut self, name: &str, shape: &[usize], values: impl IntoIterator<Item = f32>) {
        self.graph.initializer.push(pb::TensorProto {
            name: name.into(),
            dims: shape.iter().map(|&size| size as i64).collect(),
            data_type: DataType::Float as i32,
            float_data: values.into_iter().collect(),
            ..pb::TensorProto::default()
        });
    }

    pub fn integers(&mut self, name: &str, values: &[i64]) {
        self.graph.initializer.push(pb::TensorProto {
            name: name.into(),
            dims: vec![values.len() as i64],
            data_type: DataType::Int64 as i32,
            int64_data: values.to_vec(),
            ..pb::TensorProto::default()
        });
    }

    /// Adds the node `output = operator(inputs)`.
    pub fn node(&mut self, output: &str, operator: &str, inputs: &[&str]) {
        self.node_with(&[output], operator, inputs, None);
    }

    /// Adds a node, and returns the name that was made up for its output.
    pub fn step(&mut self, operator: &str, inputs: &[&str]) -> String {
        let output = format!("{}_{}", operator.to_lowercase(), self.graph.node.len());
        self.node(&output, operator, inputs);
        output
    }

    /// Applies `operators` to `input` in turn, and returns the name of the result. An operator's
    /// number, if it has one, is its second input.
    pub fn chain(&mut self, input: &str, operators: &[(&str, Option<f32>)]) -> String {
        operators
            .iter()
            .fold(input.into(), |input: String, &(operator, number)| {
                let Some(number) = number else {
                    return self.step(operator, &[&input]);
                };
                let name = format!("number_{}", self.graph.node.len());
                self.constant(&name, &[1], [number]);
                self.step(operator, &[&input, &name])
            })
    }

    /// Adds a node with any number of outputs and at most one integer attribute. An empty name
    /// leaves an optional input or output out.
    pub fn node_with(
        &mut self,
        outputs: &[&str],
        operator: &str,
        inputs: &[&str],
        attribute: Option<(&str, i64)>,
    ) {
        let attribute = attribute.map(|(name, i)| pb::AttributeProto {
            name: name.into(),
            r#type: AttributeType::Int as i32,
            i,
            ..pb::AttributeProto::default()
        });
        self.graph.node.push(pb::NodeProto {
            name: format!("{operator}_{}", self.graph.node.len()),
            op_type: operator.into(),
            input: inputs.iter().map(|&name| name.into()).collect(),
            output: outputs.iter().map(|&name| name.into()).collect(),
            attribute: attribute.into_iter().collect(),
            ..pb::NodeProto::default()
        });
    }

    pub fn finish(self, name: &str) -> Vec<u8> {
        let model = pb::ModelProto {
            ir_version: IR_VERSION,
            opset_import: vec![pb::OperatorSetIdProto {
                domain: String::new(),
                version: OPSET,
            }],
            producer_name: "tapsight".into(),
            graph: Some(pb::GraphProto {
                name: name.into(),
                ..self.graph
            }),
            metadata_props: self.metadata,
            ..pb::ModelProto::default()
        };
        model.encode_to_vec()
    }
}

/// Reads the constant `name`, which must have `size` values, from the `bytes` of a `file` that
/// [`Builder`] wrote.
pub fn constant(
    bytes: &[u8],
    file: &'static str,
    name: &str,
    size: usize,
) -> Result<Vec<f32>, tapsight_predict::Error> {
    let constants = pb::ModelProto::decode(bytes)
        .ok()
        .and_then(|model| model.graph)
        .unwrap_or_default()
        .initializer;
    let values = constants
        .into_iter()
        .find(|tensor| tensor.name == name && tensor.float_data.len() == size);
    let cause = || format!("it has no {name} of {size} values, so it cannot be fine-tuned");
    values
        .map(|tensor| tensor.float_data)
        .ok_or_else(|| tapsight_predict::Error::Model {
            file,
            cause: cause(),
        })
}

#[cfg(test)]
mod tests {
    use ndarray::Array4;
    use tapsight_predict::ModelFiles;
    use tapsight_predict::onnx::Graph;

    use super::*;

    const FILE: &str = "picture.onnx";

    /// A tiny network with the operators of a mobile vision backbone: a convolution, HardSwish, a
    /// gate from pooling, and an enlargement. Its two channels sum each 2 x 2 window, the second
    /// with twice the weight.
    fn convolutional_network() -> ModelFiles {
        let mut graph = Builder::default();
        graph.input("picture", "1, 1, height, width");
        graph.constant("kernels", &[2, 1, 2, 2], [[1.0; 4], [2.0; 4]].concat());
        graph.constant("scales", &[4], [1.0, 1.0, 2.0, 2.0]);
        let sums = graph.step("Conv", &["picture", "kernels"]);
        let features = graph.step("HardSwish", &[&sums]);
        let gates = graph.step("GlobalAveragePool", &[&features]);
        let gated = graph.step("Mul", &[&features, &gates]);
        graph.node("map", "Resize", &[&gated, "", "scales"]);
        graph.output("map", "1, 2, rows, columns");
        ModelFiles([(FILE, graph.finish("picture"))].into())
    }

    #[test]
    fn a_convolutional_network_runs_with_tracts_own_operators() {
        let files = convolutional_network();
        let picture = Array4::ones((1, 1, 3, 3)).into_dyn();
        let mut graph = Graph::load_with_all_operators(&files, FILE).unwrap();
        let [map] = graph.run(&[picture.view()], [&[1, 2, 4, 4]]).unwrap();

        // HardSwish leaves the sums of 4 and 8 as they are, and each is its own gate.
        let expected = [[16.0; 16], [64.0; 16]].concat();
        let error = map
            .iter()
            .zip(expected)
            .map(|(found, expected)| (found - expected).abs());
        assert!(error.fold(0.0, f32::max) < 1e-3, "{map}");

        let refusal = Graph::load(&files, FILE).err().unwrap().to_string();
        assert!(refusal.contains("it uses the operator Conv"), "{refusal}");
    }
}
