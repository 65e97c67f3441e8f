//! The paper's scores (Li et al., "Performance Results"), with intervals from leaving out each
//! person in turn.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use serde::Serialize;
use tapsight_data::card::Spread;
use tapsight_data::menu::MenuKind;
use tapsight_data::sequence::Sequence;
use tapsight_predict::metrics::{correlation, r_squared};

use crate::estimate::{Estimate, Jackknife, quantiles};
use crate::rounded;

/// The noise ceiling is averaged over this many random splits of the people into halves.
const SPLITS: usize = 100;

tapsight_data::named_enum! {
    pub enum Predictor {
        Model = "model",
        SdpPublished = "sdp_published",
        SdpRefitted = "sdp_refitted",
        AfterBailly = "after_bailly",
    }
}

/// A sequence with each [`Predictor`]'s time for each of its trials.
pub struct Scored<'a> {
    pub sequence: &'a Sequence,
    pub predicted_ms: [Vec<f32>; Predictor::ALL.len()],
}

/// One predictor's scores. A score is `None` if there is too little data to compute it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Measures<T = Estimate> {
    /// R² over the mean times for each kind of menu, block and target position.
    pub target_r2: Option<T>,
    /// R² over the mean times for each kind of menu and block.
    pub menu_r2: Option<T>,
    /// The root mean squared error over single selections.
    pub rmse_ms: Option<T>,
    /// The mean absolute error over single selections.
    pub mae_ms: Option<T>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Scores {
    pub people: usize,
    pub selections: usize,
    #[serde(flatten)]
    pub predictors: BTreeMap<Predictor, Measures>,
    /// The model's target-level R² minus the refitted SDP's, on the same people.
    pub gain_over_sdp_refitted: Option<Estimate>,
    /// The target-level R² that a perfect model could expect, given the noise in the observed
    /// means. It is estimated from how well two halves of the people agree.
    pub noise_ceiling: Option<f64>,
}

/// Sums over selections.
#[derive(Clone, Copy, Default)]
struct Sums {
    count: f64,
    observed: f64,
    /// For each predictor, the sums of its predictions, its squared errors and its absolute errors.
    of: [[f64; 3]; Predictor::ALL.len()],
}

impl Sums {
    fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.observed += other.observed;
        self.of
            .as_flattened_mut()
            .iter_mut()
            .zip(other.of.as_flattened())
            .for_each(|(sum, value)| *sum += value);
    }
}

/// Each person's sums in each cell, where a cell is one kind of menu, block and target position.
pub struct Cells {
    people: Vec<Vec<(usize, Sums)>>,
    /// For each cell, the index of its menu-level cell, which pools all target positions.
    menu_cell: Vec<usize>,
}

impl Cells {
    pub fn new(scored: &[&Scored], keep: impl Fn(MenuKind) -> bool) -> Self {
        let mut cells = BTreeMap::new();
        let mut menu_cells = BTreeMap::new();
        let mut menu_cell = Vec::new();
        let mut people: BTreeMap<&str, BTreeMap<usize, Sums>> = BTreeMap::new();
        for Scored {
            sequence,
            predicted_ms,
        } in scored
        {
            for (index, trial) in sequence.trials.iter().enumerate() {
                let kind = trial.menu.kind(trial.input);
                let Some(observed) = trial.time_ms.filter(|_| keep(kind)).map(f64::from) else {
                    continue;
                };
                let cell = *cells
                    .entry((kind, trial.block, trial.target))
                    .or_insert_with(|| {
                        let next = menu_cells.len();
                        menu_cell.push(*menu_cells.entry((kind, trial.block)).or_insert(next));
                        menu_cell.len() - 1
                    });
                let of = predicted_ms.each_ref().map(|times| f64::from(times[index]));
                let of = of.map(|predicted| {
                    [
                        predicted,
                        (observed - predicted).powi(2),
                        (observed - predicted).abs(),
                    ]
                });
                people
                    .entry(&sequence.participant)
                    .or_default()
                    .entry(cell)
                    .or_default()
                    .add(&Sums {
                        count: 1.0,
                        observed,
                        of,
                    });
            }
        }
        Self {
            people: people.into_values().map(Vec::from_iter).collect(),
            menu_cell,
        }
    }

    /// The sums in each cell over these `people`.
    fn pooled(&self, people: impl IntoIterator<Item = usize>) -> Vec<Sums> {
        let mut cells = vec![Sums::default(); self.menu_cell.len()];
        people
            .into_iter()
            .flat_map(|person| &self.people[person])
            .for_each(|(cell, sums)| cells[*cell].add(sums));
        cells
    }

