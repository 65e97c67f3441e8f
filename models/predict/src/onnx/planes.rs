//! The arithmetic of a convolutional network, on stacks of planes: `[channel, row, column]`. The
//! ONNX operators and the trainer both use it.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, ArrayView2, ArrayViewMut2, aview1, s};

use super::lanes::Lanes;

/// How many output values are computed side by side.
const STEP: usize = 32;

/// The rows and columns of a plane.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Plane {
    pub rows: usize,
    pub columns: usize,
}

impl Plane {
    pub fn cells(self) -> usize {
        self.rows * self.columns
    }

    pub fn doubled(self) -> Self {
        Self {
            rows: 2 * self.rows,
            columns: 2 * self.columns,
        }
    }
}

/// A square window that slides over a plane. Each place in it is called a tap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    /// The number of taps along one side.
    pub size: usize,
    pub stride: usize,
    /// The distance between neighbouring taps.
    pub dilation: usize,
    /// The number of zeros that are added at each edge of the plane.
    pub padding: usize,
}

impl Window {
    /// A window that covers one cell.
    pub const CELL: Self = Self::centred(1, 1, 1);

    /// A window of odd size that is padded so that its middle tap passes over the whole plane.
    pub const fn centred(size: usize, stride: usize, dilation: usize) -> Self {
        Self {
            size,
            stride,
            dilation,
            padding: size / 2 * dilation,
        }
    }

    /// The distance from its first tap to its last.
    pub fn reach(self) -> usize {
        (self.size - 1) * self.dilation
    }

    /// The plane that has a cell for each of its positions on `input`.
    pub fn output(self, input: Plane) -> Plane {
        let positions = |cells| (cells + 2 * self.padding - self.reach() - 1) / self.stride + 1;
        Plane {
            rows: positions(input.rows),
            columns: positions(input.columns),
        }
    }
}

/// Input planes, rearranged so that what one tap sees from all the window's positions is one slice.
///
/// To that end each plane is padded, and with a stride of 2 it is dealt into four smaller planes,
/// for the even and odd rows and columns. A slice's rows are `pitch` apart, which is a little more
/// than the output's width.
///
/// For example, a window of 3 with a stride of 2 slides over the padded row `0 a b c d 0`. The row is
/// dealt into `0 b d` and `a c 0`. The first tap sees `0 b`, which begins the first part. The second
/// sees `a c`, which begins the second. The third sees `b d`, which is the first part one step on.
pub struct Taps {
    window: Window,
    input: Plane,
    output: Plane,
    pitch: usize,
    /// The number of values in one of the smaller planes.
    part_length: usize,
    /// Where each tap's slice begins, by channel, row and column of the tap.
    starts: Vec<usize>,
    values: Vec<f32>,
    sums: Vec<f32>,
}

impl Taps {
    pub fn new(window: Window, input: Plane, channels: usize) -> Self {
        let stride = window.stride;
        let output = window.output(input);
        let margin = window.reach() / stride;
        let pitch = output.columns + margin;
        let part_length = (output.rows + margin) * pitch;
        let offsets = || (0..window.size).map(|tap| tap * window.dilation);
        let mut starts = Vec::new();
        for channel in 0..channels {
            for down in offsets() {
                for across in offsets() {
                    let part = (channel * stride + down % stride) * stride + across % stride;
                    starts.push(part * part_length + down / stride * pitch + across / stride);
                }
            }
        }
        Self {
            window,
            input,
            output,
            pitch,
            part_length,
            starts,
            values: vec![0.0; channels * stride * stride * part_length + margin + STEP],
            sums: vec![0.0; (output.rows * pitch).next_multiple_of(STEP)],
        }
    }

