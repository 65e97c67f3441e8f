//! How two conditions differ on one task, in percentage points.

use serde::Serialize;

use super::estimate::Estimate;

/// The difference between two conditions on one measure.
#[derive(Debug, Clone, Serialize)]
pub struct TaskDifference {
    pub a: String,
    pub b: String,
    /// What is compared, such as `success` or `gaze on “Logo”`.
    pub measure: String,
    pub prompt: String,
    pub paired: bool,
    /// `b` less `a`, in percentage points.
    pub points: Estimate,
    pub sentence: String,
}

impl TaskDifference {
    /// `a` and `b` are the conditions' names.
    pub(crate) fn new(
        [a, b]: [&str; 2],
        prompt: &str,
        measure: String,
        paired: bool,
        points: Estimate,
        names_prompt: bool,
    ) -> Self {
        let about = if names_prompt && !prompt.is_empty() {
            format!("For “{prompt}”: ")
        } else {
            String::new()
        };
        Self {
            sentence: about + &in_words(a, b, &measure, points),
            a: a.into(),
            b: b.into(),
            prompt: prompt.into(),
            measure,
            paired,
            points,
        }
    }
}

fn in_words(a: &str, b: &str, measure: &str, points: Estimate) -> String {
    let (Some(value), Some([low, high])) = (points.value, points.interval) else {
        return format!("“{a}” against “{b}”, on {measure}: too few to say.");
    };
    let won = |winner: &str, loser: &str, least: f64, most: f64| {
        format!(
            "“{winner}” had more {measure} than “{loser}”, by {:.0} percentage points (95% interval {least:.0} to {most:.0}).",
            value.abs()
        )
    };
    if low > 0.0 {
        won(b, a, low, high)
    } else if high < 0.0 {
        won(a, b, -high, -low)
    } else {
        let direction = if value < 0.0 { "less" } else { "more" };
        format!(
            "There is no clear difference in {measure} between “{a}” and “{b}”: “{b}” had {:.0} percentage points {direction} (95% interval from {:.0} less to {high:.0} more).",
            value.abs(),
            low.abs()
        )
    }
}
