//! The inputs of the menu network. The trainer and every predictor compute them with this module.

use std::collections::HashMap;

use ndarray::{Array2, Array3, s};
use tapsight_data::menu::{Input, Menu, Organisation};
use tapsight_data::sequence::Trial;

use super::words::{Vector, Words};

/// What the network knows of an item besides whether it is the target (Li et al., Eq. 1). To add an
/// attribute, add a function here and train again. Each function takes the menu, the item's index
/// and its word vector, and should return a value from about -1 to 1.
const ATTRIBUTES: &[fn(&Menu, usize, Vector) -> f32] = &[
    // The label's length. An unknown label counts as an average one.
    |menu, item, _| match tapsight_data::labels::length(&menu.items[item].label) {
        0 => 0.0,
        count => (count.min(24) as f32 - 8.0) / 8.0,
    },
    |_, _, meaning| meaning[0],
    |_, _, meaning| meaning[1],
    |_, _, meaning| meaning[2],
    |_, _, meaning| meaning[3],
];

pub const ITEM_FEATURES: usize = 1 + ATTRIBUTES.len();
/// The index of the feature that is 1 for the target item and 0 for the others.
pub const TARGET_FLAG: usize = 0;
/// A trial's context is the menu's organisation as a one-hot code, and a flag for touch. That flag
/// is our addition to the paper's inputs.
pub const CONTEXT_FEATURES: usize = Organisation::ALL.len() + 1;

/// A menu's features as `[item, feature]`, with every target flag at 0.
fn items(menu: &Menu, words: &Words) -> Array2<f32> {
    let meanings: Vec<Vector> = menu.labels().map(|label| words.vector(label)).collect();
    Array2::from_shape_fn(
        (meanings.len(), ITEM_FEATURES),
        |(item, feature)| match feature {
            TARGET_FLAG => 0.0,
            _ => ATTRIBUTES[feature - 1](menu, item, meanings[item]),
        },
    )
}

pub fn context(trial: &Trial) -> [f32; CONTEXT_FEATURES] {
    let mut context = [0.0; CONTEXT_FEATURES];
    context[trial.menu.organisation as usize] = 1.0;
    context[CONTEXT_FEATURES - 1] = f32::from(trial.input == Input::Touch);
    context
}

/// The distinct tasks among some trials, where a task is one menu with one target. A fixed menu of
/// n items has only n tasks however many trials it has, and each needs to be encoded only once.
pub struct Tasks {
    menus: Vec<Array2<f32>>,
    /// Each task's index into `menus` and its target, with the shortest menus first.
    tasks: Vec<(usize, usize)>,
    /// For each trial, the index of its task.
    pub of_trial: Vec<usize>,
}

impl Tasks {
    pub fn new<'a>(trials: impl IntoIterator<Item = &'a Trial>, words: &Words) -> Self {
        let mut menus = Vec::new();
        let mut index_of: HashMap<&Menu, usize> = HashMap::new();
        let mut previous: Option<(&Menu, usize)> = None;
        let mut keys = Vec::new();
        for trial in trials {
            let same = previous.filter(|(menu, _)| std::ptr::eq(*menu, &*trial.menu));
            let menu = same.map(|(_, index)| index).unwrap_or_else(|| {
                *index_of.entry(&trial.menu).or_insert_with(|| {
                    menus.push(items(&trial.menu, words));
                    menus.len() - 1
                })
            });
            previous = Some((&trial.menu, menu));
            keys.push((trial.menu.items.len(), menu, trial.target));
        }
        let mut distinct = keys.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let of_trial = keys
            .iter()
            .map(|key| distinct.partition_point(|other| other < key))
            .collect();
        Self {
            menus,
            tasks: distinct
                .into_iter()
                .map(|(_, menu, target)| (menu, target))
                .collect(),
            of_trial,
        }
    }

    /// The tasks in order, as `[item, task, feature]` arrays. Each array holds at most `limit`
    /// tasks, whose menus all have the same length.
    pub fn batches(&self, limit: usize) -> impl Iterator<Item = Array3<f32>> {
        let length = |task: &(usize, usize)| self.menus[task.0].nrows();
        let groups = self.tasks.chunk_by(move |a, b| length(a) == length(b));
        groups
            .flat_map(move |group| group.chunks(limit))
            .map(move |tasks| {
                let mut batch = Array3::zeros((length(&tasks[0]), tasks.len(), ITEM_FEATURES));
                for (column, &(menu, target)) in tasks.iter().enumerate() {
                    batch
                        .slice_mut(s![.., column, ..])
                        .assign(&self.menus[menu]);
                    batch[[target, column, TARGET_FLAG]] = 1.0;
                }
                batch
            })
    }
}
