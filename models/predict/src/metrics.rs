//! The papers' measures of fit.

use ndarray::ArrayView2;

/// R² of `(observed, predicted)` pairs (Li et al., Eq. 2), or `None` if the observations do not
/// vary.
pub fn r_squared(pairs: &[(f64, f64)]) -> Option<f64> {
    let mean = pairs.iter().map(|pair| pair.0).sum::<f64>() / pairs.len() as f64;
    let total: f64 = pairs
        .iter()
        .map(|(observed, _)| (observed - mean).powi(2))
        .sum();
    let error: f64 = pairs
        .iter()
        .map(|(observed, predicted)| (observed - predicted).powi(2))
        .sum();
    (total > 0.0).then(|| 1.0 - error / total)
}

/// The terms that one pair adds to the sums for a correlation. `origin` is one of the pairs.
/// Measuring from it keeps a large mean from costing precision, and makes a constant's sums exactly
/// 0.
fn moments((x, y): (f64, f64), origin: (f64, f64)) -> [f64; 6] {
    let x = x - origin.0;
    let y = y - origin.1;
    [1.0, x, y, x * x, y * y, x * y]
}

fn add<const N: usize>(sums: [f64; N], terms: [f64; N]) -> [f64; N] {
    std::array::from_fn(|index| sums[index] + terms[index])
}

/// The correlation from the count of pairs and the sums of their values, squares and products.
pub(crate) fn pearson([count, x, y, xx, yy, xy]: [f64; 6]) -> Option<f64> {
    let spread = ((xx - x * x / count) * (yy - y * y / count)).sqrt();
    (spread > 0.0).then(|| (xy - x * y / count) / spread)
}

/// Pearson's correlation, or `None` if either side does not vary.
pub fn correlation(pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let mut pairs = pairs.peekable();
    let origin = *pairs.peek()?;
    pearson(pairs.map(|pair| moments(pair, origin)).fold([0.0; 6], add))
}

/// Applies `terms` to the two maps' values at each cell, and sums the results. Four partial sums
/// run side by side, so that an addition need not wait for the one before it.
fn sums<const N: usize>(
    maps: [ArrayView2<f32>; 2],
    terms: impl Fn((f64, f64)) -> [f64; N],
) -> [f64; N] {
    let maps = maps.each_ref().map(|map| map.as_standard_layout());
    let [(a, a_rest), (b, b_rest)] = maps
        .each_ref()
        .map(|map| map.as_slice().unwrap_or_default().as_chunks::<4>());
    let mut lanes = [[0.0; 4]; N];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..4 {
            lanes
                .iter_mut()
                .zip(terms((a[lane].into(), b[lane].into())))
                .for_each(|(sums, term)| sums[lane] += term);
        }
    }
    let rest = a_rest
        .iter()
        .zip(b_rest)
        .map(|(&a, &b)| terms((a.into(), b.into())));
    rest.fold(lanes.map(|sums| sums.iter().sum()), add)
}

/// A `(row, column)` of a map.
pub type Cell = (usize, usize);

/// Normalised scan-path saliency: the mean of the standardised map at the fixated cells. A flat map
/// scores 0.
pub fn nss(map: ArrayView2<f32>, fixated: &[Cell]) -> f64 {
    let cells = map.len() as f64;
    let origin = f64::from(map[fixated[0]]);
    let [sum, squares] = sums([map; 2], |(value, _)| {
        [value - origin, (value - origin).powi(2)]
    });
    let mean = origin + sum / cells;
    let deviation = (squares / cells - (sum / cells).powi(2)).max(0.0).sqrt();
    // Rounding leaves a flat map a trace of variance.
    if deviation <= 1e-6 * mean.abs() {
        return 0.0;
    }
    fixated
        .iter()
        .map(|&cell| (f64::from(map[cell]) - mean) / deviation)
        .sum::<f64>()
        / fixated.len() as f64
}

/// Two variants of the area under the ROC curve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Auc {
    /// Judd's variant, which has thresholds only at the fixated values, and takes the cells that
    /// were not fixated as the negatives.
    pub judd: f64,
    /// Borji's variant, which uses every threshold, and takes cells drawn uniformly as the
    /// negatives. We compute the limit of that sampling exactly, so the score has no noise.
    pub borji: f64,
}

/// Returns a function that counts how many of `thresholds` lie above a value. The thresholds must
/// be in descending order. A table of bins spares most values a binary search.
fn ranking(thresholds: &[f32]) -> impl Fn(f32) -> usize {
    let highest = thresholds[0];
    let bins = 16 * thresholds.len() as u32;
    let lowest = thresholds[thresholds.len() - 1];
    let last = bins as f32;
    // Most of a map's values are low, so the bins are narrowest at the low end.
    let bin = move |value: f32| {
        (last * ((value - lowest) / (highest - lowest)).sqrt()).min(last) as u32 as usize
    };
    // For each bin, the number of thresholds in that bin or a higher one.
    let mut from = vec![0; bins as usize + 2];
    thresholds
        .iter()
        .for_each(|&threshold| from[bin(threshold)] += 1);
    (0..=bins as usize)
        .rev()
        .for_each(|bin| from[bin] += from[bin + 1]);
    move |value| {
        let first = from[bin(value) + 1];
        let end = from[bin(value)];
        first + thresholds[first..end].partition_point(|&threshold| threshold > value)
    }
}

