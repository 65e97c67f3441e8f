//! Attaching and detaching gaze.

use std::fmt::Write;

use serde_json::json;
use tapsight_data::geometry::Point;

use crate::support::api::{DESKTOP, Page};
use crate::support::browser::Browser;
use crate::support::editor::one_task;
use crate::support::server::Server;
use crate::support::studio::dashboard;
use crate::support::*;

async fn with_two_tasks() -> Server {
    let server = Server::with_study("kind = 'editing'\nrounds = 1\ntasks_per_round = [2]").await;
    Page::of(&server.url, "s", "P01", DESKTOP)
        .await
        .complete()
        .await;
    server
}

fn fixation_counts(server: &Server) -> Vec<usize> {
    server
        .export("s")
        .recordings()
        .iter()
        .map(|recording| recording.fixations.len())
        .collect()
}

#[tokio::test]
async fn an_eyelink_file_is_aligned_by_its_messages_and_detached_again() {
    let server = with_two_tasks().await;
    let mut starts_ms = Vec::from_iter(
        server
            .export("s")
            .events_of("region")
            .iter()
            .filter_map(|it| it["t_ms"].as_f64()),
    );
    starts_ms.dedup();
    let mut file = String::from("** CONVERTED FROM a.edf\nSTART\t500 \tLEFT\tSAMPLES\tEVENTS\n");
    for start_ms in &starts_ms {
        let t_ms = (900_000.0 + start_ms).round();
        writeln!(
            file,
            "MSG\t{t_ms} TASK begins\nEFIX L   {}\t{}\t200\t400.0\t300.0\t1000",
            t_ms + 500.0,
            t_ms + 698.0
        )
        .unwrap();
    }
    server.write("gaze.asc", file);
    assert!(
        server
            .command("session attach s P01 gaze.asc")
            .fails()
            .contains("--start-message")
    );
    assert!(
        server
            .command("session attach s P01 gaze.asc --start-message TASK")
            .ok()
            .contains("2 start messages")
    );
    for recording in server.export("s").recordings() {
        assert!(
            (recording.fixations[0].start_ms - 500.0).abs() < 20.0,
            "{:?}",
            recording.fixations
        );
    }
    server.write("late.csv", "start_ms,duration_ms,x,y\n0,10,50,50\n");
    assert!(
        server
            .command("session attach s P01 late.csv --offset-ms 0")
            .ok()
            .contains("The 1 from \"gaze.asc\" stay")
    );
    server.command("session detach s P01 --file gaze.asc").ok();
    assert_eq!(fixation_counts(&server), [0, 0]);
}

#[tokio::test]
async fn the_dashboard_names_the_attached_file_keeps_no_offset_for_the_next_and_detaches() {
    let server = with_two_tasks().await;
    let session = &server.sessions("s")[0]["session"];
    let browser = dashboard(
        &server,
        &format!("?study=s&view=sessions&session={session}"),
    )
    .await;
    browser
        .says("[data-replay] [data-caution]", "extrapolation")
        .await;
    let header = "start_ms,duration_ms,x,y\n";
    let good = server.write(
        "good.csv",
        format!("{header}100,900,300,200\n1100,900,500,400\n"),
    );
    browser.choose_file("tracker", &[&good]).await;
    browser.says(".fault", "--offset-ms").await;
    browser.fill("[name=offset-ms]", "0").await;
    browser.act_on("again").await;
    browser.says("[data-gaze-file]", "good.csv").await;

    let other = server.write("other.csv", format!("{header}100,900,1,1\n"));
    browser.choose_file("tracker", &[&other]).await;
    browser.says(".fault", "other.csv").await;
    assert_eq!(fixation_counts(&server), [2, 0]);
    let recording = &server.export("s").recordings()[0];
    assert!(recording.gaze_at(1500.0).is_some() && recording.gaze_at(4000.0).is_none());

    browser.reload().await;
    browser
        .says("[data-gaze-file]", "Aligned by the given offset")
        .await;
    browser.charts_painted(2).await;
    browser.portraits("dashboard-gaze").await;
    browser.act_on("detach").await;
    browser.wait("!$('[data-gaze-file]')").await;
    assert_eq!(fixation_counts(&server), [0, 0]);
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn a_zoomed_page_on_a_second_display_gets_its_gaze_in_the_right_place() {
    let server = Server::with_study(&format!("{}full_screen = false", one_task("email"))).await;
    let desktop = Browser::desktop().await;
    // The page is 1440 x 900 at 110% zoom, below 100 px of toolbars. Its window is at (200, 50) on
    // a display to the right of the main one.
    let window = json!({ "outerWidth": 1584, "outerHeight": 1090, "screenX": 2120, "screenY": 50, "devicePixelRatio": 1.1 });
    let screen = json!({ "width": 1920, "height": 1200, "availWidth": 1920, "availHeight": 1200, "availLeft": 1920, "availTop": 0 });
    let define = "(object, values) => Object.entries(values).forEach(([name, value]) => \
                  Object.defineProperty(object, name, { value }))";
    desktop
        .inject(&format!(
            "({define})(window, {window}); ({define})(screen, {screen})"
        ))
        .await;
    desktop.go(&server.link("s?participant=P01")).await;
    desktop.finish().await;
    server.write("gaze.csv", "start_ms,duration_ms,x,y\n0,200,750,480\n");
    let report = server
        .command("session attach s P01 gaze.csv --offset-ms 0")
        .ok();
    let Point { x, y } = server.export("s").recordings()[0].fixations[0].at;
    assert!(
        report.contains("zoomed to 110%") && (x, y) == (500.0, 300.0),
        "{report} {x} {y}"
    );
}

#[tokio::test]
async fn detached_and_replaced_gaze_is_gone_from_the_databases_files() {
    let server = with_two_tasks().await;
    for name in ["first-gaze.csv", "second-gaze.csv"] {
        server.write(name, "start_ms,duration_ms,x,y\n500,200,400,300\n");
        server
            .command(&format!("session attach s P01 {name} --offset-ms 0"))
            .ok();
        assert!(server.holds(name).await);
    }
    assert!(!server.holds("first-gaze.csv").await);
    server.command("session detach s P01").ok();
    assert!(!server.holds("second-gaze.csv").await);
}
