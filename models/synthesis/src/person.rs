//! Simulates how long a person takes to select from a menu. The times come from published laws, not
//! from any real person's data.
//!
//! The times for search, decision and pointing are mixed according to expertise, as in Cockburn,
//! Gutwin and Greenberg 2007. Expertise fades with disuse, as Li et al. find. We set the constants
//! ourselves, so that twelve blocks with a mouse give the mean times of Bailly et al. 2014.

use std::collections::BTreeMap;

use rand::rngs::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};
use tapsight_data::menu::Input;
use tapsight_data::menu::reading::Reading;

/// The time to read one item of an unordered list.
const ITEM_S: f64 = 0.19;

/// The share of that time which an item takes in a sorted list, and in a coherent group that is
/// passed over after its first item (Todi et al. 2021). Both give the means of Bailly et al.
const SORTED_EFFORT: f64 = 0.553;
const SKIPPED_EFFORT: f64 = 0.333;

// No data stands behind the constants from here on. They are our own modest assumptions.

/// The share for the first item of a coherent group that is passed over by its heading.
const HEADED_EFFORT: f64 = 0.667;
/// What a label that looks like the target adds to a search, and how many such labels count.
const LOOK_ALIKE_S: f64 = 0.08;
const MOST_LOOK_ALIKES: f64 = 3.0;
/// The time to scroll at all, and for each row.
const SCROLL_S: f64 = 0.35;
const SCROLLED_ROW_S: f64 = 0.03;

/// States the assumptions, wherever a prediction may rest on them.
pub fn assumptions() -> String {
    format!(
        "Some costs are our own assumptions, which no data stands behind: {LOOK_ALIKE_S} s of search for each of up to {MOST_LOOK_ALIKES} look-alike labels, {SCROLL_S} s and {SCROLLED_ROW_S} s a row for scrolling, a small gain from a heading, and nothing for opening a level. The gains from sorting and from coherent groups are bounded by the means of Bailly et al. 2014."
    )
}

/// The row of the menu that the thumb is over after it has tapped Start.
const THUMB_ROW: f64 = 6.5;

pub struct Person {
    /// Multiplies every time, so a slow person's is above 1.
    pace: f64,
    /// Multiplies how much each past selection adds to the person's expertise.
    learning: f64,
    /// The practice with each level of the menu, by the item that opens it.
    levels: BTreeMap<Option<usize>, Practice>,
}

#[derive(Default)]
struct Practice {
    /// For each item, the trials in which it was the target.
    uses: Vec<Vec<usize>>,
    /// The number of trials so far.
    trials: usize,
}

/// How many items' worth a novice reads, if each item takes the `effort` of its index. A novice
/// reads from the top, but glances over the whole list, and looks at the last item early.
fn items_read(length: usize, target: usize, effort: impl Fn(usize) -> f64) -> f64 {
    let down_to_target: f64 = (0..=target).map(&effort).sum();
    let early = if target + 1 == length { 0.7 } else { 1.0 };
    0.6 * early * down_to_target + 0.2 * (0..length).map(&effort).sum::<f64>()
}

/// The time that a novice takes to find the target.
fn search_s(reading: &Reading, target: usize) -> f64 {
    let length = reading.items.len();
    let own_group = reading.groups.iter().find(|group| group.contains(&target));
    let effort = |index: usize| {
        let item = reading.items[index];
        if item.is_sorted {
            return SORTED_EFFORT;
        }
        let at_best = if own_group.is_some_and(|group| group.contains(&index)) {
            1.0
        } else if item.has_heading {
            HEADED_EFFORT
        } else if index == 0 || item.starts_group {
            1.0
        } else {
            SKIPPED_EFFORT
        };
        let coherence = f64::from(item.coherence + reading.items[target].coherence) / 2.0;
        1.0 - coherence * (1.0 - at_best)
    };
    // No grouping does better than a sorted list.
    let read =
        items_read(length, target, effort).max(items_read(length, target, |_| SORTED_EFFORT));
    let look_alikes: f32 = (0..length)
        .map(|item| reading.resemblance(item, target))
        .sum();
    0.2 + ITEM_S * read + LOOK_ALIKE_S * f64::from(look_alikes).min(MOST_LOOK_ALIKES)
}

/// The time to scroll to the target, if need be, and to point at it.
fn pointing_s(reading: &Reading, input: Input, target: usize) -> f64 {
    let hidden_rows = reading.items[target].rows_below_fold as f64;
    let headings = reading.items[..=target]
        .iter()
        .filter(|item| item.has_heading)
        .count();
    let row = (target + 1 + headings) as f64 - hidden_rows;
    let scrolling_s = if hidden_rows > 0.0 {
        SCROLL_S + SCROLLED_ROW_S * hidden_rows
    } else {
        0.0
    };
    scrolling_s
        + match input {
            Input::Mouse => 0.30 + 0.13 * (row + 1.0).log2(),
            Input::Touch => 0.38 + 0.07 * ((row - THUMB_ROW).abs() + 1.0).log2(),
        }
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
            levels: BTreeMap::new(),
        }
    }

    /// Forgets the menu, to begin on another.
    pub fn start_afresh(&mut self) {
        self.levels.clear();
    }

    /// Returns the expected time of a selection in the level that `parent` opens. The person
    /// remembers the selection, and so becomes faster at that item.
    pub fn select_ms(
        &mut self,
        parent: Option<usize>,
        reading: &Reading,
        input: Input,
        target: usize,
    ) -> f64 {
        let length = reading.items.len();
        let Practice { uses, trials } = self.levels.entry(parent).or_default();
        uses.resize(uses.len().max(length), Vec::new());
        let uses = &mut uses[target];
        let memory: f64 = uses
            .iter()
            .map(|&used_in| (1.0 + (*trials - used_in) as f64 / 12.0).powf(-0.7))
            .sum();
        let expertise = 1.0 - 1.0 / (1.0 + 0.75 * self.learning * memory);
        let share = (uses.len() + 1) as f64 / (*trials + length) as f64;
        uses.push(*trials);
        *trials += 1;

        let decision_s = 0.10 + 0.05 * (1.0 / share).log2();
        let finding_s = (1.0 - expertise) * search_s(reading, target) + expertise * decision_s;
        1000.0 * self.pace * (finding_s + pointing_s(reading, input, target))
    }
}

#[cfg(test)]
mod tests {
    use tapsight_data::menu::{Menu, Organisation};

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
            let reading = Reading::new(
                &Menu::from_labels(vec![""; length], organisation),
                Vec::new(),
            );
            let mut person = Person::typical();
            let total: f64 = (0..12 * length)
                .map(|trial| person.select_ms(None, &reading, Input::Mouse, trial % length))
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
