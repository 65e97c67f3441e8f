//! ONNX's LSTM as one fused operator. tract's own LSTM runs a small graph for every step, which
//! costs far more than the arithmetic itself.

use tract_onnx::pb::NodeProto;
use tract_onnx::prelude::TractResult;
use tract_onnx::tract_hir::internal::*;

use super::lanes::{Lanes, combine, tanh_of, values};

/// This many gates are summed at a time, which is what fits a processor's vector registers.
const BLOCK: usize = 32;

/// Splits the gates into their four kinds, in ONNX's order: input, output, forget and candidate.
#[inline]
pub fn quarters(gates: &[f32]) -> [&[f32]; 4] {
    let cells = gates.len() / 4;
    std::array::from_fn(|gate| &gates[gate * cells..][..cells])
}

/// Advances one sequence by one step. This turns `gates` from weighted sums into activations,
/// updates `cell`, and writes `hidden`. The number of cells must be a multiple of four.
#[inline]
pub fn step(gates: &mut [f32], cell: &mut [f32], hidden: &mut [f32]) {
    let (switches, candidate) = gates.split_at_mut(3 * cell.len());
    // The first three gates take a sigmoid, which is computed from tanh.
    let half = Lanes::splat(0.5);
    combine(switches, &[0.0], |gate, _| {
        half + half * tanh_of(gate * half)
    });
    combine(candidate, &[0.0], |gate, _| tanh_of(gate));
    let [i, o, f, c] = quarters(gates).map(|gate| gate.as_chunks::<4>().0);
    for (at, (cell, hidden)) in cell
        .as_chunks_mut::<4>()
        .0
        .iter_mut()
        .zip(hidden.as_chunks_mut::<4>().0)
        .enumerate()
    {
        let next =
            Lanes::from(f[at]) * Lanes::from(*cell) + Lanes::from(i[at]) * Lanes::from(c[at]);
        *cell = next.to_array();
        *hidden = (Lanes::from(o[at]) * tanh_of(next)).to_array();
    }
}

/// A forward LSTM with a bias and an initial state, as the trainer writes it.
#[derive(Debug, Clone)]
pub(super) struct Lstm {
    /// The indices of the outputs that the node uses: 0 for every hidden state, 1 for the last
    /// hidden state, and 2 for the last cell state.
    outputs: Vec<usize>,
}

impl Lstm {
    pub fn parse(node: &NodeProto) -> TractResult<Self> {
        // ONNX's inputs are X, W, R, B, `sequence_lens`, `initial_h` and `initial_c`. All except
        // `sequence_lens` must be given.
        let given = node.input.iter().map(|name| !name.is_empty());
        let is_plain = given.eq([true, true, true, true, false, true, true])
            && node
                .attribute
                .iter()
                .all(|attribute| attribute.name == "hidden_size");
        ensure!(
            is_plain && node.output.len() <= 3,
            "expected a plain LSTM with a bias and a first state"
        );
        Ok(Self {
            outputs: (0..node.output.len())
                .filter(|&index| !node.output[index].is_empty())
                .collect(),
        })
    }
}

impl Expansion for Lstm {
    fn name(&self) -> StaticName {
        "LSTM".into()
    }

    fn nboutputs(&self) -> TractResult<usize> {
        Ok(self.outputs.len())
    }

