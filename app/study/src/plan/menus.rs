//! Plans the menu study.

use std::collections::HashSet;

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use tapsight_data::list::SEPARATOR;
use tapsight_data::menu::{Menu, Organisation};

use super::{Plan, PlannedMenu, Step, Trial, dealt, words};
use crate::definition::{Cell, Definition, Design, FixedMenu, Frequencies, Law};

const PRACTICE_LENGTH: usize = 6;

pub(super) fn add(plan: &mut Plan, study: &Definition, condition: &str, rng: &mut ChaCha8Rng) {
    let mut cells = study.cells();
    cells.retain(|cell| study.design == Design::Within || cell.name() == condition);
    cells.shuffle(rng);
    let mut used = HashSet::new();
    for &cell in &cells {
        let planned = match cell {
            Cell::Fixed(menu) => fixed(menu),
            Cell::Drawn {
                organisation,
                length,
            } => drawn(pool(study, organisation), organisation, length, &used, rng),
        };
        used.extend(planned.menu.labels.iter().cloned());
        plan.menus.push(PlannedMenu {
            name: cell.name(),
            ..planned
        });
    }

    if study.practice_trials > 0 {
        let length = cells
            .iter()
            .map(|cell| cell.length())
            .fold(PRACTICE_LENGTH, usize::min);
        let planets = words::PRACTICE
            .split(' ')
            .map(|label| vec![label.to_string()])
            .collect();
        plan.menus
            .push(drawn(planets, Organisation::Unordered, length, &used, rng));
        let targets = dealt(&Vec::from_iter(0..length), study.practice_trials, rng);
        plan.steps.extend(targets.into_iter().map(|target| {
            Step::Trial(Trial {
                menu: cells.len(),
                block: 0,
                target,
            })
        }));
        plan.steps.push(pause(
            "Practice is over".into(),
            "Now comes a new menu, and your times count.",
        ));
    }

    for (menu, &cell) in cells.iter().enumerate() {
        if menu > 0 {
            plan.steps.push(pause(
                format!("Menu {} of {}", menu + 1, cells.len()),
                "The next rounds use a new menu.",
            ));
        }
        let frequencies = study.frequencies_in(cell);
        let mut counts = counts(frequencies, cell.length());
        if *frequencies == Frequencies::Law(Law::Zipf) {
            counts.shuffle(rng);
        }
        let mut targets: Vec<usize> = counts
            .iter()
            .enumerate()
            .flat_map(|(target, &count)| std::iter::repeat_n(target, count as usize))
            .collect();
        for block in 1..=study.blocks {
            targets.shuffle(rng);
            plan.steps.extend(targets.iter().map(|&target| {
                Step::Trial(Trial {
                    menu,
                    block,
                    target,
                })
            }));
            if block < study.blocks && block.is_multiple_of(study.pause_every) {
                plan.steps.push(pause(
                    format!("Block {block} of {} done", study.blocks),
                    "Rest for a moment if you like.",
                ));
            }
        }
    }
}

fn pause(title: String, text: &str) -> Step {
    Step::Break {
        title,
        text: text.into(),
        seconds: 0,
    }
}

/// How often each item is the target in a block. Under Zipf's law they are by rank, and the rarest
/// comes once.
pub(crate) fn counts(frequencies: &Frequencies, length: usize) -> Vec<u32> {
    match frequencies {
        Frequencies::Law(Law::Uniform) => vec![1; length],
        Frequencies::Law(Law::Zipf) => (1..=length)
            .map(|rank| (length as f32 / rank as f32).round() as u32)
            .collect(),
        Frequencies::Counts(counts) => counts.clone(),
    }
}

/// The labels to draw from, in the groups that stay together.
pub(crate) fn pool(study: &Definition, organisation: Organisation) -> Vec<Vec<String>> {
    let alone = |label: &str| vec![label.to_string()];
    // Where one condition is semantic, all use the same words, so that organisation is the only
    // difference.
    let groups = match study.groups.as_slice() {
        [] if study.organisations.contains(&Organisation::Semantic) => words::groups(),
        [] => words::countries().map(alone).collect(),
        groups => groups.to_vec(),
    };
    match organisation {
        Organisation::Semantic => groups,
        _ if study.labels.is_empty() => groups.iter().flatten().map(|label| alone(label)).collect(),
        _ => study.labels.iter().map(|label| alone(label)).collect(),
    }
}

