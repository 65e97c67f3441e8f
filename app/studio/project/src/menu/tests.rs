use tapsight_data::menu::Organisation;

use super::*;

impl MenuDesign {
    fn items(&self) -> Result<Vec<tapsight_data::menu::Item>, String> {
        self.menu().map(|menu| menu.items)
    }

    fn counts(&self) -> BTreeMap<String, f32> {
        self.leaves()
            .into_iter()
            .map(|leaf| (leaf.key, leaf.uses))
            .collect()
    }

    fn organisation(&self) -> Organisation {
        self.menu().unwrap().organisation
    }
}

fn menu(text: &str) -> MenuDesign {
    let mut menu = MenuDesign::default();
    menu.set_text(text.into());
    menu
}

#[test]
fn a_moved_item_joins_the_group_where_it_lands() {
    let mut menu = menu("-\nCut\nCopy\n\n-\n-\nQuit\nHelp\n-");
    assert_eq!(menu.organisation(), Organisation::Semantic);
    menu.move_item(0, 2);
    assert_eq!(menu.text, "Copy\n-\nQuit\nCut\nHelp");
    menu.sort_by_label();
    assert_eq!(
        (menu.text.as_str(), menu.organisation()),
        ("Copy\nCut\nHelp\nQuit", Organisation::Alphabetical)
    );
    menu.move_item(3, 0);
    assert_eq!(menu.organisation(), Organisation::Unordered);
}

#[test]
fn a_new_line_that_begins_like_another_item_leaves_its_count_alone() {
    let mut menu = menu("Save\nQuit");
    menu.uses.insert("Save".into(), 900.0);
    for length in 1..="Save as".len() {
        menu.set_text(format!("Save\nQuit\n{}", &"Save as"[..length]));
    }
    assert_eq!(
        Vec::from_iter(menu.items().unwrap().iter().map(|item| item.uses)),
        [900.0, 1.0, 1.0]
    );
}

#[test]
fn two_designs_have_one_count_for_a_label() {
    let mut pair = Pair {
        a: menu("Cut\nCopy"),
        b: Some(menu("Copy\nCut\nQuit")),
    };
    let uses = |pair: &Pair<MenuDesign>, side| {
        Vec::from_iter(pair.get(side).items().unwrap().iter().map(|item| item.uses))
    };
    pair.set_list(Side::B, &list::read("Copy\t5\nCut\t7", None).unwrap());
    pair.set_uses(Side::A, "Cut", 8.0);
    assert_eq!(
        [uses(&pair, Side::A), uses(&pair, Side::B)],
        [[8.0, 5.0], [5.0, 8.0]]
    );
    pair.set_list(Side::B, &list::read("Help\nCut", None).unwrap());
    assert!(uses(&pair, Side::B) == [1.0, 8.0] && !pair.uses_differ());
    pair.a.uses.clear();
    assert!(pair.uses_differ());
}

#[test]
fn a_retyped_label_keeps_its_count() {
    let mut menu = menu("Cut\nCopy");
    menu.uses.insert("Copy".into(), 9.0);
    menu.set_text("Cut\nCopy all".into());
    menu.sort_by_use();
    // The original label, "Copy", keeps its count too, so there are two counts.
    assert_eq!(
        (menu.text.as_str(), menu.uses.len(), menu.uses["Copy all"]),
        ("Copy all\nCut", 2, 9.0)
    );
}

#[test]
fn a_count_outlives_typing_in_front_of_its_label_and_a_retyping_by_way_of_another() {
    let uses_after = |typed: &str, rest: &str| {
        let mut menu = menu("Open\nSave");
        menu.uses = [("Open".into(), 5.0), ("Save".into(), 900.0)].into();
        for length in 1..=typed.len() {
            menu.set_text(format!("Open\n{}{rest}", &typed[..length]));
        }
        Vec::from_iter(menu.items().unwrap().iter().map(|item| item.uses))
    };
    assert_eq!(uses_after("Save as\n", "Save"), [5.0, 1.0, 900.0]);
    assert_eq!(uses_after("Open recent", ""), [5.0, 900.0]);
}

#[test]
fn a_branch_moves_whole_and_twins_keep_their_own_counts() {
    let mut design = menu("Account\n  Email\n  Password\nAlerts\n  Email\n  Sound");
    design.uses = [
        ("Account > Email".into(), 5.0),
        ("Alerts > Email".into(), 9.0),
        ("Sound".into(), 7.0),
    ]
    .into();
    assert_eq!(design.nudge(0, Nudge::Down), Some(3));
    assert_eq!(design.nudge(2, Nudge::Out), Some(2));
    assert_eq!(design.nudge(4, Nudge::Out), Some(5));
    assert_eq!(
        design.move_item(1, 5),
        None,
        "a level cannot have Email twice"
    );
    assert_eq!(design.nudge(2, Nudge::In), Some(2));
    design.set_text(design.text.replace("Alerts", "News"));
    assert_eq!(
        design.text,
        "News\n  Email\n  Sound\nAccount\n  Password\nEmail"
    );
    assert_eq!(
        design.counts(),
        [
            ("News > Email", 9.0),
            ("Sound", 7.0),
            ("Password", 1.0),
            ("Email", 5.0)
        ]
        .map(|(key, uses)| (key.into(), uses))
        .into()
    );
}

#[test]
fn the_lines_of_a_flat_project_stay_flat() {
    let mut design = menu("Cheap\n   Price > 100\n## of guests");
    design.upgrade_flat_text();
    assert_eq!(
        Vec::from_iter(design.menu().unwrap().labels()),
        ["Cheap", "Price > 100", "## of guests"]
    );
}

#[test]
fn twins_share_their_counts_with_a_design_that_renames_their_parent() {
    let text = "Account\n  Email\n  Other\nAlerts\n  Sound\n  Other";
    let mut pair = Pair {
        a: menu(text),
        b: Some(menu(&text.replace("Alerts", "News"))),
    };
    pair.set_uses(Side::A, "Alerts > Other", 600.0);
    let in_b = pair.get(Side::B).counts();
    assert_eq!(
        [in_b["News > Other"], in_b["Account > Other"]],
        [600.0, 1.0]
    );
    pair.a.uses.clear();
    assert!(pair.uses_differ());
}
