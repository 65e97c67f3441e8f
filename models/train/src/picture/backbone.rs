//! Writes the backbone as ONNX. It is MobileNetV3-Small without its last layers, and its weights come
//! from a file of the library timm. They are rounded to one byte each, and never trained further.

use std::collections::HashMap;

use candle_core::{Device, Tensor};
use tapsight_data::model::PICTURE_BACKBONE_FILE;
use tapsight_predict::ModelFiles;
use tapsight_predict::onnx::planes::Window;
use tapsight_predict::picture::network::{HEAD_CELL, LAYERS};

use crate::Error;
use crate::onnx::Builder;

/// The number that batch normalisation adds to each variance.
const LEAST_VARIANCE: f32 = 1e-5;

/// An inverted residual block. It widens its input, filters each channel, and narrows it again.
struct Block {
    name: &'static str,
    stride: usize,
    activation: &'static str,
    /// The names of the graph's outputs that the widened planes and the block's result become.
    outputs: [Option<&'static str>; 2],
}

const fn block(name: &'static str, stride: usize, activation: &'static str) -> Block {
    Block {
        name,
        stride,
        activation,
        outputs: [None; 2],
    }
}

impl Block {
    const fn widened_is(mut self, output: &'static str) -> Self {
        self.outputs[0] = Some(output);
        self
    }

    const fn result_is(mut self, output: &'static str) -> Self {
        self.outputs[1] = Some(output);
        self
    }
}

const BLOCKS: [Block; 10] = [
    block("blocks.1.0", 2, "Relu"),
    block("blocks.1.1", 1, "Relu").result_is("strokes"),
    block("blocks.2.0", 2, "HardSwish").widened_is("textures"),
    block("blocks.2.1", 1, "HardSwish"),
    block("blocks.2.2", 1, "HardSwish"),
    block("blocks.3.0", 1, "HardSwish"),
    block("blocks.3.1", 1, "HardSwish").result_is("shapes"),
    block("blocks.4.0", 2, "HardSwish").widened_is("parts"),
    block("blocks.4.1", 1, "HardSwish"),
    block("blocks.4.2", 1, "HardSwish").result_is("objects"),
];

/// The output of a node.
#[derive(Clone)]
struct Planes {
    name: String,
    channels: usize,
    /// The side of the square of pixels that one of its cells stands for.
    cell: usize,
}

struct Writer {
    tensors: HashMap<String, Tensor>,
    graph: Builder,
}

impl Writer {
    fn tensor(&self, name: &str) -> Result<&Tensor, Error> {
        let missing = || format!("the backbone has no {name}; expected timm's MobileNetV3-Small");
        self.tensors.get(name).ok_or_else(|| Error::Data(missing()))
    }

    fn values(&self, name: &str) -> Result<Vec<f32>, Error> {
        Ok(self.tensor(name)?.flatten_all()?.to_vec1()?)
    }

    /// Adds the convolution `name`. The batch normalisation that follows it, if any, is folded into
    /// its weights.
    fn convolve(
        &mut self,
        input: &Planes,
        name: &str,
        normalisation: Option<&str>,
        stride: usize,
    ) -> Result<Planes, Error> {
        let (channels, inputs_each, size, _) = self.tensor(&format!("{name}.weight"))?.dims4()?;
        let mut weights = self.values(&format!("{name}.weight"))?;
        let mut biases = self.values(&format!("{}.bias", normalisation.unwrap_or(name)))?;
        if let Some(normalisation) = normalisation {
            let gains = self.values(&format!("{normalisation}.weight"))?;
            let means = self.values(&format!("{normalisation}.running_mean"))?;
            let variances = self.values(&format!("{normalisation}.running_var"))?;
            for (channel, weights) in weights.chunks_mut(inputs_each * size * size).enumerate() {
                let factor = gains[channel] / (variances[channel] + LEAST_VARIANCE).sqrt();
                weights.iter_mut().for_each(|weight| *weight *= factor);
                biases[channel] -= factor * means[channel];
            }
        }
        let shape = [channels, inputs_each, size, size];
        // The small kernels take little room, and are the most sensitive to rounding.
        let weights = if weights.len() < 4000 {
            self.graph.constant(name, &shape, weights);
            name.into()
        } else {
            self.graph.rounded_constant(name, &shape, &weights)
        };
        let biases_name = format!("{name}_bias");
        self.graph.constant(&biases_name, &[channels], biases);
        let inputs = [&input.name, &weights, &biases_name].map(String::as_str);
        let window = Window::centred(size, stride, 1);
        Ok(Planes {
            name: self
                .graph
                .convolution(inputs, window, input.channels / inputs_each),
            channels,
            cell: input.cell * stride,
        })
    }

