//! What one session shows, step by step. The session stores it, so a later generator cannot rewrite
//! old data.

pub(crate) mod menus;
mod tasks;
pub mod words;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use tapsight_data::menu::Menu;

use crate::definition::{Admit, Definition, Kind, Question};
use crate::device::Needs;
use crate::layout::{Layout, Theme};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub kind: Kind,
    /// Of any device that the session goes on with.
    pub needs: Needs,
    pub menus: Vec<PlannedMenu>,
    pub steps: Vec<Step>,
    pub row_height_px: f32,
    /// Start sits above the menu, like the title of a desktop menu, and not under the thumb.
    pub start_on_top: bool,
    pub repeat_errors: bool,
    pub full_screen: bool,
    pub keep_text: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlannedMenu {
    /// Of the fixed menu or the kind of drawn menu that it is. Empty for practice.
    #[serde(default)]
    pub name: String,
    pub menu: Menu,
    /// The items, from 0, that have a line above them.
    pub group_starts: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Questions(Vec<Question>),
    Instructions(String),
    /// The button that moves on works after `seconds`.
    Break {
        title: String,
        text: String,
        seconds: u32,
    },
    Trial(Trial),
    /// What to write in the task that follows.
    Hint(String),
    Task(Task),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// An index into the plan's menus. The others come first, in the order shown, and the practice
    /// menu last.
    pub menu: usize,
    /// From 1, or 0 in practice.
    pub block: u32,
    /// From 0, top first.
    pub target: usize,
}

impl Trial {
    pub fn is_practice(self) -> bool {
        self.block == 0
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// From 1, through all rounds.
    pub number: usize,
    pub round: usize,
    /// The layout's place in the study's pool, from 1.
    pub layout_number: usize,
    pub layout: Layout,
    pub theme: Theme,
}

impl Plan {
    /// `condition` is one of [`Definition::conditions`].
    pub fn new(study: &Definition, condition: &str, seed: u64) -> Self {
        let mut plan = Self {
            kind: study.kind,
            needs: study.needs(),
            menus: Vec::new(),
            steps: Vec::new(),
            row_height_px: study.row_height,
            start_on_top: study.input == Admit::Mouse,
            repeat_errors: study.repeat_errors,
            full_screen: study.kind == Kind::Editing && study.full_screen,
            keep_text: study.keep_text,
        };
        let ask = |questions: &[Question]| {
            (!questions.is_empty()).then(|| Step::Questions(questions.to_vec()))
        };
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        plan.steps.extend(ask(&study.questions));
        plan.steps
            .push(Step::Instructions(study.instructions.clone()));
        match study.kind {
            Kind::Menu => menus::add(&mut plan, study, condition, rng),
            Kind::Editing => tasks::add(&mut plan, study, condition, rng),
        }
        plan.steps.extend(ask(&study.final_questions));
        plan
    }

    pub fn trials(&self) -> impl Iterator<Item = Trial> {
        self.steps.iter().filter_map(|step| {
            if let Step::Trial(trial) = step {
                Some(*trial)
            } else {
                None
            }
        })
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.steps.iter().filter_map(|step| {
            if let Step::Task(task) = step {
                Some(task)
            } else {
                None
            }
        })
    }

    pub fn label(&self, trial: Trial, item: usize) -> &str {
        self.menus[trial.menu]
            .menu
            .labels
            .get(item)
            .map_or("", String::as_str)
    }
}

/// Deals a shuffled pack, and shuffles it again when it runs out.
fn dealt<T: Clone>(pack: &[T], count: usize, rng: &mut ChaCha8Rng) -> Vec<T> {
    use rand::seq::SliceRandom;
    let mut cards = Vec::new();
    while cards.len() < count {
        let start = cards.len();
        cards.extend_from_slice(pack);
        cards[start..].shuffle(rng);
    }
    cards.truncate(count);
    cards
}
