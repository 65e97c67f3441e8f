//! Sorting, moving and grouping a menu's items.

use std::cmp::Reverse;

use tapsight_data::list;
use tapsight_data::menu::{Item, Menu, alphabet};

use super::{MenuDesign, keys};

/// A move by one step.
#[derive(Debug, Clone, Copy)]
pub enum Nudge {
    Up,
    Down,
    /// Into the item above.
    In,
    /// Out of the parent, to the place after it.
    Out,
}

/// The items inside `parent`, with each group of each level sorted by `key`, and with the groups
/// merged first if `merges`. `key` is given an item with the uses of its whole branch.
fn sorted<K: Ord>(
    menu: &Menu,
    parent: Option<usize>,
    merges: bool,
    key: &impl Fn(&Item) -> K,
) -> Vec<Item> {
    let level = menu.level(parent);
    let merges_here = merges
        && level
            .menu
            .labels()
            .all(|label| level.menu.labels().filter(|other| *other == label).count() == 1);
    let mut places = Vec::from_iter(0..level.indices.len());
    for group in places.chunk_by_mut(|_, &next| merges_here || !level.menu.items[next].starts_group)
    {
        group.sort_by_cached_key(|&place| key(&level.menu.items[place]));
    }
    let mut items = Vec::new();
    for (place, border) in places.into_iter().zip(&level.menu.items) {
        let index = level.indices[place];
        let heading = if merges_here {
            String::new()
        } else {
            border.heading.clone()
        };
        items.push(Item {
            starts_group: border.starts_group && !merges_here,
            heading,
            ..menu.items[index].clone()
        });
        items.extend(sorted(menu, Some(index), merges, key));
    }
    items
}

/// Moves an item with all that is inside it to just before or after `neighbour`, and into that item's
/// group. Returns the item's new index.
fn move_beside(menu: &mut Menu, from: usize, neighbour: usize, goes_after: bool) -> usize {
    let mut branch = menu.take_branch(from);
    let neighbour = if neighbour > from {
        neighbour - branch.len()
    } else {
        neighbour
    };
    let old_depth = branch[0].depth;
    for item in &mut branch {
        item.depth = item.depth - old_depth + menu.items[neighbour].depth;
    }
    let at = if goes_after {
        menu.branch(neighbour).end
    } else {
        neighbour
    };
    if !goes_after {
        branch[0].starts_group = std::mem::take(&mut menu.items[at].starts_group);
        branch[0].heading = std::mem::take(&mut menu.items[at].heading);
    }
    menu.items.splice(at..at, branch);
    at
}

fn move_into(menu: &mut Menu, index: usize, parent: usize) -> usize {
    if let Some(&last) = menu.children(Some(parent)).last() {
        return move_beside(menu, index, last, true);
    }
    let mut branch = menu.take_branch(index);
    branch.iter_mut().for_each(|item| item.depth += 1);
    menu.items.splice(index..index, branch);
    index
}

impl MenuDesign {
    /// Applies `change` to the menu and writes it back as text. Nothing changes if the text is not a
    /// valid menu, or if the result would not be.
    fn rearrange<T>(&mut self, change: impl FnOnce(&mut Menu) -> Option<T>) -> Option<T> {
        let mut menu = self.menu().ok()?;
        let outcome = change(&mut menu)?;
        list::typed(list::write::outline(&menu).lines()).ok()?;
        self.set_menu(&menu);
        Some(outcome)
    }

    fn sort<K: Ord>(&mut self, merges: bool, key: impl Fn(&Item) -> K) {
        self.rearrange(|menu| {
            menu.items = sorted(menu, None, merges, &key);
            Some(())
        });
    }

    /// Sorts each level from A to Z, without its groups.
    pub fn sort_by_label(&mut self) {
        self.sort(true, |item| alphabet::key(&item.label));
    }

    /// Sorts the items within each group, with the most used first.
    pub fn sort_by_use(&mut self) {
        // Counts are never negative, so their bits are in the same order as they are.
        self.sort(false, |item| Reverse(item.uses.to_bits()));
    }

    /// Moves an item to the place of another, and into its level and group. Returns the item's new
    /// index, or None if it cannot go there.
    pub fn move_item(&mut self, from: usize, to: usize) -> Option<usize> {
        self.rearrange(|menu| {
            (from.max(to) < menu.items.len() && !menu.branch(from).contains(&to))
                .then(|| move_beside(menu, from, to, to > from))
        })
    }

    /// Returns the item's new index, or None if it cannot go that way.
    pub fn nudge(&mut self, index: usize, nudge: Nudge) -> Option<usize> {
        self.rearrange(|menu| {
            menu.items.get(index)?;
            let parent = menu.parent_of(index);
            let siblings = menu.children(parent);
            let above = siblings.iter().copied().rfind(|&sibling| sibling < index);
            let below = siblings.iter().copied().find(|&sibling| sibling > index);
            Some(match nudge {
                Nudge::Up => move_beside(menu, index, above?, false),
                Nudge::Down => move_beside(menu, index, below?, true),
                Nudge::In => move_into(menu, index, above?),
                Nudge::Out => move_beside(menu, index, parent?, true),
            })
        })
    }

    /// Switches whether the item at `index` starts a group.
    pub fn toggle_group(&mut self, index: usize) {
        self.rearrange(|menu| {
            let item = menu.items.get_mut(index)?;
            item.starts_group ^= true;
            item.heading.clear();
            Some(())
        });
    }

    pub fn toggle_pin(&mut self, index: usize) {
        let key = self
            .menu()
            .ok()
            .and_then(|menu| keys(&menu).into_iter().nth(index));
        if let Some(key) = key
            && !self.pins.remove(&key)
        {
            self.pins.insert(key);
        }
    }
}
