//! The ONNX operators that work on the planes of one picture, `[1, channel, row, column]`. tract's
//! own versions would add a third to the worker's download.

use tract_onnx::pb::NodeProto;
use tract_onnx::prelude::TractResult;
use tract_onnx::tract_hir::internal::*;

use super::lanes::values;
use super::planes::{Convolution, Plane, Window, add_doubled};
use super::sum::sum;

/// The largest size, stride, dilation and padding that a window may have.
const LARGEST_SETTING: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum OnPlanes {
    /// `Conv`, with a square window and a bias.
    Convolve { window: Window, groups: usize },
    /// `GlobalAveragePool`.
    Average,
    /// `Resize` to twice the size, by linear interpolation.
    Double,
}

impl OnPlanes {
    pub fn convolve(node: &NodeProto) -> TractResult<Self> {
        let setting = |name: &str, least: usize| {
            let all: TVec<usize> = node.get_attr_tvec(name)?;
            let first = *all.first().context("expected a value")?;
            ensure!(
                all.iter().all(|&value| value == first)
                    && (least..=LARGEST_SETTING).contains(&first),
                "expected the same, small {name} on every side"
            );
            Ok(first)
        };
        let window = Window {
            size: setting("kernel_shape", 1)?,
            stride: setting("strides", 1)?,
            dilation: setting("dilations", 1)?,
            padding: setting("pads", 0)?,
        };
        let groups = node.get_attr("group")?;
        Ok(Self::Convolve { window, groups })
    }

    pub fn double(node: &NodeProto) -> TractResult<Self> {
        let is_linear = node.get_attr::<&str>("mode")? == "linear";
        ensure!(
            is_linear && node.attribute.len() == 1,
            "expected plain linear resizing"
        );
        Ok(Self::Double)
    }

    /// Checks the shapes of the inputs, and returns the shape of the output.
    fn output_shape(self, inputs: &[&[usize]]) -> TractResult<[usize; 4]> {
        let [
            &[1, channels @ (1..), rows @ (1..), columns @ (1..)],
            ref others @ ..,
        ] = *inputs
        else {
            bail!("expected the planes of one picture");
        };
        let plane = Plane { rows, columns };
        let (channels, plane) = match (self, others) {
            (Self::Convolve { window, groups }, &[weights, &[outputs @ (1..)]]) => {
                let fits = channels.is_multiple_of(groups)
                    && outputs.is_multiple_of(groups)
                    && weights == [outputs, channels / groups, window.size, window.size]
                    && rows.min(columns) + 2 * window.padding > window.reach();
                ensure!(fits, "the weights do not fit the input");
                (outputs, window.output(plane))
            }
            (Self::Average, &[]) => return Ok([1, channels, 1, 1]),
            (Self::Double, [[4]]) => (channels, plane.doubled()),
            _ => bail!("expected other inputs"),
        };
        Ok([1, channels, plane.rows, plane.columns])
    }
}

impl Expansion for OnPlanes {
    fn name(&self) -> StaticName {
        Op::name(self)
    }

    fn rules<'r, 'p: 'r, 's: 'r>(
        &'s self,
        solver: &mut Solver<'r>,
        inputs: &'p [TensorProxy],
        outputs: &'p [TensorProxy],
    ) -> InferenceResult {
        check_output_arity(outputs, 1)?;
        solver.equals(&outputs[0].datum_type, f32::datum_type())?;
        let shapes = inputs.iter().map(|input| &input.shape);
        solver.given_all(shapes, move |solver, shapes: Vec<TVec<TDim>>| {
            let concrete = |shape: &TVec<TDim>| shape.iter().map(TDim::to_usize).collect();
            let shapes: Vec<Vec<usize>> = shapes.iter().map(concrete).collect::<Result<_, _>>()?;
            let shape = self.output_shape(&Vec::from_iter(shapes.iter().map(Vec::as_slice)))?;
            solver.equals(&outputs[0].shape, TVec::from_iter(shape.map(TDim::from)))
        })
    }

    fn wire(
        &self,
        name: &str,
        model: &mut TypedModel,
        inputs: &[OutletId],
    ) -> TractResult<TVec<OutletId>> {
        model.wire_node(name, *self, inputs)
    }
}

impl Op for OnPlanes {
    fn name(&self) -> StaticName {
        "OnPlanes".into()
    }

    op_as_typed_op!();
}

impl EvalOp for OnPlanes {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        let shape = self.output_shape(&Vec::from_iter(inputs.iter().map(|input| input.shape())))?;
        let input = values(&inputs[0])?;
        let plane = Plane {
            rows: inputs[0].shape()[2],
            columns: inputs[0].shape()[3],
        };
        let mut tensor = Tensor::zero::<f32>(&shape)?;
        let mut view = tensor.try_as_plain_ram_mut()?;
        let output = view.as_slice_mut::<f32>()?;
        match *self {
            Self::Convolve { window, groups } => {
                let convolution = Convolution {
                    window,
                    groups,
                    weights: values(&inputs[1])?,
                    biases: values(&inputs[2])?,
                };
                convolution.apply(input, plane, output);
            }
            Self::Average => {
                for (mean, values) in output.iter_mut().zip(input.chunks(plane.cells())) {
                    *mean = sum(values) / values.len() as f32;
                }
            }
            Self::Double => {
                let scales = values(&inputs[1])?;
                ensure!(scales == [1.0, 1.0, 2.0, 2.0], "expected a scale of 2");
                add_doubled(input, plane, output);
            }
        }
        Ok(tvec!(tensor.into()))
    }
}

impl TypedOp for OnPlanes {
    fn output_facts(&self, inputs: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        let shapes = inputs.iter().map(|input| input.shape.as_concrete());
        let shapes: Option<Vec<&[usize]>> = shapes.collect();
        let shape = self.output_shape(&shapes.context("expected concrete sizes")?)?;
        Ok(tvec!(f32::fact(shape)))
    }

    as_op!();
}
