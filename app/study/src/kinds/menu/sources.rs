//! The conditions of a menu study, and where each one's labels come from.

use tapsight_data::menu::{Input, Organisation};

use super::settings::{FixedMenu, Frequencies, MenuSettings};
use crate::phrases::{Phrase, Phrases, labels_in};
use crate::session::device::Needs;

/// The height of the space above the menu, where the target's name is shown.
const MENU_TOP_PX: f32 = 36.0;

/// A condition's items are drawn for each person, or written in the file.
#[derive(Debug, Clone, Copy)]
pub(super) enum Items<'a> {
    Drawn {
        organisation: Organisation,
        length: usize,
    },
    /// Holds the menu's index in the file, and the menu.
    Fixed(usize, &'a FixedMenu),
}

/// One condition's menu.
#[derive(Debug, Clone)]
pub(super) struct MenuSource<'a> {
    pub name: String,
    pub items: Items<'a>,
    pub row_height_px: f32,
    pub frequencies: &'a Frequencies,
    pub is_tree_test: bool,
}

impl MenuSource<'_> {
    /// The number of items that can be chosen.
    pub fn length(&self) -> usize {
        match self.items {
            Items::Drawn { length, .. } => length,
            Items::Fixed(_, menu) => menu.menu().leaves().len(),
        }
    }

    pub fn is_nested(&self) -> bool {
        matches!(self.items, Items::Fixed(_, menu) if menu.menu().is_nested())
    }

    /// The number of rows that a screen must show at once. None if the menu scrolls, as one does
    /// that is nested or has more rows than the papers' longest.
    pub fn fixed_rows(&self) -> Option<usize> {
        let rows = match self.items {
            Items::Drawn { length, .. } => length,
            Items::Fixed(_, menu) => menu.menu().rows(),
        };
        (rows <= Input::Touch.usual_visible_rows() && !self.is_nested() && !self.is_tree_test)
            .then_some(rows)
    }

    /// How often each item is the target in a block.
    pub fn counts(&self) -> Vec<u32> {
        self.frequencies.counts(self.length())
    }
}

/// Labels to draw a menu from.
pub(super) struct Pool {
    /// The sets of labels that stay together.
    pub sets: Vec<Vec<String>>,
    /// The setting that they come from.
    pub path: String,
}

impl MenuSettings {
    /// The study's conditions: each menu at each of its row heights.
    pub(super) fn sources(&self) -> Vec<MenuSource<'_>> {
        let mut sources = Vec::new();
        let mut add = |name: String, items, own_height_px: Option<f32>, frequencies| {
            let heights_px = own_height_px.map_or(self.row_height.all(), |px| vec![px]);
            for &row_height_px in &heights_px {
                let name = if heights_px.len() > 1 {
                    format!("{name}-{row_height_px}px")
                } else {
                    name.clone()
                };
                sources.push(MenuSource {
                    name,
                    items,
                    row_height_px,
                    frequencies,
                    is_tree_test: !self.tasks.is_empty(),
                });
            }
        };
        for (index, menu) in self.menus.iter().enumerate() {
            let frequencies = menu.frequencies.as_ref().unwrap_or(&self.frequencies);
            add(
                menu.name.clone(),
                Items::Fixed(index, menu),
                menu.row_height,
                frequencies,
            );
        }
        if self.menus.is_empty() {
            for &organisation in &self.organisations {
                for &length in &self.lengths {
                    let items = Items::Drawn {
                        organisation,
                        length,
                    };
                    add(
                        format!("{organisation}-{length}"),
                        items,
                        None,
                        &self.frequencies,
                    );
                }
            }
        }
        sources
    }

    pub(super) fn pool(&self, organisation: Organisation, phrases: Phrases) -> Pool {
        let is_semantic = organisation == Organisation::Semantic;
        // If any condition is semantic, all use the same words, so that they differ only in
        // organisation.
        let (groups, path) = if !is_semantic && !self.labels.is_empty() {
            (vec![self.labels.clone()], "labels".into())
        } else if !self.groups.is_empty() {
            (self.groups.clone(), "groups".into())
        } else if self.organisations.contains(&Organisation::Semantic) {
            let groups = phrases.get(Phrase::GroupedLabels).split([';', '؛', '；']);
            (
                groups.map(labels_in).collect(),
                format!("texts.{}", Phrase::GroupedLabels),
            )
        } else {
            let countries = labels_in(phrases.get(Phrase::CountryLabels));
            (vec![countries], format!("texts.{}", Phrase::CountryLabels))
        };
        let sets = if is_semantic {
            groups
        } else {
            groups
                .into_iter()
                .flatten()
                .map(|label| vec![label])
                .collect()
        };
        Pool { sets, path }
    }

    /// What a device needs to show the tallest menu that does not scroll.
    pub(super) fn device_needs(&self) -> Needs {
        let height_px = |source: MenuSource| {
            MENU_TOP_PX + source.fixed_rows().unwrap_or(0) as f32 * source.row_height_px
        };
        Needs {
            input: self.input.input(),
            viewport: [
                280.0,
                self.sources()
                    .into_iter()
                    .map(height_px)
                    .fold(340.0, f32::max),
            ],
            screens: Vec::new(),
        }
    }
}