    /// Takes in the planes of as many channels as this was made for.
    pub fn fill(&mut self, planes: &[f32]) {
        let stride = self.window.stride;
        let padding = self.window.padding;
        for (index, row) in planes.chunks(self.input.columns).enumerate() {
            let channel = index / self.input.rows;
            let padded_row = index % self.input.rows + padding;
            let row_start = padded_row / stride * self.pitch;
            if row_start >= self.part_length {
                continue;
            }
            for first in 0..stride.min(row.len()) {
                let padded_column = first + padding;
                let part =
                    (channel * stride + padded_row % stride) * stride + padded_column % stride;
                let whole_row =
                    &mut self.values[part * self.part_length + row_start..][..self.pitch];
                let target = &mut whole_row[(padded_column / stride).min(self.pitch)..];
                if stride == 1 {
                    target[..row.len()].copy_from_slice(row);
                } else {
                    for (value, sources) in target.iter_mut().zip(row[first..].chunks(stride)) {
                        *value = sources[0];
                    }
                }
            }
        }
    }

    /// Writes one output plane: `bias` plus the sum of the taps, each times its weight.
    pub fn weigh(&mut self, weights: &[f32], bias: f32, output: &mut [f32]) {
        for (step, sums) in self.sums.as_chunks_mut::<STEP>().0.iter_mut().enumerate() {
            let values = &self.values[step * STEP..];
            let mut lanes = [Lanes::splat(bias); STEP / 4];
            for (&start, &weight) in self.starts.iter().zip(weights) {
                let seen = values[start..start + STEP].as_chunks::<4>().0;
                for index in 0..STEP / 4 {
                    lanes[index] += Lanes::from(seen[index]) * Lanes::splat(weight);
                }
            }
            let fours = sums.as_chunks_mut::<4>().0;
            for index in 0..STEP / 4 {
                fours[index] = lanes[index].to_array();
            }
        }
        let rows = output.chunks_mut(self.output.columns);
        for (row, sums) in rows.zip(self.sums.chunks(self.pitch)) {
            row.copy_from_slice(&sums[..row.len()]);
        }
    }

    /// For each tap, the sum over the window's positions of what the tap sees there times the value
    /// of `output` there. This is the gradient of the tap's weight, if `output` holds slopes.
    pub fn products_with(&self, output: &[f32]) -> impl Iterator<Item = f32> {
        let mut padded = Array1::zeros(self.output.rows * self.pitch);
        let rows = padded.exact_chunks_mut(self.pitch).into_iter();
        for (mut padded_row, row) in rows.zip(output.chunks(self.output.columns)) {
            padded_row.slice_mut(s![..row.len()]).assign(&aview1(row));
        }
        let seen_from =
            move |&start: &usize| aview1(&self.values[start..][..padded.len()]).dot(&padded);
        self.starts.iter().map(seen_from)
    }
}

/// A convolution. The channels of its input and its output are divided into equal groups, and an
/// output channel reads only the input channels of its own group.
pub struct Convolution<'a> {
    pub window: Window,
    pub groups: usize,
    /// By output channel, input channel within the group, row and column.
    pub weights: &'a [f32],
    /// One for each output channel.
    pub biases: &'a [f32],
}

impl Convolution<'_> {
    pub fn apply(&self, input: &[f32], plane: Plane, output: &mut [f32]) {
        if self.window == Window::CELL && self.groups == 1 {
            return self.mix_channels(input, plane.cells(), output);
        }
        let inputs_each = input.len() / plane.cells() / self.groups;
        let outputs_each = self.biases.len() / self.groups;
        let mut taps = Taps::new(self.window, plane, inputs_each);
        let weights = self.weights.chunks(self.weights.len() / self.biases.len());
        let planes = output.chunks_mut(self.window.output(plane).cells());
        let mut channels = planes.zip(weights).zip(self.biases);
        for group in input.chunks(inputs_each * plane.cells()) {
            taps.fill(group);
            for ((output, weights), &bias) in channels.by_ref().take(outputs_each) {
                taps.weigh(weights, bias, output);
            }
        }
    }

    /// With a window of one cell, a convolution is a product of matrices.
    fn mix_channels(&self, input: &[f32], cells: usize, output: &mut [f32]) {
        const SHAPES: &str = "the weights fit the channels";
        let outputs = self.biases.len();
        let inputs = input.len() / cells;
        for (plane, &bias) in output.chunks_mut(cells).zip(self.biases) {
            plane.fill(bias);
        }
        let weights = ArrayView2::from_shape((outputs, inputs), self.weights).expect(SHAPES);
        let input = ArrayView2::from_shape((inputs, cells), input).expect(SHAPES);
        let mut output = ArrayViewMut2::from_shape((outputs, cells), output).expect(SHAPES);
        general_mat_mul(1.0, &weights, &input, 1.0, &mut output);
    }
}

