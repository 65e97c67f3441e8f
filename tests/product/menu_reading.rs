//! What the menu model makes of labels, levels and order, and the order that it suggests.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use tapsight_data::list;
use tapsight_data::menu::{Freedom, Input, Item, Menu, alphabet};
use tapsight_predict::menu::MenuModel;
use tapsight_predict::menu::suggest::Search;

use crate::menu_model::shipped;
use crate::support::*;

/// Groups of related labels, of which training has none.
const UNSEEN: [&str; 12] = [
    "Cut,Copy,Paste,Delete",
    "Bold,Italic,Underline,Font",
    "Brightness,Wallpaper,Theme,Contrast",
    "Profile,Password,Email,Login",
    "Volume,Ringtone,Vibration,Mute",
    "Invoice,Payment,Receipt,Refund",
    "Flights,Hotels,Cruises,Tours",
    "Physics,Chemistry,Biology,Geology",
    "Jazz,Blues,Reggae,Techno",
    "Breakfast,Lunch,Dinner,Snacks",
    "Comedy,Horror,Thriller,Drama",
    "Mercury,Venus,Saturn,Neptune",
];

fn flat(labels: &[&str], group: usize) -> Menu {
    let item = |(index, label): (usize, &&str)| Item {
        starts_group: index > 0 && index % group == 0,
        ..Item::new(*label)
    };
    Menu::new(labels.iter().enumerate().map(item).collect())
}

fn novice_ms(model: &mut MenuModel, menu: &Menu, input: Input) -> f32 {
    model
        .predict_blocks(menu, input, 1)
        .unwrap()
        .mean()
        .unwrap()
}

/// Checks a novice's times on many menus that are made of these groups of four. Two coherent
/// groups must take at most `of_two_groups` times as long as random ones, and more groups 0.93 times.
fn check_what_a_novice_gains(groups: &[Vec<&str>], of_two_groups: f32) {
    const MENUS: usize = 40;
    let mut model = shipped();
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    for (input, count) in Input::ALL
        .into_iter()
        .flat_map(|input| [2, 3, 4, 6].map(|count| (input, count)))
    {
        let mut ratios = [0.0; 4];
        for _ in 0..MENUS {
            let coherent = Vec::from_iter(groups.sample(rng, count).flatten().copied());
            let mut scrambled = coherent.clone();
            scrambled.shuffle(rng);
            let mut sorted = coherent.clone();
            sorted.sort_by_key(|label| alphabet::key(label));
            let alike = Vec::from_iter(
                scrambled
                    .iter()
                    .map(|label| format!("Notification settings {label}")),
            );
            let alike = Vec::from_iter(alike.iter().map(String::as_str));
            let [plain, sorted, coherent, random, alike] = [
                flat(&scrambled, 99),
                flat(&sorted, 99),
                flat(&coherent, 4),
                flat(&scrambled, 4),
                flat(&alike, 99),
            ]
            .map(|menu| novice_ms(&mut model, &menu, input));
            for (sum, ratio) in ratios.iter_mut().zip([
                sorted / plain,
                coherent / random,
                random / plain,
                alike / plain,
            ]) {
                *sum += ratio / MENUS as f32;
            }
        }
        let [sorted, coherent, random, alike] = ratios;
        println!(
            "{input}, {} items: sorted {sorted:.3}, coherent {coherent:.3}, random groups {random:.3}, look-alikes {alike:.3}",
            4 * count
        );
        assert!(
            sorted <= 0.9
                && coherent <= if count == 2 { of_two_groups } else { 0.93 }
                && (0.97..1.03).contains(&random)
                && alike > 1.02,
            "{input} {count}: {ratios:?}"
        );
    }
}

#[test]
fn a_novice_gains_from_sorting_and_coherent_groups_and_loses_by_look_alikes() {
    check_what_a_novice_gains(&UNSEEN.map(|group| group.split(',').collect()), 0.93);
}

