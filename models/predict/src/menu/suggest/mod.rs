//! Suggests an order for a menu. A path's time is the sum over its levels, so each level is searched
//! by itself.

mod arrangement;
mod level;

use tapsight_data::menu::{Freedom, Input, Item, LONGEST_SECTION, Menu};

use self::level::LevelSearch;
use super::MenuModel;
use super::usage::UsedLevel;
use crate::Error;

/// A search that goes on a step at a time, so that its caller can show progress or give up.
pub struct Search {
    menu: Menu,
    input: Input,
    levels: Vec<LevelSearch>,
    /// The most steps that the search could take when it began.
    most_steps: usize,
}

/// A menu, and the indices of the items in it that keep their places.
#[derive(Clone)]
struct Pinned {
    menu: Menu,
    pins: Vec<usize>,
}

impl Pinned {
    /// Moves these nested items to a section of their own in the top level. It comes first, unless
    /// that would shift a pinned item.
    fn with_section(&self, section: &[usize]) -> Self {
        let alone = |&index: &usize| Item {
            uses: self.menu.items[index].uses,
            ..Item::new(&self.menu.items[index].label)
        };
        let mut rest = self.menu.clone();
        for index in (0..rest.items.len())
            .rev()
            .filter(|index| section.contains(index))
        {
            rest.take_branch(index);
        }
        let mut parts = [section.iter().map(alone).collect(), rest.items];
        if !self.pins.is_empty() {
            parts.reverse();
        }
        parts[1][0].starts_group = true;
        let moved_up = |&pin: &usize| pin - section.iter().filter(|&&index| index < pin).count();
        Self {
            menu: Menu::new(parts.concat()),
            pins: self.pins.iter().map(moved_up).collect(),
        }
    }

    /// The menu with a section of as many of its most used nested items as saves the most time.
    fn with_best_section(&self, model: &mut MenuModel, input: Input) -> Result<Self, Error> {
        let menu = &self.menu;
        let mut ranked = menu.leaves();
        ranked.sort_by(|&a, &b| menu.items[b].uses.total_cmp(&menu.items[a].uses));
        let mut section = Vec::new();
        let mut best = self.clone();
        for index in ranked
            .into_iter()
            .filter(|&index| menu.items[index].depth > 0)
        {
            let siblings = menu.children(menu.parent_of(index));
            let is_unique = menu
                .labels()
                .filter(|label| *label == menu.items[index].label)
                .count()
                == 1;
            let shifts_a_pin = siblings
                .iter()
                .any(|sibling| *sibling >= index && self.pins.contains(sibling));
            let empties_its_parent = siblings
                .iter()
                .all(|sibling| *sibling == index || section.contains(sibling));
            if !is_unique || shifts_a_pin || empties_its_parent {
                continue;
            }
            section.push(index);
            let candidate = self.with_section(&section);
            if model.predict_usage(&candidate.menu, input)?
                < model.predict_usage(&best.menu, input)?
            {
                best = candidate;
            }
            if section.len() == LONGEST_SECTION {
                break;
            }
        }
        Ok(best)
    }
}

impl Search {
    pub fn new(
        model: &mut MenuModel,
        menu: Menu,
        input: Input,
        freedom: &Freedom,
    ) -> Result<Self, Error> {
        // An item keeps its place only if its parents keep theirs.
        let pins = freedom
            .pins
            .iter()
            .filter(|&&pin| pin < menu.items.len())
            .flat_map(|&pin| menu.path(pin))
            .collect();
        let given = Pinned { menu, pins };
        let Pinned { menu, pins: pinned } = if freedom.frees_parents {
            given.with_best_section(model, input)?
        } else {
            given
        };
        let search = |used: UsedLevel| {
            let pins = pinned
                .iter()
                .filter_map(|&pin| used.level.place_of(pin))
                .collect();
            LevelSearch::new(used, pins, freedom.frees_groups)
        };
        let levels = Vec::from_iter(UsedLevel::all(&menu, input).into_iter().map(search));
        Ok(Self {
            most_steps: levels.iter().map(LevelSearch::remaining).sum(),
            menu,
            input,
            levels,
        })
    }

    /// How far the search has come, from 0 to 1.
    pub fn progress(&self) -> f32 {
        1.0 - self
            .levels
            .iter()
            .map(LevelSearch::remaining)
            .sum::<usize>() as f32
            / self.most_steps as f32
    }

    /// Tries one more order. Once there are no more to try, it returns the best menu.
    pub fn step(&mut self, model: &mut MenuModel) -> Result<Option<Menu>, Error> {
        if let Some(level) = self.levels.iter_mut().find(|level| level.remaining() > 0) {
            level.step(model, self.input)?;
            return Ok(None);
        }
        let mut items = Vec::new();
        self.add_level(None, &mut items);
        Ok(Some(Menu::new(items)))
    }

    /// Adds the best order of the level that `parent` opens, and of all levels inside it.
    fn add_level(&self, parent: Option<usize>, items: &mut Vec<Item>) {
        let Some(LevelSearch { used, best, .. }) = self
            .levels
            .iter()
            .find(|search| search.used.level.parent == parent)
        else {
            return;
        };
        for (place, item) in best.order().into_iter().zip(best.items(&used.level.menu)) {
            let index = used.level.indices[place];
            let given = &self.menu.items[index];
            items.push(Item {
                depth: given.depth,
                uses: given.uses,
                ..item
            });
            self.add_level(Some(index), items);
        }
    }
}
