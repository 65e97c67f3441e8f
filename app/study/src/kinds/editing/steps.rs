//! Finds an editing study's own parts in a plan.

use super::plan::{EditingPlan, EditingStep, Task};
use crate::kinds::KindPlan;

use crate::session::plan::{Plan, Step};

impl Plan {
    /// None for a study of another kind.
    pub fn editing_plan(&self) -> Option<&EditingPlan> {
        let KindPlan::Editing(plan) = &self.own else {
            return None;
        };
        Some(plan)
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.steps.iter().filter_map(Step::task)
    }
}

impl Step {
    pub fn task(&self) -> Option<&Task> {
        let Self::Editing(EditingStep::Task(task)) = self else {
            return None;
        };
        Some(task)
    }
}