pub fn reference_tree() -> Menu {
    list::read(&read(reference("tree-test/tree.csv")), None)
        .unwrap()
        .menu
}

#[test]
#[ignore = "needs the reference data"]
fn reference_groups_of_a_real_tree_give_nearly_the_same_gains() {
    let tree = reference_tree();
    assert_eq!(tree.items.len(), 332);
    let levels = tree.levels();
    let groups = levels[1..]
        .iter()
        .map(|level| Vec::from_iter(level.menu.labels().take(4)));
    check_what_a_novice_gains(
        &Vec::from_iter(groups.filter(|group| group.len() == 4)),
        0.95,
    );
}

fn summary(list: &str, options: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("list.txt"), list).unwrap();
    serde_json::from_str(
        &tapsight(
            folder.path(),
            &format!("predict menu list.txt --summary {options}"),
        )
        .ok(),
    )
    .unwrap()
}

#[test]
fn a_group_line_and_the_fold_matter_and_a_false_claim_is_refused() {
    let novice = |list: &str| summary(list, "")["novice_ms"].as_f64().unwrap();
    assert!(
        novice("Jazz\nBlues\nReggae\nTechno\n-\nLunch\nDinner\nSnacks\nBreakfast")
            < 0.97 * novice("Jazz\nBlues\nReggae\nTechno\nLunch\nDinner\nSnacks\n-\nBreakfast")
    );
    assert_eq!(
        summary("Arkiv\nVisa\nZooma\nÄndra", "--organisation alphabetical")["organisation"],
        "alphabetical"
    );

    let mut model = shipped();
    let long = flat(
        &Vec::from_iter(UNSEEN.iter().flat_map(|group| group.split(',')).take(24)),
        99,
    );
    let [scrolled, whole] = [12, 24].map(|rows| {
        model
            .predict_blocks(
                &Menu {
                    visible_rows: Some(rows),
                    ..long.clone()
                },
                Input::Touch,
                12,
            )
            .unwrap()[[20, 11]]
    });
    assert!(scrolled > whole + 200.0, "{scrolled} {whole}");

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("list.txt"), "Save\nOpen\nQuit\nHelp").unwrap();
    assert!(
        tapsight(
            folder.path(),
            "predict menu list.txt --organisation alphabetical"
        )
        .fails()
        .contains("not in alphabetical order")
    );
}

#[test]
fn a_path_takes_the_time_of_its_levels_and_a_parent_learns_from_all_its_children() {
    let mut model = shipped();
    let mut times = |text: &str| {
        model
            .predict_blocks(&list::typed(text.lines()).unwrap(), Input::Touch, 1)
            .unwrap()
            .column(0)
            .to_vec()
    };
    let nested = times("Quit\nMusic\n  Jazz\n  Techno\n  Blues\n  Reggae\n  Soul\n  Folk\nHelp");
    let inner = times("Jazz\nTechno\nBlues\nReggae\nSoul\nFolk");
    let in_top = Vec::from_iter(
        nested[1..7]
            .iter()
            .zip(inner)
            .map(|(whole, inner)| whole - inner),
    );
    assert!(
        in_top.iter().all(|time| (time - in_top[0]).abs() < 0.1),
        "{in_top:?}"
    );
    assert!(
        (300.0..times("Quit\nMusic\nHelp")[1]).contains(&in_top[0]),
        "{in_top:?}"
    );
}

fn suggested(model: &mut MenuModel, menu: &Menu, freedom: &Freedom) -> Menu {
    let mut search = Search::new(model, menu.clone(), Input::Touch, freedom).unwrap();
    std::iter::repeat_with(|| search.step(model).unwrap())
        .flatten()
        .next()
        .unwrap()
}

/// Calls `visit` with every order of the items from `from` on.
fn each_order(items: &mut [Item], from: usize, visit: &mut impl FnMut(&[Item])) {
    if from == items.len() {
        return visit(items);
    }
    for next in from..items.len() {
        items.swap(from, next);
        each_order(items, from + 1, visit);
        items.swap(from, next);
    }
}

