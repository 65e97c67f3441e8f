//! The papers' measures of fit.

use ndarray::ArrayView2;

/// R² of `(observed, predicted)` pairs (Li et al., Eq. 2). None where the observations do not vary.
pub fn r_squared(pairs: &[(f64, f64)]) -> Option<f64> {
    let mean = pairs.iter().map(|pair| pair.0).sum::<f64>() / pairs.len() as f64;
    let total: f64 = pairs.iter().map(|(observed, _)| (observed - mean).powi(2)).sum();
    let error: f64 = pairs.iter().map(|(observed, predicted)| (observed - predicted).powi(2)).sum();
    (total > 0.0).then(|| 1.0 - error / total)
}

/// Pearson's. None where either side does not vary.
pub fn correlation(pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let mut pairs = pairs.peekable();
    // Sums around the first pair lose no precision to a large mean, and are exactly 0 for a constant.
    let origin = *pairs.peek()?;
    let sums = pairs
        .map(|(x, y)| (x - origin.0, y - origin.1))
        .fold([0.0; 6], |[n, a, b, aa, bb, ab], (x, y)| [n + 1.0, a + x, b + y, aa + x * x, bb + y * y, ab + x * y]);
    let [count, x, y, xx, yy, xy] = sums;
    let spread = ((xx - x * x / count) * (yy - y * y / count)).sqrt();
    (spread > 0.0).then(|| (xy - x * y / count) / spread)
}

/// A `(row, column)` of a map.
pub type Cell = (usize, usize);

/// Normalised scan-path saliency: the mean of the standardised map at the fixated cells. A flat map scores 0.
pub fn nss(map: ArrayView2<f32>, fixated: &[Cell]) -> f64 {
    let (cells, origin) = (map.len() as f64, f64::from(map[fixated[0]]));
    let (sum, squares) = map.fold((0.0, 0.0), |(sum, squares), &value| {
        let value = f64::from(value) - origin;
        (sum + value, squares + value * value)
    });
    let (mean, deviation) = (origin + sum / cells, (squares / cells - (sum / cells).powi(2)).max(0.0).sqrt());
    // Rounding leaves a flat map a trace of variance.
    if deviation <= 1e-6 * mean.abs() {
        return 0.0;
    }
    fixated.iter().map(|&cell| (f64::from(map[cell]) - mean) / deviation).sum::<f64>() / fixated.len() as f64
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Auc {
    /// Thresholds at the fixated values only, against the cells that were not fixated.
    pub judd: f64,
    /// Every threshold, against cells drawn uniformly. This is the limit of Borji's sampling, so it has no noise.
    pub borji: f64,
}

/// A flat map scores 0.5 on both.
pub fn auc(map: ArrayView2<f32>, fixated: &[Cell]) -> Auc {
    let mut values: Vec<f32> = fixated.iter().map(|&cell| map[cell]).collect();
    values.sort_unstable_by(|a, b| b.total_cmp(a));
    let (thresholds, hits): (Vec<f32>, Vec<f64>) =
        values.chunk_by(|a, b| a == b).map(|equal| (equal[0], equal.len() as f64)).unzip();
    // For each threshold, from the highest: the cells between it and the one before, and the cells equal to it.
    let mut counts = vec![[0.0; 2]; thresholds.len()];
    let lowest = thresholds[thresholds.len() - 1];
    let rank = |value: f32| thresholds.partition_point(|&threshold| threshold > value);
    map.iter().filter(|&&value| value >= lowest).for_each(|&value| {
        let rank = rank(value);
        counts[rank][usize::from(value == thresholds[rank])] += 1.0;
    });
    let mut distinct = fixated.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    let mut taken = vec![0.0; thresholds.len()];
    distinct.iter().for_each(|&cell| taken[rank(map[cell])] += 1.0);

    let (cells, fixations) = (map.len() as f64, fixated.len() as f64);
    let others = (cells - distinct.len() as f64).max(1.0);
    let (mut above, mut borji, mut judd, mut hit_rate, mut false_rate) = (0.0, 0.0, 0.0, 0.0, 0.0);
    for (([between, equal], hits), taken) in counts.into_iter().zip(hits).zip(taken) {
        borji += hits / fixations * (1.0 - (above + between + equal / 2.0) / cells);
        above += between + equal;
        let (across, up) = ((between + equal - taken) / others, hits / fixations);
        judd += across * (hit_rate + up / 2.0);
        (false_rate, hit_rate) = (false_rate + across, hit_rate + up);
    }
    Auc { judd: judd + 1.0 - false_rate, borji }
}

/// The linear correlation of two maps. A flat map scores 0.
pub fn cc(map: ArrayView2<f32>, truth: ArrayView2<f32>) -> f64 {
    correlation(map.iter().zip(truth).map(|(&a, &b)| (a.into(), b.into()))).unwrap_or(0.0)
}

/// The overlap of two maps as distributions. One with values below 0 is first raised to 0.
pub fn similarity(map: ArrayView2<f32>, truth: ArrayView2<f32>) -> f64 {
    let density = |map: ArrayView2<f32>| {
        let (floor, sum) =
            map.fold((0.0, 0.0), |(floor, sum): (f32, f64), &value| (floor.min(value), sum + f64::from(value)));
        let (cells, floor) = (map.len() as f64, f64::from(floor));
        let total = sum - floor * cells;
        let (scale, level) = if total > 0.0 { (1.0 / total, 0.0) } else { (0.0, 1.0 / cells) };
        move |value: f32| (f64::from(value) - floor) * scale + level
    };
    let (ours, theirs) = (density(map), density(truth));
    map.iter().zip(truth).map(|(&a, &b)| ours(a).min(theirs(b))).sum()
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, array};

    use super::*;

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
