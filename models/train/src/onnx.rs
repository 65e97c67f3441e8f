//! Writes ONNX files, and reads their weights back.

use prost::Message;
use tract_onnx::pb::attribute_proto::AttributeType;
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::tensor_shape_proto::{Dimension, dimension};
use tract_onnx::pb::{self, type_proto};

const IR_VERSION: i64 = 7;
const OPSET: i64 = 13;
/// `TensorProto.DataType`, for `Cast`.
pub const INT64: i64 = DataType::Int64 as i64;

#[derive(Default)]
pub struct Builder {
    graph: pb::GraphProto,
    metadata: Vec<pb::StringStringEntryProto>,
}

/// A float tensor whose `shape` is a list such as `"trials, 1, 20"`. A word is a symbolic size.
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

    /// `output = operator(inputs)`.
    pub fn node(&mut self, output: &str, operator: &str, inputs: &[&str]) {
        self.node_with(&[output], operator, inputs, None);
    }

    /// Adds a node, and gives the name of its output.
    pub fn step(&mut self, operator: &str, inputs: &[&str]) -> String {
        let output = format!("{}_{}", operator.to_lowercase(), self.graph.node.len());
        self.node(&output, operator, inputs);
        output
    }

    /// Applies operators in turn, each with no second input or with a number.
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

    /// An empty name leaves an optional input or output out.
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

/// The `size` values of the constant `name`, from the `bytes` of a `file` that [`Builder`] wrote.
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
