//! Studies of nested and long menus, and tree tests.

use tapsight_data::geometry::Point;
use tapsight_study::kinds::menu::finds::Route;

use crate::menu_reading::reference_tree;
use crate::support::browser::Browser;
use crate::support::server::Server;
use crate::support::studio::dashboard;
use crate::support::*;

const TREE: &str = "[[menus]]\nname = 'current'\ntree = '''\nAccount\n  Email\n  Password\nDisplay\n  ## Colours\n  Theme\n  Contrast\n  ## Text\n  Size\nAlerts\n  Email\n  Sound\n'''\n";
const OTHER_TREE: &str =
    "[[menus]]\nname = 'new'\ntree = '''\nLook\n  Theme\n  Size\nMessages\n  Email\n  Sound\n'''\n";
const TASKS: &str = "[[tasks]]\nprompt = 'Make the screen dark, so that it does not dazzle you at night. <b>Where</b> would you look?'\nanswers = ['Theme']\n[[tasks]]\nprompt = 'Stop the mail.'\nanswers = ['Alerts > Email']\n";

fn study(rest: &str) -> String {
    format!("kind = 'menu'\nquestions = []\n{rest}")
}

/// Presses an item of the open level, or one of the controls below it.
async fn choose(phone: &Browser, label: &str) {
    pause(320).await;
    match label {
        "Back" => phone.press(".menu-back").await,
        "Give up" => phone.press(".menu-give-up").await,
        _ => phone.press_at(phone.item(label, true).await).await,
    };
}

#[tokio::test]
async fn a_tree_test_records_each_route_and_reports_where_people_went_wrong() {
    let server = Server::with_study(&study(&format!("{TREE}{TASKS}"))).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    for _ in 0..2 {
        let (prompt, _) = phone.start_trial().await;
        let route: &[&str] = if prompt.contains("<b>Where</b>") {
            &["Account", "Back", "Display", "Theme"]
        } else {
            &["Account", "Give up"]
        };
        for &label in route {
            if label == "Theme" {
                // The second half of a double tap chooses nothing.
                phone.press_at(phone.item("Contrast", true).await).await;
                phone.screenshot("tree-test-phone").await;
            }
            choose(&phone, label).await;
        }
        phone
            .wait("!$('[data-screen=menu]') && !$('[data-miss]')")
            .await;
    }
    phone.finish().await;
    phone.assert_no_errors().await;

    let export = server.export("s");
    let mut finds = export.table("finds");
    finds.sort_by_key(|row| row["task"].clone());
    let scores = |row: &Row| {
        [
            "menu",
            "task",
            "places",
            "success",
            "direct",
            "first_choice",
            "gave_up",
        ]
        .map(|column| row[column].clone())
        .join(",")
    };
    assert_eq!(
        Vec::from_iter(finds.iter().map(scores)),
        [
            "current,1,Account||Display|Display > Theme,1,0,Account,0",
            "current,2,Account,0,1,Account,1"
        ]
    );
    assert!(finds.iter().all(|row| number(row, "time_ms") > 600.0));
    assert!(
        export
            .table("trials")
            .iter()
            .all(|row| row["usable"] == "0")
    );

    let task = &server.findings("s", "")["tasks"][0];
    assert_eq!(
        (
            task["success"]["count"].as_u64(),
            task["wrong_turns"][0]["path"].as_str()
        ),
        (Some(1), Some("Account"))
    );
    let browser = dashboard(&server, "?study=s").await;
    browser
        .says("[data-task='current/2']", "Alerts > Email")
        .await;
}

#[tokio::test]
async fn two_trees_are_compared_task_by_task_and_a_task_without_an_answer_is_refused() {
    let server = Server::start().await;
    let file = study(&format!("{TREE}{OTHER_TREE}{TASKS}"));
    server.write("bad.toml", format!("name = 'bad'\n{file}"));
    assert!(
        server
            .command("study add bad.toml")
            .fails()
            .contains("has no answer in the menu \"new\"")
    );
    server.write(
        "bad.toml",
        format!(
            "name = 'bad'\n{}",
            study(&TREE.replace("  Password", " Password"))
        ),
    );
    assert!(
        server
            .command("study add bad.toml")
            .fails()
            .contains("in its line 3")
    );

    server.add(
        "s",
        &file.replace("'Alerts > Email'", "'Alerts > Email', 'Messages > Email'"),
    );
    server.simulate("s", 24);
    let findings = server.findings("s", "--include-simulated");
    assert_eq!(findings["task_differences"].as_array().unwrap().len(), 2);
    assert!(
        findings["tasks"]
            .as_array()
            .unwrap()
            .iter()
            .all(|task| task["success"]["people"] == 12)
    );
    assert!(
        findings["method"]
            .as_str()
            .unwrap()
            .contains("tree test of 2 tasks")
    );
    let browser = dashboard(&server, "?study=s").await;
    browser.says("[data-task-difference]", "success").await;
    browser.portraits("dashboard-tree-test").await;
}

