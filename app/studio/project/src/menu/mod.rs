//! A menu as a designer writes it.

mod edits;
#[cfg(test)]
mod tests;
mod verdict;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use tapsight_data::list::{self, List};
use tapsight_data::menu::{MAX_USES, Menu};

pub use self::edits::Nudge;
pub use self::verdict::verdict;
use crate::{Pair, Side};

const EXAMPLE: &str =
    "New note\nOpen recent\nSave\nShare\nMove to folder\nPrint\nSettings\nSign out";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MenuDesign {
    /// The text as it was typed, which [`list::typed`] reads.
    pub text: String,
    /// How often each item is chosen, by its [key](keys). An item that is absent has a count of 1.
    pub uses: BTreeMap<String, f32>,
    /// The keys of the items that keep their places in a suggested order.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub pins: BTreeSet<String>,
    #[serde(skip)]
    retyping: Option<Retyping>,
}

/// An item whose label is being changed key by key.
#[derive(Debug, Clone)]
struct Retyping {
    index: usize,
    /// The item's count from before the retyping began, if it had one.
    uses: Option<f32>,
    /// The partly typed label that holds that count for now.
    lent_to: Option<String>,
}

impl PartialEq for MenuDesign {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.uses == other.uses && self.pins == other.pins
    }
}

impl Default for MenuDesign {
    fn default() -> Self {
        Self {
            text: EXAMPLE.into(),
            uses: BTreeMap::new(),
            pins: BTreeSet::new(),
            retyping: None,
        }
    }
}

/// What each item's count is kept under: its label, or its path if another item has that label. So a
/// count stays with its item wherever the item is moved.
pub fn keys(menu: &Menu) -> Vec<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    menu.labels()
        .for_each(|label| *counts.entry(label).or_default() += 1);
    menu.labels()
        .enumerate()
        .map(|(index, label)| {
            if counts[label] > 1 {
                menu.name(index)
            } else {
                label.into()
            }
        })
        .collect()
}

/// An item that can be chosen.
struct Leaf {
    key: String,
    label: String,
    uses: f32,
}

/// An item has the same count of uses in both designs. If each design had its own counts, a
/// comparison would measure the counts and not the menus.
impl Pair<MenuDesign> {
    /// The items that both designs have, each as it is in A and in B. Those with the same key belong
    /// together. The rest are matched by label, in order, since their parents may have been renamed.
    fn shared_items(&self) -> Vec<[Leaf; 2]> {
        let Some(b) = &self.b else { return Vec::new() };
        let mut in_a = self.a.leaves();
        let mut in_b = b.leaves();
        let mut pairs = Vec::new();
        let rules: [fn(&Leaf, &Leaf) -> bool; 2] =
            [|a, b| a.key == b.key, |a, b| a.label == b.label];
        for is_same in rules {
            for leaf in std::mem::take(&mut in_a) {
                match in_b.iter().position(|other| is_same(&leaf, other)) {
                    Some(place) => pairs.push([leaf, in_b.remove(place)]),
                    None => in_a.push(leaf),
                }
            }
        }
        pairs
    }

    /// Sets an item's count in the design at `side`, and in the other design if it has that item too.
    pub fn set_uses(&mut self, side: Side, key: &str, uses: f32) {
        let pair = self
            .shared_items()
            .into_iter()
            .find(|pair| pair[side as usize].key == key);
        let keys = match pair {
            Some(pair) => Side::ALL
                .into_iter()
                .zip(pair.map(|leaf| leaf.key))
                .collect(),
            None => vec![(side, key.to_string())],
        };
        for (side, key) in keys {
            let design = self.get_mut(side);
            design.uses.insert(key, uses);
            design.retyping = None;
        }
    }

    /// Replaces one design with a list. If the list has counts, they apply to both designs.
    /// Otherwise it takes the other design's counts.
    pub fn set_list(&mut self, side: Side, list: &List) {
        *self.get_mut(side) = MenuDesign::of(&list.menu);
        let other = if side == Side::A { Side::B } else { Side::A };
        self.share_uses(if list.has_counts { side } else { other });
    }

    /// Copies the counts of the design at `from` to the same items in the other design.
    pub fn share_uses(&mut self, from: Side) {
        for [a, b] in self
            .shared_items()
            .into_iter()
            .filter(|[a, b]| a.uses != b.uses)
        {
            match from {
                Side::A => self.get_mut(Side::B).uses.insert(b.key, a.uses),
                Side::B => self.a.uses.insert(a.key, b.uses),
            };
        }
    }

    /// Whether any item has different counts in the two designs.
    pub fn uses_differ(&self) -> bool {
        self.shared_items().iter().any(|[a, b]| a.uses != b.uses)
    }
}

impl MenuDesign {
    pub fn of(menu: &Menu) -> Self {
        let mut design = Self::default();
        design.set_menu(menu);
        design
    }