#[test]
fn a_suggestion_is_within_a_hundredth_of_the_best_of_all_orders() {
    let mut model = shipped();
    let rng = &mut ChaCha8Rng::seed_from_u64(5);
    let labels = Vec::from_iter(UNSEEN.iter().flat_map(|group| group.split(',')));
    for length in [3, 4, 5, 5, 6, 6, 6, 7, 7] {
        let mut items = Vec::from_iter(labels.sample(rng, length).map(|&label| Item::new(label)));
        items
            .iter_mut()
            .for_each(|item| item.uses = rng.random_range(0.0..4.0f32).exp().round());
        let found = suggested(&mut model, &Menu::new(items.clone()), &Freedom::default());
        let found_ms = model.predict_usage(&found, Input::Touch).unwrap();
        let mut best_ms = f32::MAX;
        each_order(&mut items, 0, &mut |order| {
            best_ms = best_ms.min(
                model
                    .predict_usage(&Menu::new(order.into()), Input::Touch)
                    .unwrap(),
            )
        });
        assert!(
            found_ms <= 1.01 * best_ms,
            "{length}: {found_ms} against {best_ms}"
        );
    }
}

#[test]
fn a_long_list_with_a_few_favourites_gets_a_section_of_them() {
    let mut model = shipped();
    let mut menu = flat(
        &Vec::from_iter(UNSEEN.iter().flat_map(|group| group.split(',')).take(40)),
        99,
    );
    menu.items[10].uses = 30.0;
    menu.items[17].uses = 20.0;
    let found = suggested(&mut model, &menu, &Freedom::default());
    assert_eq!(
        (found.group_starts(), &*found.items[0].label),
        (vec![2], "Theme")
    );
}

#[test]
fn the_command_prints_a_quicker_list_that_keeps_pins_groups_and_parents() {
    let folder = tempfile::tempdir().unwrap();
    let given = "Path;Clicks\nHelp;1\nAccount > Profile;2\nAccount > Email;5\nAlerts > ## Mail;\nAlerts > Digest;1\nAlerts > Email;8\nAlerts > ## Phone;\nAlerts > Sound;3\nAlerts > \"Quiet, please\";90\n=Display;40\nQuit;300".replace('"', "");
    std::fs::write(folder.path().join("given.csv"), &given).unwrap();
    let (printed, messages) = tapsight(folder.path(), "suggest menu given.csv --pin Quit").both();
    let [before, after] = [&given, &printed].map(|text| list::read(text, None).unwrap().menu);
    let items = |menu: &Menu| {
        let mut items = Vec::from_iter(
            menu.leaves()
                .into_iter()
                .map(|leaf| format!("{} {}", menu.name(leaf), menu.items[leaf].uses)),
        );
        items.sort();
        items
    };
    assert_eq!(items(&after), items(&before));
    assert!(
        printed.ends_with("Quit,300\n")
            && printed.contains("'=Display")
            && printed.contains("  ## Phone,\n\"  Quiet, please\",90\n  Sound,3\n"),
        "{printed}"
    );
    assert!(
        messages.contains("assumptions") && messages.contains("% less"),
        "{messages}"
    );
    let expected = |list: &str| summary(list, "")["expected_ms"].as_f64().unwrap();
    assert!(expected(&printed) < expected(&given));

    let freed = tapsight(
        folder.path(),
        "suggest menu given.csv --free-parents --pin Help",
    )
    .ok();
    assert!(
        freed.starts_with("label,uses\nHelp,1\n")
            && freed.contains("\n\"Quiet, please\",90")
            && expected(&freed) < expected(&printed),
        "{freed}"
    );
    assert!(
        tapsight(folder.path(), "suggest menu given.csv --pin Email")
            .fails()
            .contains("several places")
    );
}
