//! Element-wise arithmetic, four numbers at a time. tract's own operators work on one
//! number at a time whenever a row is broadcast against a column.

use tract_onnx::prelude::TractResult;
use tract_onnx::tract_core::broadcast::multi_broadcast;
use tract_onnx::tract_hir::internal::*;

use super::lanes::{Lanes, combine, tanh_of, values};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Pointwise {
    Add,
    Sub,
    Mul,
    Div,
    Max,
    Min,
    Relu,
    Tanh,
    HardSwish,
}

impl Pointwise {
    fn apply(self, values: &mut [f32], others: &[f32]) {
        match self {
            Self::Add => combine(values, others, |a, b| a + b),
            Self::Sub => combine(values, others, |a, b| a - b),
            Self::Mul => combine(values, others, |a, b| a * b),
            Self::Div => combine(values, others, |a, b| a / b),
            Self::Max | Self::Relu => combine(values, others, |a, b| a.fast_max(b)),
            Self::Min => combine(values, others, |a, b| a.fast_min(b)),
            Self::Tanh => combine(values, others, |a, _| tanh_of(a)),
            Self::HardSwish => combine(values, others, |a, _| {
                let gate = a * Lanes::splat(1.0 / 6.0) + Lanes::splat(0.5);
                a * gate.fast_max(Lanes::ZERO).fast_min(Lanes::ONE)
            }),
        }
    }
}

/// Whether an input has one value for each block of the output, such as each row of a matrix or each
/// plane of a picture. Its shape is then the output's with the last sizes replaced by 1.
fn has_a_value_for_each_block(input: &[usize], output: &[usize]) -> bool {
    let mut last_sizes = input.iter().zip(output).skip_while(|(own, all)| own == all);
    input.len() == output.len() && last_sizes.all(|(&own, _)| own == 1)
}

/// The rows of an input, repeated endlessly so that a single row is broadcast to every row of the
/// output. All axes but the last count as one.
fn rows(input: &Tensor) -> TractResult<impl Iterator<Item = &[f32]>> {
    Ok(values(input)?
        .chunks(input.shape().last().map_or(1, |&width| width.max(1)))
        .cycle())
}

impl Expansion for Pointwise {
    fn name(&self) -> StaticName {
        Op::name(self)
    }

    fn rules<'r, 'p: 'r, 's: 'r>(
        &'s self,
        solver: &mut Solver<'r>,
        inputs: &'p [TensorProxy],
        outputs: &'p [TensorProxy],
    ) -> InferenceResult {
        check_input_arity(
            inputs,
            if matches!(self, Self::Relu | Self::Tanh | Self::HardSwish) {
                1
            } else {
                2
            },
        )?;
        check_output_arity(outputs, 1)?;
        solver.equals(&outputs[0].datum_type, f32::datum_type())?;
        solver.given_all(
            inputs.iter().map(|input| &input.shape),
            move |solver, shapes: Vec<TVec<TDim>>| {
                solver.equals(&outputs[0].shape, multi_broadcast(&shapes)?)
            },
        )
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

impl Op for Pointwise {
    fn name(&self) -> StaticName {
        format!("{self:?}").into()
    }

    op_as_typed_op!();
}

impl EvalOp for Pointwise {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, mut inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        let shape = multi_broadcast(&TVec::from_iter(inputs.iter().map(|input| input.shape())))?;
        let width = shape.last().map_or(1, |&width| width.max(1));
        let first = inputs.remove(0);
        let mut output = if first.shape() == shape.as_slice() {
            first.into_tensor()
        } else {
            let mut spread = Tensor::zero::<f32>(&shape)?;
            for (row, from) in spread
                .try_as_plain_ram_mut()?
                .as_slice_mut::<f32>()?
                .chunks_mut(width)
                .zip(rows(&first)?)
            {
                combine(row, from, |_, value| value);
            }
            spread
        };
        let mut view = output.try_as_plain_ram_mut()?;
        let all = view.as_slice_mut::<f32>()?;
        match inputs.first() {
            None => self.apply(all, &[0.0]),
            Some(other) if other.len() == 1 || other.len() == all.len() => {
                self.apply(all, values(other)?)
            }
            Some(other) if has_a_value_for_each_block(other.shape(), &shape) => all
                .chunks_mut((all.len() / other.len().max(1)).max(1))
                .zip(values(other)?)
                .for_each(|(block, &other)| self.apply(block, &[other])),
            Some(other) => all
                .chunks_mut(width)
                .zip(rows(other)?)
                .for_each(|(row, others)| self.apply(row, others)),
        }
        Ok(tvec!(output.into()))
    }
}

impl TypedOp for Pointwise {
    fn output_facts(&self, inputs: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        let shapes: Option<TVec<&[usize]>> = inputs
            .iter()
            .map(|input| input.shape.as_concrete())
            .collect();
        let shapes = shapes.context("expected concrete sizes")?;
        let count = |shape: &[usize]| shape.iter().rev().skip(1).product::<usize>();
        let shape = multi_broadcast(&shapes)?;
        let fits = |(position, input): (usize, &&[usize])| {
            [1, count(&shape)].contains(&count(input))
                || position == 1 && has_a_value_for_each_block(input, &shape)
        };
        ensure!(
            shapes.iter().enumerate().all(fits),
            "expected inputs with one row or with all"
        );
        Ok(tvec!(f32::fact(shape)))
    }

    as_op!();
}

#[cfg(test)]
mod tests {
    use ndarray::ArrayD;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_rows_and_columns_broadcast_as_in_ndarray(
            rows in 1..6usize,
            columns in 1..11usize,
            kinds in [0..5usize, 0..5]
        ) {
            let shapes = [vec![rows, columns], vec![rows, 1], vec![columns], vec![1], vec![]];
            let [a, b] = [0, 1].map(|side| {
                let shape = shapes[kinds[side]].clone();
                let mut count = side as f32;
                ArrayD::from_shape_simple_fn(shape, || { count += 1.5; count })
            });
            let inputs = [&a, &b].map(|input| Tensor::from(input.clone()).into());
            let output = Pointwise::Div
                .eval_out_of_plan(inputs.into_iter().collect())
                .unwrap()
                .unwrap()
                .remove(0);
            prop_assert_eq!(output.into_tensor().into_plain_array::<f32>().unwrap(), &a / &b);
        }
    }
}