/// Draws whole groups, and prefers those that the person has not seen.
fn drawn(
    mut pool: Vec<Vec<String>>,
    organisation: Organisation,
    length: usize,
    used: &HashSet<String>,
    rng: &mut ChaCha8Rng,
) -> PlannedMenu {
    pool.shuffle(rng);
    pool.sort_by_key(|group| group.iter().any(|label| used.contains(label)));
    let mut labels = Vec::new();
    let mut group_starts = Vec::new();
    for mut group in pool {
        if organisation == Organisation::Semantic
            && !group.is_empty()
            && (1..length).contains(&labels.len())
        {
            group_starts.push(labels.len());
        }
        group.shuffle(rng);
        labels.append(&mut group);
    }
    labels.truncate(length);
    match organisation {
        Organisation::Alphabetical => {
            labels.sort_by_cached_key(|label| tapsight_data::labels::fold(label))
        }
        Organisation::Unordered => labels.shuffle(rng),
        Organisation::Semantic => {}
    }
    PlannedMenu {
        name: String::new(),
        menu: Menu {
            labels,
            organisation,
        },
        group_starts,
    }
}

fn fixed(menu: &FixedMenu) -> PlannedMenu {
    let mut labels = Vec::new();
    let mut group_starts = Vec::new();
    for group in menu
        .items
        .split(|item| item == SEPARATOR)
        .filter(|group| !group.is_empty())
    {
        group_starts.extend(Some(labels.len()).filter(|&start| start > 0));
        labels.extend_from_slice(group);
    }
    let implied = if group_starts.is_empty() {
        Organisation::Unordered
    } else {
        Organisation::Semantic
    };
    let organisation = menu.organisation.unwrap_or(implied);
    PlannedMenu {
        name: menu.name.clone(),
        menu: Menu {
            labels,
            organisation,
        },
        group_starts,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::definition::Kind;

    fn study(rest: &str) -> Definition {
        Definition::read(&format!("name = 's'\nkind = 'menu'\n{rest}")).unwrap()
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
        fn the_preset_has_twelve_blocks_of_every_country_once(seed: u64, length in prop::sample::select(&[8, 12, 16])) {
            let study = Definition::preset(Kind::Menu);
            let condition = format!("unordered-{length}");
            let plan = Plan::new(&study, &condition, seed);
            let labels: HashSet<&str> = plan.menus[0].menu.labels.iter().map(String::as_str).collect();
            prop_assert_eq!(words::countries().filter(|country| labels.contains(country)).count(), length);
            prop_assert!(plan.menus[1].menu.labels.iter().all(|label| !labels.contains(label.as_str())));
            for block in 1..=12 {
                prop_assert_eq!(targets(&plan, block), Vec::from_iter(0..length));
            }
            prop_assert_eq!(plan.trials().count(), 3 + 12 * length);
            prop_assert_ne!(&plan.menus[0], &Plan::new(&study, &condition, seed ^ 1).menus[0]);
            prop_assert_eq!(plan, Plan::new(&study, &condition, seed));
        }

        #[test]
        fn the_lab_example_gives_each_person_nine_menus(seed: u64) {
            let study = Definition::read(include_str!("../../../../docs/examples/bailly-lab.toml")).unwrap();
            let plan = Plan::new(&study, "all", seed);
            let kinds: HashSet<_> = plan.menus[..9].iter().map(|it| (it.menu.organisation, it.menu.labels.len())).collect();
            prop_assert_eq!(kinds.len(), 9);
            prop_assert_eq!(plan.trials().filter(|trial| !trial.is_practice()).count(), 12 * 3 * (8 + 12 + 16));
            for PlannedMenu { name, menu, group_starts } in &plan.menus[..9] {
                prop_assert_eq!(name, &format!("{}-{}", menu.organisation, menu.labels.len()));
                match menu.organisation {
                    Organisation::Alphabetical => prop_assert!(menu.labels.is_sorted()),
                    Organisation::Semantic => prop_assert_eq!(group_starts, &Vec::from_iter((4..menu.labels.len()).step_by(4))),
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
        let plan = Plan::new(&study, "a", 1);
        assert_eq!(plan.menus[0].menu.labels, ["Cut", "Copy", "Quit"]);
        assert_eq!(
            (plan.menus[0].menu.organisation, &plan.menus[0].group_starts),
            (Organisation::Semantic, &vec![2])
        );
        assert_eq!(targets(&plan, 1), [0, 0, 2]);
    }

    #[test]
    fn zipf_use_falls_with_rank() {
        let plan = Plan::new(
            &study("lengths = [8]\nfrequencies = 'zipf'"),
            "unordered-8",
            5,
        );
        let mut counts: Vec<_> = targets(&plan, 1)
            .chunk_by(|a, b| a == b)
            .map(<[usize]>::len)
            .collect();
        counts.sort_unstable();
        assert_eq!(counts, [1, 1, 1, 2, 2, 3, 4, 8]);
        assert_eq!(targets(&plan, 1), targets(&plan, 12));
    }
}
