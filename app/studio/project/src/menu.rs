//! A menu as a designer writes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tapsight_data::card::Card;
use tapsight_data::labels;
use tapsight_data::list::{self, List};
use tapsight_data::menu::{Item, MAX_USES, Menu, Organisation};

use crate::{Pair, Side};

const EXAMPLE: &str =
    "New note\nOpen recent\nSave\nShare\nMove to folder\nPrint\nSettings\nSign out";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MenuDesign {
    /// The text as it was typed, with a label on each line and a line of `-` between groups.
    pub text: String,
    pub organisation: Organisation,
    /// How often each label is chosen. A label that is absent has a count of 1.
    pub uses: BTreeMap<String, f32>,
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
        self.text == other.text
            && self.organisation == other.organisation
            && self.uses == other.uses
    }
}

impl Default for MenuDesign {
    fn default() -> Self {
        Self {
            text: EXAMPLE.into(),
            organisation: Organisation::Unordered,
            uses: BTreeMap::new(),
            retyping: None,
        }
    }
}

/// A label has the same count of uses in both designs. If each design had its own counts, a
/// comparison would measure the counts and not the menus.
impl Pair<MenuDesign> {
    /// Sets a label's count in the design at `side`, and in the other design if it has that label
    /// too.
    pub fn set_uses(&mut self, side: Side, label: &str, uses: f32) {
        for other in Side::ALL {
            let menu = self.get_mut(other);
            if other == side || menu.has_label(label) {
                menu.uses.insert(label.into(), uses);
                menu.retyping = None;
            }
        }
    }

    /// Replaces one design with a list. If the list has counts, they apply to both designs.
    /// Otherwise it takes the other design's counts.
    pub fn set_list(&mut self, side: Side, list: &List) {
        let mut menu = MenuDesign {
            text: String::new(),
            ..MenuDesign::default()
        };
        menu.set_lines(&list.menu);
        if list.has_counts {
            menu.uses = list
                .menu
                .items
                .iter()
                .map(|item| (item.label.clone(), item.uses))
                .collect();
        }
        *self.get_mut(side) = menu;
        let other = if side == Side::A { Side::B } else { Side::A };
        self.share_uses(if list.has_counts { side } else { other });
    }

    /// Copies the counts of the design at `from` to the same labels in the other design.
    pub fn share_uses(&mut self, from: Side) {
        if self.b.is_some() {
            for item in self.get(from).items().unwrap_or_default() {
                self.set_uses(from, &item.label, item.uses);
            }
        }
    }

    /// Whether any label has different counts in the two designs.
    pub fn uses_differ(&self) -> bool {
        let [a, b] = Side::ALL.map(|side| self.get(side).items().unwrap_or_default());
        a.iter().any(|item| {
            b.iter()
                .any(|other| other.label == item.label && other.uses != item.uses)
        })
    }
}

impl MenuDesign {
    /// The menu that the text describes, or what is wrong with the text.
    pub fn menu(&self) -> Result<Menu, String> {
        let mut menu = list::typed(self.text.lines()).map_err(|error| error.to_string())?;
        menu.organisation = self.organisation;
        for item in &mut menu.items {
            item.uses = self.uses.get(&item.label).copied().unwrap_or(1.0);
        }
        Ok(menu)
    }

    fn items(&self) -> Result<Vec<Item>, String> {
        self.menu().map(|menu| menu.items)
    }

    fn has_label(&self, label: &str) -> bool {
        self.text.lines().any(|line| line.trim() == label)
    }

    /// Replaces the text. A label that is retyped keeps its count. Adding the first separator
    /// between groups makes the menu a semantic one, and removing the last one makes a semantic
    /// menu unordered.
    pub fn set_text(&mut self, text: String) {
        let before = self.items().unwrap_or_default();
        self.text = text;
        let Ok(after) = self.items() else { return };
        let changed = Vec::from_iter(
            (0..before.len().min(after.len()))
                .filter(|&index| before[index].label != after[index].label),
        );
        match changed[..] {
            [] if before.len() == after.len() => {}
            [index] if before.len() == after.len() => {
                self.retype(index, &before[index].label, &after[index].label)
            }
            _ => self.retyping = None,
        }
        match [&before, &after].map(|items| items.iter().any(|item| item.starts_group)) {
            [false, true] => self.organisation = Organisation::Semantic,
            [true, false] if self.organisation == Organisation::Semantic => {
                self.organisation = Organisation::Unordered
            }
            _ => {}
        }
    }

