//! Menus and the runs of selections that people make in them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::named_enum;

/// The most items in a menu that any reader accepts.
pub const MAX_ITEMS: usize = 200;
/// When items are used unequally, the expected time is the mean over this many of a new user's
/// first selections. The number is our own choice.
pub const USAGE_SELECTIONS: usize = 192;

/// A trial that takes more than this many times its sequence's median is a lapse, in which the
/// person did something else. This rule is our own, not the paper's.
const LAPSE_MEDIANS: f64 = 10.0;
/// Whatever the median, a trial that takes no longer than the first bound is never a lapse, and one
/// that takes longer than the second always is. These bounds are also our own.
const LAPSE_BOUNDS_MS: [f64; 2] = [20_000.0, 60_000.0];
/// The rule of [`lapse_limit_ms`] in words.
pub const LAPSE_RULE: &str = "over 60 s, or over 20 s and ten times the person's median";

/// The longest time that does not count as a lapse, in a sequence whose trials took `times_ms`.
pub fn lapse_limit_ms(mut times_ms: Vec<f64>) -> f64 {
    times_ms.sort_unstable_by(f64::total_cmp);
    let median_ms = times_ms
        .get(times_ms.len().saturating_sub(1) / 2)
        .copied()
        .unwrap_or(0.0);
    (LAPSE_MEDIANS * median_ms).clamp(LAPSE_BOUNDS_MS[0], LAPSE_BOUNDS_MS[1])
}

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

/// One selection from a menu.
#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    pub menu: Arc<Menu>,
    pub input: Input,
    /// The index of the item that the person was asked for, where 0 is the top item.
    pub target: usize,
    /// The number of the trial's block, counted from 1.
    pub block: u32,
    /// `None` unless the trial was correct and usable. Trials without a time stay in the sequence,
    /// because the person still saw the menu in them.
    pub time_ms: Option<f32>,
}

/// How much an earlier selection of an item affects the time to select it now (Li et al., Figure
/// 6).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sway {
    pub organisation: Organisation,
    /// How far back the earlier selection is, where 1 is the item's most recent one.
    pub selections_ago: usize,
    /// The mean absolute derivative of the time with respect to the earlier selection's target
    /// flag.
    pub sway_ms: f32,
}

/// One run of trials, in order, over which a person learns.
#[derive(Debug, Clone, PartialEq)]
pub struct Sequence {
    pub participant: String,
    /// Whether the trials come from a simulation or a pilot run, rather than from a real
    /// participant.
    pub simulated: bool,
    pub trials: Vec<Trial>,
}

impl Sequence {
    pub fn times_ms(&self) -> impl Iterator<Item = f32> + Clone {
        self.trials.iter().filter_map(|trial| trial.time_ms)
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
