//! Plans a menu study: draws each person's menus, and the order of their targets.

use std::collections::HashSet;

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use tapsight_data::menu::{Item, Menu, Organisation};

use super::plan::{MenuPlan, MenuStep, PlannedMenu, Trial};
use super::procedure;
use super::settings::{Frequencies, Law, MenuSettings, Targets};
use super::sources::{Items, MenuSource};
use crate::kinds::KindPlan;
use crate::kinds::contract::{IdleKeys, OwnSettings};
use crate::phrases::{Phrase, Phrases, labels_in};
use crate::session::checks::Fault;
use crate::session::device::Admit;
use crate::session::device::Needs;
use crate::session::order::{dealt, pick};
use crate::session::plan::Step;
use crate::session::settings::SharedSettings;

/// The number of items in the practice menu, unless one of the real menus is shorter.
const PRACTICE_LENGTH: usize = 6;

impl OwnSettings for MenuSettings {
    fn stimulus_names(&self) -> Vec<String> {
        self.sources()
            .into_iter()
            .map(|source| source.name)
            .collect()
    }

    fn stimulus(&self, name: &str, phrases: Phrases) -> Option<serde_json::Value> {
        let source = self
            .sources()
            .into_iter()
            .find(|source| source.name == name)?;
        let items = match source.items {
            Items::Fixed(_, menu) => vec![menu.items.clone(), Vec::from_iter(menu.tree.clone())],
            Items::Drawn { organisation, .. } => self.pool(organisation, phrases).sets,
        };
        Some(serde_json::json!([
            items,
            source.frequencies,
            self.targets,
            self.tasks,
            source.row_height_px,
            self.input
        ]))
    }

    fn needs(&self) -> Needs {
        self.device_needs()
    }

    fn own_instructions(&self) -> Option<Phrase> {
        (!self.tasks.is_empty()).then_some(Phrase::TreeInstructions)
    }

    fn has_extra_table(&self) -> bool {
        !self.tasks.is_empty() || self.sources().iter().any(MenuSource::is_nested)
    }

    fn idle_keys(&self) -> Option<IdleKeys> {
        (!self.menus.is_empty()).then_some(IdleKeys {
            keys: &["lengths", "organisations", "labels", "groups"],
            why: "beside fixed menus",
        })
    }

    fn check(&self, study: &SharedSettings) -> Result<(), Fault> {
        self.check_values(study)
    }

    fn procedure(&self) -> String {
        procedure::describe(self)
    }

    fn plan(
        &self,
        study: &SharedSettings,
        stimuli: &[String],
        rng: &mut ChaCha8Rng,
    ) -> (KindPlan, Vec<Step>) {
        let phrases = study.phrases();
        let all = self.sources();
        let sources = Vec::from_iter(
            stimuli
                .iter()
                .filter_map(|name| all.iter().find(|source| source.name == *name)),
        );
        // Practice has the rows of the menu that follows it.
        let row_height_px = sources.first().unwrap_or(&&all[0]).row_height_px;

        let mut menus = Vec::new();
        let mut seen = HashSet::new();
        for source in &sources {
            let menu = match source.items {
                Items::Fixed(_, fixed) => fixed.menu(),
                Items::Drawn {
                    organisation,
                    length,
                } => draw_menu(
                    self.pool(organisation, phrases).sets,
                    organisation,
                    length,
                    &seen,
                    rng,
                ),
            };
            seen.extend(menu.labels().map(String::from));
            menus.push(PlannedMenu {
                name: source.name.clone(),
                scrolls: source.fixed_rows().is_none(),
                tasks: self.tasks.iter().map(|task| task.on(&menu)).collect(),
                menu,
                row_height_px: Some(source.row_height_px).filter(|&px| px != row_height_px),
            });
        }

        let mut steps = Vec::new();
        if self.practice_trials > 0 && self.tasks.is_empty() {
            let length = sources
                .iter()
                .map(|source| source.length())
                .fold(PRACTICE_LENGTH, usize::min);
            let pool = labels_in(phrases.get(Phrase::PracticeLabels))
                .into_iter()
                .map(|label| vec![label]);
            let menu = draw_menu(pool.collect(), Organisation::Unordered, length, &seen, rng);
            let targets = dealt(
                &Vec::from_iter(0..menu.items.len()),
                self.practice_trials,
                rng,
            );
            menus.push(PlannedMenu {
                name: String::new(),
                menu,
                row_height_px: None,
                scrolls: false,
                tasks: Vec::new(),
            });
            steps.extend(trial_steps(sources.len(), 0, &targets));
            steps.push(Step::pause(
                phrases.get(Phrase::PracticeOverTitle),
                phrases.get(Phrase::PracticeOver),
                0,
            ));
        }
        for (menu, source) in sources.iter().enumerate() {
            if menu > 0 {
                let title = phrases.numbered(Phrase::NextMenuTitle, menu + 1, sources.len());
                steps.push(Step::pause(title, phrases.get(Phrase::NextMenu), 0));
            }
            steps.extend(match source.is_tree_test {
                true => plan_tasks(menu, &menus[menu], rng),
                false => self.plan_blocks(menu, &menus[menu].menu, source, phrases, rng),
            });
            steps.extend(Step::after_condition(study, &source.name, menu + 1));
        }

        let plan = MenuPlan {
            menus,
            row_height_px,
            start_on_top: self.input == Admit::Mouse,
            repeat_errors: self.repeat_errors,
        };
        (KindPlan::Menu(plan), steps)
    }
}