    /// Carries an item's count along while its label is retyped, by lending the count to each
    /// partly typed label in turn. A label that already has a count keeps its own.
    ///
    /// The original label keeps the count too, because that label reappears when someone types a
    /// new item in front of it and then presses Enter.
    fn retype(&mut self, index: usize, old: &str, new: &str) {
        let ongoing = self
            .retyping
            .take()
            .filter(|retyping| retyping.index == index);
        let uses = match ongoing {
            Some(Retyping { uses, lent_to, .. }) => {
                self.uses.retain(|label, _| Some(label) != lent_to.as_ref());
                uses
            }
            None => self.uses.get(old).copied().filter(|_| !self.has_label(old)),
        };
        let is_free = !self.uses.contains_key(new)
            && self.text.lines().filter(|line| line.trim() == new).count() == 1;
        let lent_to = is_free.then(|| new.to_string());
        self.uses.extend(lent_to.clone().zip(uses));
        self.retyping = Some(Retyping {
            index,
            uses,
            lent_to,
        });
    }

    fn set_lines(&mut self, menu: &Menu) {
        self.set_text(menu.to_lines().join("\n"));
    }

    /// Applies `change` to the items and writes them back as text. Does nothing if the text is not
    /// a valid menu.
    fn rearrange(&mut self, change: impl FnOnce(&mut Vec<Item>)) {
        if let Ok(mut menu) = self.menu() {
            change(&mut menu.items);
            self.set_lines(&menu);
            if self.is_missorted() {
                self.organisation = Organisation::Unordered;
            }
        }
    }

    /// Whether the menu is marked as alphabetical although its labels are not in that order.
    pub fn is_missorted(&self) -> bool {
        self.organisation == Organisation::Alphabetical
            && self
                .items()
                .is_ok_and(|items| !items.is_sorted_by_key(|item| labels::fold(&item.label)))
    }

    /// Sets the organisation. Choosing alphabetical also sorts the labels.
    pub fn organise(&mut self, organisation: Organisation) {
        self.organisation = organisation;
        if self.is_missorted() {
            self.sort_by_label();
        }
    }

    pub fn sort_by_label(&mut self) {
        self.rearrange(|items| {
            items.sort_by_cached_key(|item| labels::fold(&item.label));
            items.iter_mut().for_each(|item| item.starts_group = false);
        });
        self.organisation = Organisation::Alphabetical;
    }

    /// Sorts the items within each group, with the most used first.
    pub fn sort_by_use(&mut self) {
        self.rearrange(|items| {
            for group in items.chunk_by_mut(|_, next| !next.starts_group) {
                group.sort_by(|a, b| b.uses.total_cmp(&a.uses));
                group
                    .iter_mut()
                    .enumerate()
                    .for_each(|(index, item)| item.starts_group = index == 0);
            }
        });
    }

    /// Moves an item. It joins the group of the item whose place it takes.
    pub fn move_item(&mut self, from: usize, to: usize) {
        self.rearrange(|items| {
            let mut groups = Vec::from_iter(items.iter().scan(0, |group, item| {
                *group += usize::from(item.starts_group);
                Some(*group)
            }));
            if from.max(to) < items.len() {
                let item = items.remove(from);
                let group = groups[to];
                groups.remove(from);
                groups.insert(to, group);
                items.insert(to, item);
                (1..items.len()).for_each(|index| {
                    items[index].starts_group = groups[index] != groups[index - 1]
                });
            }
        });
    }

