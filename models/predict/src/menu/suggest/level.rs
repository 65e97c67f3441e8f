//! The search for the best order of one level.

use std::cmp::Reverse;
use std::collections::HashSet;

use tapsight_data::menu::{Input, LONGEST_SECTION, Menu, SHORTEST_BELOW_SECTION, alphabet};

use super::arrangement::{Arrangement, Change};
use crate::Error;
use crate::menu::MenuModel;
use crate::menu::usage::{UsedLevel, orders};

/// The work that the changes to a level may cost if every selection passes through it, in steps of
/// the predictor. A step of the encoder costs about a quarter of one.
const WORK: f32 = 600_000.0;

/// A change must save this share of the time. A smaller gain is not worth moving an item for.
const LEAST_GAIN: f32 = 0.0005;

/// An item is tried in the places of those that rank this near to it by use.
const NEAR_RANKS: usize = 7;

pub(super) struct LevelSearch {
    pub used: UsedLevel,
    pins: Vec<usize>,
    /// Orders to try before any change, with the next one last. Changes begin from the best of them.
    starts: Vec<Arrangement>,
    /// Sorted orders, which any change would spoil. They are tried last.
    rivals: Vec<Arrangement>,
    pub best: Arrangement,
    best_ms: f32,
    changes: Vec<Change>,
    next_change: usize,
    changes_since_gain: usize,
    tried: HashSet<Vec<usize>>,
    /// How many changed orders may be predicted.
    budget: usize,
}

/// The changes that are worth trying, with those to the most used items first.
fn changes(level: &Menu, arrangement: &Arrangement) -> Vec<Change> {
    let uses = |item: usize| level.items[item].uses;
    let mut pairs = Vec::new();
    for group in &arrangement.0 {
        let mut ranked = group.members.clone();
        ranked.sort_by(|&a, &b| uses(b).total_cmp(&uses(a)));
        for (rank, &a) in ranked.iter().enumerate() {
            pairs.extend(ranked[rank + 1..].iter().take(NEAR_RANKS).map(|&b| (a, b)));
        }
    }
    pairs.sort_by(|a, b| uses(b.0).total_cmp(&uses(a.0)));
    let groups = 0..arrangement.0.len();
    let group_pairs = groups
        .clone()
        .flat_map(|from| groups.clone().map(move |to| (from, to)));
    let mut changes = Vec::from_iter(
        group_pairs
            .filter(|(from, to)| (1..=2).contains(&from.abs_diff(*to)))
            .map(|(from, to)| Change::MoveGroup(from, to)),
    );
    changes.extend(
        pairs
            .into_iter()
            .flat_map(|(a, b)| [Change::Swap(a, b), Change::Move(a, b), Change::Move(b, a)]),
    );
    changes
}

impl LevelSearch {
    pub fn new(used: UsedLevel, pins: Vec<usize>, frees_groups: bool) -> Self {
        let level = &used.level.menu;
        let length = level.items.len();
        // Counts are never negative, so their bits are in the same order as they are.
        let by_use = |item: usize| Reverse(level.items[item].uses.to_bits());
        let by_label = |item: usize| alphabet::key(&level.items[item].label);

        let given = Arrangement::given(level);
        let used_first = given.clone().sorted(&pins, by_use);
        let mut busiest_group_first = used_first.clone();
        busiest_group_first.0.sort_by_cached_key(|group| {
            let total: f32 = group
                .members
                .iter()
                .map(|&item| level.items[item].uses)
                .sum();
            Reverse((total / group.members.len() as f32).to_bits())
        });
        let mut starts = vec![busiest_group_first, used_first, given.clone()];
        let mut rivals = vec![given.clone().sorted(&pins, by_label)];

        let labels_differ = HashSet::<&str>::from_iter(level.labels()).len() == length;
        let is_one_plain_group = given.0.len() == 1 && given.0[0].heading.is_empty();
        if is_one_plain_group || (frees_groups && labels_differ) {
            let whole = Arrangement::of_groups([given.order()]);
            let ranked = whole.clone().sorted(&pins, by_use);
            rivals.push(whole.sorted(&pins, by_label));
            let order = ranked.order();
            for size in 1..=LONGEST_SECTION.min(length.saturating_sub(SHORTEST_BELOW_SECTION)) {
                let mut rest = order[size..].to_vec();
                rest.sort_by_cached_key(|&item| by_label(item));
                rivals.push(Arrangement::of_groups([order[..size].to_vec(), rest]));
            }
            starts.insert(0, ranked);
        }

        let selections = used.selections();
        let encoded_tasks = length
            .min(selections * orders(selections))
            .next_multiple_of(16);
        let cost = (selections + 16) * orders(selections) + length * encoded_tasks / 4;
        let budget = (WORK * used.share.sqrt()) as usize / cost;
        if used.share == 0.0 {
            starts.clear();
            rivals.clear();
        }
        Self {
            used,
            pins,
            starts,
            rivals,
            best: given,
            best_ms: f32::INFINITY,
            changes: Vec::new(),
            next_change: 0,
            changes_since_gain: 0,
            tried: HashSet::new(),
            budget,
        }
    }

    /// How many more orders may be predicted, at most.
    pub fn remaining(&self) -> usize {
        self.starts.len() + self.budget + self.rivals.len()
    }

    /// Keeps an order if it saves more than `least_gain`, and says whether it did.
    fn consider(
        &mut self,
        order: Arrangement,
        least_gain: f32,
        model: &mut MenuModel,
        input: Input,
    ) -> Result<bool, Error> {
        if !order.keeps(&self.pins) {
            return Ok(false);
        }
        let level = &self.used.level.menu;
        let menu = Menu {
            visible_rows: level.visible_rows,
            ..Menu::new(order.items(level))
        };
        let time_ms = model.level_usage_ms(menu, input, self.used.selections())?;
        let is_better = time_ms < self.best_ms * (1.0 - least_gain);
        if is_better {
            self.best = order;
            self.best_ms = time_ms;
        }
        Ok(is_better)
    }

    /// Tries one more order.
    pub fn step(&mut self, model: &mut MenuModel, input: Input) -> Result<(), Error> {
        if let Some(start) = self.starts.pop() {
            self.consider(start, 0.0, model, input)?;
            self.changes = changes(&self.used.level.menu, &self.best);
            return Ok(());
        }
        while self.budget > 0 && self.changes_since_gain < self.changes.len() {
            let changed = self
                .best
                .changed(self.changes[self.next_change % self.changes.len()]);
            self.next_change += 1;
            self.changes_since_gain += 1;
            if changed.keeps(&self.pins) && self.tried.insert(changed.order()) {
                self.budget -= 1;
                if self.consider(changed, LEAST_GAIN, model, input)? {
                    self.changes_since_gain = 0;
                }
                return Ok(());
            }
        }
        self.budget = 0;
        if let Some(rival) = self.rivals.pop() {
            self.consider(rival, 0.0, model, input)?;
        }
        Ok(())
    }
}
