//! Finds the connected parts of a mask.

use std::ops::Range;

use tapsight_data::picture::Size;

/// A box of whole pixels. `right` and `bottom` lie just outside it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Bounds {
    pub fn width(self) -> usize {
        self.right - self.left
    }

    pub fn height(self) -> usize {
        self.bottom - self.top
    }

    pub fn pixels(self) -> usize {
        self.width() * self.height()
    }

    /// The smallest box that holds both.
    pub fn with(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The box with a margin around it, as far as that lies within `size`.
    pub fn grown(self, across: usize, down: usize, size: Size) -> Self {
        Self {
            left: self.left.saturating_sub(across),
            top: self.top.saturating_sub(down),
            right: (self.right + across).min(size.width),
            bottom: (self.bottom + down).min(size.height),
        }
    }

    /// The box without a margin. At least one pixel is left.
    pub fn shrunk(self, across: usize, down: usize) -> Self {
        let across = across.min((self.width() - 1) / 2);
        let down = down.min((self.height() - 1) / 2);
        Self {
            left: self.left + across,
            top: self.top + down,
            right: self.right - across,
            bottom: self.bottom - down,
        }
    }
}

/// A picture whose pixels are either set or not.
pub struct Mask {
    pub size: Size,
    pub pixels: Vec<bool>,
}

/// Set pixels that lie side by side in a row, and the part that they belong to.
struct Run {
    columns: Range<usize>,
    part: usize,
}

/// The parts found so far. When two turn out to touch, one is merged into the other.
#[derive(Default)]
struct Parts {
    bounds: Vec<Bounds>,
    /// For each part, the part that it was merged into, or else itself.
    merged_into: Vec<usize>,
}

impl Parts {
    fn surviving(&mut self, mut part: usize) -> usize {
        while self.merged_into[part] != part {
            // Skipping a link keeps the chains short.
            self.merged_into[part] = self.merged_into[self.merged_into[part]];
            part = self.merged_into[part];
        }
        part
    }

    /// Adds `bounds` to the parts that it touches, which become one. Returns that part.
    fn add(&mut self, bounds: Bounds, mut touched: impl Iterator<Item = usize>) -> usize {
        let Some(first) = touched.next() else {
            self.merged_into.push(self.bounds.len());
            self.bounds.push(bounds);
            return self.bounds.len() - 1;
        };
        let part = self.surviving(first);
        self.bounds[part] = self.bounds[part].with(bounds);
        for other in touched {
            let other = self.surviving(other);
            self.bounds[part] = self.bounds[part].with(self.bounds[other]);
            self.merged_into[other] = part;
        }
        part
    }
}

impl Mask {
    pub fn empty(size: Size) -> Self {
        Self {
            size,
            pixels: vec![false; size.width * size.height],
        }
    }

    pub fn has(&self, x: usize, y: usize) -> bool {
        self.pixels[y * self.size.width + x]
    }

    pub fn has_centre_of(&self, bounds: Bounds) -> bool {
        self.has(
            (bounds.left + bounds.right) / 2,
            (bounds.top + bounds.bottom) / 2,
        )
    }

    pub fn fill(&mut self, bounds: Bounds) {
        for y in bounds.top..bounds.bottom {
            self.pixels[y * self.size.width..][bounds.left..bounds.right].fill(true);
        }
    }

    /// The bounds of each group of set pixels that touch, if only at a corner.
    pub fn components(&self) -> Vec<Bounds> {
        let mut parts = Parts::default();
        let mut above: Vec<Run> = Vec::new();
        for (y, row) in self.pixels.chunks(self.size.width).enumerate() {
            let mut runs = Vec::new();
            let mut right = 0;
            for stretch in row.chunk_by(PartialEq::eq) {
                let left = right;
                right += stretch.len();
                if !stretch[0] {
                    continue;
                }
                let bounds = Bounds {
                    left,
                    top: y,
                    right,
                    bottom: y + 1,
                };
                let first = above.partition_point(|run| run.columns.end < left);
                let touched = above[first..]
                    .iter()
                    .take_while(|run| run.columns.start <= right);
                runs.push(Run {
                    columns: left..right,
                    part: parts.add(bounds, touched.map(|run| run.part)),
                });
            }
            above = runs;
        }
        let surviving = (0..parts.bounds.len()).filter(|&part| parts.merged_into[part] == part);
        surviving.map(|part| parts.bounds[part]).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SIDE: usize = 9;

    /// Clears the part at a pixel by flooding it, and returns its bounds.
    fn flood(pixels: &mut [bool], x: usize, y: usize) -> Option<Bounds> {
        if x >= SIDE || y >= SIDE || !std::mem::take(&mut pixels[y * SIDE + x]) {
            return None;
        }
        let own = Bounds {
            left: x,
            top: y,
            right: x + 1,
            bottom: y + 1,
        };
        let neighbour = |step: usize| {
            flood(
                pixels,
                (x + step % 3).wrapping_sub(1),
                (y + step / 3).wrapping_sub(1),
            )
        };
        Some((0..9).filter_map(neighbour).fold(own, Bounds::with))
    }

    proptest! {
        #[test]
        fn the_parts_are_those_that_flooding_finds(
            mut pixels in prop::collection::vec(prop::bool::weighted(0.35), SIDE * SIDE)
        ) {
            let size = Size { width: SIDE, height: SIDE };
            let found = Mask { size, pixels: pixels.clone() }.components();
            let places = 0..SIDE * SIDE;
            let flooded = Vec::from_iter(places.filter_map(|at| flood(&mut pixels, at % SIDE, at / SIDE)));
            prop_assert_eq!(found.len(), flooded.len());
            prop_assert!(flooded.iter().all(|bounds| found.contains(bounds)));
        }
    }
}
