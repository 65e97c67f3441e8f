//! One order of a level's items, and the changes that a search can make to it.

use tapsight_data::menu::{Item, Menu};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Group {
    pub heading: String,
    /// The places that the group's items have in the given level.
    pub members: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Arrangement(pub Vec<Group>);

/// Items are named by their places in the given level, and groups by their present numbers.
#[derive(Debug, Clone, Copy)]
pub(super) enum Change {
    /// Two items of one group change places.
    Swap(usize, usize),
    /// The first item takes the place of the second, and those between them close up.
    Move(usize, usize),
    MoveGroup(usize, usize),
}

impl Arrangement {
    pub fn given(level: &Menu) -> Self {
        let places = Vec::from_iter(0..level.items.len());
        let groups = places.chunk_by(|_, &next| !level.items[next].starts_group);
        Self(
            groups
                .map(|members| Group {
                    heading: level.items[members[0]].heading.clone(),
                    members: members.into(),
                })
                .collect(),
        )
    }

    pub fn of_groups(groups: impl IntoIterator<Item = Vec<usize>>) -> Self {
        Self(
            groups
                .into_iter()
                .map(|members| Group {
                    heading: String::new(),
                    members,
                })
                .collect(),
        )
    }

    pub fn order(&self) -> Vec<usize> {
        self.0
            .iter()
            .flat_map(|group| group.members.iter().copied())
            .collect()
    }

    /// Sorts each group around its pinned items, which stay where they are.
    pub fn sorted<K: Ord>(mut self, pins: &[usize], key: impl Fn(usize) -> K) -> Self {
        for Group { members, .. } in &mut self.0 {
            let mut free =
                Vec::from_iter(members.iter().copied().filter(|item| !pins.contains(item)));
            free.sort_by_cached_key(|&item| key(item));
            for (member, item) in members
                .iter_mut()
                .filter(|item| !pins.contains(item))
                .zip(free)
            {
                *member = item;
            }
        }
        self
    }

    pub fn keeps(&self, pins: &[usize]) -> bool {
        let order = self.order();
        pins.iter().all(|&pin| order[pin] == pin)
    }

    pub fn changed(&self, change: Change) -> Self {
        let mut changed = self.clone();
        let (a, b) = match change {
            Change::Swap(a, b) | Change::Move(a, b) => (a, b),
            Change::MoveGroup(from, to) => {
                let group = changed.0.remove(from);
                changed.0.insert(to, group);
                return changed;
            }
        };
        for Group { members, .. } in &mut changed.0 {
            let place = |item| members.iter().position(|&member| member == item);
            match (change, place(a).zip(place(b))) {
                (_, None) => {}
                (Change::Swap(..), Some((from, to))) => members.swap(from, to),
                (_, Some((from, to))) => {
                    members.remove(from);
                    members.insert(to, a);
                }
            }
        }
        changed
    }

    /// The given level's items in this order.
    pub fn items(&self, level: &Menu) -> Vec<Item> {
        let mut items = Vec::new();
        for group in &self.0 {
            for (place, &member) in group.members.iter().enumerate() {
                items.push(Item {
                    starts_group: place == 0 && !items.is_empty(),
                    heading: if place == 0 {
                        group.heading.clone()
                    } else {
                        String::new()
                    },
                    ..level.items[member].clone()
                });
            }
        }
        items
    }
}