    /// The menu that the text describes, or what is wrong with the text.
    pub fn menu(&self) -> Result<Menu, String> {
        let mut menu = list::typed(self.text.lines()).map_err(|error| error.to_string())?;
        for (index, key) in keys(&menu).iter().enumerate() {
            let item = &mut menu.items[index];
            item.uses = self
                .uses
                .get(key)
                .or(self.uses.get(&item.label))
                .copied()
                .unwrap_or(1.0);
        }
        Ok(menu)
    }

    fn leaves(&self) -> Vec<Leaf> {
        let Ok(menu) = self.menu() else {
            return Vec::new();
        };
        let keys = keys(&menu);
        let leaf = |index: usize| Leaf {
            key: keys[index].clone(),
            label: menu.items[index].label.clone(),
            uses: menu.items[index].uses,
        };
        menu.leaves().into_iter().map(leaf).collect()
    }

    /// The indices of the pinned items in this design's `menu`.
    pub fn pinned(&self, menu: &Menu) -> Vec<usize> {
        let keys = keys(menu);
        (0..keys.len())
            .filter(|&index| self.pins.contains(&keys[index]))
            .collect()
    }

    /// Takes over a menu's items with their counts.
    fn set_menu(&mut self, menu: &Menu) {
        self.text = list::write::outline(menu);
        self.retyping = None;
        let keys = keys(menu);
        for leaf in menu.leaves() {
            let item = &menu.items[leaf];
            if item.uses != 1.0
                || self.uses.contains_key(&keys[leaf])
                || self.uses.contains_key(&item.label)
            {
                self.uses.insert(keys[leaf].clone(), item.uses);
            }
        }
    }

    /// Replaces the text. An item keeps its count while it or its parent is retyped.
    pub fn set_text(&mut self, text: String) {
        let before = self.menu();
        self.text = text;
        let (Ok(before), Ok(after)) = (before, self.menu()) else {
            return;
        };
        let old_keys = keys(&before);
        let new_keys = keys(&after);
        let is_same_length = before.items.len() == after.items.len();
        let retyped = Vec::from_iter((0..after.items.len()).filter(|&index| {
            is_same_length && before.items[index].label != after.items[index].label
        }));
        match retyped[..] {
            [index] => self.retype(index, [&old_keys[index], &new_keys[index]], &after),
            [] if is_same_length => {}
            _ => self.retyping = None,
        }

        // A key also changes with a parent's label, and when the item's twin comes or goes.
        for (index, key) in new_keys
            .iter()
            .enumerate()
            .filter(|(_, key)| !old_keys.contains(key))
        {
            let label = &after.items[index].label;
            let mut namesakes =
                (0..before.items.len()).filter(|&old| before.items[old].label == *label);
            let same = namesakes.find(|&old| {
                if is_same_length {
                    old == index
                } else {
                    before.name(old) == after.name(index)
                }
            });
            if let Some(&uses) = same.and_then(|old| self.uses.get(&old_keys[old])) {
                self.uses.insert(key.clone(), uses);
            }
        }
    }

    /// Carries an item's count along while its label is retyped, by lending the count to each
    /// partly typed label in turn. A label that already has a count keeps its own.
    ///
    /// The original label keeps the count too, because that label reappears when someone types a
    /// new item in front of it and then presses Enter.
    fn retype(&mut self, index: usize, [old, new]: [&str; 2], after: &Menu) {
        let uses = match self
            .retyping
            .take()
            .filter(|retyping| retyping.index == index)
        {
            Some(Retyping { uses, lent_to, .. }) => {
                self.uses.retain(|key, _| Some(key) != lent_to.as_ref());
                uses
            }
            None => self
                .uses
                .get(old)
                .copied()
                .filter(|_| after.labels().all(|label| label != old)),
        };
        let lent_to = (!self.uses.contains_key(new)).then(|| new.to_string());
        self.uses.extend(lent_to.clone().zip(uses));
        self.retyping = Some(Retyping {
            index,
            uses,
            lent_to,
        });
    }

    /// Rewrites the text of a `project/1`, whose lines had no indents, paths or headings.
    pub(crate) fn upgrade_flat_text(&mut self) {
        self.text =
            Vec::from_iter(self.text.split('\n').map(|line| list::escape(line.trim()))).join("\n");
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let impossible = self
            .uses
            .iter()
            .find(|(_, uses)| !(0.0..=MAX_USES).contains(*uses));
        impossible.map_or(Ok(()), |(label, uses)| {
            Err(format!("{label:?} has {uses} uses"))
        })
    }

    /// Drops the counts and pins of items that are no longer in the menu, so that a link does not carry
    /// them.
    pub(crate) fn strip(&mut self) {
        let keys = self.menu().map(|menu| keys(&menu)).unwrap_or_default();
        let is_shown =
            |key: &String| keys.contains(key) || self.text.lines().any(|line| line.trim() == key);
        self.uses.retain(|key, _| is_shown(key));
        self.pins.retain(is_shown);
    }
}
