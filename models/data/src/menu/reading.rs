//! What a reader sees in one level of a menu. The network and the simulated person both read this.

use std::ops::Range;

use super::{Menu, Organisation};
use crate::labels::fold;

pub const MEANING_DIMENSIONS: usize = 32;

/// What a label means: a vector of length 1, or zeros if that is unknown.
pub type Meaning = [f32; MEANING_DIMENSIONS];

/// The size of the groups in a semantic menu whose data does not say where they begin. Both
/// published tables have groups of four.
const USUAL_GROUP: usize = 4;

/// A group's gap is the mean cosine within it, less that between it and the rest of the menu. Random
/// groups mostly have less than the first value, and real ones more than the second.
const COHERENT_GAPS: Range<f32> = 0.07..0.14;

/// Over these ranges, two labels go from unlike to alike: by the share of their pairs of letters
/// that they have in common, and by the cosine of their meanings. We chose them ourselves.
const ALIKE_SPELLINGS: Range<f32> = 0.35..0.7;
const ALIKE_MEANINGS: Range<f32> = 0.7..0.9;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SeenItem {
    pub starts_group: bool,
    pub has_heading: bool,
    /// Whether the item is in the part of the list that is in alphabetical order.
    pub is_sorted: bool,
    /// How well the item's group hangs together, from 0 to 1. It is 0 in a menu without groups.
    pub coherence: f32,
    /// How many rows the list must be scrolled to show the item.
    pub rows_below_fold: usize,
}

pub struct Reading {
    pub items: Vec<SeenItem>,
    /// The indices of each group's items.
    pub groups: Vec<Range<usize>>,
    /// The pairs of letters in each label, as a set of hashes.
    spellings: Vec<[u128; 4]>,
    /// Empty if the labels' meanings are unknown.
    meanings: Vec<Meaning>,
}

/// Where `value` lies in `range`, from 0 to 1.
fn ramp(value: f32, range: Range<f32>) -> f32 {
    ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0)
}

fn dot(a: &Meaning, b: &Meaning) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn sum(meanings: &[Meaning]) -> Meaning {
    std::array::from_fn(|axis| meanings.iter().map(|meaning| meaning[axis]).sum())
}

fn spelling(label: &str) -> [u128; 4] {
    let mut pairs = [0; 4];
    let mut previous = ' ';
    for letter in fold(label).chars() {
        let hash = (u32::from(previous) << 11 ^ u32::from(letter)).wrapping_mul(0x9e37_79b1) >> 23;
        pairs[hash as usize / 128] |= 1 << (hash % 128);
        previous = letter;
    }
    pairs
}

/// The coherence of each of several groups. One group's gap is noisy, so it is averaged with the
/// whole menu's.
fn coherences(groups: &[Range<usize>], meanings: &[Meaning]) -> Vec<f32> {
    let all = sum(meanings);
    let gap = |group: &Range<usize>| {
        let members = &meanings[group.clone()];
        let size = members.len() as f32;
        let own = sum(members);
        let within = dot(&own, &own)
            - members
                .iter()
                .map(|meaning| dot(meaning, meaning))
                .sum::<f32>();
        let between = dot(&own, &all) - dot(&own, &own);
        (size > 1.0).then(|| {
            within / (size * (size - 1.0)) - between / (size * (meanings.len() as f32 - size))
        })
    };
    let gaps = Vec::from_iter(groups.iter().map(gap));
    let mean = gaps.iter().flatten().sum::<f32>() / gaps.iter().flatten().count().max(1) as f32;
    gaps.iter()
        .map(|gap| ramp((gap.unwrap_or(mean) + mean) / 2.0, COHERENT_GAPS))
        .collect()
}