impl MenuSettings {
    /// Plans every block of trials on one menu, with the pauses between them. `menu` is the menu's
    /// index in the plan.
    fn plan_blocks(
        &self,
        menu: usize,
        items: &Menu,
        source: &MenuSource,
        phrases: Phrases,
        rng: &mut ChaCha8Rng,
    ) -> Vec<Step> {
        let mut counts = source.counts();
        if *source.frequencies == Frequencies::Law(Law::Zipf) {
            counts.shuffle(rng);
        }
        // Each item as often as its count.
        let mut pack = Vec::new();
        for (target, &count) in items.leaves().into_iter().zip(&counts) {
            pack.extend(std::iter::repeat_n(target, count as usize));
        }

        let mut steps = Vec::new();
        for block in 1..=self.blocks {
            pack.shuffle(rng);
            let targets = match self.targets {
                Targets::Shuffled => pack.clone(),
                Targets::Random => pack.iter().map(|_| pick(&pack, rng)).collect(),
            };
            steps.extend(trial_steps(menu, block, &targets));
            if block < self.blocks && block.is_multiple_of(self.pause_every) {
                let title =
                    phrases.numbered(Phrase::BlockDoneTitle, block as usize, self.blocks as usize);
                steps.push(Step::pause(title, phrases.get(Phrase::BlockDone), 0));
            }
        }
        steps
    }
}

/// Plans each task of a tree test once, in random order.
fn plan_tasks(menu: usize, planned: &PlannedMenu, rng: &mut ChaCha8Rng) -> Vec<Step> {
    let mut steps = Vec::new();
    for (index, task) in planned.tasks.iter().enumerate() {
        let trial = |&target| Trial {
            menu,
            block: 1,
            target,
            task: Some(index),
        };
        steps.extend(
            task.answers
                .first()
                .map(trial)
                .map(MenuStep::Trial)
                .map(Step::Menu),
        );
    }
    steps.shuffle(rng);
    steps
}

fn trial_steps(menu: usize, block: u32, targets: &[usize]) -> impl Iterator<Item = Step> {
    targets.iter().map(move |&target| {
        Step::Menu(MenuStep::Trial(Trial {
            menu,
            block,
            target,
            task: None,
        }))
    })
}

