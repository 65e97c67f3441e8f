//! Nested menus and suggested orders in the studio.

use std::time::Instant;

use fantoccini::key::Key;
use tapsight_data::list;
use tapsight_data::menu::Menu;
use tapsight_project::menu::MenuDesign;
use tapsight_project::{DesignKind, Project};
use tapsight_study::session::definition::Definition;

use crate::menu_reading::reference_tree;
use crate::studio_speed::{report, watched};
use crate::support::server::Server;
use crate::support::studio::{READY, open};
use crate::support::*;

const SETTINGS: &str = "path,uses\nHelp,1\nAccount > Email,5\nAccount > Password,2\nAlerts > Email,8\nAlerts > Badges,1\nAlerts > Sound,90\nAbout,1\n";

fn design_text(text: &str) -> String {
    format!("$('[data-labels]').value == {text:?}")
}

#[tokio::test]
async fn a_tree_is_edited_tried_and_reordered_around_a_pin() {
    let server = Server::start().await;
    let browser = open(&server.url, "menu").await;
    browser
        .hand_over("drop", &server.write("settings.csv", SETTINGS), "text/csv")
        .await;
    let given = "Help\nAccount\n  Email\n  Password\nAlerts\n  Email\n  Badges\n  Sound\nAbout";
    browser
        .wait(&format!("{} && {READY}", design_text(given)))
        .await;
    let expected = rows(&server.command("predict menu settings.csv").ok());
    let sound = expected
        .iter()
        .find(|row| row["label"] == "Alerts > Sound")
        .unwrap();
    browser
        .wait(&format!(
            "Math.abs($('tbody tr:nth-child(8) [data-ms]')?.dataset.ms - {}) < 0.1",
            sound["predicted_ms"]
        ))
        .await;

    // A faulty file leaves the work in hand as it is.
    browser
        .hand_over(
            "drop",
            &server.write("bad.txt", "File\n    Open\n  Save"),
            "text/plain",
        )
        .await;
    browser.says("body", "bad.txt: line 3").await;
    browser.act_on("dismiss").await;

    browser.run("$$('[data-handle]')[8].focus()").await;
    browser.keys(&format!("{}{}", Key::Right, Key::Up)).await;
    browser
        .wait(&design_text(
            &given.replace("  Sound\nAbout", "  About\n  Sound"),
        ))
        .await;
    browser.keys(&Key::Left.to_string()).await;
    browser.wait(&design_text(given)).await;

    browser
        .press("[data-phone] [role=menuitem]:nth-child(3)")
        .await;
    browser.says("[data-phone] .menu", "Badges").await;
    browser.act_on("try").await;
    browser.press("[data-action=start]").await;
    browser
        .wait("$('[data-phone] [data-target].menu-goal')")
        .await;
    for label in browser.text("[data-target]").await.split(" > ") {
        pause(320).await;
        browser.press_at(browser.item(label, true).await).await;
    }
    browser.says("[data-result]", "The model expects").await;

    browser
        .press("tbody tr:first-child [data-action=pin]")
        .await;
    browser.act_on("suggest").await;
    browser.says("[data-verdict]", "%").await;
    browser
        .wait("$('[data-labels]').value.startsWith('Help\\n') && $$('[data-design=B] tbody tr').length == 9")
        .await;
    browser.says("[data-grounds]", "our own assumptions").await;
    browser.reload().await;
    browser.wait("$$('[data-design=B] [data-uses]').some(it => it.value == '90') && $('[data-action=pin][aria-pressed=true]')").await;
    browser.charts_painted(2).await;
    browser.portraits("studio-tree").await;
    browser.assert_no_errors().await;
}

fn forty() -> Menu {
    let labels = tapsight_synthesis::words::groups().concat();
    let rows = labels
        .iter()
        .take(40)
        .enumerate()
        .map(|(index, label)| format!("{label},{}\n", 400 / (1 + index * 7 % 40)));
    list::read(&format!("label,uses\n{}", String::from_iter(rows)), None)
        .unwrap()
        .menu
}

#[test]
fn a_study_of_a_long_or_deep_menu_keeps_to_about_ten_minutes() {
    let deep = Vec::from_iter((0..625).map(|number| {
        format!(
            "A{} > B{} > C{} > Item {number}",
            number / 125,
            number / 25,
            number / 5
        )
    }));
    for menu in [
        forty(),
        list::typed(deep.iter().map(String::as_str)).unwrap(),
    ] {
        let mut project = Project::default();
        project.menus.a = MenuDesign::of(&menu);
        let study = Definition::read(&project.study_file(DesignKind::Menus, "s").unwrap()).unwrap();
        let trials = study.plan("A", 1).trials().count();
        assert!(
            (5.0..=11.0).contains(&study.minutes()[1]) && trials <= 153,
            "{:?} {trials}",
            study.minutes()
        );
    }
}

#[tokio::test]
async fn a_search_can_be_cancelled() {
    let server = Server::start().await;
    let browser = open(&server.url, "menu").await;
    let lines = Vec::from_iter(
        (0..900).map(|number| format!("Part {} > Item {}", number / 30, number * 7 % 900)),
    );
    browser.fill("[data-labels]", &lines.join("\n")).await;
    browser.act_on("suggest").await;
    browser
        .wait("$('progress[aria-label=Searching]')?.value > 0")
        .await;
    browser.act_on("cancel-suggestion").await;
    pause(1000).await;
    browser
        .wait("!$('[data-design=B]') && !$('[data-action=suggest]').disabled")
        .await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_suggesting_an_order_and_editing_a_large_tree() {
    let server = Server::start().await;
    let mut tree = reference_tree();
    (0..)
        .zip(&mut tree.items)
        .for_each(|(index, item)| item.uses = (2000 / (1 + index * 37 % 331)) as f32);
    for menu in [forty(), tree] {
        let what = format!("{} items", menu.items.len());
        let browser = watched(&server, "menu").await;
        browser
            .hand_over(
                "drop",
                &server.write("list.csv", list::write::file(&menu, true)),
                "text/csv",
            )
            .await;
        browser
            .wait(&format!(
                "$$('[data-handle]').length == {} && {READY}",
                menu.items.len()
            ))
            .await;
        browser.run("$('[data-labels]').focus()").await;
        pause(1500).await;
        browser
            .run("waiting.length = delays.length = long_tasks.length = 0")
            .await;
        for key in "a-label-that-somebody-types".chars() {
            browser.keys(&key.to_string()).await;
            pause(200).await;
        }
        report(&browser, &format!("from an edit to the times, {what}")).await;

        let began = Instant::now();
        browser.act_on("suggest").await;
        browser.wait("$('[data-verdict]')").await;
        println!(
            "a suggestion for {what}: {:.1} s. {}",
            began.elapsed().as_secs_f64(),
            browser.text("[data-verdict]").await
        );
        let began = Instant::now();
        server.command("suggest menu list.csv").ok();
        println!(
            "the same on the command line: {:.1} s",
            began.elapsed().as_secs_f64()
        );
    }
}
