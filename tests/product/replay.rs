//! Compares a replay with what the live page showed.

use std::fmt::Write;

use tapsight_data::geometry::{Point, ScreenBox};

use crate::support::browser::Browser;
use crate::support::editor::{CONTENT, in_editor, one_task};
use crate::support::server::Server;
use crate::support::studio::dashboard;
use crate::support::*;

/// A script that defines `logged`, which measures an element of the replay in the pixels of the
/// participant's screen.
const LOGGED: &str = "const [left, top, wide] = box($('[data-replay] .screen')), scale = \
                      $('[data-replay] .fitted').offsetWidth / wide, logged = it => (([x, y, w, \
                      h]) => [x - left, y - top, w, h].map(px => px * scale))(box(it));";

async fn replayed<T: serde::de::DeserializeOwned>(browser: &Browser, expression: &str) -> T {
    browser
        .eval(&format!("(() => {{ {LOGGED} return {expression} }})()"))
        .await
}

fn assert_near(shown: ScreenBox, live: ScreenBox) {
    assert!(
        <[f32; 4]>::from(shown)
            .iter()
            .zip(<[f32; 4]>::from(live))
            .all(|(a, b)| (a - b).abs() < 1.5),
        "{shown:?} {live:?}"
    );
}

struct Moment {
    page_ms: f64,
    groups: Vec<(String, ScreenBox)>,
    pointer: Point,
    caret: Option<ScreenBox>,
}