/// Draws whole sets of labels from `pool`, and prefers those that the person has not `seen`.
fn draw_menu(
    mut pool: Vec<Vec<String>>,
    organisation: Organisation,
    length: usize,
    seen: &HashSet<String>,
    rng: &mut ChaCha8Rng,
) -> Menu {
    pool.shuffle(rng);
    pool.sort_by_key(|labels| labels.iter().any(|label| seen.contains(label)));
    let mut items = Vec::new();
    for mut labels in pool {
        labels.shuffle(rng);
        for (index, label) in labels.into_iter().enumerate() {
            let starts_group =
                organisation == Organisation::Semantic && index == 0 && !items.is_empty();
            items.push(Item {
                starts_group,
                ..Item::new(label)
            });
        }
    }
    items.truncate(length);
    match organisation {
        Organisation::Alphabetical => {
            items.sort_by_cached_key(|item| tapsight_data::menu::alphabet::key(&item.label))
        }
        Organisation::Unordered => items.shuffle(rng),
        Organisation::Semantic => {}
    }
    Menu {
        items,
        organisation,
        visible_rows: None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tapsight_synthesis::words;

    use super::*;
    use crate::kinds::Kind;
    use crate::session::definition::Definition;
    use crate::session::plan::Plan;

    fn study(rest: &str) -> Definition {
        Definition::read(&format!("name = 's'\nkind = 'menu'\n{rest}")).unwrap()
    }

    fn menus(plan: &Plan) -> &[PlannedMenu] {
        &plan.menu_plan().unwrap().menus
    }

    fn targets(plan: &Plan, block: u32) -> Vec<usize> {
        let mut targets: Vec<_> = plan
            .trials()
            .filter(|trial| trial.block == block)
            .map(|trial| trial.target)
            .collect();
        targets.sort_unstable();
        targets
    }

    proptest! {
        #[test]
        fn the_preset_has_twelve_blocks_of_every_country_once(
            seed: u64,
            length in prop::sample::select(&[8, 12, 16])
        ) {
            let study = Definition::preset(Kind::Menu);
            let condition = format!("unordered-{length}");
            let plan = study.plan(&condition, seed);
            let labels: HashSet<&str> = menus(&plan)[0].menu.labels().collect();
            prop_assert_eq!(
                words::countries().filter(|country| labels.contains(country)).count(),
                length
            );
            prop_assert!(menus(&plan)[1].menu.labels().all(|label| !labels.contains(label)));
            for block in 1..=12 {
                prop_assert_eq!(targets(&plan, block), Vec::from_iter(0..length));
            }
            prop_assert_eq!(plan.trials().count(), 3 + 12 * length);
            let another = study.plan(&condition, seed ^ 1);
            prop_assert_ne!(&menus(&plan)[0], &menus(&another)[0]);
            prop_assert_eq!(plan, study.plan(&condition, seed));
        }

        #[test]
        fn the_lab_example_gives_each_person_nine_menus(seed: u64) {
            let study =
                Definition::read(include_str!("../../../../../docs/examples/bailly-lab.toml"))
                    .unwrap();
            let plan = study.plan("all", seed);
            let kinds: HashSet<_> = menus(&plan)[..9]
                .iter()
                .map(|planned| (planned.menu.organisation, planned.menu.items.len()))
                .collect();
            prop_assert_eq!(kinds.len(), 9);
            prop_assert_eq!(
                plan.trials().filter(|trial| !trial.is_practice()).count(),
                12 * 3 * (8 + 12 + 16)
            );
            for PlannedMenu { name, menu, .. } in &menus(&plan)[..9] {
                let group_starts = &menu.group_starts();
                prop_assert_eq!(name, &format!("{}-{}", menu.organisation, menu.items.len()));
                match menu.organisation {
                    Organisation::Alphabetical => prop_assert!(menu.labels().is_sorted()),
                    Organisation::Semantic => prop_assert_eq!(
                        group_starts,
                        &Vec::from_iter((4..menu.items.len()).step_by(4))
                    ),
                    Organisation::Unordered => prop_assert!(group_starts.is_empty()),
                }
            }
        }
    }

    #[test]
    fn a_fixed_menu_keeps_its_order_groups_and_counts() {
        let study = study(
            "blocks = 1\n[[menus]]\nname = 'a'\nitems = ['Cut', 'Copy', '-', 'Quit']\nfrequencies \
             = [2, 0, 1]",
        );
        let plan = study.plan("a", 1);
        assert_eq!(
            Vec::from_iter(menus(&plan)[0].menu.labels()),
            ["Cut", "Copy", "Quit"]
        );
        assert_eq!(
            (
                menus(&plan)[0].menu.organisation,
                &menus(&plan)[0].menu.group_starts()
            ),
            (Organisation::Semantic, &vec![2])
        );
        assert_eq!(targets(&plan, 1), [0, 0, 2]);
    }

    #[test]
    fn each_row_height_is_a_condition_and_a_fixed_order_is_the_files() {
        let study =
            study("design = 'within'\norder = 'fixed'\nlengths = [4]\nrow_height = [48, 30]");
        let plan = study.plan("all", 1);
        let own = plan.menu_plan().unwrap();
        let mut shown = Vec::from_iter(plan.trials().map(|trial| {
            (
                own.menus[trial.menu].name.as_str(),
                own.row_height_px_of(trial),
            )
        }));
        shown.dedup();
        assert_eq!(
            shown,
            [
                ("", 48.0),
                ("unordered-4-48px", 48.0),
                ("unordered-4-30px", 30.0)
            ]
        );
    }

    #[test]
    fn random_targets_follow_the_counts_only_in_the_long_run() {
        let plan =
            study("lengths = [3]\nblocks = 1000\nfrequencies = [3, 0, 1]\ntargets = 'random'")
                .plan("unordered-3", 1);
        assert!((1..=1000).any(|block| targets(&plan, block) != [0, 0, 0, 2]));
        let count = |item| {
            plan.trials()
                .filter(|trial| !trial.is_practice() && trial.target == item)
                .count()
        };
        assert!((2900..3100).contains(&count(0)) && count(0) + count(2) == 4000);
    }

    #[test]
    fn zipf_use_falls_with_rank() {
        let plan = study("lengths = [8]\nfrequencies = 'zipf'").plan("unordered-8", 5);
        let mut counts: Vec<_> = targets(&plan, 1)
            .chunk_by(|a, b| a == b)
            .map(<[usize]>::len)
            .collect();
        counts.sort_unstable();
        assert_eq!(counts, [1, 1, 1, 2, 2, 3, 4, 8]);
        assert_eq!(targets(&plan, 1), targets(&plan, 12));
    }
}