    fn rules<'r, 'p: 'r, 's: 'r>(
        &'s self,
        solver: &mut Solver<'r>,
        inputs: &'p [TensorProxy],
        outputs: &'p [TensorProxy],
    ) -> InferenceResult {
        for (output, &which) in outputs.iter().zip(&self.outputs) {
            solver.equals(&output.datum_type, f32::datum_type())?;
            solver.given_2(
                &inputs[0].shape,
                &inputs[4].shape,
                move |solver, input, state| {
                    let steps = input.into_iter().take(usize::from(which == 0));
                    solver.equals(&output.shape, steps.chain(state).collect::<TVec<_>>())
                },
            )?;
        }
        Ok(())
    }

    fn wire(
        &self,
        name: &str,
        model: &mut TypedModel,
        inputs: &[OutletId],
    ) -> TractResult<TVec<OutletId>> {
        let constant = |index: usize| -> TractResult<_> {
            let tensor = model
                .outlet_fact(inputs[index])?
                .konst
                .as_ref()
                .context("an LSTM's weights must be constant")?;
            Ok((tensor.shape().to_vec(), values(tensor)?.to_vec()))
        };
        let (shape, input) = constant(1)?;
        let (recurrent_shape, recurrent) = constant(2)?;
        let (_, bias) = constant(3)?;
        let &[1, gates, features] = shape.as_slice() else {
            bail!("an LSTM's weights have the wrong shape")
        };
        let cells = gates / 4;
        let fits = recurrent_shape == [1, gates, cells] && bias.len() == 2 * gates && features > 0;
        ensure!(
            fits && gates > 0 && gates.is_multiple_of(BLOCK),
            "expected an LSTM with a multiple of 8 cells"
        );
        let weight = |gate: usize, row: usize| match row {
            0 => bias[gate] + bias[gates + gate],
            _ if row <= features => input[gate * features + row - 1],
            _ => recurrent[gate * cells + row - 1 - features],
        };
        let block = |first| {
            (0..1 + features + cells).map(move |row| {
                std::array::from_fn(|four| {
                    Lanes::from([0, 1, 2, 3].map(|lane| weight(first + 4 * four + lane, row)))
                })
            })
        };
        let fused = Fused {
            features,
            cells,
            weights: (0..gates).step_by(BLOCK).flat_map(block).collect(),
        };
        let all = model.wire_node(name, fused, &[inputs[0], inputs[4], inputs[5]])?;
        Ok(self.outputs.iter().map(|&which| all[which]).collect())
    }
}

/// The operator that runs the LSTM, with its weights rearranged for SIMD.
#[derive(Debug, Clone, PartialEq)]
struct Fused {
    features: usize,
    cells: usize,
    /// For each block of gates: a row for the bias, one for each feature, and one for each cell.
    weights: Arc<[[Lanes; BLOCK / 4]]>,
}

impl Eq for Fused {}

impl Op for Fused {
    fn name(&self) -> StaticName {
        "FusedLstm".into()
    }

    op_as_typed_op!();
}

impl EvalOp for Fused {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        let steps = inputs[0].shape()[0];
        let state = inputs[1].shape();
        let mut hidden = values(&inputs[1])?.to_vec();
        let mut cell = values(&inputs[2])?.to_vec();
        let mut all = Vec::with_capacity(steps * hidden.len());
        let mut gates = vec![[[0.0; 4]; BLOCK / 4]; 4 * self.cells / BLOCK];
        for of_step in values(&inputs[0])?.chunks_exact(state[1] * self.features) {
            let states = hidden
                .chunks_exact_mut(self.cells)
                .zip(cell.chunks_exact_mut(self.cells));
            for (input, (hidden, cell)) in of_step.chunks_exact(self.features).zip(states) {
                for (gates, rows) in gates
                    .iter_mut()
                    .zip(self.weights.chunks_exact(1 + self.features + self.cells))
                {
                    let mut sums = rows[0];
                    for (values, rows) in
                        [(input, &rows[1..]), (&*hidden, &rows[1 + self.features..])]
                    {
                        for (value, row) in values.iter().zip(rows) {
                            let value = Lanes::splat(*value);
                            sums.iter_mut()
                                .zip(row)
                                .for_each(|(sum, &weight)| *sum += value * weight);
                        }
                    }
                    *gates = sums.map(Lanes::to_array);
                }
                step(gates.as_flattened_mut().as_flattened_mut(), cell, hidden);
            }
            all.extend_from_slice(&hidden);
        }
        let outputs = [
            (&[&[steps], state].concat()[..], all),
            (state, hidden),
            (state, cell),
        ]
        .map(|(shape, values)| Tensor::from_shape(shape, &values));
        outputs
            .into_iter()
            .map(|tensor| Ok(tensor?.into()))
            .collect()
    }
}

impl TypedOp for Fused {
    fn output_facts(&self, inputs: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        let (Some(&[steps, sequences, features]), Some(state)) =
            (inputs[0].shape.as_concrete(), inputs[1].shape.as_concrete())
        else {
            bail!("an LSTM's input has the wrong shape")
        };
        let fits = sequences > 0
            && features == self.features
            && state == [1, sequences, self.cells]
            && inputs[2].shape == inputs[1].shape;
        ensure!(fits, "an LSTM's inputs do not fit its weights");
        Ok(tvec!(
            f32::fact([steps, 1, sequences, self.cells]),
            f32::fact(state),
            f32::fact(state)
        ))
    }

    as_op!();
}
