//! The first section of the findings: each condition, and each difference in a sentence.

use maud::{Markup, html};
use tapsight_study::findings::Findings;
use tapsight_study::findings::conditions::Condition;
use tapsight_study::findings::differences::Difference;
use tapsight_study::words::{capitalised, counted, duration};

use super::audience::Audience;

/// How many differences are shown before the rest are folded away, and how many at all.
const DIFFERENCES_IN_VIEW: usize = 6;
const MOST_DIFFERENCES: usize = 300;

/// A bar for the mean, a whisker for its interval, and a ring for the prediction.
fn bar(condition: &Condition, longest_ms: f64) -> Markup {
    let at = |time_ms: f64| format!("{:.1}%", (96.0 * time_ms / longest_ms).clamp(0.0, 100.0));
    html! {
        svg.time-bar height="18" aria-hidden="true" {
            @if let Some(mean_ms) = condition.mean_ms {
                rect y="2" width=(at(mean_ms)) height="14" rx="3" {}
            }
            @if let (Some(low_ms), Some(high_ms)) = (condition.low_ms, condition.high_ms) {
                line x1=(at(low_ms)) x2=(at(high_ms)) y1="9" y2="9" {}
            }
            @if let Some(predicted_ms) = condition.predicted_ms {
                circle cx=(at(predicted_ms)) cy="9" r="4" {}
            }
        }
    }
}

fn conditions(findings: &Findings) -> Markup {
    let all = &findings.conditions;
    let times_ms = all
        .iter()
        .flat_map(|condition| [condition.mean_ms, condition.high_ms, condition.predicted_ms]);
    let longest_ms = times_ms.flatten().fold(1.0, f64::max);
    let scale_ms = all
        .iter()
        .filter_map(|condition| condition.mean_ms)
        .fold(0.0, f64::max);
    let time =
        |time_ms: Option<f64>| time_ms.map_or("–".into(), |time_ms| duration(time_ms, scale_ms));
    let profile = findings.kind.profile();
    let has_predictions = all.iter().any(|condition| condition.predicted_ms.is_some());
    html! {
        div.scrolls {
            table.conditions {
                thead {
                    tr {
                        th { (capitalised(profile.stimulus)) }
                        th.number { "People" }
                        th.number { "Time" }
                        th.number { "95% interval" }
                        @if profile.has_errors { th.number { "Errors" } }
                        @if has_predictions { th.number { "Predicted" } }
                        td.bars {}
                    }
                }
                tbody {
                    @for condition in all {
                        tr data-condition=(condition.name) {
                            th scope="row" { bdi { (condition.name) } }
                            td.number { (condition.people) }
                            td.number { strong { (time(condition.mean_ms)) } }
                            td.number {
                                @if condition.low_ms.is_some() {
                                    (time(condition.low_ms.map(|low_ms| low_ms.max(0.0)))) " to " (time(condition.high_ms))
                                } @else { "too few to say" }
                            }
                            @if profile.has_errors {
                                td.number { (condition.error_percent.map_or("–".into(), |percent| format!("{percent:.1}%"))) }
                            }
                            @if has_predictions { td.number { (time(condition.predicted_ms)) } }
                            td.bars { (bar(condition, longest_ms)) }
                        }
                    }
                }
            }
        }
        @if has_predictions {
            p.help {
                "“Predicted”, the ring, is the model's time for the same trials. The model does not read the height of the rows. "
                (findings.caution.as_deref().unwrap_or(""))
            }
        }
    }
}

fn sentences(differences: &[&Difference]) -> Markup {
    html! {
        ul.differences {
            @for difference in differences {
                li.clear[difference.is_clear()] data-difference { (difference.sentence) }
            }
        }
    }
}

fn differences(findings: &Findings, audience: Audience) -> Markup {
    // The clear differences come first, the largest at the top.
    let mut sorted = Vec::from_iter(&findings.differences);
    let size_ms = |difference: &Difference| difference.difference_ms.unwrap_or(0.0).abs();
    sorted.sort_by(|a, b| {
        b.is_clear()
            .cmp(&a.is_clear())
            .then(size_ms(b).total_cmp(&size_ms(a)))
    });
    let left_out = sorted.len().saturating_sub(MOST_DIFFERENCES);
    sorted.truncate(MOST_DIFFERENCES);
    let (first, rest) = sorted.split_at(sorted.len().min(DIFFERENCES_IN_VIEW));
    html! {
        @if !first.is_empty() { (sentences(first)) }
        @if !rest.is_empty() {
            // A report shows them all, since a printer leaves out what is folded.
            details.folded open[audience == Audience::Anyone] {
                summary { (counted(rest.len() + left_out, "more difference", "more differences")) }
                (sentences(rest))
                @if left_out > 0 { p.help { "The last " (left_out) " are only in the output of tapsight report --json." } }
            }
        }
        @if findings.differences.iter().any(|difference| difference.paired) {
            p.help { "A difference within people rests on those who have a result in both conditions, so it may not equal the gap between the conditions' own figures." }
        }
        @if let Some(note) = &findings.comparisons { p.help data-comparisons { (note) } }
    }
}

/// `own_html` is the kind's own part, which comes first.
pub fn answer(findings: &Findings, own_html: &Markup, audience: Audience) -> Markup {
    html! {
        section.panel data-findings="answer" {
            h2 { "Results" }
            @if findings.simulated + findings.pilots > 0 {
                p.caution data-rehearsal {
                    "These results rest on " (counted(findings.simulated, "simulated session", "simulated sessions"))
                    ", " (counted(findings.pilots, "pilot", "pilots"))
                    " and " (counted(findings.people - findings.simulated - findings.pilots, "participant", "participants"))
                    ". Simulated sessions and pilots are not participants' data."
                }
            }
            (own_html)
            @if findings.measures_time {
                @if !own_html.0.is_empty() { h3 { "Time to a right answer, among those who gave one" } }
                (times(findings, audience))
            }
        }
    }
}

fn times(findings: &Findings, audience: Audience) -> Markup {
    html! {
        @if findings.differences.len() > DIFFERENCES_IN_VIEW {
            (conditions(findings))
            h3 { "Differences" }
            (differences(findings, audience))
        } @else {
            (differences(findings, audience))
            (conditions(findings))
        }
    }
}
