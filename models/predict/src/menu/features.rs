//! The inputs of the menu network. The trainer and every predictor compute them with this module.

use std::collections::HashMap;

use ndarray::{Array2, Array3, s};
use tapsight_data::menu::reading::{Reading, SeenItem};
use tapsight_data::menu::{Input, Menu, Organisation};
use tapsight_data::sequence::Trial;

use super::words::{Vector, Words};

/// What is known of one item.
struct Known<'a> {
    label: &'a str,
    vector: Vector,
    seen: SeenItem,
}

/// What the network knows of an item whatever the target. The first five are those of Li et al.,
/// Eq. 1. To add an attribute, add a function at the end and train again. It should return a value
/// from about -1 to 1.
const ATTRIBUTES: &[fn(&Known) -> f32] = &[
    // The label's length. An unknown label counts as an average one.
    |item| match tapsight_data::labels::length(item.label) {
        0 => 0.0,
        count => (count.min(24) as f32 - 8.0) / 8.0,
    },
    |item| item.vector[0],
    |item| item.vector[1],
    |item| item.vector[2],
    |item| item.vector[3],
    |item| f32::from(item.seen.starts_group),
    |item| f32::from(item.seen.has_heading),
    |item| f32::from(item.seen.is_sorted),
    |item| item.seen.coherence,
    |item| f32::from(item.seen.rows_below_fold > 0),
];

/// An item's features are the target flag, the attributes, and its resemblance to the target.
pub const ITEM_FEATURES: usize = ATTRIBUTES.len() + 2;
const RESEMBLANCE: usize = ITEM_FEATURES - 1;

/// How many of those features are the paper's. A model whose encoder does not state its number of
/// features has only these.
pub const PAPER_FEATURES: usize = 6;

/// The key under which an encoder's metadata states that number.
pub const FEATURES_KEY: &str = "item_features";

/// The index of the feature that is 1 for the target item and 0 for the others.
pub const TARGET_FLAG: usize = 0;
/// A trial's context has a share for each organisation, and a flag for touch. The shares in place of
/// a one-hot code, and that flag, are our additions to the paper's inputs.
pub const CONTEXT_FEATURES: usize = Organisation::ALL.len() + 1;
pub type Context = [f32; CONTEXT_FEATURES];

/// A menu as the network reads it.
struct ReadMenu {
    /// The features as `[item, feature]`, with those that depend on the target at 0.
    items: Array2<f32>,
    reading: Reading,
    /// The context of a trial with a mouse.
    context: Context,
}

impl ReadMenu {
    fn new(menu: &Menu, words: &Words) -> Self {
        let reading = words.reading(menu);
        let mut items = Array2::zeros((menu.items.len(), ITEM_FEATURES));
        for ((mut row, label), &seen) in items
            .rows_mut()
            .into_iter()
            .zip(menu.labels())
            .zip(&reading.items)
        {
            let known = Known {
                label,
                vector: words.vector(label),
                seen,
            };
            for (feature, attribute) in row.iter_mut().skip(1).zip(ATTRIBUTES) {
                *feature = attribute(&known);
            }
        }
        // A menu in groups is semantic as far as they hang together, and otherwise unordered.
        let share = if menu.organisation == Organisation::Semantic {
            reading.coherence()
        } else {
            1.0
        };
        let mut context = Context::default();
        context[menu.organisation as usize] = share;
        context[Organisation::Unordered as usize] += 1.0 - share;
        Self {
            items,
            reading,
            context,
        }
    }
}

/// The distinct tasks among some trials, where a task is one menu with one target. A fixed menu of
/// n items has only n tasks however many trials it has, and each needs to be encoded only once.
pub struct Tasks {
    menus: Vec<ReadMenu>,
    /// Each task's index into `menus` and its target, with the shortest menus first.
    tasks: Vec<(usize, usize)>,
    /// For each trial, the index of its task.
    pub of_trial: Vec<usize>,
    /// Each trial's context.
    pub contexts: Vec<Context>,
}

impl Tasks {
    pub fn new<'a>(trials: impl IntoIterator<Item = &'a Trial>, words: &Words) -> Self {
        let mut menus = Vec::new();
        let mut index_of: HashMap<&Menu, usize> = HashMap::new();
        let mut previous: Option<(&Menu, usize)> = None;
        let mut keys = Vec::new();
        let mut contexts = Vec::new();
        for trial in trials {
            let same = previous.filter(|(menu, _)| std::ptr::eq(*menu, &*trial.menu));
            let menu = same.map(|(_, index)| index).unwrap_or_else(|| {
                *index_of.entry(&trial.menu).or_insert_with(|| {
                    menus.push(ReadMenu::new(&trial.menu, words));
                    menus.len() - 1
                })
            });
            previous = Some((&trial.menu, menu));
            keys.push((trial.menu.items.len(), menu, trial.target));
            let mut context = menus[menu].context;
            context[CONTEXT_FEATURES - 1] = f32::from(trial.input == Input::Touch);
            contexts.push(context);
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
            contexts,
        }
    }

    /// The tasks in order, as `[item, task, feature]` arrays. Each array holds at most `limit`
    /// tasks, whose menus all have the same length.
    pub fn batches(&self, limit: usize) -> impl Iterator<Item = Array3<f32>> {
        let length = |task: &(usize, usize)| self.menus[task.0].items.nrows();
        let groups = self.tasks.chunk_by(move |a, b| length(a) == length(b));
        groups
            .flat_map(move |group| group.chunks(limit))
            .map(move |tasks| {
                let mut batch = Array3::zeros((length(&tasks[0]), tasks.len(), ITEM_FEATURES));
                for (column, &(menu, target)) in tasks.iter().enumerate() {
                    let ReadMenu { items, reading, .. } = &self.menus[menu];
                    batch.slice_mut(s![.., column, ..]).assign(items);
                    batch[[target, column, TARGET_FLAG]] = 1.0;
                    for item in 0..items.nrows() {
                        batch[[item, column, RESEMBLANCE]] = reading.resemblance(item, target);
                    }
                }
                batch
            })
    }
}
