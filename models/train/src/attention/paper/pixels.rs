//! The pixels that a map contributes to the fit (Xu et al., "Features").

use ndarray::{Array1, Array2};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use tapsight_data::geometry::Point;
use tapsight_predict::attention::features::Mark;
use tapsight_predict::attention::grid::Grid;

use crate::attention::blur::Profiles;
use crate::attention::truth;
use crate::ridge::Equations;

/// Pixels above this share of the true map's peak go into the fit, together with an equal number of
/// other pixels drawn at random (Xu et al., "Results").
const THRESHOLD: f32 = 0.1;

/// Adds the sampled pixels of one map.
pub fn add_map(
    equations: &mut Equations,
    marks: &[Mark],
    fixations: &[Point],
    grid: Grid,
    rng: &mut ChaCha8Rng,
) {
    let truth = truth::map(fixations, grid);
    let peak = truth.fold(0.0, |peak: f32, &value| peak.max(value));
    let is_kept = |value: f32| value > THRESHOLD * peak;
    let mut cells: Vec<_> = truth
        .indexed_iter()
        .filter(|&(_, &value)| is_kept(value))
        .map(|(cell, _)| cell)
        .collect();
    let others = std::iter::repeat_with(|| {
        (
            rng.random_range(0..grid.rows),
            rng.random_range(0..grid.columns),
        )
    });
    let wanted = cells.len().min(truth.len() - cells.len());
    cells.extend(others.filter(|&cell| !is_kept(truth[cell])).take(wanted));

    let profiles = Profiles::new(marks, grid);
    let mut terms = Array2::zeros((cells.len(), equations.terms()));
    for (&cell, channels) in cells.iter().zip(terms.rows_mut()) {
        profiles.add_at(marks, cell, channels);
    }
    equations.add(
        terms.view(),
        Array1::from_iter(cells.iter().map(|&cell| truth[cell] / peak)).view(),
    );
}
