//! What both networks are made of.

use candle_core::{Result, Tensor};

/// The last row of `weights` is the bias. It goes in as the weight of a constant input, since
/// candle's gradient of a broadcast is slow.
pub fn dense(input: &Tensor, weights: &Tensor) -> Result<Tensor> {
    let ones = Tensor::ones((input.dim(0)?, 1), input.dtype(), input.device())?;
    Tensor::cat(&[input, &ones], 1)?.matmul(weights)
}

/// One of the matrices that lie in turn in a network's flat list of parameters.
pub trait Matrix: Copy {
    /// Inputs by outputs.
    fn shape(self) -> (usize, usize);

    /// Those that lie before it.
    fn earlier(self) -> impl Iterator<Item = Self>;

    fn size(self) -> usize {
        self.shape().0 * self.shape().1
    }

    fn range(self) -> std::ops::Range<usize> {
        let start = self.earlier().map(Self::size).sum();
        start..start + self.size()
    }

    fn of(self, parameters: &Tensor) -> Result<Tensor> {
        parameters
            .narrow(0, self.range().start, self.size())?
            .reshape(self.shape())
    }
}
