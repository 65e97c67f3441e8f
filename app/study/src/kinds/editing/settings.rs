//! The keys of an editing study's file. `docs/study-file.md` describes each.

use serde::{Deserialize, Serialize};
use tapsight_data::group::Group;
use tapsight_synthesis::layout::{self, Application, Area, Layout, Theme};

use crate::session::checks::{Fault, choice, condition_name, distinct, require, within};
use crate::session::settings::{Design, SharedSettings};

/// An editor that everyone in its condition sees as written. Each area lists its groups in order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FixedEditor {
    pub name: String,
    pub application: Application,
    /// If this is None, each task gets a random theme.
    pub theme: Option<Theme>,
    #[serde(default)]
    pub left: Vec<Group>,
    #[serde(default)]
    pub right: Vec<Group>,
    #[serde(default)]
    pub above: Vec<Group>,
    #[serde(default)]
    pub below: Vec<Group>,
}

impl FixedEditor {
    pub fn new(name: String, layout: &Layout, theme: Theme) -> Self {
        let [left, right, above, below] = Area::ALL.map(|area| layout.groups_in(area).collect());
        Self {
            name,
            application: layout.application,
            theme: Some(theme),
            left,
            right,
            above,
            below,
        }
    }

    pub fn layout(&self) -> Layout {
        let areas = Area::ALL
            .into_iter()
            .zip([&self.left, &self.right, &self.above, &self.below]);
        let placed =
            areas.flat_map(|(area, groups)| groups.iter().map(move |&group| (area, group)));
        Layout {
            application: self.application,
            placed: placed.collect(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EditingSettings {
    pub applications: Vec<Application>,
    pub layouts: usize,
    pub layout_seed: u32,
    pub editors: Vec<FixedEditor>,
    pub rounds: usize,
    pub tasks_per_round: Vec<usize>,
    pub break_seconds: u32,
    pub calibration: bool,
    pub full_screen: bool,
    pub keep_text: bool,
}

impl Default for EditingSettings {
    /// The defaults follow Xu et al., "Procedure". `docs/papers.md` lists the differences.
    fn default() -> Self {
        Self {
            applications: Application::ALL.to_vec(),
            layouts: 30,
            layout_seed: 1,
            editors: Vec::new(),
            rounds: 3,
            tasks_per_round: vec![6, 7],
            break_seconds: 120,
            calibration: true,
            full_screen: true,
            keep_text: false,
        }
    }
}

impl EditingSettings {
    pub(super) fn check_values(&self, study: &SharedSettings) -> Result<(), Fault> {
        choice("applications", &self.applications)?;
        choice("tasks_per_round", &self.tasks_per_round)?;
        within("layouts", self.layouts, 1..=200)?;
        within("rounds", self.rounds, 1..=20)?;
        within("break_seconds", self.break_seconds, 0..=3600)?;
        for (index, &tasks) in self.tasks_per_round.iter().enumerate() {
            within(format_args!("tasks_per_round.{index}"), tasks, 1..=50)?;
        }
        within("editors", self.editors.len(), 0..=200)?;
        distinct("editors", self.editors.iter().map(|editor| &editor.name))?;
        for (index, editor) in self.editors.iter().enumerate() {
            condition_name(format_args!("editors.{index}.name"), &editor.name)?;
            editor
                .layout()
                .check()
                .map_err(|cause| Fault::new(format_args!("editors.{index}"), cause))?;
        }
        if study.design == Design::Within && !study.condition_questions.is_empty() {
            let fewest_tasks = self.rounds * self.tasks_per_round.iter().min().unwrap_or(&0);
            let editors = self.editors.len();
            require(
                fewest_tasks >= editors,
                "condition_questions",
                format_args!(
                    "follow each of {editors} editors, but a person may get only {fewest_tasks} tasks"
                ),
            )?;
        }
        let found = layout::pool(&self.applications, self.layouts, self.layout_seed).len();
        require(
            found == self.layouts,
            "layouts",
            format_args!("these applications have only {found} distinct layouts"),
        )
    }
}
