//! The keys of a menu study's file. `docs/study-file.md` describes each.

use serde::{Deserialize, Serialize};
use tapsight_data::menu::{Input, Menu, Organisation};
use tapsight_data::named_enum;
use tapsight_synthesis::words;

use super::plan::DEFAULT_ROW_HEIGHT_PX;
use crate::session::device::Needs;

/// The height of the space above the menu, where the target's name is shown.
const MENU_TOP_PX: f32 = 36.0;

named_enum! {
    /// The kind of pointer that a participant's device must have.
    pub enum Admit { Any = "any", Touch = "touch", Mouse = "mouse" }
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
    /// How often each position, top first, is the target in a block.
    Counts(Vec<u32>),
}

/// A menu that everyone in its condition sees as written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FixedMenu {
    pub name: String,
    /// The labels, with a `-` between groups.
    pub items: Vec<String>,
    pub organisation: Option<Organisation>,
    pub frequencies: Option<Frequencies>,
}

impl FixedMenu {
    pub fn new(name: String, menu: &Menu, frequencies: Option<Frequencies>) -> Self {
        let items = menu.to_lines().into_iter().map(String::from).collect();
        Self {
            name,
            items,
            organisation: Some(menu.organisation),
            frequencies,
        }
    }

    pub fn menu(&self) -> Menu {
        let mut menu = Menu::from_lines(self.items.iter().map(String::as_str));
        menu.organisation = self.organisation.unwrap_or(menu.organisation);
        menu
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

/// Where one condition's menu comes from: it is drawn for each person, or written in the file.
#[derive(Debug, Clone, Copy)]
pub enum MenuSource<'a> {
    Drawn {
        organisation: Organisation,
        length: usize,
    },
    Fixed(&'a FixedMenu),
}

impl MenuSource<'_> {
    pub fn name(self) -> String {
        match self {
            Self::Drawn {
                organisation,
                length,
            } => format!("{organisation}-{length}"),
            Self::Fixed(menu) => menu.name.clone(),
        }
    }

    pub fn length(self) -> usize {
        match self {
            Self::Drawn { length, .. } => length,
            Self::Fixed(menu) => menu.menu().items.len(),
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
    /// Labels to draw menus from.
    pub labels: Vec<String>,
    /// Sets of related labels to draw semantic menus from.
    pub groups: Vec<Vec<String>>,
    pub menus: Vec<FixedMenu>,
    pub input: Admit,
    pub row_height: f32,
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
            input: Admit::Any,
            row_height: DEFAULT_ROW_HEIGHT_PX,
            practice_trials: 3,
            pause_every: 1,
            repeat_errors: false,
        }
    }
}

impl MenuSettings {
    /// The source of each of the study's menus.
    pub(super) fn sources(&self) -> Vec<MenuSource<'_>> {
        if !self.menus.is_empty() {
            return self.menus.iter().map(MenuSource::Fixed).collect();
        }
        let of_every_length = |&organisation| {
            self.lengths.iter().map(move |&length| MenuSource::Drawn {
                organisation,
                length,
            })
        };
        self.organisations
            .iter()
            .flat_map(of_every_length)
            .collect()
    }

    pub(super) fn frequencies_in<'a>(&'a self, source: MenuSource<'a>) -> &'a Frequencies {
        match source {
            MenuSource::Fixed(menu) => menu.frequencies.as_ref().unwrap_or(&self.frequencies),
            MenuSource::Drawn { .. } => &self.frequencies,
        }
    }

    /// The labels to draw a menu from, in the sets that stay together.
    pub(super) fn pool(&self, organisation: Organisation) -> Vec<Vec<String>> {
        let alone = |label: &str| vec![label.to_string()];
        // If any condition is semantic, all use the same words, so that they differ only in
        // organisation.
        let groups = match self.groups.as_slice() {
            [] if self.organisations.contains(&Organisation::Semantic) => words::groups(),
            [] => words::countries().map(alone).collect(),
            groups => groups.to_vec(),
        };
        match organisation {
            Organisation::Semantic => groups,
            _ if self.labels.is_empty() => {
                groups.iter().flatten().map(|label| alone(label)).collect()
            }
            _ => self.labels.iter().map(|label| alone(label)).collect(),
        }
    }

    /// What a device needs to show the longest menu without scrolling.
    pub(super) fn device_needs(&self) -> Needs {
        let longest = self
            .sources()
            .into_iter()
            .map(MenuSource::length)
            .max()
            .unwrap_or(0);
        let height_px = MENU_TOP_PX + longest as f32 * self.row_height;
        let input = match self.input {
            Admit::Any => None,
            Admit::Touch => Some(Input::Touch),
            Admit::Mouse => Some(Input::Mouse),
        };
        Needs {
            input,
            viewport: [280.0, height_px.max(340.0)],
            screens: Vec::new(),
        }
    }

    /// Whether `self` and `other` both have a menu of this name, with the same items or pool,
    /// frequencies, row height and input.
    pub(crate) fn has_same_menu(&self, other: &Self, name: &str) -> bool {
        let [own, others] = [self, other].map(|study| {
            let source = study
                .sources()
                .into_iter()
                .find(|source| source.name() == name)?;
            let items = match source {
                MenuSource::Fixed(menu) => vec![menu.items.clone()],
                MenuSource::Drawn { organisation, .. } => study.pool(organisation),
            };
            Some((
                items,
                study.frequencies_in(source),
                study.row_height,
                study.input,
            ))
        });
        own.is_some() && own == others
    }
}
