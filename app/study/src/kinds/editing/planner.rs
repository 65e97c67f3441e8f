//! Plans the editing study (Xu et al., "Procedure").

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use tapsight_data::menu::Input;
use tapsight_synthesis::layout::{self, Application, Layout, Theme};

use super::plan::{EditingPlan, EditingStep, Task};
use super::settings::{EditingSettings, FixedEditor};
use super::texts::hints;
use crate::kinds::KindPlan;
use crate::kinds::contract::{IdleKeys, OwnSettings};
use crate::phrases::{Phrase, Phrases};
use crate::session::checks::Fault;
use crate::session::device::Needs;
use crate::session::order::ONLY_CONDITION;
use crate::session::order::{Order, dealt, pick};
use crate::session::plan::Step;
use crate::session::settings::SharedSettings;
use crate::words::{counted, listed};

impl OwnSettings for EditingSettings {
    fn stimulus_names(&self) -> Vec<String> {
        self.editors
            .iter()
            .map(|editor| editor.name.clone())
            .collect()
    }

    fn stimulus(&self, name: &str, _: Phrases) -> Option<serde_json::Value> {
        let editor = self.editors.iter().find(|editor| editor.name == name)?;
        serde_json::to_value(editor).ok()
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

    fn check(&self, study: &SharedSettings) -> Result<(), Fault> {
        self.check_values(study)
    }

    fn procedure(&self) -> String {
        let editors = if self.editors.is_empty() {
            format!("an editor drawn from {} generated layouts", self.layouts)
        } else {
            "a web editor".into()
        };
        let rounds = counted(self.rounds, "round", "rounds");
        let tasks = listed(self.tasks_per_round.iter().map(usize::to_string), "or");
        format!(
            "In each task, a person read a hint and wrote a short text in {editors}, at a computer with a mouse. A session had {rounds} of {tasks} tasks."
        )
    }

    fn plan(
        &self,
        study: &SharedSettings,
        stimuli: &[String],
        rng: &mut ChaCha8Rng,
    ) -> (KindPlan, Vec<Step>) {
        let phrases = study.phrases();
        let round_sizes: Vec<usize> = (0..self.rounds)
            .map(|_| pick(&self.tasks_per_round, rng))
            .collect();
        let pool = self.layout_pool();
        let layouts = self.layouts_of_tasks(study, stimuli, round_sizes.iter().sum(), rng);
        let mut numbered_tasks = (1..).zip(layouts.iter().copied());

        // Each application goes through its hints in turn, so that nobody is asked to write the
        // same text twice in a row.
        let hints = Application::ALL.map(|application| hints(application, phrases));
        let mut hint_turns = hints
            .each_ref()
            .map(|hints| rng.random_range(0..hints.len()));
        let mut conditions_done = 0;
        let mut steps = Vec::new();
        for (round, size) in (1..).zip(round_sizes) {
            steps.extend(self.break_before(round, phrases));
            for (number, index) in numbered_tasks.by_ref().take(size) {
                let layout = pool[index].clone();
                let hints = &hints[layout.application as usize];
                let turn = &mut hint_turns[layout.application as usize];
                *turn = (*turn + 1) % hints.len();
                let editor = self.editors.get(index);
                let fixed_theme = editor.and_then(|editor| editor.theme);
                let task = Task {
                    number,
                    round,
                    layout_number: index + 1,
                    layout,
                    theme: fixed_theme.unwrap_or_else(|| pick(&Theme::ALL, rng)),
                    editor: editor.map(|editor| editor.name.clone()),
                };
                steps.push(Step::Editing(EditingStep::Hint(hints[*turn].into())));
                steps.push(Step::Editing(EditingStep::Task(task)));

                // Generated layouts are all one condition, which ends with the last task.
                let ends_condition = layouts
                    .get(number)
                    .is_none_or(|&next| editor.is_some() && next != index);
                if ends_condition {
                    conditions_done += 1;
                    let name = editor.map_or(ONLY_CONDITION, |editor| &editor.name);
                    steps.extend(Step::after_condition(study, name, conditions_done));
                }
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

    /// The index in the pool of each of `count` tasks' layouts.
    fn layouts_of_tasks(
        &self,
        study: &SharedSettings,
        stimuli: &[String],
        count: usize,
        rng: &mut ChaCha8Rng,
    ) -> Vec<usize> {
        let index_of = |name: &String| self.editors.iter().position(|editor| editor.name == *name);
        let shown = Vec::from_iter(stimuli.iter().filter_map(index_of));
        if shown.is_empty() {
            return dealt(&Vec::from_iter(0..self.layout_pool().len()), count, rng);
        }
        if study.order == Order::Random && study.condition_questions.is_empty() {
            return dealt(&shown, count, rng);
        }
        // Each editor gets an equal share of the tasks, one after another.
        let editors = shown.len().min(count);
        (0..count)
            .map(|task| shown[task * editors / count])
            .collect()
    }

    fn break_before(&self, round: usize, phrases: Phrases) -> Option<Step> {
        let calibrate = if self.calibration {
            phrases.get(Phrase::Calibrate)
        } else {
            ""
        };
        if round == 1 {
            return self
                .calibration
                .then(|| Step::pause(phrases.get(Phrase::FirstRoundTitle), calibrate, 0));
        }
        let title = phrases.numbered(Phrase::RoundDoneTitle, round - 1, self.rounds);
        let text = format!("{}\n\n{calibrate}", phrases.get(Phrase::RoundDone));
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

    #[test]
    fn questions_follow_each_editors_tasks() {
        let editor = |name| {
            format!("[[editors]]\nname = '{name}'\napplication = 'email'\nleft = ['G3', 'G5']\n")
        };
        let file = format!(
            "name = 's'\nkind = 'editing'\ndesign = 'within'\nrounds = 2\ntasks_per_round = [3]\n[[condition_questions]]\npreset = 'ease'\n{}",
            ["a", "b", "c"].map(editor).concat()
        );
        let plan = Definition::read(&file)
            .unwrap()
            .plan_in_order(&["c", "a", "b"].map(String::from), 1);
        let shown = plan.steps.iter().filter_map(|step| match step {
            Step::Shared(SharedStep::ConditionQuestions(after, _)) => {
                Some(format!("{}{}?", after.order, after.stimulus))
            }
            step => step.task()?.editor.clone(),
        });
        assert_eq!(Vec::from_iter(shown).join(" "), "c c 1c? a a 2a? b b 3b?");
    }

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
