//! How long a trial takes, for the estimate of a study's duration. The figures are our own assumptions.

use tapsight_data::menu::Menu;

use super::plan::MenuPlan;
use crate::session::plan::Step;

/// The time to read the target and press Start.
const PROMPT_SECONDS: f64 = 1.3;
const SELECTION_SECONDS: f64 = 0.9;
const SECONDS_FOR_EACH_ITEM: f64 = 0.04;

/// The time to read a task of a tree test, to think, and to take wrong turns.
const TASK_SECONDS: f64 = 20.0;

/// The time of one trial with this target.
pub fn trial_seconds(menu: &Menu, target: usize) -> f64 {
    let in_level = |step: usize| {
        SELECTION_SECONDS + SECONDS_FOR_EACH_ITEM * menu.children(menu.parent_of(step)).len() as f64
    };
    PROMPT_SECONDS + menu.path(target).into_iter().map(in_level).sum::<f64>()
}

pub(crate) fn usual_seconds(plan: &MenuPlan, step: &Step) -> f64 {
    step.trial().map_or(0.0, |trial| {
        trial_seconds(plan.menu_of(trial), trial.target) + trial.task.map_or(0.0, |_| TASK_SECONDS)
    })
}