#[tokio::test]
async fn an_editing_replay_shows_the_boxes_dialogs_pointer_and_caret_of_the_live_page_and_takes_gaze()
 {
    let (server, page) = in_editor(&format!("{}full_screen = false", one_task("email"))).await;
    let mut moments = Vec::new();
    let content = page.area(CONTENT).await;
    let mut sample = async |pointer: Point| {
        page.move_to(pointer).await;
        pause(150).await;
        let caret = page
            .eval(
                "document.activeElement.dataset.field && document.activeElement.textContent ? \
                 box(getSelection().getRangeAt(0)) : null",
            )
            .await;
        moments.push(Moment {
            page_ms: page.eval("performance.now()").await,
            groups: page.groups().await,
            pointer,
            caret,
        });
        pause(50).await;
    };
    sample([200.0, 300.0].into()).await;
    page.press(CONTENT).await;
    page.keys(&format!(
        "A secret first line{}and more",
        fantoccini::key::Key::Enter
    ))
    .await;
    sample(content.centre()).await;
    page.press_named("Insert a link").await;
    page.area("[data-group=G8]").await;
    page.keys("example.org").await;
    sample([700.0, 420.0].into()).await;
    page.keys(&fantoccini::key::Key::Escape.to_string()).await;
    page.press(CONTENT).await;
    page.keys(" after the dialog").await;
    sample([900.0, 600.0].into()).await;
    let export = page.hand_in(&server).await;
    let start_ms = export.events_of("step_start").iter().rev().nth(1).unwrap()["t_ms"]
        .as_f64()
        .unwrap();
    drop(page);

    let session = &server.sessions("s")[0]["session"];
    let browser = dashboard(
        &server,
        &format!("?study=s&view=sessions&session={session}"),
    )
    .await;
    browser
        .wait("$('[data-replay][data-prediction=ready]')")
        .await;
    assert!(moments[2].groups.iter().any(|group| group.0 == "G8") && moments[1].caret.is_some());
    for moment in &moments {
        browser.scrub(moment.page_ms - start_ms).await;
        let shown: Vec<(String, ScreenBox)> = replayed(
            &browser,
            "$$('[data-logged]').map(it => [it.dataset.logged, logged(it)])",
        )
        .await;
        assert_eq!(shown.len(), moment.groups.len());
        moment.groups.iter().for_each(|(name, live)| {
            assert_near(shown.iter().find(|it| it.0 == *name).unwrap().1, *live)
        });
        assert_near(
            replayed(&browser, "logged($('[data-marker=pointer]'))").await,
            ScreenBox::around(moment.pointer, 0.0, 0.0),
        );
        if let Some(live) = moment.caret {
            let caret: ScreenBox = replayed(&browser, "logged($('[data-marker=caret]'))").await;
            assert!(
                (caret.x - live.x).abs() < 10.0 && (caret.y - live.centre().y).abs() < 3.0,
                "{caret:?} {live:?}"
            );
        }
    }
    assert!(
        browser
            .eval::<bool>(
                "$$('.masked').length == 2 && !document.body.innerHTML.includes('secret') && \
                 $('[data-heatmap]').width > 1"
            )
            .await
    );

    // Make up gaze that is always where the mouse will be 100 ms later.
    let recording = export.recordings().remove(0);
    let mut file = String::from("start_ms,duration_ms,x,y\n");
    let origin = export.events_of("viewport")[0]["origin"].clone();
    for t_ms in (0..recording.duration_ms as u32)
        .step_by(100)
        .map(f64::from)
    {
        let at = recording
            .mouse_at(t_ms + 100.0)
            .unwrap_or([200.0, 300.0].into());
        writeln!(
            file,
            "{t_ms},95,{},{}",
            f64::from(at.x) + origin[0].as_f64().unwrap(),
            f64::from(at.y) + origin[1].as_f64().unwrap()
        )
        .unwrap();
    }
    std::fs::write(server.path().join("gaze.csv"), file).unwrap();
    browser
        .choose_file("tracker", &[&server.path().join("gaze.csv")])
        .await;
    browser.says(".fault", "--offset-ms").await;
    browser.fill("[name=offset-ms]", "0").await;
    browser.act_on("again").await;
    browser
        .says("[data-report]", "fixations from this file")
        .await;
    browser.says("[data-figure=timeline]", "Gaze").await;
    browser.scrub(moments[2].page_ms - start_ms - 100.0).await;
    assert_near(
        replayed(&browser, "logged($('[data-marker=fixation]'))").await,
        ScreenBox::around(moments[2].pointer, 0.0, 0.0),
    );
    browser.portraits("dashboard-replay-editing").await;

    browser.press(".views [href$=figures]").await;
    browser.says("[data-figure=correlation]", "Mouse").await;
    browser.charts_painted(4).await;
    browser
        .says("[data-figure=timeline]", "Predicted peak")
        .await;
    browser.portraits("dashboard-figures-editing").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn a_menu_replay_shows_the_items_and_the_taps_of_the_live_page() {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    phone.trials(7).await;
    let (target, _) = phone.start_trial().await;
    let items = phone.items().await;
    let wrong = phone.item(&target, false).await;
    pause(150).await;
    phone.press_at(wrong).await;
    phone.finish().await;

    let browser = dashboard(
        &server,
        &format!(
            "?study=s&view=sessions&session={}",
            server.sessions("s")[0]["session"]
        ),
    )
    .await;
    browser.area("[data-replay]").await;
    browser.run("window.first = $('[data-replay]')").await;
    browser.select("[data-select=part]", "1").await;
    browser
        .wait("!first.isConnected && $('[data-replay] .prompt')")
        .await;
    browser.scrub(1e9).await;
    let shown: Vec<(String, ScreenBox)> = replayed(
        &browser,
        "$$('[role=menuitem]').map(it => [it.textContent, logged(it)])",
    )
    .await;
    assert_eq!(shown.len(), items.len());
    for (shown, live) in shown.iter().zip(&items) {
        assert_eq!(shown.0, live.0);
        assert_near(shown.1, live.1);
    }
    assert_near(
        replayed(&browser, "logged($('[data-marker=tap]'))").await,
        ScreenBox::around(wrong, 0.0, 0.0),
    );
    browser.wait("$('[data-selected].wrong')").await;
    browser.portraits("dashboard-replay-menu").await;
    browser.assert_no_errors().await;
}
