//! Making a picture study in the studio and in the form, and reading its results.

use tapsight_data::geometry::{Point, ScreenBox};

use crate::support::browser::Browser;
use crate::support::pictures::*;
use crate::support::server::Server;
use crate::support::studio::{HOSTILE, READY, dashboard, open};
use crate::support::*;

/// Drags a box over a part of the sample page, which fills the element `selector`.
async fn drag_over(browser: &Browser, selector: &str, place: [f32; 4]) {
    let shown = browser.area(selector).await;
    let place = ScreenBox::from(place.map(|px| px * shown.width / 1440.0));
    let corner = |x: f32, y: f32| Point {
        x: shown.x + x,
        y: shown.y + y,
    };
    browser
        .drag(
            corner(place.x, place.y),
            corner(place.right(), place.bottom()),
        )
        .await;
}

async fn tap_sign_up(server: &Server, study: &str) {
    server.command(&format!("study open {study}")).ok();
    let phone = Browser::phone().await;
    phone.go(&server.link(study)).await;
    phone.start_picture().await;
    phone
        .press_in_picture(ScreenBox::from(SIGN_UP).centre(), 1440.0)
        .await;
    phone.finish().await;
}

#[tokio::test]
async fn a_screenshot_goes_from_the_studio_to_a_first_click_test_and_its_report() {
    let server = Server::start().await;
    let browser = open(&server.url, "attention").await;
    browser.hand_over("drop", &sample_file(), "image/png").await;
    browser.wait(&format!("{READY} && $('.screenshot')")).await;
    drag_over(&browser, ".screenshot", SIGN_UP).await;
    browser.act_on("compare").await;
    browser.act_on("run").await;
    browser
        .says("dialog .fault", "what people should click")
        .await;
    browser.fill("[name=prompt]", HOSTILE).await;
    browser.fill("[name=token]", TOKEN).await;
    browser.screenshot("studio-run-picture").await;
    browser.act_on("launch").await;
    browser.says("[data-state]", "Closed").await;

    tap_sign_up(&server, "my-layout").await;
    browser.says("[data-success]", "1 of 1").await;
    browser
        .says("[data-task-difference]", "too few to say")
        .await;
    server.simulate("my-layout", 40);
    browser.choose("rehearsal").await;
    browser
        .wait("$$('[data-click]').length == 40 && $$('[data-map=predicted]').length == 2")
        .await;
    browser.says("[data-task] h3", HOSTILE).await;
    browser
        .says(
            "[data-prediction-note]",
            "Clicks with a goal are not what it predicts",
        )
        .await;
    browser.portraits("dashboard-picture-results").await;

    let report = browser.download("[data-action=report]").await;
    assert_eq!(read(&report).matches("data:image/webp").count(), 1);
    browser.assert_no_errors().await;
    let reader = Browser::desktop().await;
    reader.go(&format!("file://{}", report.display())).await;
    reader.says("[data-success]", "95% interval").await;
    reader.portraits("report-pictures").await;
    reader.assert_no_errors().await;
}

#[tokio::test]
async fn a_study_is_made_by_dropping_files_which_survive_a_reload_and_can_be_replaced() {
    let server = Server::start().await;
    let browser = dashboard(&server, "").await;
    browser.press("[href$=new]").await;
    browser.area("[data-form]").await;
    browser
        .hand_over(
            "drop",
            &server.write("notes.png", "no picture"),
            "image/png",
        )
        .await;
    browser
        .says("[data-notice]", "notes.png: this is not a picture")
        .await;
    let home = save(&sample(), server.path(), "Home.png");
    browser.hand_over("drop", &home, "image/png").await;
    browser
        .fill("[name='pictures.0.prompt']", "Where would you sign up?")
        .await;
    drag_over(&browser, "[data-draws-areas]", SIGN_UP).await;
    browser
        .fill("[name='pictures.0.areas.0.name']", "Sign up")
        .await;
    browser.act_on("add-area").await;
    browser.press("[name='pictures.0.areas.1.target']").await;
    browser.wait("$$('.task-area.target').length == 2").await;
    browser
        .run("$$('[data-action=remove-area]')[1].click()")
        .await;

    browser.reload().await;
    browser.says(".sticky", "No errors").await;
    browser
        .select("[data-select=preview-screen]", "Picture of “Home”, task 1")
        .await;
    browser
        .wait("$('[data-preview] img')?.naturalWidth == 1440")
        .await;
    browser.portraits("study-form-picture").await;
    browser.act_on("save-study").await;
    browser.says("[data-state]", "Closed").await;
    tap_sign_up(&server, "my-picture").await;
    assert_eq!(
        server.export("my-picture").table("clicks")[0]["areas"],
        "Sign up"
    );

    browser.view("design").await;
    browser
        .wait("$('.task-picture img')?.naturalWidth && $('[data-action=save-study]').disabled")
        .await;
    let next = save(&tiled_sample(1000, 800), server.path(), "Home.png");
    browser.choose_file("pictures", &[&next]).await;
    browser.act_on("save-study").await;
    browser.says("[data-notice]", "Saved.").await;
    assert_eq!(
        image::open(server.export("my-picture").folder.join("Home.png"))
            .unwrap()
            .width(),
        1000
    );
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn the_studio_shows_the_measured_gaze_of_an_opened_recording() {
    let server = Server::start().await;
    let recording = serde_json::json!({
        "format": "recording/1", "id": "r1", "participant": "p1", "duration_ms": 2000,
        "screen": { "width": 1280, "height": 800, "px_per_degree": 40 },
        "regions": [{ "group": "G2", "box": [300, 200, 600, 300] }],
        "fixations": [[0, 300, 400, 300], [400, 100, 1100, 700], [600, 200, -50, 9]],
    });
    let browser = open(&server.url, "attention").await;
    browser
        .choose_file(
            "recording",
            &[&server.write("r1.json", recording.to_string())],
        )
        .await;
    browser.says("[data-measured-gaze] table", "75.0%").await;
    assert_eq!(
        browser
            .eval::<usize>("$$('.fixations circle').length")
            .await,
        2
    );
    browser.portraits("studio-measured-gaze").await;
}
