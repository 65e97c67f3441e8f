//! Turns a design, or a compared pair, into a study.

use tapsight_data::list::Item;
use tapsight_data::menu::Input;
use tapsight_study::definition::{Admit, Definition, FixedEditor, FixedMenu, Frequencies, Kind};

use crate::menu::lines;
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
    pub fn study_file(&self, kind: Kind, name: &str) -> Result<String, String> {
        let mut study = Definition {
            name: name.into(),
            ..Definition::preset(kind)
        };
        match kind {
            Kind::Menu => self.add_menus(&mut study)?,
            Kind::Editing if self.screens.iter().any(|(_, screen)| screen.shows_picture) => {
                return Err(
                    "a screenshot cannot be run as a study, since nobody can work in it; use an \
                     editor for each design"
                        .into(),
                );
            }
            Kind::Editing => {
                study.editors = self
                    .screens
                    .iter()
                    .map(|(side, it)| FixedEditor::new(side.to_string(), &it.layout, it.theme))
                    .collect();
                study.rounds = 1;
                study.tasks_per_round = vec![4];
            }
        }
        let file = study.write();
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

    fn add_menus(&self, study: &mut Definition) -> Result<(), String> {
        let mut in_a_block = 1;
        let mut longest = 1;
        for (side, menu) in self.menus.iter() {
            let items = menu.items()?;
            let counts = frequencies(&items);
            in_a_block = counts
                .as_ref()
                .map_or(items.len() as u32, |counts| counts.iter().sum())
                .max(in_a_block);
            longest = items.len().max(longest);
            study.menus.push(FixedMenu {
                name: side.to_string(),
                items: lines(&items),
                organisation: Some(menu.organisation),
                frequencies: counts.map(Frequencies::Counts),
            });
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
        Ok(())
    }
}
