//! How long a task takes, for the estimate of a study's duration.

use super::plan::EditingStep;
use crate::session::pace::seconds_to_read;
use crate::session::plan::Step;

/// The time to write a few sentences, which is our own assumption.
const TASK_SECONDS: f64 = 75.0;

pub(crate) fn usual_seconds(step: &Step) -> f64 {
    match step {
        Step::Editing(EditingStep::Hint(hint)) => seconds_to_read(hint),
        _ => TASK_SECONDS,
    }
}
