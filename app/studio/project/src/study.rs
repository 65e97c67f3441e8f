//! Turns a design, or a compared pair, into a study.

use tapsight_data::menu::{Input, Menu};
use tapsight_study::kinds::editing::settings::{EditingSettings, FixedEditor};
use tapsight_study::kinds::menu::pace::trial_seconds;
use tapsight_study::kinds::menu::settings::{FixedMenu, Frequencies, MenuSettings};
use tapsight_study::kinds::settings::KindSettings;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::device::Admit;

use crate::project::DesignKind;
use crate::{Project, Side};

/// The number of trials to aim for. This is our own choice: it is about as many as a crowd worker
/// does in the study of Li et al.
const TARGET_TRIALS: u32 = 150;
/// There are fewer trials if they would take longer than this, which leaves a minute or two of ten
/// for consent, questions and pauses.
const TRIAL_SECONDS: f64 = 500.0;

const FEWEST_BLOCKS: u32 = 3;
const MOST_BLOCKS: u32 = 12;

/// The uses of the items that can be chosen. If none has any, all are used equally.
fn leaf_uses(menu: &Menu) -> Vec<f64> {
    let uses = Vec::from_iter(
        menu.leaves()
            .into_iter()
            .map(|leaf| f64::from(menu.items[leaf].uses)),
    );
    if uses.iter().all(|&count| count == 0.0) {
        vec![1.0; uses.len()]
    } else {
        uses
    }
}

/// How many trials on this menu fit the time.
fn affordable_trials(menu: &Menu) -> u32 {
    let uses = leaf_uses(menu);
    let total_seconds: f64 = menu
        .leaves()
        .into_iter()
        .zip(&uses)
        .map(|(leaf, uses)| uses * trial_seconds(menu, leaf))
        .sum();
    (TRIAL_SECONDS * uses.iter().sum::<f64>() / total_seconds) as u32
}

/// How often each item comes up in a block of at most `room` trials. If there is room, every item with
/// any use comes up. Otherwise the items are a sample in proportion to their uses.
fn counts(menu: &Menu, room: u32) -> Vec<u32> {
    let uses = leaf_uses(menu);
    let total: f64 = uses.iter().sum();
    let are_even = uses.iter().all(|&count| count == uses[0]);
    let trials = if are_even { uses.len() } else { 2 * uses.len() };
    let mut counts = Vec::from_iter(uses.iter().map(|&count| {
        ((count / total * trials as f64).round() as u32).max(u32::from(count > 0.0))
    }));
    if counts.iter().sum::<u32>() > room {
        // Going by the labels gives two designs of the same items the same sample.
        let leaves = menu.leaves();
        let mut order = Vec::from_iter(0..uses.len());
        order.sort_by_key(|&place| (&menu.items[leaves[place]].label, uses[place].to_bits()));
        let mut due = 0.5;
        for place in order {
            due += uses[place] / total * f64::from(room);
            counts[place] = due as u32;
            due = due.fract();
        }
    }
    counts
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
                ["items", "tree"].iter().fold(cause, |cause, key| {
                    cause.replace(&format!("menus.{index}.{key}"), &format!("menu {side}"))
                })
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
        let menus: Vec<Menu> = self
            .menus
            .iter()
            .map(|(_, design)| design.menu())
            .collect::<Result<_, _>>()?;
        let trials = menus
            .iter()
            .map(affordable_trials)
            .fold(TARGET_TRIALS, u32::min);
        let mut trials_per_block = 1;
        for (side, menu) in Side::ALL.iter().zip(&menus) {
            let counts = counts(menu, (trials / FEWEST_BLOCKS).max(1));
            trials_per_block = trials_per_block.max(counts.iter().sum());
            let frequencies = counts
                .iter()
                .any(|&count| count != 1)
                .then_some(Frequencies::Counts(counts));
            study
                .menus
                .push(FixedMenu::new(side.to_string(), menu, frequencies));
        }
        study.blocks = (trials / trials_per_block).clamp(FEWEST_BLOCKS, MOST_BLOCKS);
        study.input = if self.input == Input::Touch {
            Admit::Touch
        } else {
            Admit::Mouse
        };
        Ok(study)
    }
}
