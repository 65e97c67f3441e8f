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
    /// The index of the item to select, from 0 at the top.
    pub target: usize,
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

    /// The label of an item in the trial's menu. It is empty if there is no such item.
    pub fn label(&self, trial: Trial, item: usize) -> &str {
        self.menu_of(trial)
            .items
            .get(item)
            .map_or("", |item| &item.label)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredMenu", into = "StoredMenu")]
pub struct PlannedMenu {
    /// The name of its condition, such as `unordered-8`. It is empty for the practice menu.
    pub name: String,
    pub menu: Menu,
    pub row_height_px: Option<f32>,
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
        }
        Self {
            name: stored.name,
            row_height_px: stored.row_height_px,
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
        }: PlannedMenu,
    ) -> Self {
        let labels = menu.labels().map(String::from).collect();
        Self {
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
