//! Arithmetic on four numbers at a time (SIMD). The browser's build is optimised for size, so the
//! compiler does not vectorise any loop by itself.

use std::ops::{Add, Div, Mul};

use tract_onnx::prelude::{Tensor, TractResult};

pub use wide::f32x4 as Lanes;

/// Beyond this, tanh is 1 to within an `f32`.
const TANH_RANGE: f32 = 9.0;

/// Approximates tanh. This evaluates the continued fraction x / (1 + x² / (3 + x² / (5 + ...))) at
/// half the argument, and then applies the double-angle formula.
#[inline(always)]
fn fraction<T: Copy + From<f32> + Add<Output = T> + Mul<Output = T> + Div<Output = T>>(x: T) -> T {
    let x = x * T::from(0.5);
    let n = T::from;
    let x2 = x * x;
    let above = x * (n(135_135.0) + x2 * (n(17_325.0) + x2 * (n(378.0) + x2)));
    let below = n(135_135.0) + x2 * (n(62_370.0) + x2 * (n(3150.0) + x2 * n(28.0)));
    n(2.0) * above * below / (above * above + below * below)
}

/// A tanh that is within 1e-6 of the standard library's, and several times as fast.
#[inline]
pub fn tanh(x: f32) -> f32 {
    fraction(x.clamp(-TANH_RANGE, TANH_RANGE))
}

/// [`tanh`] of four numbers at once.
#[inline(always)]
pub fn tanh_of(x: Lanes) -> Lanes {
    fraction(
        x.fast_max(Lanes::splat(-TANH_RANGE))
            .fast_min(Lanes::splat(TANH_RANGE)),
    )
}

/// Replaces each of `values` with `change(value, other)`, where `other` has the same index in
/// `others`. If `others` has only one number, that number is used for every value.
#[inline(always)]
pub fn combine(values: &mut [f32], others: &[f32], change: impl Fn(Lanes, Lanes) -> Lanes) {
    let (whole, rest) = values.as_chunks_mut::<4>();
    if let &[other] = others {
        whole
            .iter_mut()
            .for_each(|four| *four = change((*four).into(), other.into()).to_array());
    } else {
        whole
            .iter_mut()
            .zip(others.as_chunks::<4>().0)
            .for_each(|(four, &others)| *four = change((*four).into(), others.into()).to_array());
    }
    for (value, &other) in rest.iter_mut().rev().zip(others.iter().rev().cycle()) {
        *value = change((*value).into(), other.into()).to_array()[0];
    }
}

pub(super) fn values(tensor: &Tensor) -> TractResult<&[f32]> {
    tensor.try_as_plain_ram()?.as_slice()
}
