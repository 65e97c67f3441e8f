//! How long a task takes, for the estimate of a study's duration. The figure is our own assumption.

use crate::session::pace::seconds_to_read;
use crate::session::plan::Step;

const SECONDS_TO_FIND_AND_CLICK: f64 = 8.0;

pub(crate) fn usual_seconds(step: &Step) -> f64 {
    step.picture().map_or(0.0, |task| {
        seconds_to_read(&task.prompt) + task.seconds.unwrap_or(SECONDS_TO_FIND_AND_CLICK)
    })
}
