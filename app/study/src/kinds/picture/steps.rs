//! Finds a picture study's own parts in a plan.

use super::plan::{PictureStep, Task};
use crate::session::plan::{Plan, Step};

impl Plan {
    pub fn pictures(&self) -> impl Iterator<Item = &Task> {
        self.steps.iter().filter_map(Step::picture)
    }
}

impl Step {
    pub fn picture(&self) -> Option<&Task> {
        let Self::Picture(PictureStep::Picture(task)) = self else {
            return None;
        };
        Some(task)
    }
}
