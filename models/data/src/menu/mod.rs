//! Menus: their items, groups and uses.

pub mod alphabet;
mod levels;
pub mod reading;

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

pub use self::levels::{Level, PATH_SEPARATOR};
use crate::named_enum;

/// The most items and levels in a menu that any reader accepts.
pub const MAX_ITEMS: usize = 1000;
pub const MAX_LEVELS: usize = 5;

/// A shorter list is too often in alphabetical order by chance for a reader to rely on that order.
const SHORTEST_SORTED: usize = 4;

/// The most items in a "most used" section, and the fewest in the sorted list below it.
pub const LONGEST_SECTION: usize = 4;
pub const SHORTEST_BELOW_SECTION: usize = 6;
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
    /// The title of the group that begins with this item. Empty if there is none.
    pub heading: String,
    /// 0 for an item of the top level, 1 for its children, and so on.
    pub depth: usize,
    /// How often the item is chosen, relative to the other items. A parent's own count is ignored.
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
            uses: 1.0,
            ..Self::default()
        }
    }
}

/// A menu. The readers, the studies, the studio and the model all share this type.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Menu {
    /// From top to bottom, with each parent followed by all that is inside it.
    pub items: Vec<Item>,
    /// That of the top level.
    pub organisation: Organisation,
    /// How many rows show without scrolling, if that is known to be limited.
    pub visible_rows: Option<usize>,
}

/// What a suggested order must keep, and what it may give up.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Freedom {
    /// The indices of the items that keep their places.
    pub pins: Vec<usize>,
    pub frees_groups: bool,
    /// Whether much-used items may leave their parents for the top level.
    pub frees_parents: bool,
}

impl Input {
    /// The rows of 32 px that fit a small phone or a laptop's window. These are our own assumptions.
    pub fn usual_visible_rows(self) -> usize {
        match self {
            Self::Touch => 16,
            Self::Mouse => 24,
        }
    }
}

impl Menu {
    /// A menu whose organisation follows from its labels and groups.
    pub fn new(items: Vec<Item>) -> Self {
        let mut menu = Self {
            items,
            organisation: Organisation::Unordered,
            visible_rows: None,
        };
        if menu.sorted_from().is_some() && menu.top().count() >= SHORTEST_SORTED {
            menu.organisation = Organisation::Alphabetical;
        } else if menu.has_groups() {
            menu.organisation = Organisation::Semantic;
        }
        menu
    }

    fn top(&self) -> impl Iterator<Item = &Item> + Clone {
        self.items.iter().filter(|item| item.depth == 0)
    }

    pub fn has_groups(&self) -> bool {
        self.top().any(|item| item.starts_group)
    }

    /// The place in the top level from which the labels are in alphabetical order: 0, or the end of
    /// a "most used" section. None if they are not sorted.
    fn sorted_from(&self) -> Option<usize> {
        let labels = Vec::from_iter(self.top().map(|item| item.label.as_str()));
        if alphabet::is_sorted(&labels) {
            return Some(0);
        }
        let mut starts = self.top().enumerate().filter(|(_, item)| item.starts_group);
        let (start, _) = starts.next()?;
        let is_section = starts.next().is_none()
            && start <= LONGEST_SECTION
            && labels.len() - start >= SHORTEST_BELOW_SECTION;
        (is_section && alphabet::is_sorted(&labels[start..])).then_some(start)
    }

    /// Refuses an organisation that the labels contradict, and says why.
    pub fn check_claim(&self, claim: Organisation) -> Result<(), String> {
        let is_sorted = self.sorted_from().is_some();
        let cause = match claim {
            Organisation::Alphabetical if !is_sorted => "its labels are not in alphabetical order",
            Organisation::Semantic if !self.has_groups() => {
                "it has no groups, which need a line of \"-\" between them"
            }
            Organisation::Unordered if self.has_groups() => "it has groups",
            Organisation::Unordered if is_sorted && self.top().count() >= SHORTEST_SORTED => {
                "its labels are in alphabetical order"
            }
            _ => return Ok(()),
        };
        Err(format!(
            "the menu is declared {claim}, but {cause}; leave the organisation out, and it is taken from the labels"
        ))
    }

    /// A menu without groups, whose items are used equally.
    pub fn from_labels(
        labels: impl IntoIterator<Item = impl Into<String>>,
        organisation: Organisation,
    ) -> Self {
        Self {
            items: labels.into_iter().map(Item::new).collect(),
            organisation,
            visible_rows: None,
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

    /// The lines that [`Self::from_lines`] reads as these labels and groups. They have no headings
    /// or levels.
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

    /// The kind of each level.
    pub fn kinds(&self, input: Input) -> Vec<MenuKind> {
        self.levels()
            .iter()
            .map(|level| level.menu.kind(input))
            .collect()
    }

    /// The kind of a menu that has one level.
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
