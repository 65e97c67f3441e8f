//! What a picture study has found for each of its tasks.

use serde::Serialize;
use tapsight_data::geometry::Point;

use super::areas::{AreaFindings, Sightings};
use super::plan::Task;
use crate::findings::estimate::{ByPerson, median};
use crate::findings::proportion::Proportion;
use crate::findings::sample::{Group, Sample};
use crate::kinds::digest::KindDigest;
use crate::kinds::settings::KindSettings;

#[derive(Debug, Clone, Serialize)]
pub struct TaskFindings {
    /// The condition's name, followed by its revision if it has several forms.
    pub condition: String,
    /// The task's number within the condition, from 1.
    pub number: usize,
    pub file: String,
    pub prompt: String,
    /// How many people's tasks were usable.
    pub people: usize,
    /// How many of them clicked a target. None if the task has no targets.
    pub success: Option<Proportion>,
    /// The median time to the click, whether it was right or not.
    pub median_ms: Option<f64>,
    /// How many people have gaze on the picture.
    pub viewers: usize,
    pub areas: Vec<AreaFindings>,
    #[serde(skip)]
    pub task: Task,
    /// Every click and every fixation, in the file's own pixels. The newest session comes first.
    #[serde(skip)]
    pub clicks: Vec<Point>,
    #[serde(skip)]
    pub looks: Vec<Point>,
    #[serde(skip)]
    pub(super) hits: ByPerson<bool>,
}

impl TaskFindings {
    fn new(condition: &str, task: Task, sightings: &Sightings) -> Self {
        let clicks = || sightings.values().filter_map(|sighting| sighting.click);
        let mut hits = ByPerson::new();
        for (&person, sighting) in sightings {
            hits.extend(
                sighting
                    .click
                    .and_then(|click| task.is_hit(click.at))
                    .map(|is_hit| (person, is_hit)),
            );
        }
        Self {
            condition: condition.into(),
            number: task.number,
            file: task.file.clone(),
            prompt: task.prompt.clone(),
            people: sightings.len(),
            success: task
                .areas
                .iter()
                .any(|area| area.target)
                .then(|| Proportion::of(&hits)),
            median_ms: median(clicks().map(|click| click.time_ms).collect()),
            viewers: sightings
                .values()
                .filter(|sighting| !sighting.looks.is_empty())
                .count(),
            areas: task
                .areas
                .iter()
                .map(|area| AreaFindings::new(area, sightings))
                .collect(),
            clicks: clicks().map(|click| click.at).collect(),
            looks: sightings
                .values()
                .flat_map(|sighting| &sighting.looks)
                .map(|look| look.at)
                .collect(),
            task,
            hits,
        }
    }
}

/// The findings for each task of one condition.
pub(super) fn tasks_of(sample: &Sample, group: &Group) -> Vec<TaskFindings> {
    let KindSettings::Picture(settings) = &sample.definition_of(group).own else {
        return Vec::new();
    };
    let findings = |task: Task| {
        let mut sightings = Sightings::new();
        for &person in group.outcomes.keys() {
            if let KindDigest::Picture(all) = &sample.people[person].digest.own {
                let own = all.iter().find(|sighting| {
                    sighting.number == task.number && *sighting.condition == task.condition
                });
                sightings.extend(own.map(|sighting| (person, sighting)));
            }
        }
        TaskFindings::new(&group.name, task, &sightings)
    };
    settings
        .tasks_of(&group.stimulus)
        .into_iter()
        .map(findings)
        .collect()
}
