//! Finds a menu study's own parts in a plan.

use super::plan::{MenuPlan, MenuStep, Trial};
use crate::kinds::KindPlan;

use crate::session::plan::{Plan, Step};

impl Plan {
    /// None for a study of another kind.
    pub fn menu_plan(&self) -> Option<&MenuPlan> {
        let KindPlan::Menu(plan) = &self.own else {
            return None;
        };
        Some(plan)
    }

    pub fn trials(&self) -> impl Iterator<Item = Trial> {
        self.steps.iter().filter_map(Step::trial)
    }
}

impl Step {
    pub fn trial(&self) -> Option<Trial> {
        let Self::Menu(MenuStep::Trial(trial)) = self else {
            return None;
        };
        Some(*trial)
    }
}
