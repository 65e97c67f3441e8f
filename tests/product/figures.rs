//! Which sessions share a line in the dashboard's figures.

use reqwest::Method;
use serde_json::{Value, json};
use tapsight_study::api::participant::Open;
use tapsight_study::api::research::StudyDetail;
use tapsight_study::kinds::Measure;
use tapsight_study::kinds::menu::MenuMeasure;

use crate::support::api::{DESKTOP, PHONE, Page, all_figures, consent, research};
use crate::support::server::Server;
use crate::support::*;

async fn people_by_menu(server: &Server) -> Vec<String> {
    let errors = all_figures(server)
        .await
        .series
        .into_iter()
        .filter(|it| it.measure == Measure::Menu(MenuMeasure::Errors));
    errors
        .map(|it| format!("{}: {}", it.name, it.means[0].unwrap().people))
        .collect()
}

#[tokio::test]
async fn a_menu_that_a_revision_changes_gets_a_line_of_its_own() {
    let file = |title: &str, items: &str| {
        format!(
            "kind = 'menu'\ntitle = '{title}'\nblocks = 2\ndesign = 'within'\n[[menus]]\nname = \
             'edit'\nitems = {items}\n[[menus]]\nname = 'file'\nitems = ['Open', 'Save']\n"
        )
    };
    let first = "['Cut', 'Copy']";
    let second = "['Copy', 'Cut']";
    let server = Server::with_study(&file("A", first)).await;
    Page::new(&server.url, "s").await.complete().await;
    for (revises, file) in (1..).zip([file("B", first), file("B", second)]) {
        assert_eq!(
            people_by_menu(&server).await,
            [format!("edit: {revises}"), format!("file: {revises}")]
        );
        let revised = json!({ "file": format!("name = 's'\n{file}"), "revises": revises });
        research::<String>(&server, Method::POST, "studies", revised)
            .await
            .unwrap();
        let request = Open {
            consent: Some(revises + 1),
            ..consent(None)
        };
        Page::open(&server.url, "s", &request)
            .await
            .unwrap()
            .complete()
            .await;
    }
    assert_eq!(
        people_by_menu(&server).await,
        ["edit, revision 1: 2", "edit, revision 3: 1", "file: 3"]
    );
}

#[tokio::test]
async fn menus_with_the_same_labels_stay_apart_also_after_a_revision_removes_them() {
    let file = |names: [&str; 2], design: &str| {
        let menu = |name, frequencies| {
            format!(
                "[[menus]]\nname = '{name}'\nitems = ['Cut', 'Copy']\nfrequencies = \
                 {frequencies}\n"
            )
        };
        format!(
            "kind = 'menu'\nblocks = 2\ndesign = '{design}'\n{}{}",
            menu(names[0], "[1, 1]"),
            menu(names[1], "[2, 1]")
        )
    };
    let server = Server::with_study(&file(["even", "skewed"], "within")).await;
    Page::new(&server.url, "s").await.complete().await;
    let revised =
        json!({ "file": format!("name = 's'\n{}", file(["a", "b"], "between")), "revises": 1 });
    research::<String>(&server, Method::POST, "studies", revised)
        .await
        .unwrap();

    assert_eq!(people_by_menu(&server).await, ["even: 1", "skewed: 1"]);
    let detail: StudyDetail = research(&server, Method::GET, "studies/s", Value::Null)
        .await
        .unwrap();
    let finished = Vec::from_iter(
        detail
            .overview
            .tallies
            .iter()
            .map(|it| (it.condition.as_str(), it.finished)),
    );
    assert_eq!(finished, [("a", 0), ("b", 0), ("all (removed)", 1)]);
}

#[tokio::test]
async fn touch_and_mouse_never_share_a_line() {
    let server = Server::with_study(&format!("{SHORT_MENU}input = 'touch'")).await;
    Page::of(&server.url, "s", "P1", PHONE)
        .await
        .complete()
        .await;
    server.add("s", &format!("{SHORT_MENU}input = 'mouse'"));
    let request = Open {
        consent: Some(2),
        device: DESKTOP,
        ..consent(None)
    };
    Page::open(&server.url, "s", &request)
        .await
        .unwrap()
        .complete()
        .await;
    assert_eq!(
        people_by_menu(&server).await,
        ["unordered-4, revision 1: 1", "unordered-4, revision 2: 1"]
    );

    let server = Server::with_study(SHORT_MENU).await;
    for (id, device) in [("P1", PHONE), ("P2", DESKTOP)] {
        Page::of(&server.url, "s", id, device)
            .await
            .complete()
            .await;
    }
    assert_eq!(
        people_by_menu(&server).await,
        ["unordered-4, touch: 1", "unordered-4, mouse: 1"]
    );
}

#[tokio::test]
async fn a_lapse_is_counted_and_moves_no_figure() {
    let server = Server::with_study(SHORT_MENU).await;
    let mut page = Page::new(&server.url, "s").await;
    page.delay_selection(1, 180_000.0);
    page.complete().await;
    let figures = all_figures(&server).await;
    let times = figures
        .series
        .iter()
        .find(|it| it.measure == Measure::Menu(MenuMeasure::TimeByBlock) && !it.predicted)
        .unwrap();
    assert!(
        figures.lapses == 1 && times.means[0].unwrap().value < 3000.0,
        "{figures:?}"
    );
}
