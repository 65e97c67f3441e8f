//! Writes ONNX files, and reads their weights back.

use prost::Message;
use tapsight_predict::onnx::planes::Window;
use tapsight_predict::{Error, ModelFiles};
use tract_onnx::pb::attribute_proto::AttributeType;
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::tensor_shape_proto::{Dimension, dimension};
use tract_onnx::pb::{self, type_proto};

const IR_VERSION: i64 = 7;
const OPSET: i64 = 14;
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

fn integer_attribute(name: &str, value: i64) -> pb::AttributeProto {
    pb::AttributeProto {
        name: name.into(),
        r#type: AttributeType::Int as i32,
        i: value,
        ..pb::AttributeProto::default()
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

    /// Adds a constant that takes one byte for each value, and the nodes that turn it back into
    /// floats. Each slice along the first axis has its own scale. Returns the name of the floats.
    pub fn rounded_constant(&mut self, name: &str, shape: &[usize], values: &[f32]) -> String {
        let mut scales = Vec::new();
        let mut bytes = Vec::new();
        for slice in values.chunks(values.len() / shape[0]) {
            let largest = slice
                .iter()
                .fold(1e-20, |largest: f32, value| largest.max(value.abs()));
            let scale = largest / 127.0;
            bytes.extend(
                slice
                    .iter()
                    .map(|value| ((value / scale).round() as i8).cast_unsigned()),
            );
            scales.push(scale);
        }
        self.graph.initializer.push(pb::TensorProto {
            name: name.into(),
            dims: shape.iter().map(|&size| size as i64).collect(),
            data_type: DataType::Int8 as i32,
            raw_data: bytes,
            ..pb::TensorProto::default()
        });
        let mut scales_shape = vec![1; shape.len()];
        scales_shape[0] = shape[0];
        let scales_name = format!("{name}_scales");
        self.constant(&scales_name, &scales_shape, scales);
        let levels = format!("{name}_levels");
        self.node_with(
            &[&levels],
            "Cast",
            &[name],
            Some(("to", DataType::Float as i64)),
        );
        self.step("Mul", &[&levels, &scales_name])
    }

    /// Adds a convolution, whose `inputs` are the planes, the weights and the biases.
    pub fn convolution(&mut self, inputs: [&str; 3], window: Window, groups: usize) -> String {
        let for_each_side = |name: &str, value: usize, sides: usize| pb::AttributeProto {
            name: name.into(),
            r#type: AttributeType::Ints as i32,
            ints: vec![value as i64; sides],
            ..pb::AttributeProto::default()
        };
        let output = self.step("Conv", &inputs);
        self.last_node().attribute = vec![
            for_each_side("kernel_shape", window.size, 2),
            for_each_side("strides", window.stride, 2),
            for_each_side("dilations", window.dilation, 2),
            for_each_side("pads", window.padding, 4),
            integer_attribute("group", groups as i64),
        ];
        output
    }

    /// Adds a node that makes planes twice as large, by linear interpolation.
    pub fn doubled(&mut self, planes: &str) -> String {
        let scales = format!("scales_{}", self.graph.node.len());
        self.constant(&scales, &[4], [1.0, 1.0, 2.0, 2.0]);
        let output = self.step("Resize", &[planes, "", &scales]);
        self.last_node().attribute.push(pb::AttributeProto {
            name: "mode".into(),
            r#type: AttributeType::String as i32,
            s: b"linear".into(),
            ..pb::AttributeProto::default()
        });
        output
    }

    /// Adds up one or more `terms`, and returns the name of the sum.
    pub fn sum(&mut self, terms: &[String]) -> String {
        let add = |sum: String, term: &String| self.step("Add", &[&sum, term]);
        terms[1..].iter().fold(terms[0].clone(), add)
    }

    fn last_node(&mut self) -> &mut pb::NodeProto {
        self.graph.node.last_mut().expect("a node has been added")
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
        let attribute = attribute.map(|(name, value)| integer_attribute(name, value));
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

/// The constants of a file that [`Builder`] wrote.
pub struct Constants {
    file: &'static str,
    tensors: Vec<pb::TensorProto>,
}

impl Constants {
    pub fn read(files: &ModelFiles, file: &'static str) -> Result<Self, Error> {
        let graph = pb::ModelProto::decode(files.get(file)?)
            .ok()
            .and_then(|model| model.graph);
        Ok(Self {
            file,
            tensors: graph.unwrap_or_default().initializer,
        })
    }

    /// The constant `name`, whatever its size.
    pub fn find(&self, name: &str) -> Option<&[f32]> {
        let tensor = self.tensors.iter().find(|tensor| tensor.name == name)?;
        Some(&tensor.float_data)
    }

    /// The constant `name`, which must have `size` values.
    pub fn get(&self, name: &str, size: usize) -> Result<&[f32], Error> {
        let values = self.find(name).filter(|values| values.len() == size);
        values.ok_or_else(|| Error::Model {
            file: self.file,
            cause: format!("it has no {name} of {size} values, so it cannot be fine-tuned"),
        })
    }
}
