//! Plans the editing study (Xu et al., "Procedure").

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::{Plan, Step, Task, dealt};
use crate::definition::{Definition, Design, FixedEditor};
use crate::layout::{self, Application, Theme};

const CALIBRATE: &str =
    "If an eye tracker is in use, call the experimenter to calibrate it before you go on.";

pub(super) fn add(plan: &mut Plan, study: &Definition, condition: &str, rng: &mut ChaCha8Rng) {
    let sizes: Vec<usize> = (0..study.rounds)
        .map(|_| pick(&study.tasks_per_round, rng))
        .collect();
    let mut pool = Vec::from_iter(study.editors.iter().map(FixedEditor::layout));
    let mut shown =
        Vec::from_iter((0..pool.len()).filter(|&index| {
            study.design == Design::Within || study.editors[index].name == condition
        }));
    if pool.is_empty() {
        pool = layout::pool(&study.applications, study.layouts, study.layout_seed);
        shown.extend(0..pool.len());
    }
    let mut order = (1..).zip(dealt(&shown, sizes.iter().sum(), rng));
    // Each application goes through its hints in turn, so that nobody writes the same text twice
    // running.
    let mut turns = Application::ALL.map(|_| rng.random_range(0..HINTS_EACH));
    for (round, size) in (1..).zip(sizes) {
        let calibrate = if study.calibration { CALIBRATE } else { "" };
        if round > 1 {
            let title = format!("Round {} of {} done", round - 1, study.rounds);
            let text = format!("Take a break and rest your eyes.\n\n{calibrate}");
            plan.steps.push(Step::Break {
                title,
                text,
                seconds: study.break_seconds,
            });
        } else if study.calibration {
            plan.steps.push(Step::Break {
                title: "Before the first round".into(),
                text: calibrate.into(),
                seconds: 0,
            });
        }
        for (number, index) in order.by_ref().take(size) {
            let layout = pool[index].clone();
            let turn = &mut turns[layout.application as usize];
            *turn = (*turn + 1) % HINTS_EACH;
            plan.steps
                .push(Step::Hint(hints(layout.application)[*turn].into()));
            plan.steps.push(Step::Task(Task {
                number,
                round,
                layout_number: index + 1,
                layout,
                theme: study
                    .editors
                    .get(index)
                    .and_then(|editor| editor.theme)
                    .unwrap_or_else(|| pick(&Theme::ALL, rng)),
            }));
        }
    }
}

fn pick<T: Copy>(choices: &[T], rng: &mut ChaCha8Rng) -> T {
    choices[rng.random_range(0..choices.len())]
}

const HINTS_EACH: usize = 4;

fn hints(application: Application) -> [&'static str; HINTS_EACH] {
    match application {
        Application::Email => [
            "Email a friend to suggest a weekend trip.",
            "Email a colleague to move a meeting.",
            "Email your landlord about something that needs mending.",
            "Email a relative to thank them for a present.",
        ],
        Application::Blog => [
            "Write a blog post about a place that you know well.",
            "Write a blog post about a dish that you like to cook.",
            "Write a blog post about a hobby.",
            "Write a blog post about something that you learned this year.",
        ],
        Application::PhotoComment => [
            "Tell a friend what you think of their holiday photo.",
            "Ask a friend about the place in their photo.",
            "Comment on what a friend's photo reminds you of.",
            "Give a friend a tip for their next photo.",
        ],
        Application::StatusUpdate => [
            "Tell your friends how your day is going.",
            "Tell your friends about your plans for the weekend.",
            "Ask your friends to recommend something.",
            "Share a piece of good news with your friends.",
        ],
        Application::ShareContent => [
            "Share a website that you find useful.",
            "Share a song or a video that you enjoy.",
            "Share an article that made you think.",
            "Share a recipe that others should try.",
        ],
        Application::ShortMessage => [
            "Post a short message about the weather.",
            "Post a short message about your way here.",
            "Post a short message about a film or a series.",
            "Post a short message about lunch.",
        ],
        Application::ProductReview => [
            "Review a pair of headphones that you like.",
            "Review a pair of headphones that disappointed you.",
            "Review headphones that you bought as a present.",
            "Review headphones that you use when travelling.",
        ],
        Application::Documentation => [
            "Describe a small program that you would like to have.",
            "Explain how to install an app.",
            "Describe a project to people who might join it.",
            "Explain how to report a problem with a program.",
        ],
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use crate::definition::Kind;

    proptest! {
        #[test]
        fn the_preset_has_three_rounds_of_six_or_seven_distinct_layouts(seed: u64) {
            let plan = Plan::new(&Definition::preset(Kind::Editing), "all", seed);
            for round in 1..=3 {
                prop_assert!((6..=7).contains(&plan.tasks().filter(|task| task.round == round).count()));
            }
            prop_assert_eq!(plan.tasks().map(|task| &task.layout).collect::<HashSet<_>>().len(), plan.tasks().count());
            prop_assert_eq!(plan.steps.iter().filter(|step| matches!(step, Step::Break { seconds: 120, .. })).count(), 2);
            for [before, step] in plan.steps.array_windows() {
                prop_assert_eq!(matches!(before, Step::Hint(_)), matches!(step, Step::Task(_)));
            }
            prop_assert!(matches!(plan.steps.last(), Some(Step::Questions(_))));
        }
    }
}
