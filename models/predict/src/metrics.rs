//! The papers' measures of fit.

use ndarray::ArrayView2;

/// R² of `(observed, predicted)` pairs (Li et al., Eq. 2). None where the observations do not vary.
pub fn r_squared(pairs: &[(f64, f64)]) -> Option<f64> {
    let mean = pairs.iter().map(|pair| pair.0).sum::<f64>() / pairs.len() as f64;
    let total: f64 = pairs.iter().map(|(observed, _)| (observed - mean).powi(2)).sum();
    let error: f64 = pairs.iter().map(|(observed, predicted)| (observed - predicted).powi(2)).sum();
    (total > 0.0).then(|| 1.0 - error / total)
}

/// Normalised scan-path saliency: the mean of the standardised map at the fixated `(row, column)` cells.
/// A flat map scores 0.
pub fn nss(map: ArrayView2<f32>, fixated: &[(usize, usize)]) -> f64 {
    let cells = map.len() as f64;
    let mean = map.fold(0.0, |sum, &value| sum + f64::from(value)) / cells;
    let deviation = (map.fold(0.0, |sum, &value| sum + (f64::from(value) - mean).powi(2)) / cells).sqrt();
    // Rounding leaves a flat map a trace of variance.
    if deviation <= 1e-6 * mean.abs() {
        return 0.0;
    }
    fixated.iter().map(|&cell| (f64::from(map[cell]) - mean) / deviation).sum::<f64>() / fixated.len() as f64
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