impl Reading {
    /// Reads a menu of one level. `meanings` has one for each label. If it is empty, the menu's groups
    /// are taken as coherent.
    pub fn new(menu: &Menu, meanings: Vec<Meaning>) -> Self {
        let length = menu.items.len();
        let is_semantic = menu.organisation == Organisation::Semantic;
        let mut starts = vec![0];
        if is_semantic && !menu.has_groups() {
            starts.extend((USUAL_GROUP..length).step_by(USUAL_GROUP));
        }
        starts.extend(menu.group_starts().into_iter().filter(|&start| start > 0));
        let ends = starts[1..].iter().chain([&length]);
        let groups = Vec::from_iter(starts.iter().zip(ends).map(|(&start, &end)| start..end));

        let coherences =
            if is_semantic && menu.has_groups() && !meanings.is_empty() && groups.len() > 1 {
                coherences(&groups, &meanings)
            } else {
                vec![f32::from(is_semantic); groups.len()]
            };
        let sorted_from = match menu.organisation {
            Organisation::Alphabetical if menu.has_groups() => menu.sorted_from().unwrap_or(0),
            Organisation::Alphabetical => 0,
            _ => length,
        };

        let mut items = Vec::with_capacity(length);
        let mut rows = 0;
        for (group, coherence) in groups.iter().zip(coherences) {
            for index in group.clone() {
                let has_heading = !menu.items[index].heading.is_empty();
                rows += 1 + usize::from(has_heading);
                items.push(SeenItem {
                    starts_group: index > 0 && index == group.start,
                    has_heading,
                    is_sorted: index >= sorted_from,
                    coherence,
                    rows_below_fold: rows.saturating_sub(menu.visible_rows.unwrap_or(rows)),
                });
            }
        }
        Self {
            items,
            groups,
            spellings: menu.labels().map(spelling).collect(),
            meanings,
        }
    }

    /// The mean coherence of the items' groups.
    pub fn coherence(&self) -> f32 {
        self.items.iter().map(|item| item.coherence).sum::<f32>() / self.items.len() as f32
    }

    /// How easily an item is taken for the target, from 0 to 1. It is 0 for the target itself.
    pub fn resemblance(&self, item: usize, target: usize) -> f32 {
        if item == target {
            return 0.0;
        }
        let mut shared = 0;
        let mut total = 0;
        for (a, b) in self.spellings[item].iter().zip(&self.spellings[target]) {
            shared += 2 * (a & b).count_ones();
            total += a.count_ones() + b.count_ones();
        }
        let by_spelling = ramp(shared as f32 / total.max(1) as f32, ALIKE_SPELLINGS);
        let cosine = self
            .meanings
            .get(item)
            .map_or(0.0, |meaning| dot(meaning, &self.meanings[target]));
        by_spelling.max(ramp(cosine, ALIKE_MEANINGS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::list;

    fn read(text: &str, topics: &[usize]) -> Reading {
        let meaning = |&topic: &usize| std::array::from_fn(|axis| f32::from(axis == topic));
        let menu = Menu {
            visible_rows: Some(4),
            ..list::typed(text.lines()).unwrap()
        };
        Reading::new(&menu, topics.iter().map(meaning).collect())
    }

    #[test]
    fn groups_cohere_if_their_meanings_do_or_are_unknown() {
        let text = "Save\nSave as\n## More\nQuit\nHelp";
        assert_eq!(
            [&[0, 0, 1, 1][..], &[0, 1, 0, 1], &[]].map(|topics| read(text, topics).coherence()),
            [1.0, 0.0, 1.0]
        );
        let reading = read(text, &[]);
        assert!(reading.resemblance(1, 0) > 0.9 && reading.resemblance(2, 0) == 0.0);
        assert_eq!(
            Vec::from_iter(reading.items.iter().map(|item| item.rows_below_fold)),
            [0, 0, 0, 1]
        );
    }

    #[test]
    fn a_list_below_a_short_section_is_sorted() {
        let reading = read("Zoom\n-\nA\nB\nC\nD\nE\nF", &[]);
        assert!(
            !reading.items[0].is_sorted && reading.items[1..].iter().all(|item| item.is_sorted)
        );
    }
}