/// Describes doubling a plane's size by linear interpolation. `visit` is called with the index of a
/// cell of the doubled plane, the index of a cell of `plane`, and the weight between the two.
#[inline(always)]
pub fn each_doubling_weight(plane: Plane, mut visit: impl FnMut(usize, usize, f32)) {
    let sources = |index: usize, count: usize| {
        let nearest = index / 2;
        let neighbour = match index % 2 {
            0 => nearest.saturating_sub(1),
            _ => (nearest + 1).min(count - 1),
        };
        [(nearest, 0.75), (neighbour, 0.25)]
    };
    let doubled = plane.doubled();
    for row in 0..doubled.rows {
        for (source_row, row_weight) in sources(row, plane.rows) {
            for column in 0..doubled.columns {
                for (source_column, column_weight) in sources(column, plane.columns) {
                    visit(
                        row * doubled.columns + column,
                        source_row * plane.columns + source_column,
                        row_weight * column_weight,
                    );
                }
            }
        }
    }
}

/// Adds each plane of `input`, at twice its size, to the same plane of `output`.
pub fn add_doubled(input: &[f32], plane: Plane, output: &mut [f32]) {
    let outputs = output.chunks_mut(plane.doubled().cells());
    for (input, output) in input.chunks(plane.cells()).zip(outputs) {
        each_doubling_weight(plane, |to, from, weight| output[to] += weight * input[from]);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// One value of a convolution's output, straight from the definition.
    fn literal(convolution: &Convolution, input: &[f32], plane: Plane, index: usize) -> f32 {
        let window = convolution.window;
        let output = window.output(plane);
        let channel = index / output.cells();
        let inputs_each = input.len() / plane.cells() / convolution.groups;
        let group = channel / (convolution.biases.len() / convolution.groups);
        let taps = window.size * window.size;
        let on_plane = |position: usize, tap: usize, count: usize| {
            let padded = position * window.stride + tap * window.dilation;
            padded.checked_sub(window.padding).filter(|&at| at < count)
        };
        let term = |tap: usize| {
            let output_row = index % output.cells() / output.columns;
            let row = on_plane(output_row, tap % taps / window.size, plane.rows)?;
            let column = on_plane(index % output.columns, tap % window.size, plane.columns)?;
            let source = group * inputs_each + tap / taps;
            let value = input[source * plane.cells() + row * plane.columns + column];
            Some(value * convolution.weights[channel * inputs_each * taps + tap])
        };
        convolution.biases[channel] + (0..inputs_each * taps).filter_map(term).sum::<f32>()
    }

    proptest! {
        #[test]
        fn any_convolution_agrees_with_its_definition(
            (size, stride, dilation, padding) in (1..6usize, 1..5usize, 1..4usize, 0..5usize),
            (rows, columns) in (1..20usize, 1..20usize),
            (groups, inputs_each, outputs_each) in (1..3usize, 1..3usize, 1..3usize),
        ) {
            let window = Window { size, stride, dilation, padding };
            let plane = Plane { rows: rows + window.reach(), columns: columns + window.reach() };
            let numbers = |count: usize| Vec::from_iter((0..count).map(|n| (n * 7 % 11) as f32 - 5.0));
            let input = numbers(groups * inputs_each * plane.cells());
            let convolution = Convolution {
                window,
                groups,
                weights: &numbers(groups * outputs_each * inputs_each * size * size),
                biases: &numbers(groups * outputs_each),
            };
            let mut output = vec![0.0; groups * outputs_each * window.output(plane).cells()];
            convolution.apply(&input, plane, &mut output);
            for (index, value) in output.into_iter().enumerate() {
                prop_assert_eq!(value, literal(&convolution, &input, plane, index));
            }
        }
    }
}
