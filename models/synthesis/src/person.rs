//! Simulates how long a person takes to select from a menu. The times come from published laws, not
//! from any real person's data.
//!
//! The times for search, decision and pointing are mixed according to expertise, as in Cockburn,
//! Gutwin and Greenberg 2007. Expertise fades with disuse, as Li et al. find. We set the constants
//! ourselves, so that twelve blocks with a mouse give the mean times of Bailly et al. 2014.

use rand::rngs::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};
use tapsight_data::menu::{Input, Menu, Organisation};

/// The row of the menu that the thumb is over after it has tapped Start.
const THUMB_ROW: f64 = 6.5;

pub struct Person {
    /// Multiplies every time, so a slow person's is above 1.
    pace: f64,
    /// Multiplies how much each past selection adds to the person's expertise.
    learning: f64,
    /// For each item, the trials in which it was the target.
    uses: Vec<Vec<usize>>,
    /// The number of trials done so far on this menu.
    trial: usize,
}

/// Draws a random factor with a mean of 1, whose logarithm is normal with this standard deviation.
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

    /// Returns the expected time of this selection. The person remembers the selection, and so
    /// becomes faster at that item.
    pub fn select_ms(&mut self, menu: &Menu, input: Input, target: usize) -> f64 {
        let length = menu.items.len() as f64;
        let position = target as f64 + 1.0;
        self.uses
            .resize(self.uses.len().max(menu.items.len()), Vec::new());
        let uses = &mut self.uses[target];
        let memory: f64 = uses
            .iter()
            .map(|&used_in| (1.0 + (self.trial - used_in) as f64 / 12.0).powf(-0.7))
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
                .all(|(mean, row)| (mean / f64::from(row.2) - 1.0).abs() < 0.06),
            "{means:?}"
        );
    }
}
