//! The search, decision and pointing model (Cockburn, Gutwin and Greenberg 2007), the baseline for
//! menus.

use std::collections::HashMap;

use ndarray::{Array1, Array2};
use tapsight_data::menu::Menu;
use tapsight_data::sequence::Sequence;

use crate::ridge::Equations;

const TERMS: usize = 5;
/// The published constants in ms, rearranged to match [`terms`]. Pointing takes `370 + 130 ID`,
/// search `300 + 80 n`, and decision `240 + 80 log2(1/p)`. Here `ID` is the index of difficulty,
/// `n` the menu's length, and `p` the target's share of the selections.
const PUBLISHED: [f32; TERMS] = [370.0 + 240.0, 130.0, 300.0 - 240.0, 80.0, 80.0];

/// The terms of each trial: a constant 1, the index of difficulty, inexperience with the target,
/// inexperience times the menu's length, and expertise times the bits of the decision.
fn terms(sequence: &Sequence) -> Vec<[f32; TERMS]> {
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
        [
            1.0,
            (trial.target as f32 + 2.0).log2(),
            novice,
            novice * length,
            (1.0 - novice) * bits,
        ]
    });
    terms.collect()
}

pub struct Sdp(Vec<f32>);

impl Sdp {
    pub fn published() -> Self {
        Self(PUBLISHED.to_vec())
    }

    /// The same terms, with the constants that fit these people best.
    pub fn refit<'a>(sequences: impl Iterator<Item = &'a Sequence>) -> Self {
        let mut equations = Equations::new(TERMS);
        for sequence in sequences {
            let timed = terms(sequence)
                .into_iter()
                .zip(&sequence.trials)
                .filter(|(_, trial)| trial.time_ms.is_some());
            let rows = Array2::from(timed.map(|(terms, _)| terms).collect::<Vec<_>>());
            equations.add(rows.view(), Array1::from_iter(sequence.times_ms()).view());
        }
        // With only one menu length, some terms are multiples of others. A tiny penalty then picks
        // one of the equally good fits.
        Self(equations.solve(1e-4))
    }

    pub fn predict(&self, sequence: &Sequence) -> Vec<f32> {
        terms(sequence)
            .iter()
            .map(|terms| {
                terms
                    .iter()
                    .zip(&self.0)
                    .map(|(term, constant)| term * constant)
                    .sum()
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tapsight_data::menu::{Input, Organisation};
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
        let times = Sdp::published().predict(&Sequence {
            participant: "p".into(),
            simulated: true,
            trials: trials.to_vec(),
        });
        assert_eq!(times[0], 370.0 + 130.0 * 2.0 + 300.0 + 80.0 * 8.0);
        assert_eq!(times[2], 370.0 + 130.0 * 2.0 + (940.0 + 320.0) / 2.0);
    }
}