    /// Switches whether the item at `index` starts a group.
    pub fn toggle_group(&mut self, index: usize) {
        self.rearrange(|items| {
            items
                .get_mut(index)
                .into_iter()
                .for_each(|item| item.starts_group ^= true)
        });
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

    /// Drops the counts of labels that are no longer in the menu, so that a link does not carry
    /// them.
    pub(crate) fn strip(&mut self) {
        self.uses
            .retain(|label, _| self.text.lines().any(|line| line.trim() == label));
    }
}

/// Compares the expected times of menus A and B in words. `in_evidence` is whether the model's data
/// from real people covers both kinds of menu.
pub fn verdict([a_ms, b_ms]: [f32; 2], card: &Card, in_evidence: bool) -> String {
    let faster = if b_ms < a_ms { "B" } else { "A" };
    let percent = 100.0 * (1.0 - a_ms.min(b_ms) / a_ms.max(b_ms));
    // The smallest difference that the model can resolve, in percent. It is half the width of the
    // interval in which held-out people's means fell.
    let Some(resolution) = card
        .spread
        .map(|spread| 100.0 * (1.0 - (spread.mean[0] / spread.mean[1]).sqrt()))
    else {
        return format!(
            "With your usage, the menus differ by {percent:.0}%. This model has no measured \
             error, so it cannot say whether that is real."
        );
    };
    match () {
        _ if percent < resolution => format!(
            "Too close to call: with your usage, the difference of {percent:.0}% is smaller than \
             the model can resolve, which is about {resolution:.0}%. A study can settle it."
        ),
        _ if in_evidence => {
            format!(
                "{faster} is faster with your usage, by {percent:.0}%. The model resolves about \
                 {resolution:.0}%."
            )
        }
        _ => format!(
            "{faster} comes out {percent:.0}% faster with your usage, but that is an \
             extrapolation. Run a study before you rely on it."
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn menu(text: &str) -> MenuDesign {
        let mut menu = MenuDesign::default();
        menu.set_text(text.into());
        menu
    }

    #[test]
    fn a_moved_item_joins_the_group_where_it_lands() {
        let mut menu = menu("-\nCut\nCopy\n\n-\n-\nQuit\nHelp\n-");
        assert_eq!(menu.organisation, Organisation::Semantic);
        menu.move_item(0, 2);
        assert_eq!(menu.text, "Copy\n-\nQuit\nCut\nHelp");
        menu.organise(Organisation::Alphabetical);
        assert_eq!(
            (menu.text.as_str(), menu.organisation),
            ("Copy\nCut\nHelp\nQuit", Organisation::Alphabetical)
        );
        menu.move_item(3, 0);
        assert_eq!(menu.organisation, Organisation::Unordered);
    }

    #[test]
    fn a_new_line_that_begins_like_another_item_leaves_its_count_alone() {
        let mut menu = menu("Save\nQuit");
        menu.uses.insert("Save".into(), 900.0);
        for length in 1..="Save as".len() {
            menu.set_text(format!("Save\nQuit\n{}", &"Save as"[..length]));
        }
        assert_eq!(
            Vec::from_iter(menu.items().unwrap().iter().map(|item| item.uses)),
            [900.0, 1.0, 1.0]
        );
    }

    #[test]
    fn two_designs_have_one_count_for_a_label() {
        let mut pair = Pair {
            a: menu("Cut\nCopy"),
            b: Some(menu("Copy\nCut\nQuit")),
        };
        let uses = |pair: &Pair<MenuDesign>, side| {
            Vec::from_iter(pair.get(side).items().unwrap().iter().map(|item| item.uses))
        };
        pair.set_list(Side::B, &list::read("Copy\t5\nCut\t7", None).unwrap());
        pair.set_uses(Side::A, "Cut", 8.0);
        assert_eq!(
            [uses(&pair, Side::A), uses(&pair, Side::B)],
            [[8.0, 5.0], [5.0, 8.0]]
        );
        pair.set_list(Side::B, &list::read("Help\nCut", None).unwrap());
        assert!(uses(&pair, Side::B) == [1.0, 8.0] && !pair.uses_differ());
        pair.a.uses.clear();
        assert!(pair.uses_differ());
    }

    #[test]
    fn a_retyped_label_keeps_its_count() {
        let mut menu = menu("Cut\nCopy");
        menu.uses.insert("Copy".into(), 9.0);
        menu.set_text("Cut\nCopy all".into());
        menu.sort_by_use();
        // The original label, "Copy", keeps its count too, so there are two counts.
        assert_eq!(
            (menu.text.as_str(), menu.uses.len(), menu.uses["Copy all"]),
            ("Copy all\nCut", 2, 9.0)
        );
    }

    #[test]
    fn a_count_outlives_typing_in_front_of_its_label_and_a_retyping_by_way_of_another() {
        let uses_after = |typed: &str, rest: &str| {
            let mut menu = menu("Open\nSave");
            menu.uses = [("Open".into(), 5.0), ("Save".into(), 900.0)].into();
            for length in 1..=typed.len() {
                menu.set_text(format!("Open\n{}{rest}", &typed[..length]));
            }
            Vec::from_iter(menu.items().unwrap().iter().map(|item| item.uses))
        };
        assert_eq!(uses_after("Save as\n", "Save"), [5.0, 1.0, 900.0]);
        assert_eq!(uses_after("Open recent", ""), [5.0, 900.0]);
    }
}
