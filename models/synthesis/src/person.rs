//! A simulated person's time to select from a menu. It is built from published laws, and is
//! nobody's data.
//!
//! Search, decision and pointing are mixed by expertise as in Cockburn, Gutwin and Greenberg 2007.
//! Expertise fades with disuse, as Li et al. find. The constants are ours, set so that twelve
//! blocks with a mouse give the mean times of Bailly et al. 2014.

use rand::rngs::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};
use tapsight_data::menu::{Input, Menu, Organisation};

/// How many rows down the menu the thumb rests on Start.
const THUMB_ROW: f64 = 6.5;

pub struct Person {
    pace: f64,
    learning: f64,
    /// For each item, the trials in which it was the target.
    uses: Vec<Vec<usize>>,
    trial: usize,
}

/// A factor around 1 whose logarithm has this standard deviation.
pub fn factor(deviation: f64, rng: &mut ChaCha8Rng) -> f64 {
    let normal: f64 = StandardNormal.sample(rng);
    (deviation * normal - deviation * deviation / 2.0).exp()
}

impl Person {
    pub fn new(rng: &mut ChaCha8Rng) -> Self {
        Self {
            pace: factor(0.15, rng),
            learning: factor(0.3, rng),
            ..Self::typical()
        }
    }

    pub fn typical() -> Self {
        Self {
            pace: 1.0,
            learning: 1.0,
            uses: Vec::new(),
            trial: 0,
        }
    }

    /// Forgets the menu, to begin on another.
    pub fn start_afresh(&mut self) {
        self.uses = Vec::new();
        self.trial = 0;
    }

    /// The expected time for this selection, from which the person then learns.
    pub fn select_ms(&mut self, menu: &Menu, input: Input, target: usize) -> f64 {
        let length = menu.items.len() as f64;
        let position = target as f64 + 1.0;
        self.uses
            .resize(self.uses.len().max(menu.items.len()), Vec::new());
        let uses = &mut self.uses[target];
        let memory: f64 = uses
            .iter()
            .map(|&then| (1.0 + (self.trial - then) as f64 / 12.0).powf(-0.7))
            .sum();
        let expertise = 1.0 - 1.0 / (1.0 + 0.75 * self.learning * memory);
        let share = (uses.len() as f64 + 1.0) / (self.trial as f64 + length);
        uses.push(self.trial);
        self.trial += 1;

        // A novice reads from the top, but looks at the last item early.
        let read =
            0.6 * if position == length {
                0.7 * position
            } else {
                position
            } + 0.2 * length;
        let search_s = 0.2
            + read
                * match menu.organisation {
                    Organisation::Unordered => 0.190,
                    Organisation::Semantic => 0.135,
                    Organisation::Alphabetical => 0.105,
                };
        let decision_s = 0.10 + 0.05 * (1.0 / share).log2();
        let pointing_s = match input {
            Input::Mouse => 0.30 + 0.13 * (position + 1.0).log2(),
            Input::Touch => 0.38 + 0.07 * ((position - THUMB_ROW).abs() + 1.0).log2(),
        };
        1000.0 * self.pace * ((1.0 - expertise) * search_s + expertise * decision_s + pointing_s)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_blocks_give_baillys_means() {
        use Organisation::{Alphabetical, Semantic, Unordered};
        let published = [
            (8, Alphabetical, 1010),
            (8, Semantic, 1070),
            (8, Unordered, 1140),
            (12, Alphabetical, 1200),
            (12, Semantic, 1280),
            (12, Unordered, 1470),
        ];
        let means = published.map(|(length, organisation, _)| {
            let menu = Menu::from_labels(vec![""; length], organisation);
            let mut person = Person::typical();
            let total: f64 = (0..12 * length)
                .map(|trial| person.select_ms(&menu, Input::Mouse, trial % length))
                .sum();
            total / (12 * length) as f64
        });
        assert!(
            means
                .iter()
                .zip(published)
                .all(|(mean, it)| (mean / f64::from(it.2) - 1.0).abs() < 0.06),
            "{means:?}"
        );
    }
}
