//! A menu as a tree: its parents, its paths, and each level as a flat menu of its own.

use super::{Item, Menu};

/// Stands between the labels of a path.
pub const PATH_SEPARATOR: &str = " > ";

/// The items that are on the screen together.
#[derive(Debug, Clone, PartialEq)]
pub struct Level {
    /// The item that opens this level. None for the top level.
    pub parent: Option<usize>,
    /// Where the level's items are in the whole menu.
    pub indices: Vec<usize>,
    /// The level by itself. A parent in it has the uses of all that is inside it.
    pub menu: Menu,
}

impl Level {
    /// The place in this level of an item of the whole menu.
    pub fn place_of(&self, index: usize) -> Option<usize> {
        self.indices.iter().position(|&own| own == index)
    }
}

impl Menu {
    pub fn is_nested(&self) -> bool {
        self.items.iter().any(|item| item.depth > 0)
    }

    /// Whether the item opens a level.
    pub fn is_parent(&self, index: usize) -> bool {
        self.items
            .get(index + 1)
            .is_some_and(|next| next.depth > self.items[index].depth)
    }

    /// The indices of the items that can be chosen, which are those that open no level.
    pub fn leaves(&self) -> Vec<usize> {
        (0..self.items.len())
            .filter(|&index| !self.is_parent(index))
            .collect()
    }

    /// The indices of an item and of all that is inside it.
    pub fn branch(&self, index: usize) -> std::ops::Range<usize> {
        let depth = self.items[index].depth;
        let inside = self.items[index + 1..]
            .iter()
            .take_while(|item| item.depth > depth);
        index..index + 1 + inside.count()
    }

    /// Removes an item with all that is inside it, and returns them. The line or heading above the item
    /// stays with its group.
    pub fn take_branch(&mut self, index: usize) -> Vec<Item> {
        let mut branch = Vec::from_iter(self.items.drain(self.branch(index)));
        let starts_group = std::mem::take(&mut branch[0].starts_group);
        let heading = std::mem::take(&mut branch[0].heading);
        let was_first = index == 0 || self.items[index - 1].depth < branch[0].depth;
        if let Some(next) = self
            .items
            .get_mut(index)
            .filter(|next| next.depth == branch[0].depth)
        {
            if !next.starts_group {
                next.starts_group = starts_group;
                next.heading = heading;
            }
            next.starts_group &= !was_first;
        }
        branch
    }

    pub fn parent_of(&self, index: usize) -> Option<usize> {
        let depth = self.items[index].depth.checked_sub(1)?;
        self.items[..index]
            .iter()
            .rposition(|item| item.depth == depth)
    }

    /// The indices of the items in the level that `parent` opens.
    pub fn children(&self, parent: Option<usize>) -> Vec<usize> {
        let depth = parent.map_or(0, |parent| self.items[parent].depth + 1);
        let inside = parent.map_or(0..self.items.len(), |parent| self.branch(parent));
        inside
            .filter(|&index| self.items[index].depth == depth)
            .collect()
    }

    /// The items that are chosen on the way to an item, from the top level to that item.
    pub fn path(&self, index: usize) -> Vec<usize> {
        let mut path = Vec::from_iter(std::iter::successors(Some(index), |&index| {
            self.parent_of(index)
        }));
        path.reverse();
        path
    }

    /// An item's label, after its group's heading or number if its level has that label twice.
    fn name_in_level(&self, index: usize) -> String {
        let label = &self.items[index].label;
        let siblings = self.children(self.parent_of(index));
        if !siblings
            .iter()
            .any(|&other| other != index && self.items[other].label == *label)
        {
            return label.clone();
        }
        let mut heading = "";
        let mut number = 0;
        for &sibling in siblings.iter().take_while(|&&sibling| sibling <= index) {
            if number == 0 || self.items[sibling].starts_group {
                heading = &self.items[sibling].heading;
                number += 1;
            }
        }
        match heading {
            "" => format!("{label} (group {number})"),
            heading => format!("{heading}{PATH_SEPARATOR}{label}"),
        }
    }

    /// An item's path as text, which tells it from every other item. It is empty if there is no such
    /// item.
    pub fn name(&self, index: usize) -> String {
        if index >= self.items.len() {
            return String::new();
        }
        Vec::from_iter(
            self.path(index)
                .into_iter()
                .map(|step| self.name_in_level(step)),
        )
        .join(PATH_SEPARATOR)
    }

    /// The items that can be chosen and are called `name`, which is a whole path or else a label.
    pub fn leaves_called(&self, name: &str) -> Vec<usize> {
        let mut found = self.items_called(name);
        found.retain(|&index| !self.is_parent(index));
        found
    }

    /// The items whose path is `name` or, if there is none, whose label is.
    pub fn items_called(&self, name: &str) -> Vec<usize> {
        let name = name.trim();
        let candidates =
            (0..self.items.len()).filter(|&index| name.contains(&self.items[index].label));
        let by_path = Vec::from_iter(candidates.clone().filter(|&index| self.name(index) == name));
        if by_path.is_empty() {
            candidates
                .filter(|&index| self.items[index].label == name)
                .collect()
        } else {
            by_path
        }
    }

    /// The number of the row that an item of a flat menu is in. A heading takes a row of its own.
    pub fn row_of(&self, index: usize) -> usize {
        let headings = self
            .items
            .iter()
            .take(index.saturating_add(1))
            .filter(|item| !item.heading.is_empty());
        index.saturating_add(headings.count())
    }

    /// The number of rows of a flat menu.
    pub fn rows(&self) -> usize {
        self.row_of(self.items.len().saturating_sub(1)) + 1
    }

    pub fn level(&self, parent: Option<usize>) -> Level {
        let indices = self.children(parent);
        let alone = |&index: &usize| {
            let leaves = self.branch(index).filter(|&inside| !self.is_parent(inside));
            Item {
                depth: 0,
                uses: leaves.map(|leaf| self.items[leaf].uses).sum(),
                ..self.items[index].clone()
            }
        };
        let items = indices.iter().map(alone).collect();
        let menu = match parent {
            None => Self { items, ..*self },
            Some(_) => Self {
                visible_rows: self.visible_rows,
                ..Self::new(items)
            },
        };
        Level {
            parent,
            indices,
            menu,
        }
    }

    /// Every level, with the top level first.
    pub fn levels(&self) -> Vec<Level> {
        let parents = (0..self.items.len()).filter(|&index| self.is_parent(index));
        [None]
            .into_iter()
            .chain(parents.map(Some))
            .map(|parent| self.level(parent))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::list;
    use crate::menu::Organisation;

    #[test]
    fn a_level_has_its_own_organisation_and_the_uses_of_its_branches() {
        let menu = list::typed(
            "View\n  A\n  B\n  C\n  D\nFile\n  ## Local\n  Open\n  ## Cloud\n  Open\nQuit".lines(),
        )
        .unwrap();
        let levels = menu.levels();
        assert_eq!(
            Vec::from_iter(levels.iter().map(|level| level.menu.organisation)),
            [
                Organisation::Unordered,
                Organisation::Alphabetical,
                Organisation::Semantic
            ]
        );
        assert_eq!(
            Vec::from_iter(levels[0].menu.items.iter().map(|item| item.uses)),
            [4.0, 2.0, 1.0]
        );
        assert_eq!(menu.name(7), "File > Cloud > Open");
        assert_eq!(
            [
                menu.items_called("File > Cloud > Open"),
                menu.items_called("Open")
            ],
            [vec![7], vec![6, 7]]
        );
        assert_eq!(levels[2].menu.rows(), 4);
    }
}
