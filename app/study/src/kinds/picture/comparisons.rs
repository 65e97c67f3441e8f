//! Compares a picture study's designs, task by task and area by area.

use serde::Serialize;

use super::findings::{TaskFindings, tasks_of};
use crate::findings::estimate::Estimate;
use crate::findings::proportion;
use crate::findings::sample::Sample;
use crate::findings::task_difference::TaskDifference;

#[derive(Debug, Clone, Serialize)]
pub struct PictureFindings {
    pub tasks: Vec<TaskFindings>,
    pub task_differences: Vec<TaskDifference>,
}

/// Compares two designs on one task: by success if both have targets and otherwise by the clicks on
/// each area, and by gaze wherever both have it.
fn compare(
    a: &TaskFindings,
    b: &TaskFindings,
    paired: bool,
    names_prompt: bool,
) -> Vec<TaskDifference> {
    let mut differences = Vec::new();
    let mut add = |measure, points| {
        differences.push(TaskDifference::new(
            [&a.condition, &b.condition],
            &a.prompt,
            measure,
            paired,
            points,
            names_prompt,
        ))
    };
    let have_targets = a.success.is_some() && b.success.is_some();
    if have_targets {
        add(
            "success".into(),
            proportion::difference(&a.hits, &b.hits, paired),
        );
    }
    for in_a in &a.areas {
        let name = &in_a.area.name;
        let Some(in_b) = b
            .areas
            .iter()
            .find(|other| other.area.name.to_lowercase() == name.to_lowercase())
        else {
            continue;
        };
        if !have_targets && a.task.seconds.is_none() {
            add(
                format!("clicks on “{name}”"),
                proportion::difference(&in_a.clicks, &in_b.clicks, paired),
            );
        }
        if a.viewers > 0 && b.viewers > 0 {
            add(
                format!("gaze on “{name}”"),
                Estimate::between(&in_a.dwells_percent, &in_b.dwells_percent, paired).0,
            );
        }
    }
    differences
}

/// Whether two tasks are alike enough to compare. `are_alone` says that each is its condition's only
/// task, and then their prompts may differ.
fn are_counterparts(a: &TaskFindings, b: &TaskFindings, are_alone: bool) -> bool {
    match (a.task.seconds, b.task.seconds) {
        (None, None) => are_alone || a.prompt == b.prompt,
        (Some(_), Some(_)) => a.number == b.number,
        _ => false,
    }
}

pub(crate) fn of(sample: &Sample) -> PictureFindings {
    let by_group = Vec::from_iter(sample.groups.iter().map(|group| tasks_of(sample, group)));
    let mut task_differences = Vec::new();
    for (first, tasks_a) in by_group.iter().enumerate() {
        for (second, tasks_b) in by_group.iter().enumerate().skip(first + 1) {
            let paired = sample.are_paired(&sample.groups[first], &sample.groups[second]);
            let are_alone = tasks_a.len() == 1 && tasks_b.len() == 1;
            for a in tasks_a {
                if let Some(b) = tasks_b.iter().find(|b| are_counterparts(a, b, are_alone)) {
                    task_differences.extend(compare(a, b, paired, !are_alone));
                }
            }
        }
    }
    PictureFindings {
        tasks: by_group.concat(),
        task_differences,
    }
}
