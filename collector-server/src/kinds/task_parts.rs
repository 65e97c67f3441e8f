//! The parts that the kinds' own results for each task have in common.

use maud::{Markup, html};
use tapsight_study::findings::estimate::Estimate;
use tapsight_study::findings::task_difference::TaskDifference;
use tapsight_study::words::duration;

const MOST_SENTENCES: usize = 60;

/// A percentage, with its interval if it has one.
pub fn percent(estimate: Estimate) -> Markup {
    html! {
        (estimate.value.map_or("–".into(), |value| format!("{value:.0}%")))
        @if let Some([low, high]) = estimate.interval {
            " " small { (format!("({:.0} to {:.0})", low.max(0.0), high.min(100.0))) }
        }
    }
}

pub fn time(time_ms: Option<f64>) -> String {
    time_ms.map_or("–".into(), |time_ms| duration(time_ms, time_ms))
}

pub fn differences(all: &[TaskDifference]) -> Markup {
    let mut sorted = Vec::from_iter(all);
    sorted.sort_by_key(|difference| !difference.points.is_clear());
    html! {
        ul.differences {
            @for difference in sorted.iter().take(MOST_SENTENCES) {
                li.clear[difference.points.is_clear()] data-task-difference { (difference.sentence) }
            }
        }
        @if sorted.len() > 1 {
            p.help {
                "These are " (sorted.len()) " comparisons, and each interval holds for one alone. So some may leave out 0 by chance."
                @if sorted.len() > MOST_SENTENCES { " The first " (MOST_SENTENCES) " are here, and tapsight report --json has them all." }
            }
        }
    }
}