    /// For each predictor, the four [`Measures`].
    fn measure(
        &self,
        people: impl IntoIterator<Item = usize>,
    ) -> [Measures<f64>; Predictor::ALL.len()] {
        let targets = self.pooled(people);
        let mut menus = vec![Sums::default(); targets.len()];
        let mut all = Sums::default();
        for (sums, &menu_cell) in targets.iter().zip(&self.menu_cell) {
            menus[menu_cell].add(sums);
            all.add(sums);
        }
        std::array::from_fn(|predictor| {
            let [_, squared, absolute] =
                all.of[predictor].map(|sum| (all.count > 0.0).then(|| sum / all.count));
            Measures {
                target_r2: r_squared(&means(&targets, predictor)),
                menu_r2: r_squared(&means(&menus, predictor)),
                rmse_ms: squared.map(f64::sqrt),
                mae_ms: absolute,
            }
        })
    }

    pub fn scores(&self, seed: u64) -> Scores {
        let everyone = self.people.len();
        let jackknife = Jackknife::new(everyone, |people| self.measure(people.iter().copied()));
        let measures = |predictor: Predictor| {
            let estimate = |measure: fn(&Measures<f64>) -> Option<f64>| {
                jackknife.estimate(|all| measure(&all[predictor as usize]))
            };
            // R² cannot exceed 1, so its interval ends there.
            let capped = |r2: Estimate| Estimate {
                high: r2.high.min(1.0),
                ..r2
            };
            let measures = Measures {
                target_r2: estimate(|measures| measures.target_r2).map(capped),
                menu_r2: estimate(|measures| measures.menu_r2).map(capped),
                rmse_ms: estimate(|measures| measures.rmse_ms),
                mae_ms: estimate(|measures| measures.mae_ms),
            };
            (predictor, measures)
        };
        Scores {
            people: everyone,
            selections: self
                .people
                .iter()
                .flatten()
                .map(|(_, sums)| sums.count)
                .sum::<f64>() as usize,
            predictors: Predictor::ALL.map(measures).into(),
            gain_over_sdp_refitted: jackknife.estimate(|all| {
                let r2 = |predictor: Predictor| all[predictor as usize].target_r2;
                Some(r2(Predictor::Model)? - r2(Predictor::SdpRefitted)?)
            }),
            noise_ceiling: self.noise_ceiling(seed).map(rounded),
        }
    }

    /// The correlation between the cell means of two random halves of the people, corrected for the
    /// size of the whole group by the Spearman-Brown formula.
    fn noise_ceiling(&self, seed: u64) -> Option<f64> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut people = Vec::from_iter(0..self.people.len());
        let split = |_| {
            people.shuffle(&mut rng);
            let [first, second] =
                [0, 1].map(|half| self.pooled(people.iter().copied().skip(half).step_by(2)));
            let shared = first
                .iter()
                .zip(&second)
                .filter(|(a, b)| a.count > 0.0 && b.count > 0.0);
            correlation(shared.map(|(a, b)| (a.observed / a.count, b.observed / b.count)))
        };
        let correlations: Vec<f64> = (0..SPLITS).filter_map(split).collect();
        let mean = (!correlations.is_empty())
            .then(|| correlations.iter().sum::<f64>() / correlations.len() as f64)?
            .max(0.0);
        Some(2.0 * mean / (1.0 + mean))
    }
}

/// Observed and predicted means of the cells that have any selection.
fn means(cells: &[Sums], predictor: usize) -> Vec<(f64, f64)> {
    let filled = cells.iter().filter(|sums| sums.count > 0.0);
    filled
        .map(|sums| {
            (
                sums.observed / sums.count,
                sums.of[predictor][0] / sums.count,
            )
        })
        .collect()
}

/// How far the observed times lie from the model's.
pub fn spread(scored: &[&Scored]) -> Option<Spread> {
    let selections = scored.iter().flat_map(|scored| {
        scored
            .sequence
            .trials
            .iter()
            .zip(&scored.predicted_ms[Predictor::Model as usize])
    });
    let selections =
        selections.filter_map(|(trial, predicted)| Some(f64::from(trial.time_ms? / predicted)));
    let cells = Cells::new(scored, |_| true);
    let cells = means(
        &cells.pooled(0..cells.people.len()),
        Predictor::Model as usize,
    );
    // The interval is widened if necessary to contain the prediction, even if the model errs to one
    // side.
    let ends = |ratios| {
        quantiles(ratios, [0.05, 0.95])
            .map(|[low, high]| [low.min(1.0), high.max(1.0)].map(|end| rounded(end) as f32))
    };
    Some(Spread {
        selection: ends(selections.collect())?,
        mean: ends(
            cells
                .iter()
                .map(|(observed, predicted)| observed / predicted)
                .collect(),
        )?,
    })
}
