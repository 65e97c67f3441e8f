//! What both networks are made of.

use candle_core::{Result, Tensor};

/// The last row of `weights` is the bias. It goes in as the weight of a constant input, since candle's gradient of a
/// broadcast is slow.
pub fn dense(input: &Tensor, weights: &Tensor) -> Result<Tensor> {
    let ones = Tensor::ones((input.dim(0)?, 1), input.dtype(), input.device())?;
    Tensor::cat(&[input, &ones], 1)?.matmul(weights)
}