/// How well the map separates the fixated cells from others. A flat map scores 0.5 on both
/// variants.
pub fn auc(map: ArrayView2<f32>, fixated: &[Cell]) -> Auc {
    let mut values: Vec<f32> = fixated.iter().map(|&cell| map[cell]).collect();
    values.sort_unstable_by(|a, b| b.total_cmp(a));
    let (thresholds, hits): (Vec<f32>, Vec<f64>) = values
        .chunk_by(|a, b| a == b)
        .map(|equal| (equal[0], equal.len() as f64))
        .unzip();
    // For each threshold, from the highest: how many cells lie between it and the previous
    // threshold, and how many equal it.
    let mut counts = vec![[0.0; 2]; thresholds.len()];
    let lowest = thresholds[thresholds.len() - 1];
    let rank = ranking(&thresholds);
    if thresholds.len() == 1 {
        let lowest = f64::from(lowest);
        counts[0] = sums([map; 2], |(value, _)| {
            [value > lowest, value == lowest].map(f64::from)
        });
    } else {
        map.iter()
            .filter(|&&value| value >= lowest)
            .for_each(|&value| {
                let rank = rank(value);
                counts[rank][usize::from(value == thresholds[rank])] += 1.0;
            });
    }
    let mut distinct = fixated.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    // For each threshold, how many of the cells that equal it were fixated.
    let mut taken = vec![0.0; thresholds.len()];
    distinct
        .iter()
        .for_each(|&cell| taken[rank(map[cell])] += 1.0);

    let cells = map.len() as f64;
    let fixations = fixated.len() as f64;
    let others = (cells - distinct.len() as f64).max(1.0);
    let mut above = 0.0;
    let mut borji = 0.0;
    let mut judd = 0.0;
    let mut hit_rate = 0.0;
    let mut false_rate = 0.0;
    for (([between, equal], hits), taken) in counts.into_iter().zip(hits).zip(taken) {
        borji += hits / fixations * (1.0 - (above + between + equal / 2.0) / cells);
        above += between + equal;
        let across = (between + equal - taken) / others;
        let up = hits / fixations;
        judd += across * (hit_rate + up / 2.0);
        false_rate += across;
        hit_rate += up;
    }
    Auc {
        judd: judd + 1.0 - false_rate,
        borji,
    }
}

/// The linear correlation of two maps. A flat map scores 0.
pub fn cc(map: ArrayView2<f32>, truth: ArrayView2<f32>) -> f64 {
    let origin = (map[(0, 0)].into(), truth[(0, 0)].into());
    pearson(sums([map.view(), truth.view()], |pair| {
        moments(pair, origin)
    }))
    .unwrap_or(0.0)
}

/// The overlap of two maps, once each is scaled to sum to 1. A map with negative values is first
/// raised so that its lowest value is 0.
pub fn similarity(map: ArrayView2<f32>, truth: ArrayView2<f32>) -> f64 {
    let density = |map: ArrayView2<f32>| {
        let [sum, below] = sums([map; 2], |(value, _)| {
            [value, if value < 0.0 { value } else { 0.0 }]
        });
        let floor = if below < 0.0 {
            map.fold(0.0, |floor: f32, &value| floor.min(value))
        } else {
            0.0
        };
        let cells = map.len() as f64;
        let floor = f64::from(floor);
        let total = sum - floor * cells;
        let (scale, level) = if total > 0.0 {
            (1.0 / total, 0.0)
        } else {
            (0.0, 1.0 / cells)
        };
        move |value: f64| (value - floor) * scale + level
    };
    let predicted = density(map);
    let observed = density(truth);
    sums([map.view(), truth.view()], |(a, b)| {
        [if predicted(a) < observed(b) {
            predicted(a)
        } else {
            observed(b)
        }]
    })[0]
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, array};

    use super::*;

    proptest::proptest! {
        #[test]
        fn ranks_equal_a_plain_count(
            values in proptest::collection::btree_set(-300..300i16, 1..40),
            above in 0..700i16
        ) {
            let thresholds =
                Vec::from_iter(values.iter().rev().map(|&value| f32::from(value).powi(3)));
            let value = f32::from(values.first().unwrap() + above).powi(3);
            assert_eq!(
                ranking(&thresholds)(value),
                thresholds.iter().filter(|&&threshold| threshold > value).count()
            );
        }
    }

    #[test]
    fn r_squared_matches_a_worked_answer() {
        assert_eq!(r_squared(&[(1.0, 1.5), (2.0, 2.0), (3.0, 2.5)]), Some(0.75));
        assert_eq!(r_squared(&[(1.0, 1.0)]), None);
    }

    #[test]
    fn nss_matches_a_worked_answer() {
        let map = array![[4.0, 0.0], [0.0, 0.0]];
        assert!((nss(map.view(), &[(0, 0)]) - 3f64.sqrt()).abs() < 1e-12);
        assert!((nss(map.view(), &[(0, 0), (1, 1)]) - 1.0 / 3f64.sqrt()).abs() < 1e-12);
        assert_eq!(nss(Array2::from_elem((7, 9), 0.1).view(), &[(3, 3)]), 0.0);
    }
}
