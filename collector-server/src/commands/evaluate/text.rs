//! What the reports on both models share.

use tapsight_train::estimate::Estimate;

pub const SIMULATED: &str =
    "This data is simulated, wholly or in part: the scores are no measure of accuracy on people.";

pub fn show(estimate: Option<Estimate>, digits: usize) -> String {
    estimate.map_or("-".into(), |Estimate { value, low, high }| {
        format!("{value:.digits$} [{low:.digits$}, {high:.digits$}]")
    })
}
