//! What is derived from a menu session's log.

use std::sync::Arc;

use tapsight_data::sequence::Sequence;

use super::flags::notice_changed_label;
use super::plan::{self, MenuPlan};
use super::scripted::notice_script;
use super::table;
use super::trials::{TrialRow, trials};
use crate::kinds::Scene;
use crate::kinds::contract::OwnResults;
use crate::session::columns::Row;
use crate::session::facts::SessionFacts;
use crate::session::flags::{Flag, Flags};
use crate::session::history::History;
use crate::session::log::Log;
use crate::session::outcome::{Outcome, Try};
use crate::session::plan::Step;
use crate::session::replay::Part;
use tapsight_data::sequence::Trial;

pub struct MenuResults<'a> {
    pub plan: &'a MenuPlan,
    /// The condition that the person was assigned to.
    condition: &'a str,
    /// Every trial except the practice trials, in the order planned.
    pub trials: Vec<TrialRow>,
}

impl<'a> MenuResults<'a> {
    pub(crate) fn new(plan: &'a MenuPlan, history: &History, facts: &'a SessionFacts) -> Self {
        Self {
            plan,
            condition: &facts.condition,
            trials: trials(plan, history),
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

    /// The trials on one menu, as the menu model reads them.
    pub fn sequence(&self, facts: &SessionFacts, rows: &[TrialRow]) -> Sequence {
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
        Sequence {
            participant: facts.id.clone(),
            simulated: !facts.is_participant(),
            trials: rows.iter().map(trial).collect(),
        }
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
        self.trials.iter().map(|trial| &trial.flags).collect()
    }

    fn rows(&self) -> Vec<Row> {
        let row = |trial: &TrialRow| {
            let menu = table::NamedMenu {
                name: self.name_of(trial.planned),
                menu: self.plan.menu_of(trial.planned),
            };
            table::row(Some((menu, trial)))
        };
        self.trials.iter().map(row).collect()
    }

    fn stimuli(&self) -> Vec<&str> {
        let names = self.plan.menus.iter().map(|menu| menu.name.as_str());
        names.filter(|name| !name.is_empty()).collect()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        let outcome = |rows: &[TrialRow]| {
            let tries = rows.iter().filter(|row| row.usable()).map(|row| Try {
                item: self.plan.label(row.planned, row.planned.target),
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
        })
    }
}
