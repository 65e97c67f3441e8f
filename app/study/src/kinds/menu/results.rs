//! What is derived from a menu session's log.

use std::collections::BTreeMap;
use std::sync::Arc;

use tapsight_data::menu::Level;
use tapsight_data::sequence::{Sequence, Trial};

use super::finds::{self, Find, FindRow, Route};
use super::flags::notice_changed_label;
use super::plan::{self, MenuPlan};
use super::scripted::notice_script;
use super::selections::LevelSelection;
use super::table;
use super::trial_row::TrialRow;
use super::trials::trials;
use crate::kinds::Scene;
use crate::kinds::contract::OwnResults;
use crate::kinds::digest::KindDigest;
use crate::session::columns::Row;
use crate::session::facts::SessionFacts;
use crate::session::flags::{Flag, Flags};
use crate::session::history::History;
use crate::session::log::Log;
use crate::session::outcome::{Outcome, Try};
use crate::session::plan::Step;
use crate::session::replay::Part;

pub struct MenuResults<'a> {
    pub plan: &'a MenuPlan,
    /// The condition that the person was assigned to.
    condition: &'a str,
    /// Every trial except the practice trials, in the order planned.
    pub trials: Vec<TrialRow>,
    /// The levels of each of the plan's menus.
    levels: Vec<Vec<Level>>,
}

/// A person's selections in one level, from which they learn that level.
pub struct LevelSequence {
    pub sequence: Sequence,
    /// For each selection, the index of its trial among those on the menu.
    pub trials: Vec<usize>,
}

impl<'a> MenuResults<'a> {
    pub(crate) fn new(plan: &'a MenuPlan, history: &History, facts: &'a SessionFacts) -> Self {
        Self {
            plan,
            condition: &facts.condition,
            trials: trials(plan, history),
            levels: plan
                .menus
                .iter()
                .map(|planned| planned.menu.levels())
                .collect(),
        }
    }

    /// The name of a trial's menu. A stored plan may lack it, and the condition's name is then used.
    pub fn name_of(&self, trial: plan::Trial) -> &'a str {
        match self.plan.menus[trial.menu].name.as_str() {
            "" => self.condition,
            name => name,
        }
    }

    /// The trials on each menu that the person used.
    pub fn trials_by_menu(&self) -> impl Iterator<Item = &[TrialRow]> {
        self.trials
            .chunk_by(|a, b| a.planned.menu == b.planned.menu)
    }

    fn selections<'s>(&'s self, trial: &'s TrialRow) -> Vec<LevelSelection<'s>> {
        let menu = trial.planned.menu;
        LevelSelection::all(trial, &self.plan.menus[menu], &self.levels[menu])
    }

    /// The trials on one menu, as the menu model reads them.
    pub fn sequences(&self, facts: &SessionFacts, rows: &[TrialRow]) -> Vec<LevelSequence> {
        let mut by_level = BTreeMap::new();
        for (index, row) in rows.iter().enumerate() {
            for selection in self.selections(row) {
                let LevelSequence { sequence, trials } = by_level
                    .entry(selection.level.parent)
                    .or_insert_with(|| LevelSequence {
                        sequence: Sequence {
                            participant: facts.id.clone(),
                            simulated: !facts.is_participant(),
                            trials: Vec::new(),
                        },
                        trials: Vec::new(),
                    });
                let trial = selection.for_model(sequence.trials.last().map(|last| &last.menu));
                sequence.trials.push(trial);
                trials.push(index);
            }
        }
        by_level.into_values().collect()
    }

    /// The trials on one menu, each with the time of its whole path.
    pub fn whole_trials(&self, rows: &[TrialRow]) -> Vec<Trial> {
        let menu = Arc::new(self.plan.menu_of(rows[0].planned).clone());
        let trial = |row: &TrialRow| {
            let time_ms = row.time_ms().filter(|_| row.correct() && row.usable());
            Trial {
                menu: menu.clone(),
                input: row.input,
                target: row.planned.target,
                block: row.planned.block,
                time_ms: time_ms.map(|time_ms| time_ms as f32),
            }
        };
        rows.iter().map(trial).collect()
    }
}

