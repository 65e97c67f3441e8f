//! The slowest and the most missed items of each condition.

use maud::{Markup, html};
use tapsight_study::findings::Findings;
use tapsight_study::findings::conditions::{Condition, Item};
use tapsight_study::findings::estimate::FEWEST_PEOPLE;
use tapsight_study::words::duration;

/// How many items are listed for each condition, in a study of few conditions and of many.
const ITEMS_SHOWN: [usize; 2] = [5, 3];

fn ranking(entries: impl Iterator<Item = Markup>, if_empty: &str) -> Markup {
    let entries = Vec::from_iter(entries);
    html! {
        @if entries.is_empty() { span.help { (if_empty) } } @else {
            ol { @for entry in entries { li { (entry) } } }
        }
    }
}

fn row(condition: &Condition, shown: usize, has_errors: bool) -> Markup {
    // An item that hardly anyone was asked for would top the list by chance.
    let items = Vec::from_iter(
        condition
            .items
            .iter()
            .filter(|item| item.people >= FEWEST_PEOPLE),
    );
    let scale_ms = condition.mean_ms.unwrap_or(0.0);
    let slow = |item: &&Item| {
        Some(html! { bdi { (item.label) } " " small { (duration(item.mean_ms?, scale_ms)) } })
    };
    let mut missed = Vec::from_iter(items.iter().filter(|item| item.wrong > 0));
    missed.sort_by(|a, b| b.error_percent().total_cmp(&a.error_percent()));
    let miss = |item: &&&Item| html! { bdi { (item.label) } " " small { (item.wrong) " of " (item.trials) } };
    html! {
        tr {
            th scope="row" { bdi { (condition.name) } }
            td data-slowest { (ranking(items.iter().filter_map(slow).take(shown), "too few to say")) }
            @if has_errors {
                td data-missed { (ranking(missed.iter().map(miss).take(shown), if items.is_empty() { "too few to say" } else { "none" })) }
            }
        }
    }
}

/// `noun` is what the kind calls an item.
pub(super) fn items(findings: &Findings, noun: &str) -> Markup {
    let profile = findings.kind.profile();
    let shown = ITEMS_SHOWN[usize::from(findings.conditions.len() > 4)];
    html! {
        section.panel data-findings="items" {
            h2 { "By " (noun) }
            table.ranked {
                thead { tr { td {} th { "Slowest" } @if profile.has_errors { th { "Most missed" } } } }
                tbody { @for condition in &findings.conditions { (row(condition, shown, profile.has_errors)) } }
            }
            p.help { "An " (noun) " is listed once " (FEWEST_PEOPLE) " people have had it." }
        }
    }
}
