//! The memory analysis of Li et al., Figure 6. ONNX has no gradients, so the derivative is a finite
//! difference.

use ndarray::s;
use tapsight_data::menu::{Input, Menu, Organisation};
use tapsight_data::sequence::Sway;

use super::MenuModel;
use super::features::{TARGET_FLAG, Tasks};
use super::model::TASKS_PER_RUN;
use super::orders::{ORDERS, in_blocks};
use crate::Error;

/// How many of an item's earlier selections are analysed.
const EARLIER_SELECTIONS: usize = 8;
/// The finite difference lowers the target flag by this fraction.
const NUDGE: f32 = 0.05;

impl MenuModel {
    /// For each organisation, how much each of an item's last selections affects the time to select
    /// it now. The trials follow the paper's design, and the result is the mean over items spread
    /// from the top of the menu to its bottom. Of a nested menu, only the top level is analysed.
    pub fn memory(&mut self, menu: &Menu, input: Input) -> Result<Vec<Sway>, Error> {
        let menu = &Menu::from_labels(menu.level(None).menu.labels(), Organisation::Unordered);
        let mut sways = Vec::new();
        for organisation in Organisation::ALL {
            let sequences = in_blocks(
                Menu {
                    organisation,
                    ..menu.clone()
                },
                &vec![1; menu.items.len()],
                input,
                EARLIER_SELECTIONS + 1,
            );
            // With one menu, a task's index is its target.
            let tasks = Tasks::new(&sequences[0], &self.words);
            let plain = self.encode(tasks.batches(TASKS_PER_RUN))?;
            let nudged = self.encode(tasks.batches(TASKS_PER_RUN).map(|mut batch| {
                batch
                    .slice_mut(s![.., .., TARGET_FLAG])
                    .mapv_inplace(|flag| flag * (1.0 - NUDGE));
                batch
            }))?;
            let mut sums_ms = [0.0; EARLIER_SELECTIONS];
            for (order, trials) in sequences.iter().enumerate() {
                let item = (2 * order + 1) * menu.items.len() / (2 * ORDERS);
                let selections: Vec<usize> = (0..trials.len())
                    .filter(|&index| trials[index].target == item)
                    .collect();
                let trials = &trials[..=selections[EARLIER_SELECTIONS]];
                let mut last_ms = |changed: Option<usize>| {
                    let encoding = |(index, target)| {
                        if Some(index) == changed {
                            nudged.row(target)
                        } else {
                            plain.row(target)
                        }
                    };
                    let encodings = trials
                        .iter()
                        .map(|trial| trial.target)
                        .enumerate()
                        .map(encoding);
                    let mut inputs = encodings.zip(&tasks.contexts);
                    Ok::<_, Error>(self.times_ms(trials.len(), &mut inputs)?[trials.len() - 1])
                };
                let unchanged_ms = last_ms(None)?;
                for (sum_ms, &earlier) in sums_ms
                    .iter_mut()
                    .zip(selections[..EARLIER_SELECTIONS].iter().rev())
                {
                    *sum_ms += (last_ms(Some(earlier))? - unchanged_ms).abs() / NUDGE;
                }
            }
            sways.extend((1..).zip(sums_ms).map(|(selections_ago, sum_ms)| Sway {
                organisation,
                selections_ago,
                sway_ms: sum_ms / ORDERS as f32,
            }));
        }
        Ok(sways)
    }
}