impl OwnResults for MenuResults<'_> {
    fn flag_session(&self, log: &Log, flags: &mut Flags) {
        for event in log.iter() {
            notice_changed_label(event, flags);
        }
        notice_script(&self.trials, flags);
    }

    fn flags_by_row(&self) -> Vec<&Flags> {
        self.trials
            .iter()
            .flat_map(|trial| self.selections(trial))
            .map(|selection| &selection.trial.flags)
            .collect()
    }

    fn rows(&self) -> Vec<Row> {
        let row = |selection: LevelSelection| {
            let planned = selection.trial.planned;
            table::row(Some((
                table::NamedMenu {
                    name: self.name_of(planned),
                    menu: self.plan.menu_of(planned),
                },
                selection,
            )))
        };
        self.trials
            .iter()
            .flat_map(|trial| self.selections(trial))
            .map(row)
            .collect()
    }

    fn extra_rows(&self) -> Vec<(Row, &Flags)> {
        let mut rows = Vec::new();
        for trial in &self.trials {
            let planned = &self.plan.menus[trial.planned.menu];
            if trial.planned.task.is_some() || planned.menu.is_nested() {
                let route = &Route::of(trial, &planned.menu);
                rows.push((
                    finds::row(Some(FindRow {
                        planned,
                        trial,
                        route,
                    })),
                    &trial.flags,
                ));
            }
        }
        rows
    }

    fn digest(&self) -> KindDigest {
        let find = |trial: &TrialRow| {
            let task = trial.planned.task?;
            let time_ms = trial.time_ms()?;
            Some(Find {
                menu: self.name_of(trial.planned).into(),
                task,
                route: Route::of(trial, self.plan.menu_of(trial.planned)),
                gave_up: trial.gave_up_ms.is_some(),
                time_ms: trial.usable().then_some(time_ms),
            })
        };
        KindDigest::TreeTest(self.trials.iter().filter_map(find).collect())
    }

    fn stimuli(&self) -> Vec<&str> {
        let names = self.plan.menus.iter().map(|menu| menu.name.as_str());
        names.filter(|name| !name.is_empty()).collect()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        let outcome = |rows: &[TrialRow]| {
            let planned = &self.plan.menus[rows[0].planned.menu];
            let usable = rows.iter().filter(|row| row.usable());
            let goals = Vec::from_iter(
                usable
                    .clone()
                    .map(|row| planned.goal(row.planned.target, row.planned.task)),
            );
            let tries = usable.zip(&goals).map(|(row, item)| Try {
                item,
                time_ms: row.time_ms().filter(|_| row.correct()),
            });
            Outcome::new(self.name_of(rows[0].planned), tries)
        };
        self.trials_by_menu().map(outcome).collect()
    }

    fn lapses(&self) -> usize {
        self.trials
            .iter()
            .filter(|trial| trial.flags.has(Flag::Lapse))
            .count()
    }

    /// One part for each block.
    fn replay_parts<'a>(&'a self, history: &'a History) -> Vec<Part<'a>> {
        let has_several_menus = history
            .plan
            .trials()
            .any(|trial| !trial.is_practice() && trial.menu > 0);
        let mut parts: Vec<Part> = Vec::new();
        for (step, attempt) in history.counted() {
            let Some(trial) = step.trial().filter(|_| attempt.viewport.is_some()) else {
                continue;
            };
            let title = if trial.is_practice() {
                "Practice".into()
            } else if has_several_menus {
                format!("Menu {}, block {}", trial.menu + 1, trial.block)
            } else {
                format!("Block {}", trial.block)
            };
            match parts.last_mut() {
                Some(part) if part.title == title => part.attempts.push(attempt),
                _ => parts.push(Part {
                    title,
                    attempts: vec![attempt],
                    recording: None,
                }),
            }
        }
        parts
    }

    fn scene(&self, step: &Step) -> Option<Scene> {
        let trial = step.trial()?;
        Some(Scene::Menu {
            menu: self.plan.menus[trial.menu].clone(),
            target: trial.target,
            task: trial.task,
        })
    }
}
