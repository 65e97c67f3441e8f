//! Turns a design, or a compared pair, into a study.

use tapsight_data::menu::{Input, Item};
use tapsight_study::kinds::editing::settings::{EditingSettings, FixedEditor};
use tapsight_study::kinds::menu::plan::DEFAULT_ROW_HEIGHT_PX;
use tapsight_study::kinds::menu::settings::{FixedMenu, Frequencies, MenuSettings, RowHeights};
use tapsight_study::kinds::settings::KindSettings;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::device::Admit;

use crate::project::DesignKind;
use crate::{Project, Side};

/// The number of trials to aim for. This is our own choice: it is about as many as a crowd worker
/// does in the study of Li et al.
const TARGET_TRIALS: u32 = 150;
/// The total height of the rows that a small phone has room for.
const MENU_HEIGHT_PX: f32 = 512.0;

/// How often each item comes up in a block of about twice as many trials as items. An item with any
/// use comes up at least once. Returns `None` if all items are used equally.
fn frequencies(items: &[Item]) -> Option<Vec<u32>> {
    let uses_per_trial = items.iter().map(|item| item.uses).sum::<f32>() / (2 * items.len()) as f32;
    let count =
        |item: &Item| ((item.uses / uses_per_trial).round() as u32).max(u32::from(item.uses > 0.0));
    items
        .iter()
        .any(|item| item.uses != items[0].uses)
        .then(|| items.iter().map(count).collect())
}

/// A study with these settings, and its kind's usual texts.
pub(crate) fn study_of(name: &str, own: KindSettings) -> Definition {
    Definition {
        name: name.into(),
        shared: Definition::preset(own.kind()).shared,
        own,
    }
}

/// Writes a study's file, or says why it cannot run.
pub(crate) fn written(study: &Definition) -> Result<String, String> {
    let file = study.write();
    // The designer has not seen the file, so an error names the menu in place of a line number and a key.
    Definition::read(&file).map_err(|error| match error {
        tapsight_data::ReadError::Line { cause, .. } | tapsight_data::ReadError::File(cause) => {
            (0..).zip(Side::ALL).fold(cause, |cause, (index, side)| {
                cause.replace(&format!("menus.{index}.items"), &format!("menu {side}"))
            })
        }
    })?;
    Ok(file)
}

impl Project {
    /// Writes a study file with each menu or editor as a condition, or says why the designs cannot be run.
    pub fn study_file(&self, kind: DesignKind, name: &str) -> Result<String, String> {
        let own = match kind {
            DesignKind::Menus => KindSettings::Menu(self.menu_settings()?),
            DesignKind::Screens => KindSettings::Editing(self.editing_settings()),
        };
        written(&study_of(name, own))
    }

    fn editing_settings(&self) -> EditingSettings {
        let editors = self
            .screens
            .iter()
            .map(|(side, screen)| FixedEditor::new(side.to_string(), &screen.layout, screen.theme));
        EditingSettings {
            editors: editors.collect(),
            rounds: 1,
            tasks_per_round: vec![4],
            ..EditingSettings::default()
        }
    }

    fn menu_settings(&self) -> Result<MenuSettings, String> {
        let mut study = MenuSettings::default();
        let mut trials_per_block = 1;
        let mut most_items = 1;
        for (side, design) in self.menus.iter() {
            let menu = design.menu()?;
            let items = &menu.items;
            let counts = frequencies(items);
            trials_per_block = counts
                .as_ref()
                .map_or(items.len() as u32, |counts| counts.iter().sum())
                .max(trials_per_block);
            most_items = items.len().max(most_items);
            study.menus.push(FixedMenu::new(
                side.to_string(),
                &menu,
                counts.map(Frequencies::Counts),
            ));
        }
        study.blocks = (TARGET_TRIALS / trials_per_block).clamp(4, 12);
        let row_height_px = (MENU_HEIGHT_PX / most_items as f32).floor();
        study.row_height = RowHeights::One(row_height_px.clamp(20.0, DEFAULT_ROW_HEIGHT_PX));
        study.input = if self.input == Input::Touch {
            Admit::Touch
        } else {
            Admit::Mouse
        };
        Ok(study)
    }
}
