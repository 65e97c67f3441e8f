//! What a tree test has found for each of its tasks.

use std::collections::BTreeMap;

use serde::Serialize;
use tapsight_data::menu::Menu;

use super::finds::Find;
use super::plan::PlannedTask;
use super::sources::Items;
use crate::findings::estimate::{ByPerson, median};
use crate::findings::proportion::{self, Proportion};
use crate::findings::sample::{Group, Sample};
use crate::findings::task_difference::TaskDifference;
use crate::kinds::digest::KindDigest;
use crate::kinds::settings::KindSettings;

#[derive(Debug, Clone, Serialize)]
pub struct TreeFindings {
    pub tasks: Vec<TaskFindings>,
    pub task_differences: Vec<TaskDifference>,
}

/// An item, and how many people came to it.
#[derive(Debug, Clone, Serialize)]
pub struct Place {
    pub path: String,
    pub people: usize,
    /// Whether it lies on the way to an answer.
    pub is_right: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct TaskFindings {
    /// The condition's name, followed by its revision if it has several forms.
    pub condition: String,
    /// The task's place in the study file, from 1.
    pub number: usize,
    pub prompt: String,
    pub answers: Vec<String>,
    pub success: Proportion,
    pub direct: Proportion,
    pub gave_up: usize,
    /// The median time of the task, however it ended.
    pub median_ms: Option<f64>,
    /// In each of these, the place of the most people comes first.
    pub first_choices: Vec<Place>,
    /// Where people first left every way to an answer.
    pub wrong_turns: Vec<Place>,
    pub wrong_choices: Vec<Place>,
    #[serde(skip)]
    successes: ByPerson<bool>,
}

impl TaskFindings {
    fn new(
        condition: &str,
        menu: &Menu,
        index: usize,
        task: PlannedTask,
        finds: &ByPerson<&Find>,
    ) -> Self {
        let on_the_way = Vec::from_iter(task.answers.iter().flat_map(|&answer| menu.path(answer)));
        let places = |place_of: &dyn Fn(&Find) -> Option<usize>| {
            let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
            for place in finds.values().filter_map(|find| place_of(find)) {
                *counts.entry(place).or_default() += 1;
            }
            let mut places = Vec::from_iter(counts.into_iter().map(|(item, people)| Place {
                path: menu.name(item),
                people,
                is_right: on_the_way.contains(&item),
            }));
            places.sort_by_key(|place| std::cmp::Reverse(place.people));
            places
        };
        let count =
            |holds: &dyn Fn(&Find) -> bool| finds.values().filter(|find| holds(find)).count();
        let successes = ByPerson::from_iter(
            finds
                .iter()
                .map(|(&person, find)| (person, find.route.is_success(&task.answers))),
        );
        Self {
            condition: condition.into(),
            number: index + 1,
            answers: task
                .answers
                .iter()
                .map(|&answer| menu.name(answer))
                .collect(),
            success: Proportion::of(&successes),
            direct: Proportion::new(count(&|find| find.route.is_direct(menu)), finds.len()),
            gave_up: count(&|find| find.gave_up),
            median_ms: median(finds.values().filter_map(|find| find.time_ms).collect()),
            first_choices: places(&|find| find.route.first_choice()),
            wrong_turns: places(&|find| find.route.wrong_turn(&on_the_way)),
            wrong_choices: places(&|find| {
                find.route
                    .end()
                    .filter(|end| !find.gave_up && !task.answers.contains(end))
            }),
            prompt: task.prompt,
            successes,
        }
    }
}

fn tasks_of(sample: &Sample, group: &Group) -> Option<Vec<TaskFindings>> {
    let KindSettings::Menu(settings) = &sample.definition_of(group).own else {
        return None;
    };
    let source = settings
        .sources()
        .into_iter()
        .find(|source| source.name == group.stimulus)?;
    let Items::Fixed(_, fixed) = source.items else {
        return None;
    };
    let menu = fixed.menu();
    let findings = |(index, task): (usize, &super::settings::TreeTask)| {
        let mut finds = ByPerson::new();
        for &person in group.outcomes.keys() {
            if let KindDigest::TreeTest(all) = &sample.people[person].digest.own {
                let own = all
                    .iter()
                    .find(|find| find.task == index && *find.menu == group.stimulus);
                let fits = |find: &&Find| {
                    find.route
                        .0
                        .iter()
                        .all(|&place| place < Some(menu.items.len()))
                };
                finds.extend(own.filter(fits).map(|find| (person, find)));
            }
        }
        TaskFindings::new(&group.name, &menu, index, task.on(&menu), &finds)
    };
    Some(settings.tasks.iter().enumerate().map(findings).collect())
}

/// Returns None unless the study is a tree test.
pub(crate) fn of(sample: &Sample) -> Option<TreeFindings> {
    let by_group = Vec::from_iter(
        sample
            .groups
            .iter()
            .map(|group| tasks_of(sample, group).unwrap_or_default()),
    );
    let mut task_differences = Vec::new();
    for (first, tasks_a) in by_group.iter().enumerate() {
        for (second, tasks_b) in by_group.iter().enumerate().skip(first + 1) {
            let paired = sample.are_paired(&sample.groups[first], &sample.groups[second]);
            for a in tasks_a {
                if let Some(b) = tasks_b.iter().find(|b| b.prompt == a.prompt) {
                    let points = proportion::difference(&a.successes, &b.successes, paired);
                    task_differences.push(TaskDifference::new(
                        [&a.condition, &b.condition],
                        &a.prompt,
                        "success".into(),
                        paired,
                        points,
                        true,
                    ));
                }
            }
        }
    }
    let mut tasks = by_group.concat();
    tasks.sort_by_key(|task| task.number);
    (!tasks.is_empty()).then_some(TreeFindings {
        tasks,
        task_differences,
    })
}
