//! Turns a design, or a compared pair, into a study.

use tapsight_data::menu::{Input, Item};
use tapsight_study::kinds::editing::settings::{EditingSettings, FixedEditor};
use tapsight_study::kinds::menu::settings::{Admit, FixedMenu, Frequencies, MenuSettings};
use tapsight_study::kinds::settings::KindSettings;
use tapsight_study::session::definition::Definition;

use crate::project::DesignKind;
use crate::{Project, Side};

/// Ours: about what a crowd worker does in the paper's study.
const TRIALS: u32 = 150;
/// The height of the rows that a small phone has room for.
const MENU_PX: f32 = 512.0;

/// A block of about twice as many trials as items. Whatever is used at all comes at least once.
fn frequencies(items: &[Item]) -> Option<Vec<u32>> {
    let each = items.iter().map(|item| item.uses).sum::<f32>() / (2 * items.len()) as f32;
    let count = |item: &Item| ((item.uses / each).round() as u32).max(u32::from(item.uses > 0.0));
    items
        .iter()
        .any(|item| item.uses != items[0].uses)
        .then(|| items.iter().map(count).collect())
}

impl Project {
    /// The file of a study with each design as a condition, or why there can be none.
    pub fn study_file(&self, kind: DesignKind, name: &str) -> Result<String, String> {
        let own = match kind {
            DesignKind::Menus => KindSettings::Menu(self.menu_settings()?),
            DesignKind::Screens => KindSettings::Editing(self.editing_settings()?),
        };
        let shared = Definition::preset(own.kind()).shared;
        let file = Definition {
            name: name.into(),
            shared,
            own,
        }
        .write();
        // The file's lines mean nothing to someone who has not seen it.
        Definition::read(&file).map_err(|error| match error {
            tapsight_data::ReadError::Line { cause, .. }
            | tapsight_data::ReadError::File(cause) => {
                (0..).zip(Side::ALL).fold(cause, |cause, (index, side)| {
                    cause.replace(&format!("menus.{index}.items"), &format!("menu {side}"))
                })
            }
        })?;
        Ok(file)
    }

    fn editing_settings(&self) -> Result<EditingSettings, String> {
        if self.screens.iter().any(|(_, screen)| screen.shows_picture) {
            return Err(
                "a screenshot cannot be run as a study, since nobody can work in it; use an \
                 editor for each design"
                    .into(),
            );
        }
        let editors = self
            .screens
            .iter()
            .map(|(side, screen)| FixedEditor::new(side.to_string(), &screen.layout, screen.theme));
        Ok(EditingSettings {
            editors: editors.collect(),
            rounds: 1,
            tasks_per_round: vec![4],
            ..EditingSettings::default()
        })
    }

    fn menu_settings(&self) -> Result<MenuSettings, String> {
        let mut study = MenuSettings::default();
        let mut in_a_block = 1;
        let mut longest = 1;
        for (side, design) in self.menus.iter() {
            let menu = design.menu()?;
            let items = &menu.items;
            let counts = frequencies(items);
            in_a_block = counts
                .as_ref()
                .map_or(items.len() as u32, |counts| counts.iter().sum())
                .max(in_a_block);
            longest = items.len().max(longest);
            study.menus.push(FixedMenu::new(
                side.to_string(),
                &menu,
                counts.map(Frequencies::Counts),
            ));
        }
        study.blocks = (TRIALS / in_a_block).clamp(4, 12);
        study.row_height = (MENU_PX / longest as f32)
            .floor()
            .clamp(20.0, study.row_height);
        study.input = if self.input == Input::Touch {
            Admit::Touch
        } else {
            Admit::Mouse
        };
        Ok(study)
    }
}
