//! Building blocks that the menu network and the attention mixture share.

use candle_core::{Result, Tensor};

/// A fully connected layer. The last row of `weights` is the bias, which is applied as the weight
/// of a constant input because candle's gradient of a broadcast is slow.
pub fn dense(input: &Tensor, weights: &Tensor) -> Result<Tensor> {
    let ones = Tensor::ones((input.dim(0)?, 1), input.dtype(), input.device())?;
    Tensor::cat(&[input, &ones], 1)?.matmul(weights)
}

/// One of the matrices that are stored one after another in a network's flat list of parameters.
pub trait Matrix: Copy {
    /// The number of rows (inputs) and of columns (outputs).
    fn shape(self) -> (usize, usize);

    /// The matrices that are stored before this one.
    fn earlier(self) -> impl Iterator<Item = Self>;

    fn size(self) -> usize {
        self.shape().0 * self.shape().1
    }

    fn range(self) -> std::ops::Range<usize> {
        let start = self.earlier().map(Self::size).sum();
        start..start + self.size()
    }

    /// Takes this matrix out of the flat list.
    fn of(self, parameters: &Tensor) -> Result<Tensor> {
        parameters
            .narrow(0, self.range().start, self.size())?
            .reshape(self.shape())
    }
}