#[tokio::test]
async fn each_level_of_a_nested_selection_is_a_row_that_the_trainer_learns_from() {
    let server = Server::with_study(&study(&format!("blocks = 3\n{TREE}"))).await;
    server.simulate("s", 6);
    server
        .command("export s --out all --include-simulated")
        .ok();
    let table = |name: &str| {
        rows(&read(
            server
                .path()
                .join(format!("all/data/study-s_table-{name}_data.csv")),
        ))
    };
    let trials = table("trials");
    assert_eq!(table("finds").len(), 6 * 3 * 7);
    assert!(trials.len() >= 2 * 6 * 3 * 7);
    let in_display = trials
        .iter()
        .find(|row| row["menu_level"] == "Display")
        .unwrap();
    assert_eq!(
        (&*in_display["items"], &*in_display["item_groups"]),
        ("Theme|Contrast|Size", "Colours||Text")
    );

    let (_, messages) = server
        .command("train menu all --from shipped --out mine")
        .both();
    assert!(
        messages.contains(&format!("Read {} trials", trials.len())),
        "{messages}"
    );
    let condition = &server.findings("s", "--include-simulated")["conditions"][0];
    let ratio =
        condition["predicted_ms"].as_f64().unwrap() / condition["mean_ms"].as_f64().unwrap();
    assert!((0.7..1.4).contains(&ratio), "{condition}");
}

#[tokio::test]
async fn a_menu_of_forty_scrolls_on_a_phone_at_its_row_height() {
    let labels = Vec::from_iter((1..=40).map(|number| format!("Setting {number}")));
    let counts = Vec::from_iter((1..=40).map(|number| u8::from(number == 22)));
    let server = Server::with_study(&study(&format!("blocks = 1\npractice_trials = 0\n[[menus]]\nname = 'long'\nitems = {labels:?}\nfrequencies = {counts:?}"))).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    phone.start_trial().await;
    pause(200).await;
    let finger = |step: u8| {
        [Point {
            x: 150.0,
            y: 440.0 - 30.0 * f32::from(step),
        }]
    };
    phone.fingers("touchStart", &finger(0)).await;
    for step in 1..=12 {
        phone.fingers("touchMove", &finger(step)).await;
        pause(20).await;
    }
    pause(300).await;
    phone.fingers("touchEnd", &[]).await;
    phone.wait("$('.menu').scrollTop > 250").await;
    phone.screenshot("long-menu-phone").await;
    choose(&phone, "Setting 22").await;
    phone.finish().await;

    let export = server.export("s");
    let row = &export.table("trials")[0];
    assert_eq!(
        ["correct", "usable", "row_height"].map(|column| &*row[column]),
        ["1", "1", "32"],
        "{row:?}"
    );
    assert!(
        number(row, "scrolled_px") > 250.0 && (10.0..22.0).contains(&number(row, "visible_rows")),
        "{row:?}"
    );
    assert!(export.events_of("menu_scrolled").len() > 1);
}

#[test]
#[ignore = "needs the reference data"]
fn reference_routes_are_scored_as_their_authors_scored_them() {
    let tree = reference_tree();
    let tasks = rows(&read(reference("tree-test/tasks.csv")));
    let paths = rows(&read(reference("tree-test/paths.csv")));
    assert_eq!(paths.len(), 300);
    for row in &paths {
        let place = |name: &str| (!name.is_empty()).then(|| tree.items_called(name)[0]);
        let route = Route(row["places"].split('|').map(place).collect());
        let task = tasks
            .iter()
            .find(|task| task["task"] == row["task"])
            .unwrap();
        let ours = [
            route.is_success(&tree.leaves_called(&task["answer"])),
            route.is_direct(&tree),
        ];
        assert_eq!(
            ours,
            ["success", "direct"].map(|column| row[column] == "True"),
            "{row:?}"
        );
    }
}
