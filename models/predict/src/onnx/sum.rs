//! ONNX's ReduceSum over all axes, four numbers at a time. tract's own version takes longer than
//! all the rest of computing an attention map.

use tract_onnx::prelude::TractResult;
use tract_onnx::tract_hir::internal::*;

use super::lanes::{Lanes, values};

/// The numbers are summed in parts of this size, which keeps the rounding error small.
const PART: usize = 256;

pub(super) fn sum(values: &[f32]) -> f32 {
    let part = |part: &[f32]| {
        let (whole, rest) = part.as_chunks::<4>();
        whole
            .iter()
            .fold(Lanes::ZERO, |sum, &four| sum + Lanes::from(four))
            .reduce_add()
            + rest.iter().sum::<f32>()
    };
    values.chunks(PART).map(part).sum()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Sum;

impl Expansion for Sum {
    fn name(&self) -> StaticName {
        Op::name(self)
    }

    fn rules<'r, 'p: 'r, 's: 'r>(
        &'s self,
        solver: &mut Solver<'r>,
        inputs: &'p [TensorProxy],
        outputs: &'p [TensorProxy],
    ) -> InferenceResult {
        check_input_arity(inputs, 1)?;
        check_output_arity(outputs, 1)?;
        solver.equals(&outputs[0].datum_type, f32::datum_type())?;
        solver.given(&inputs[0].rank, move |solver, rank| {
            solver.equals(&outputs[0].shape, tvec![1.to_dim(); rank as usize])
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

impl Op for Sum {
    fn name(&self) -> StaticName {
        "Sum".into()
    }

    op_as_typed_op!();
}

impl EvalOp for Sum {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        Ok(tvec!(
            Tensor::from_shape(&vec![1; inputs[0].rank()], &[sum(values(&inputs[0])?)])?.into()
        ))
    }
}

impl TypedOp for Sum {
    fn output_facts(&self, inputs: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        Ok(tvec!(f32::fact(vec![1; inputs[0].rank()])))
    }

    as_op!();
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn any_count_of_numbers_is_summed(values in prop::collection::vec(-100..100i8, 0..600)) {
            let values = Vec::from_iter(values.into_iter().map(f32::from));
            prop_assert_eq!(super::sum(&values), values.iter().sum::<f32>());
        }
    }
}