    fn activate(&mut self, planes: Planes, activation: &str) -> Planes {
        Planes {
            name: self.graph.step(activation, &[&planes.name]),
            ..planes
        }
    }

    /// Adds the convolution and the normalisation that `parts` name within `block`.
    fn layer(
        &mut self,
        input: &Planes,
        block: &str,
        parts: [&str; 2],
        stride: usize,
    ) -> Result<Planes, Error> {
        let [convolution, normalisation] = parts.map(|part| format!("{block}.{part}"));
        self.convolve(input, &convolution, Some(&normalisation), stride)
    }

    /// Scales each channel by a gate that looks at the whole picture, if `block` has such gates.
    fn gate(&mut self, planes: Planes, block: &str) -> Result<Planes, Error> {
        let reduce = format!("{block}.se.conv_reduce");
        if !self.tensors.contains_key(&format!("{reduce}.weight")) {
            return Ok(planes);
        }
        let means = self.activate(planes.clone(), "GlobalAveragePool");
        let reduced = self.convolve(&means, &reduce, None, 1)?;
        let reduced = self.activate(reduced, "Relu");
        let gates = self.convolve(&reduced, &format!("{block}.se.conv_expand"), None, 1)?;
        let hard_sigmoid = [
            ("Div", Some(6.0)),
            ("Add", Some(0.5)),
            ("Relu", None),
            ("Min", Some(1.0)),
        ];
        let gates = self.graph.chain(&gates.name, &hard_sigmoid);
        Ok(Planes {
            name: self.graph.step("Mul", &[&planes.name, &gates]),
            ..planes
        })
    }

    /// Makes `planes` the source of an output. Planes that are finer than the head's grid are
    /// averaged over its cells.
    fn offer(&mut self, planes: &Planes, output: Option<&str>) {
        let Some(output) = output else { return };
        let size = (HEAD_CELL / planes.cell).max(1);
        let mut source = planes.name.clone();
        if size > 1 {
            let taps = size * size;
            let weights = format!("{output}_mean");
            let zeros = format!("{output}_zeros");
            let shares = vec![1.0 / taps as f32; planes.channels * taps];
            self.graph
                .constant(&weights, &[planes.channels, 1, size, size], shares);
            self.graph
                .constant(&zeros, &[planes.channels], vec![0.0; planes.channels]);
            let window = Window {
                size,
                stride: size,
                dilation: 1,
                padding: 0,
            };
            source = self
                .graph
                .convolution([&source, &weights, &zeros], window, planes.channels);
        }
        self.graph.node(output, "Identity", &[&source]);
    }

    fn block(&mut self, input: Planes, block: &Block) -> Result<Planes, Error> {
        let widened = self.layer(&input, block.name, ["conv_pw", "bn1"], 1)?;
        let widened = self.activate(widened, block.activation);
        self.offer(&widened, block.outputs[0]);
        let filtered = self.layer(&widened, block.name, ["conv_dw", "bn2"], block.stride)?;
        let filtered = self.activate(filtered, block.activation);
        let gated = self.gate(filtered, block.name)?;
        let mut result = self.layer(&gated, block.name, ["conv_pwl", "bn3"], 1)?;
        if block.stride == 1 && result.channels == input.channels {
            result.name = self.graph.step("Add", &[&result.name, &input.name]);
        }
        self.offer(&result, block.outputs[1]);
        Ok(result)
    }
}

/// Converts the `safetensors` file of timm's `mobilenetv3_small_100` into the backbone's file.
pub fn from_safetensors(bytes: &[u8]) -> Result<ModelFiles, Error> {
    let mut writer = Writer {
        tensors: candle_core::safetensors::load_buffer(bytes, &Device::Cpu)?,
        graph: Builder::default(),
    };
    writer.graph.input("picture", "1, 3, height, width");
    let picture = Planes {
        name: "picture".into(),
        channels: 3,
        cell: 1,
    };
    let stem = writer.convolve(&picture, "conv_stem", Some("bn1"), 2)?;
    let stem = writer.activate(stem, "HardSwish");
    let filtered = writer.layer(&stem, "blocks.0.0", ["conv_dw", "bn1"], 2)?;
    let filtered = writer.activate(filtered, "Relu");
    let gated = writer.gate(filtered, "blocks.0.0")?;
    let mut planes = writer.layer(&gated, "blocks.0.0", ["conv_pw", "bn2"], 1)?;
    for block in &BLOCKS {
        planes = writer.block(planes, block)?;
    }
    for layer in LAYERS {
        writer
            .graph
            .output(layer.name, &super::graph::shape_of(layer));
    }
    let file = writer.graph.finish("picture_backbone");
    Ok(ModelFiles([(PICTURE_BACKBONE_FILE, file)].into()))
}
