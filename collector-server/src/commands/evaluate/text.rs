//! Formatting that the menu and attention reports share.

use tapsight_train::estimate::Estimate;

pub const SIMULATED: &str =
    "This data is simulated, wholly or in part: the scores are no measure of accuracy on people.";

/// Formats an estimate with its interval, as in `0.52 [0.48, 0.56]`, or a dash if there is none.
/// One person or site gives no interval.
pub fn show(estimate: Option<Estimate>, digits: usize) -> String {
    estimate.map_or("-".into(), |Estimate { value, low, high }| {
        if low == high {
            return format!("{value:.digits$}");
        }
        format!("{value:.digits$} [{low:.digits$}, {high:.digits$}]")
    })
}
