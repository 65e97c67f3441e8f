//! The baselines for menus, which are sums of terms: the search, decision and pointing model (SDP) of
//! Cockburn, Gutwin and Greenberg 2007, and one with the three parts of Bailly et al. 2014.

use std::collections::HashMap;

use ndarray::{Array1, Array2};
use tapsight_data::menu::{Menu, Organisation};
use tapsight_data::sequence::Sequence;

use crate::ridge::Equations;

/// The terms of each trial of a sequence.
type Terms = fn(&Sequence) -> Vec<Vec<f32>>;
/// The published constants in ms, rearranged to match [`sdp_terms`]. Pointing takes `370 + 130 ID`,
/// search `300 + 80 n`, and decision `240 + 80 log2(1/p)`. Here `ID` is the index of difficulty,
/// `n` the menu's length, and `p` the target's share of the selections.
const PUBLISHED: [f32; 5] = [370.0 + 240.0, 130.0, 300.0 - 240.0, 80.0, 80.0];

/// The terms of each trial: a constant 1, the index of difficulty, inexperience with the target,
/// inexperience times the menu's length, and expertise times the bits of the decision.
fn sdp_terms(sequence: &Sequence) -> Vec<Vec<f32>> {
    let mut totals: HashMap<(&Menu, Option<usize>), f32> = HashMap::new();
    for trial in &sequence.trials {
        for target in [None, Some(trial.target)] {
            *totals.entry((&trial.menu, target)).or_default() += 1.0;
        }
    }
    let mut uses: HashMap<(&Menu, usize), f32> = HashMap::new();
    let terms = sequence.trials.iter().map(|trial| {
        let used = uses
            .entry((&trial.menu, trial.target))
            .and_modify(|count| *count += 1.0)
            .or_insert(1.0);
        let novice = 1.0 / *used;
        let length = trial.menu.items.len() as f32;
        let bits =
            (totals[&(&*trial.menu, None)] / totals[&(&*trial.menu, Some(trial.target))]).log2();
        vec![
            1.0,
            (trial.target as f32 + 2.0).log2(),
            novice,
            novice * length,
            (1.0 - novice) * bits,
        ]
    });
    terms.collect()
}

/// The terms of each trial for pointing, for serial search from the top, and for directed search that
/// sharpens with practice. We know only these parts of the model of Bailly et al., so the equations
/// are our own. Each organisation has its own terms for search.
fn bailly_terms(sequence: &Sequence) -> Vec<Vec<f32>> {
    let mut uses: HashMap<(&Menu, usize), f32> = HashMap::new();
    let terms = sequence.trials.iter().map(|trial| {
        let used = uses.entry((&trial.menu, trial.target)).or_default();
        let serial = (-*used / 2.0).exp();
        let spread = (1.0 + *used).powf(-0.5);
        *used += 1.0;
        let position = trial.target as f32 + 1.0;
        let length = trial.menu.items.len() as f32;
        let is_last = f32::from(position == length);
        let search = [
            serial * position,
            serial * position * is_last,
            spread * length,
            spread * length * is_last,
        ];
        let mut terms = vec![1.0, (position + 1.0).log2()];
        for organisation in Organisation::ALL {
            terms.extend(
                search.map(|term| term * f32::from(organisation == trial.menu.organisation)),
            );
        }
        terms
    });
    terms.collect()
}

pub struct Baseline {
    terms: Terms,
    constants: Vec<f32>,
}

impl Baseline {
    pub fn published_sdp() -> Self {
        Self {
            terms: sdp_terms,
            constants: PUBLISHED.to_vec(),
        }
    }

    pub fn refitted_sdp(sequences: &[&Sequence]) -> Self {
        Self::fit(sdp_terms, PUBLISHED.len(), sequences)
    }

    pub fn after_bailly(sequences: &[&Sequence]) -> Self {
        Self::fit(bailly_terms, 2 + 4 * Organisation::ALL.len(), sequences)
    }

    /// Finds the `count` constants that fit these people best.
    fn fit(terms: Terms, count: usize, sequences: &[&Sequence]) -> Self {
        let mut equations = Equations::new(count);
        for sequence in sequences {
            let timed = terms(sequence)
                .into_iter()
                .zip(&sequence.trials)
                .filter(|(_, trial)| trial.time_ms.is_some());
            let rows = Vec::from_iter(timed.map(|(terms, _)| terms));
            let rows = Array2::from_shape_fn((rows.len(), count), |(row, term)| rows[row][term]);
            equations.add(rows.view(), Array1::from_iter(sequence.times_ms()).view());
        }
        // With only one menu length, some terms are multiples of others. A tiny penalty then picks
        // one of the equally good fits.
        Self {
            terms,
            constants: equations.solve(1e-4),
        }
    }

    pub fn predict(&self, sequence: &Sequence) -> Vec<f32> {
        let sum = |terms: &Vec<f32>| {
            terms
                .iter()
                .zip(&self.constants)
                .map(|(term, constant)| term * constant)
                .sum()
        };
        (self.terms)(sequence).iter().map(sum).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tapsight_data::menu::Input;
    use tapsight_data::sequence::Trial;

    use super::*;

    #[test]
    fn the_published_constants_give_a_worked_answer() {
        let menu = Arc::new(Menu::from_labels(
            vec![String::new(); 8],
            Organisation::Unordered,
        ));
        let trials = [2, 0, 2, 0].map(|target| Trial {
            menu: menu.clone(),
            input: Input::Mouse,
            target,
            block: 1,
            time_ms: None,
        });
        let times = Baseline::published_sdp().predict(&Sequence {
            participant: "p".into(),
            simulated: true,
            trials: trials.to_vec(),
        });
        assert_eq!(times[0], 370.0 + 130.0 * 2.0 + 300.0 + 80.0 * 8.0);
        assert_eq!(times[2], 370.0 + 130.0 * 2.0 + (940.0 + 320.0) / 2.0);
    }
}
