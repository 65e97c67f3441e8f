//! An LSTM's loop over time as one operation with its own backward pass.
//!
//! If the loop is built from candle's operations, every step makes a dozen small tensors in each
//! pass, which is several times too slow (see `docs/performance.md`). candle still differentiates
//! everything around the loop.

use std::sync::{Arc, OnceLock};

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, Array3, ArrayView2, ArrayView3, Axis, s};
use tapsight_predict::onnx::lanes::tanh;
use tapsight_predict::onnx::lstm::{self, quarters};

/// An LSTM's hidden state and cell state, each with the shape `[sequence, cell]`.
#[derive(Clone)]
pub struct State {
    hidden: Array2<f32>,
    cell: Array2<f32>,
}

impl State {
    pub fn zeros(sequences: usize, cells: usize) -> Self {
        Self {
            hidden: Array2::zeros((sequences, cells)),
            cell: Array2::zeros((sequences, cells)),
        }
    }
}

/// Runs the LSTM from `state`, which it advances, and returns the hidden states as
/// `[step, sequence, cell]`.
///
/// `inputs` has the shape `[step, sequence, 4 x cell]`, and holds the input's contribution to the
/// gates in ONNX's order: input, output, forget and candidate. `recurrent` has the shape
/// `[cell, 4 x cell]`.
pub fn run(inputs: &Tensor, recurrent: &Tensor, state: &mut State) -> Result<Tensor> {
    let trace = Arc::new(OnceLock::new());
    let output = inputs.contiguous()?.apply_op2(
        &recurrent.contiguous()?,
        Loop {
            start: state.clone(),
            trace: trace.clone(),
        },
    )?;
    if let Some(Trace { hidden, cell, .. }) = trace.get() {
        *state = State {
            hidden: hidden.slice(s![-1, .., ..]).to_owned(),
            cell: cell.slice(s![-1, .., ..]).to_owned(),
        };
    }
    Ok(output)
}

struct Loop {
    start: State,
    trace: Arc<OnceLock<Trace>>,
}

/// The values from the forward pass that the backward pass needs. `hidden` and `cell` begin with
/// the state before the first step.
struct Trace {
    gates: Array3<f32>,
    hidden: Array3<f32>,
    cell: Array3<f32>,
}

fn flat<D: ndarray::Dimension>(view: ndarray::ArrayViewMut<'_, f32, D>) -> &mut [f32] {
    view.into_slice()
        .expect("steps and sequences are the outer axes")
}

