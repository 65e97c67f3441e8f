//! What a plan holds for a menu study. This is a stored format.

use serde::{Deserialize, Serialize};
use tapsight_data::menu::{Menu, Organisation};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// An index into the plan's menus. They are in the order shown, except that the practice menu
    /// is last.
    pub menu: usize,
    /// The block's number, from 1. Practice trials have block 0.
    pub block: u32,
    /// The index of the item to select, from 0 at the top. In a tree test it is the first answer.
    pub target: usize,
    /// In a tree test, an index into the menu's tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<usize>,
}

/// A task of a tree test, on one menu.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlannedTask {
    pub prompt: String,
    /// The indices of the items that are right.
    pub answers: Vec<usize>,
}

impl Trial {
    pub fn is_practice(self) -> bool {
        self.block == 0
    }
}

pub const DEFAULT_ROW_HEIGHT_PX: f32 = 32.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MenuStep {
    Trial(Trial),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MenuPlan {
    pub menus: Vec<PlannedMenu>,
    /// The height of an item in each menu that has no height of its own.
    pub row_height_px: f32,
    /// Whether Start sits above the menu, like the title of a desktop menu. Otherwise it sits
    /// under the thumb.
    pub start_on_top: bool,
    /// Whether a trial is repeated until the person selects the right item.
    pub repeat_errors: bool,
}

impl Default for MenuPlan {
    fn default() -> Self {
        Self {
            menus: Vec::new(),
            row_height_px: DEFAULT_ROW_HEIGHT_PX,
            start_on_top: false,
            repeat_errors: false,
        }
    }
}

impl MenuPlan {
    pub fn menu_of(&self, trial: Trial) -> &Menu {
        &self.menus[trial.menu].menu
    }

    pub fn row_height_px_of(&self, trial: Trial) -> f32 {
        self.menus[trial.menu]
            .row_height_px
            .unwrap_or(self.row_height_px)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredMenu", into = "StoredMenu")]
pub struct PlannedMenu {
    /// The name of its condition, such as `unordered-8`. It is empty for the practice menu.
    pub name: String,
    pub menu: Menu,
    pub row_height_px: Option<f32>,
    /// Whether a level that is taller than the screen scrolls. If not, the screen must fit it.
    pub scrolls: bool,
    /// Empty unless the study is a tree test.
    pub tasks: Vec<PlannedTask>,
}

impl PlannedMenu {
    /// What a person is asked for: a task's prompt, or else the target's path.
    pub fn goal(&self, target: usize, task: Option<usize>) -> String {
        match task.and_then(|task| self.tasks.get(task)) {
            Some(task) => task.prompt.clone(),
            None => self.menu.name(target),
        }
    }

    /// The items that are right in a trial.
    pub fn answers<'a>(&'a self, trial: &'a Trial) -> &'a [usize] {
        let task = trial.task.and_then(|task| self.tasks.get(task));
        task.map_or(std::slice::from_ref(&trial.target), |task| &task.answers)
    }
}

/// The form in which a [`PlannedMenu`] is stored.
#[derive(Serialize, Deserialize)]
struct StoredMenu {
    #[serde(default)]
    name: String,
    menu: StoredLabels,
    /// The indices of the items that have a separator line above them.
    group_starts: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    row_height_px: Option<f32>,
    /// Each item's depth and heading. A list is empty if no item has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    depths: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    headings: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    scrolls: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tasks: Vec<PlannedTask>,
}

#[derive(Serialize, Deserialize)]
struct StoredLabels {
    labels: Vec<String>,
    organisation: Organisation,
}

impl From<StoredMenu> for PlannedMenu {
    fn from(stored: StoredMenu) -> Self {
        let mut menu = Menu::from_labels(stored.menu.labels, stored.menu.organisation);
        for (index, item) in menu.items.iter_mut().enumerate() {
            item.starts_group = stored.group_starts.contains(&index);
            item.depth = stored.depths.get(index).copied().unwrap_or(0);
            item.heading = stored.headings.get(index).cloned().unwrap_or_default();
        }
        Self {
            name: stored.name,
            row_height_px: stored.row_height_px,
            scrolls: stored.scrolls,
            tasks: stored.tasks,
            menu,
        }
    }
}

impl From<PlannedMenu> for StoredMenu {
    fn from(
        PlannedMenu {
            name,
            menu,
            row_height_px,
            scrolls,
            tasks,
        }: PlannedMenu,
    ) -> Self {
        let labels = menu.labels().map(String::from).collect();
        let mut depths = Vec::from_iter(menu.items.iter().map(|item| item.depth));
        let mut headings = Vec::from_iter(menu.items.iter().map(|item| item.heading.clone()));
        if !menu.is_nested() {
            depths.clear();
        }
        if headings.iter().all(String::is_empty) {
            headings.clear();
        }
        Self {
            depths,
            headings,
            scrolls,
            tasks,
            name,
            menu: StoredLabels {
                labels,
                organisation: menu.organisation,
            },
            group_starts: menu.group_starts(),
            row_height_px,
        }
    }
}
