//! Plans the editing study (Xu et al., "Procedure").

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use tapsight_data::menu::Input;
use tapsight_synthesis::layout::{self, Application, Layout, Theme};

use super::plan::{EditingPlan, EditingStep, Task};
use super::settings::{EditingSettings, FixedEditor};
use super::texts::{CALIBRATE, HINTS_EACH, hints};
use crate::kinds::KindPlan;
use crate::kinds::contract::{IdleKeys, OwnSettings};
use crate::session::checks::Fault;
use crate::session::device::Needs;
use crate::session::order::{dealt, pick};
use crate::session::plan::Step;
use crate::session::settings::Design;

impl OwnSettings for EditingSettings {
    fn stimulus_names(&self) -> Vec<String> {
        self.editors
            .iter()
            .map(|editor| editor.name.clone())
            .collect()
    }

    fn needs(&self) -> Needs {
        Needs {
            input: Some(Input::Mouse),
            viewport: [760.0, 400.0],
            screens: Vec::new(),
        }
    }

    fn keeps_text(&self) -> bool {
        self.keep_text
    }

    fn idle_keys(&self) -> Option<IdleKeys> {
        Some(if self.editors.is_empty() {
            IdleKeys {
                keys: &["design"],
                why: "in an editing study without fixed editors",
            }
        } else {
            IdleKeys {
                keys: &["applications", "layouts", "layout_seed"],
                why: "beside fixed editors",
            }
        })
    }

    fn check(&self, _: Design) -> Result<(), Fault> {
        self.check_values()
    }

    fn plan(&self, design: Design, condition: &str, rng: &mut ChaCha8Rng) -> (KindPlan, Vec<Step>) {
        let round_sizes: Vec<usize> = (0..self.rounds)
            .map(|_| pick(&self.tasks_per_round, rng))
            .collect();
        let pool = self.layout_pool();
        let is_shown = |&index: &usize| {
            let editor = self.editors.get(index);
            design == Design::Within || editor.is_none_or(|editor| editor.name == condition)
        };
        let shown = Vec::from_iter((0..pool.len()).filter(is_shown));
        let mut numbered_tasks = (1..).zip(dealt(&shown, round_sizes.iter().sum(), rng));
        // Each application goes through its hints in turn, so that nobody is asked to write the
        // same text twice in a row.
        let mut hint_turns = Application::ALL.map(|_| rng.random_range(0..HINTS_EACH));

        let mut steps = Vec::new();
        for (round, size) in (1..).zip(round_sizes) {
            steps.extend(self.break_before(round));
            for (number, index) in numbered_tasks.by_ref().take(size) {
                let layout = pool[index].clone();
                let turn = &mut hint_turns[layout.application as usize];
                *turn = (*turn + 1) % HINTS_EACH;
                let hint = hints(layout.application)[*turn];
                let fixed_theme = self.editors.get(index).and_then(|editor| editor.theme);
                let theme = fixed_theme.unwrap_or_else(|| pick(&Theme::ALL, rng));
                let task = Task {
                    number,
                    round,
                    layout_number: index + 1,
                    layout,
                    theme,
                };
                steps.push(Step::Editing(EditingStep::Hint(hint.into())));
                steps.push(Step::Editing(EditingStep::Task(task)));
            }
        }
        let plan = EditingPlan {
            full_screen: self.full_screen,
            keep_text: self.keep_text,
        };
        (KindPlan::Editing(plan), steps)
    }
}

impl EditingSettings {
    /// The file's own editors or, if it has none, synthesized ones.
    fn layout_pool(&self) -> Vec<Layout> {
        if self.editors.is_empty() {
            layout::pool(&self.applications, self.layouts, self.layout_seed)
        } else {
            self.editors.iter().map(FixedEditor::layout).collect()
        }
    }

    fn break_before(&self, round: usize) -> Option<Step> {
        let calibrate = if self.calibration { CALIBRATE } else { "" };
        if round == 1 {
            return self
                .calibration
                .then(|| Step::pause("Before the first round", calibrate, 0));
        }
        let title = format!("Round {} of {} done", round - 1, self.rounds);
        let text = format!("Take a break and rest your eyes.\n\n{calibrate}");
        Some(Step::pause(title, text, self.break_seconds))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use crate::kinds::Kind;
    use crate::session::definition::Definition;
    use crate::session::plan::SharedStep;

    proptest! {
        #[test]
        fn the_preset_has_three_rounds_of_six_or_seven_distinct_layouts(seed: u64) {
            let plan = Definition::preset(Kind::Editing).plan("all", seed);
            for round in 1..=3 {
                prop_assert!(
                    (6..=7).contains(&plan.tasks().filter(|task| task.round == round).count())
                );
            }
            prop_assert_eq!(
                plan.tasks().map(|task| &task.layout).collect::<HashSet<_>>().len(),
                plan.tasks().count()
            );
            prop_assert_eq!(
                plan.steps
                    .iter()
                    .filter(|step|
                        matches!(step, Step::Shared(SharedStep::Break { seconds: 120, .. }))
                    )
                    .count(),
                2
            );
            for [before, step] in plan.steps.array_windows() {
                prop_assert_eq!(
                    matches!(before, Step::Editing(EditingStep::Hint(_))),
                    step.task().is_some()
                );
            }
            prop_assert!(matches!(plan.steps.last(), Some(Step::Shared(SharedStep::Questions(_)))));
        }
    }
}