impl CustomOp2 for Loop {
    fn name(&self) -> &'static str {
        "lstm"
    }

    fn cpu_fwd(
        &self,
        inputs: &CpuStorage,
        layout: &Layout,
        recurrent: &CpuStorage,
        recurrent_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (steps, sequences, width) = layout.shape().dims3()?;
        let cells = width / 4;
        let inputs = ArrayView3::from_shape(
            (steps, sequences, width),
            &inputs.as_slice::<f32>()?[layout.start_offset()..],
        );
        let recurrent = ArrayView2::from_shape(
            (cells, width),
            &recurrent.as_slice::<f32>()?[recurrent_layout.start_offset()..],
        );
        let mut gates = inputs.map_err(candle_core::Error::wrap)?.to_owned();
        let recurrent = recurrent.map_err(candle_core::Error::wrap)?;
        let mut hidden = Array3::zeros((steps + 1, sequences, cells));
        let mut cell = hidden.clone();
        hidden.index_axis_mut(Axis(0), 0).assign(&self.start.hidden);
        cell.index_axis_mut(Axis(0), 0).assign(&self.start.cell);
        for (step, mut gates) in gates.outer_iter_mut().enumerate() {
            general_mat_mul(
                1.0,
                &hidden.index_axis(Axis(0), step),
                &recurrent,
                1.0,
                &mut gates,
            );
            let (before, after) = cell.multi_slice_mut((s![step, .., ..], s![step + 1, .., ..]));
            let states = flat(before)
                .chunks_exact(cells)
                .zip(flat(after).chunks_exact_mut(cells));
            let outputs = flat(hidden.index_axis_mut(Axis(0), step + 1)).chunks_exact_mut(cells);
            for ((gates, (before, after)), output) in
                flat(gates).chunks_exact_mut(width).zip(states).zip(outputs)
            {
                after.copy_from_slice(before);
                lstm::step(gates, after, output);
            }
        }
        let output = flat(hidden.slice_mut(s![1.., .., ..])).to_vec();
        self.trace.get_or_init(|| Trace {
            gates,
            hidden,
            cell,
        });
        Ok((CpuStorage::F32(output), (steps, sequences, cells).into()))
    }

    /// Backpropagation through time. `outer` is the gradient of the loss with respect to the
    /// output, and each `by_x` is its gradient with respect to `x`.
    fn bwd(
        &self,
        inputs: &Tensor,
        recurrent: &Tensor,
        _: &Tensor,
        outer: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let trace = self.trace.get().expect("the forward pass comes first");
        let (steps, sequences, width) = trace.gates.dim();
        let cells = width / 4;
        let weights = Array2::from_shape_vec((cells, width), recurrent.flatten_all()?.to_vec1()?)
            .map_err(candle_core::Error::wrap)?;
        let outer: Vec<f32> = outer.flatten_all()?.to_vec1()?;
        let [gates, cell, hidden] = [&trace.gates, &trace.cell, &trace.hidden]
            .map(|all| all.as_slice().expect("made in standard order"));
        let mut by_gates = Array3::zeros((steps, sequences, width));
        let mut by = State::zeros(sequences, cells);
        for (step, mut by_gates) in by_gates.outer_iter_mut().enumerate().rev() {
            let states = flat(by.hidden.view_mut())
                .chunks_exact(cells)
                .zip(flat(by.cell.view_mut()).chunks_exact_mut(cells));
            let rows = flat(by_gates.view_mut())
                .chunks_exact_mut(width)
                .zip(states);
            for (row, (by_gates, (by_hidden, by_cell))) in (step * sequences..).zip(rows) {
                let [i, o, f, c] = quarters(&gates[row * width..][..width]);
                let [outer, before, after] = [
                    &outer[row * cells..],
                    &cell[row * cells..],
                    &cell[(row + sequences) * cells..],
                ]
                .map(|rest| &rest[..cells]);
                let (front, back) = by_gates.split_at_mut(2 * cells);
                let (by_i, by_o) = front.split_at_mut(cells);
                let (by_f, by_c) = back.split_at_mut(cells);
                for k in 0..cells {
                    let by_output = outer[k] + by_hidden[k];
                    let squashed = tanh(after[k]);
                    let by_after = by_cell[k] + by_output * o[k] * (1.0 - squashed * squashed);
                    by_i[k] = by_after * c[k] * i[k] * (1.0 - i[k]);
                    by_o[k] = by_output * squashed * o[k] * (1.0 - o[k]);
                    by_f[k] = by_after * before[k] * f[k] * (1.0 - f[k]);
                    by_c[k] = by_after * i[k] * (1.0 - c[k] * c[k]);
                    // A gradient that dies away over many steps would become denormal, which
                    // processors handle slowly.
                    by_cell[k] = if by_after.abs() < 1e-20 {
                        0.0
                    } else {
                        by_after * f[k]
                    };
                }
            }
            general_mat_mul(1.0, &by_gates, &weights.t(), 0.0, &mut by.hidden);
        }
        let by_gates = by_gates
            .into_shape_with_order((steps * sequences, width))
            .map_err(candle_core::Error::wrap)?;
        let earlier = ArrayView2::from_shape((steps * sequences, cells), hidden)
            .map_err(candle_core::Error::wrap)?;
        let by_recurrent = Tensor::from_iter(earlier.t().dot(&by_gates), inputs.device())?
            .reshape(recurrent.shape())?;
        Ok((
            Some(Tensor::from_vec(
                by_gates.into_raw_vec_and_offset().0,
                inputs.shape(),
                inputs.device(),
            )?),
            Some(by_recurrent),
        ))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use candle_core::{Device, Var};

    use super::*;

    /// The same loop from candle's own operations.
    fn literal(inputs: &[Tensor], recurrent: &Tensor) -> Result<Tensor> {
        let mut hidden = Tensor::zeros(
            (inputs[0].dim(0)?, recurrent.dim(0)?),
            recurrent.dtype(),
            &Device::Cpu,
        )?;
        let mut cell = hidden.clone();
        let mut outputs = Vec::new();
        for input in inputs {
            let gates = (input + hidden.matmul(recurrent)?)?.chunk(4, 1)?;
            let switch = |gate: usize| (gates[gate].neg()?.exp()? + 1.0)?.recip();
            cell = ((switch(2)? * cell)? + (switch(0)? * gates[3].tanh()?)?)?;
            hidden = (switch(1)? * cell.tanh()?)?;
            outputs.push(hidden.clone());
        }
        Tensor::stack(&outputs, 0)
    }

    fn wavy(shape: &[usize], amplitude: f32) -> Var {
        let values =
            (0..shape.iter().product()).map(|index: usize| amplitude * (index as f32 * 1.7).sin());
        Var::from_vec(values.collect(), shape, &Device::Cpu).unwrap()
    }

    fn values(tensor: &Tensor) -> Vec<f32> {
        tensor.flatten_all().unwrap().to_vec1().unwrap()
    }

    #[test]
    fn tanh_is_within_a_millionth() {
        for x in (-2000..2000).map(|step| step as f32 / 100.0) {
            assert!((tanh(x) - x.tanh()).abs() < 1e-6, "{x}");
        }
    }

    #[test]
    fn outputs_and_gradients_equal_candles_and_finite_differences() {
        let inputs = wavy(&[6, 2, 16], 1.5);
        let recurrent = wavy(&[4, 16], 0.8);
        let weights = wavy(&[6, 2, 4], 1.0);
        let loss =
            |output: Result<Tensor>| (output.unwrap() * &*weights).unwrap().sum_all().unwrap();
        let fused = |inputs: &Tensor, recurrent: &Tensor| {
            loss(run(inputs, recurrent, &mut State::zeros(2, 4)))
        };
        let steps: Vec<Tensor> = (0..6).map(|step| inputs.get(step).unwrap()).collect();
        let fast = fused(&inputs, &recurrent);
        let reference = loss(literal(&steps, &recurrent));
        assert!((values(&fast)[0] - values(&reference)[0]).abs() < 1e-5);
        let fast = fast.backward().unwrap();
        let reference = reference.backward().unwrap();
        for variable in [&inputs, &recurrent] {
            let original = values(variable);
            let expected = values(reference.get(variable).unwrap());
            for (index, gradient) in values(fast.get(variable).unwrap()).into_iter().enumerate() {
                let [up, down, _] = [0.01, -0.01, 0.0].map(|change| {
                    let mut moved = original.clone();
                    moved[index] += change;
                    variable
                        .set(&Tensor::from_vec(moved, variable.shape(), &Device::Cpu).unwrap())
                        .unwrap();
                    values(&fused(&inputs, &recurrent))[0]
                });
                assert!(
                    (gradient - expected[index]).abs() < 1e-5
                        && (gradient - (up - down) / 0.02).abs() < 1e-3,
                    "{index}"
                );
            }
        }
    }

    #[test]
    #[ignore = "a benchmark"]
    fn benchmark_the_loop_against_candles_operations() {
        let inputs = wavy(&[144, 8, 128], 1.0);
        let recurrent = wavy(&[32, 128], 0.1);
        let steps: Vec<Var> = (0..144).map(|_| wavy(&[8, 128], 1.0)).collect();
        let steps: Vec<Tensor> = steps.iter().map(|step| step.as_tensor().clone()).collect();
        let rate = |pass: &dyn Fn() -> Result<Tensor>| {
            let start = Instant::now();
            (0..50).for_each(|_| drop(pass().unwrap().sum_all().unwrap().backward().unwrap()));
            50.0 * 144.0 * 8.0 / start.elapsed().as_secs_f64()
        };
        let fused = rate(&|| run(&inputs, &recurrent, &mut State::zeros(8, 32)));
        let plain = rate(&|| literal(&steps, &recurrent));
        println!(
            "predictor loop, forward and back, one core: {fused:.0} trials/s fused, {plain:.0} \
             from candle's operations"
        );
        assert!(fused > plain);
    }
}
