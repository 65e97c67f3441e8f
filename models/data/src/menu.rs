//! Menus: their items, groups and uses.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::named_enum;

/// The most items in a menu that any reader accepts.
pub const MAX_ITEMS: usize = 200;
/// When items are used unequally, the expected time is the mean over this many of a new user's
/// first selections. The number is our own choice.
pub const USAGE_SELECTIONS: usize = 192;

named_enum! {
    pub enum Organisation {
        Unordered = "unordered",
        Alphabetical = "alphabetical",
        Semantic = "semantic"
    }
}

named_enum! {
    pub enum Input { Touch = "touch", Mouse = "mouse" }
}

/// In a menu that is written one label to a line, this line starts a new group.
pub const SEPARATOR: &str = "-";
/// The largest count of uses that an item may have.
pub const MAX_USES: f32 = 1e15;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// Empty if the data does not give the labels.
    pub label: String,
    /// Whether a dividing line separates this item from the one above.
    pub starts_group: bool,
    /// How often the item is chosen, relative to the other items.
    pub uses: f32,
}

// `uses` is never NaN, because the readers refuse such a count, so `Eq` holds.
impl Eq for Item {}

impl Hash for Item {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.label.hash(state);
    }
}

impl Item {
    /// An item with one use, in the same group as the item above it.
    pub fn new(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            starts_group: false,
            uses: 1.0,
        }
    }
}

/// A menu. The readers, the studies, the studio and the model all share this type.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Menu {
    /// From top to bottom.
    pub items: Vec<Item>,
    pub organisation: Organisation,
}

impl Menu {
    /// A menu that is semantic if its items are in groups, and otherwise unordered.
    pub fn new(items: Vec<Item>) -> Self {
        let has_groups = items.iter().any(|item| item.starts_group);
        let organisation = if has_groups {
            Organisation::Semantic
        } else {
            Organisation::Unordered
        };
        Self {
            items,
            organisation,
        }
    }

    /// A menu without groups, whose items are used equally.
    pub fn from_labels(
        labels: impl IntoIterator<Item = impl Into<String>>,
        organisation: Organisation,
    ) -> Self {
        Self {
            items: labels.into_iter().map(Item::new).collect(),
            organisation,
        }
    }

    /// Reads one label from each line, with a [`SEPARATOR`] between groups.
    pub fn from_lines<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let mut items = Vec::new();
        let mut starts_group = false;
        for line in lines {
            if line != SEPARATOR {
                items.push(Item {
                    starts_group,
                    ..Item::new(line)
                });
            }
            starts_group = line == SEPARATOR && !items.is_empty();
        }
        Self::new(items)
    }

    /// The lines that [`Self::from_lines`] reads as these labels and groups.
    pub fn to_lines(&self) -> Vec<&str> {
        let mut lines = Vec::new();
        for item in &self.items {
            if item.starts_group && !lines.is_empty() {
                lines.push(SEPARATOR);
            }
            lines.push(&item.label);
        }
        lines
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> + Clone {
        self.items.iter().map(|item| item.label.as_str())
    }

    /// The indices of the items that have a dividing line above them.
    pub fn group_starts(&self) -> Vec<usize> {
        (0..self.items.len())
            .filter(|&index| self.items[index].starts_group)
            .collect()
    }

    pub fn kind(&self, input: Input) -> MenuKind {
        MenuKind {
            organisation: self.organisation,
            input,
            length: self.items.len(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MenuKind {
    pub organisation: Organisation,
    pub input: Input,
    pub length: usize,
}

impl std::fmt::Display for MenuKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} menus of {} by {}",
            self.organisation, self.length, self.input
        )
    }
}
