//! How each condition did, as a whole and item by item.

use std::collections::BTreeMap;

use serde::Serialize;

use super::estimate::{Estimate, mean};
use super::sample::{Group, Sample};
use crate::session::outcome::Performance;

#[derive(Debug, Clone, Serialize)]
pub struct Condition {
    pub name: String,
    /// How many people have a time in the condition or, if the study measures none, have begun it.
    pub people: usize,
    pub mean_ms: Option<f64>,
    pub low_ms: Option<f64>,
    pub high_ms: Option<f64>,
    /// The mean over people of their percentage of wrong trials.
    pub error_percent: Option<f64>,
    /// The model's mean time for the same trials.
    pub predicted_ms: Option<f64>,
    /// The slowest item comes first.
    pub items: Vec<Item>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Item {
    pub label: String,
    /// How many people were asked for the item.
    pub people: usize,
    /// The mean over people of their mean time.
    pub mean_ms: Option<f64>,
    /// How many usable trials asked for the item, and how many of them went wrong.
    pub trials: u32,
    pub wrong: u32,
}

impl Item {
    pub fn error_percent(&self) -> f64 {
        100.0 * f64::from(self.wrong) / f64::from(self.trials)
    }
}

fn items(group: &Group) -> Vec<Item> {
    let mut by_label: BTreeMap<&str, Vec<Performance>> = BTreeMap::new();
    for (label, performance) in group.outcomes.values().flat_map(|outcome| &outcome.by_item) {
        by_label.entry(label).or_default().push(*performance);
    }
    let item = |(label, people): (&str, Vec<Performance>)| Item {
        label: label.into(),
        people: people.len(),
        mean_ms: mean(&Vec::from_iter(
            people.iter().filter_map(|person| person.mean_ms()),
        )),
        trials: people
            .iter()
            .map(|person| person.right + person.wrong)
            .sum(),
        wrong: people.iter().map(|person| person.wrong).sum(),
    };
    let mut items = Vec::from_iter(by_label.into_iter().map(item));
    items.sort_by(|a, b| {
        b.mean_ms
            .unwrap_or(0.0)
            .total_cmp(&a.mean_ms.unwrap_or(0.0))
    });
    items
}

pub(super) fn of(sample: &Sample) -> Vec<Condition> {
    let has_errors = sample.definition().kind().profile().has_errors;
    let measures_time = sample.definition().own.get().measures_time();
    let condition = |group: &Group| {
        let outcomes = || group.outcomes.values();
        let times_ms = Vec::from_iter(outcomes().filter_map(|outcome| outcome.overall.mean_ms()));
        let errors =
            Vec::from_iter(outcomes().filter_map(|outcome| outcome.overall.error_percent()));
        let predictions_ms = Vec::from_iter(outcomes().filter_map(|outcome| outcome.predicted_ms));
        let time = Estimate::of_mean(&times_ms);
        Condition {
            name: group.name.clone(),
            people: if measures_time {
                times_ms.len()
            } else {
                group.outcomes.len()
            },
            mean_ms: time.value,
            low_ms: time.interval.map(|[low, _]| low),
            high_ms: time.interval.map(|[_, high]| high),
            error_percent: mean(&errors).filter(|_| has_errors),
            predicted_ms: mean(&predictions_ms),
            items: items(group),
        }
    };
    sample.groups.iter().map(condition).collect()
}
