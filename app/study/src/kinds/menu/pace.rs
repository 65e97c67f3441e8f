//! How long a trial takes, for the estimate of a study's duration. The figures are our own assumptions.

use super::plan::MenuPlan;
use crate::session::plan::Step;

/// The time to read the target and press Start.
const PROMPT_SECONDS: f64 = 1.3;
const SELECTION_SECONDS: f64 = 0.9;
const SECONDS_FOR_EACH_ITEM: f64 = 0.04;

pub(crate) fn usual_seconds(plan: &MenuPlan, step: &Step) -> f64 {
    let items = step
        .trial()
        .map_or(0, |trial| plan.menu_of(trial).items.len());
    PROMPT_SECONDS + SELECTION_SECONDS + SECONDS_FOR_EACH_ITEM * items as f64
}
