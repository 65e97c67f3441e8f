//! The keys of a menu study's file. `docs/study-file.md` describes each.

use serde::{Deserialize, Serialize};
use tapsight_data::menu::{Menu, Organisation};
use tapsight_data::{ReadError, list, named_enum};

use super::plan::{DEFAULT_ROW_HEIGHT_PX, PlannedTask};
use crate::session::device::Admit;

named_enum! {
    /// How a block's targets follow from the frequencies.
    pub enum Targets {
        /// Each item comes exactly as often as its count says, in random order.
        Shuffled = "shuffled",
        /// Each target is drawn by itself, with the counts as weights (Li et al., "Touchscreen Smartphone Dataset").
        Random = "random",
    }
}

/// The height of an item in CSS px. Several heights are the levels of a factor.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a height or a list of heights")]
pub enum RowHeights {
    One(f32),
    Several(Vec<f32>),
}

impl RowHeights {
    pub fn all(&self) -> Vec<f32> {
        match self {
            Self::One(px) => vec![*px],
            Self::Several(all) => all.clone(),
        }
    }
}

named_enum! {
    pub enum Law { Uniform = "uniform", Zipf = "zipf" }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected \"uniform\", \"zipf\" or a list of counts"
)]
/// How often each item of a menu is the target.
pub enum Frequencies {
    Law(Law),
    /// How often each item that can be chosen, top first, is the target in a block.
    Counts(Vec<u32>),
}

/// A menu that everyone in its condition sees as written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FixedMenu {
    pub name: String,
    /// The labels, with a `-` between groups.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
    /// In place of `items`, the labels as they are typed in the studio, with levels and headings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<String>,
    pub organisation: Option<Organisation>,
    pub frequencies: Option<Frequencies>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row_height: Option<f32>,
}

impl FixedMenu {
    pub fn new(name: String, menu: &Menu, frequencies: Option<Frequencies>) -> Self {
        let is_plain = menu
            .items
            .iter()
            .all(|item| item.depth == 0 && item.heading.is_empty());
        let items = if is_plain {
            menu.to_lines().into_iter().map(String::from).collect()
        } else {
            Vec::new()
        };
        Self {
            name,
            items,
            tree: (!is_plain).then(|| list::write::outline(menu) + "\n"),
            organisation: None,
            frequencies,
            row_height: None,
        }
    }

    /// The menu with the organisation that its labels have.
    pub(super) fn read(&self) -> Result<Menu, ReadError> {
        match &self.tree {
            Some(tree) => list::typed(tree.lines()),
            None => Ok(Menu::from_lines(self.items.iter().map(String::as_str))),
        }
    }

    /// The menu. It is empty if the tree is faulty, which a checked study's never is.
    pub fn menu(&self) -> Menu {
        let mut menu = self.read().unwrap_or_else(|_| Menu::new(Vec::new()));
        menu.organisation = self.organisation.unwrap_or(menu.organisation);
        menu
    }
}

/// A task of a tree test.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TreeTask {
    pub prompt: String,
    /// The paths of the items that are right, in any of the study's menus.
    pub answers: Vec<String>,
}

impl TreeTask {
    pub(super) fn on(&self, menu: &Menu) -> PlannedTask {
        let answers = self
            .answers
            .iter()
            .flat_map(|answer| menu.leaves_called(answer));
        PlannedTask {
            prompt: self.prompt.clone(),
            answers: answers.collect(),
        }
    }
}

impl Frequencies {
    /// How often each item of a menu is the target in a block. Under Zipf's law the counts are in
    /// order of rank, and the rarest item comes once.
    pub(super) fn counts(&self, length: usize) -> Vec<u32> {
        match self {
            Self::Law(Law::Uniform) => vec![1; length],
            Self::Law(Law::Zipf) => (1..=length)
                .map(|rank| (length as f32 / rank as f32).round() as u32)
                .collect(),
            Self::Counts(counts) => counts.clone(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MenuSettings {
    pub lengths: Vec<usize>,
    pub organisations: Vec<Organisation>,
    pub blocks: u32,
    pub frequencies: Frequencies,
    pub targets: Targets,
    /// Labels to draw menus from.
    pub labels: Vec<String>,
    /// Sets of related labels to draw semantic menus from.
    pub groups: Vec<Vec<String>>,
    pub menus: Vec<FixedMenu>,
    /// If there are any, the study is a tree test, and has these in place of blocks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tasks: Vec<TreeTask>,
    pub input: Admit,
    pub row_height: RowHeights,
    pub practice_trials: usize,
    pub pause_every: u32,
    pub repeat_errors: bool,
}

impl Default for MenuSettings {
    /// The defaults follow Li et al., "Touchscreen Smartphone Dataset". `docs/papers.md` lists the
    /// differences.
    fn default() -> Self {
        Self {
            lengths: vec![8, 12, 16],
            organisations: vec![Organisation::Unordered],
            blocks: 12,
            frequencies: Frequencies::Law(Law::Uniform),
            labels: Vec::new(),
            groups: Vec::new(),
            menus: Vec::new(),
            tasks: Vec::new(),
            input: Admit::Any,
            targets: Targets::Shuffled,
            row_height: RowHeights::One(DEFAULT_ROW_HEIGHT_PX),
            practice_trials: 3,
            pause_every: 1,
            repeat_errors: false,
        }
    }
}
