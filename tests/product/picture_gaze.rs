//! A viewing study with an eye tracker, from the tracker's file to a published model.

use std::fmt::Write;

use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_study::kinds::picture::event::PictureEvent;
use tapsight_study::session::event::Event;

use crate::support::api::{DESKTOP, Page};
use crate::support::pictures::*;
use crate::support::server::Server;
use crate::support::studio::{READY, dashboard};
use crate::support::*;

/// The tracker's clock is this far ahead of the page's.
const TRACKER_AHEAD_MS: f64 = 70_000.0;

/// Runs a session in which the person looks at the headline for 600 ms, at the Sign up button for
/// 200 ms, and beside the picture. Attaches a tracker's file of that.
async fn tracked_session(server: &Server, id: &str) -> String {
    let mut page = Page::of(&server.url, "s", id, DESKTOP).await;
    page.complete().await;
    let mut file = String::from("start_ms,duration_ms,x,y\n");
    let mut first_ms = None;
    for timed in page.events() {
        if let Event::Picture(PictureEvent::Placed { area }) = timed.event {
            let start_ms = timed.t_ms + TRACKER_AHEAD_MS;
            first_ms.get_or_insert(start_ms);
            let beside = [0.0, 940.0, 20.0, 20.0];
            for (after_ms, duration_ms, place) in [
                (100.0, 600, HEADLINE),
                (800.0, 200, SIGN_UP),
                (1100.0, 200, beside),
            ] {
                let [x, y] = <[f32; 2]>::from(ScreenBox::from(place).centre())
                    .map(|px| px * area.width / 1440.0);
                writeln!(file, "{},{duration_ms},{x},{y}", start_ms + after_ms).unwrap();
            }
        }
    }
    server.write("gaze.csv", file);
    server
        .command(&format!(
            "session attach s {id} gaze.csv --px-per-degree 32 --offset-ms {}",
            first_ms.unwrap()
        ))
        .ok();
    page.ticket.session
}

#[tokio::test]
async fn gaze_becomes_a_picture_folder_a_dwell_table_and_a_model_that_the_studio_uses() {
    let task = |name| {
        format!(
            "[[pictures]]\nname = '{name}'\nfile = '{name}.png'\nseconds = 5\nareas = [{{ name = 'Sign up', box = {SIGN_UP:?} }}]\n"
        )
    };
    let server = picture_server(&format!("design = 'within'\n{}{}", task("a"), task("b"))).await;
    let mut sessions = Vec::new();
    for id in ["P1", "P2", "P3", "P4"] {
        sessions.push(tracked_session(&server, id).await);
    }
    server.command("session exclude s P4 --reason glasses").ok();

    let export = server.export("s").folder;
    let looks = rows(&read(export.join("looks.csv")));
    assert_eq!(looks.len(), 3 * 2 * 2);
    for look in &looks {
        let at = Point {
            x: number(look, "x") as f32,
            y: number(look, "y") as f32,
        };
        let expected = ScreenBox::from(if look["start_ms"] == "100" {
            HEADLINE
        } else {
            SIGN_UP
        })
        .centre();
        assert!(
            (at.x - expected.x).hypot(at.y - expected.y) < 1.0
                && export.join(&look["picture"]).exists(),
            "{look:?}"
        );
    }
    assert_eq!(
        number(
            &rows(&read(export.join("pictures.csv")))[0],
            "px_per_degree"
        )
        .round(),
        36.0
    );
    assert!(
        tapsight(server.path(), "evaluate attention export")
            .ok()
            .contains("CC")
    );

    let browser = dashboard(&server, "?study=s").await;
    browser
        .wait("$$('[data-map=gaze]').length == 2 && $$('[data-map=predicted]').length == 2")
        .await;
    let cells: Vec<String> = browser
        .eval("[...$('[data-area]').cells].map(it => it.innerText)")
        .await;
    assert_eq!(
        cells[..5],
        ["Sign up", "3 of 3", "800\u{a0}ms", "200\u{a0}ms", "25%"]
    );
    browser.portraits("dashboard-picture-gaze").await;

    browser
        .go(&format!(
            "{}/studio/studies?study=s&view=sessions&session={}",
            server.url, sessions[0]
        ))
        .await;
    browser.area("[data-gaze-file]").await;
    let clip_ms: f64 = browser.eval("+$('[data-scrubber]').max").await;
    browser.scrub(clip_ms - 400.0 - 5000.0 + 400.0).await;
    browser
        .wait("box($('[data-marker=fixation]'))[0] > 0 && $('[data-picture]').naturalWidth")
        .await;
    browser.screenshot("dashboard-picture-replay").await;

    browser.view("model").await;
    browser.act_on("train").await;
    browser
        .says("[data-model] tbody", "the model that it began as")
        .await;
    browser.act_on("publish").await;
    browser.area("[data-action=use-shipped]").await;
    browser.press("[href=attention]").await;
    browser.wait(READY).await;
    browser.hand_over("drop", &sample_file(), "image/png").await;
    browser.wait(&format!("{READY} && performance.getEntriesByType('resource').some(it => /published.*pixels-head/.test(it.name))")).await;
    browser.assert_no_errors().await;
}
