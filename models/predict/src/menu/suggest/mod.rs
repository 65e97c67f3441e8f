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

/// Moves these nested items to a section of their own at the top.
fn with_section(menu: &Menu, section: &[usize]) -> Menu {
    let mut items = Vec::from_iter(section.iter().map(|&index| Item {
        uses: menu.items[index].uses,
        ..Item::new(&menu.items[index].label)
    }));
    let mut rest = menu.clone();
    let mut from_the_end = section.to_vec();
    from_the_end.sort_unstable();
    for index in from_the_end.into_iter().rev() {
        rest.take_branch(index);
    }
    rest.items[0].starts_group = true;
    items.extend(rest.items);
    Menu::new(items)
}

/// The menu with as many of its most used nested items at the top as saves the most time.
fn with_best_section(model: &mut MenuModel, menu: Menu, input: Input) -> Result<Menu, Error> {
    let is_unique = |index: usize| {
        menu.labels()
            .filter(|label| *label == menu.items[index].label)
            .count()
            == 1
    };
    let mut ranked = menu.leaves();
    ranked.retain(|&index| menu.items[index].depth > 0 && is_unique(index));
    ranked.sort_by(|&a, &b| menu.items[b].uses.total_cmp(&menu.items[a].uses));
    let mut best = menu.clone();
    for size in 1..=LONGEST_SECTION.min(ranked.len()) {
        let candidate = with_section(&menu, &ranked[..size]);
        // A parent that lost all its children would become an item that can be chosen.
        let keeps_parents = candidate.leaves().len() == menu.leaves().len();
        if keeps_parents
            && model.predict_usage(&candidate, input)? < model.predict_usage(&best, input)?
        {
            best = candidate;
        }
    }
    Ok(best)
}

impl Search {
    pub fn new(
        model: &mut MenuModel,
        mut menu: Menu,
        input: Input,
        freedom: &Freedom,
    ) -> Result<Self, Error> {
        // A section at the top would move every pinned item down.
        if freedom.frees_parents && freedom.pins.is_empty() {
            menu = with_best_section(model, menu, input)?;
        }
        // An item keeps its place only if its parents keep theirs.
        let pinned = Vec::from_iter(
            freedom
                .pins
                .iter()
                .filter(|&&pin| pin < menu.items.len())
                .flat_map(|&pin| menu.path(pin)),
        );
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
