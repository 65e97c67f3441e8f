//! First-click and viewing tasks, in real browsers.

use std::time::Instant;

use image::RgbImage;
use serde_json::json;
use tapsight_data::geometry::{Point, ScreenBox};

use crate::support::browser::{Browser, Engine};
use crate::support::participant::{CONTINUE, START};
use crate::support::pictures::*;
use crate::support::proxy::{Fault, Proxy};
use crate::support::server::Server;
use crate::support::throttle::Link;
use crate::support::*;

const VIEWING: &str = "condition_questions = [{ id = 'recall', text = 'What did you see?' }]\n[[pictures]]\nname = 'a'\nfile = 'a.png'\n";

fn assert_near(row: &Row, at: Point, slack_px: f64) {
    let off_px = (number(row, "x") - f64::from(at.x)).hypot(number(row, "y") - f64::from(at.y));
    assert!(off_px <= slack_px, "{at:?} {row:?}");
}

#[tokio::test]
async fn a_tap_is_in_the_files_pixels_after_scrolling_and_zooming_on_a_phone() {
    let server = picture_server(CLICK_TASK).await;
    save(&tiled_sample(2880, 5000), server.path(), "long.png");
    let long = "[[pictures]]\nname = 'a'\nfile = 'long.png'\nprompt = 'And the footer?'\n";
    server.add(
        "s",
        &format!(
            "kind = 'picture'\n{CLICK_TASK}{long}{}",
            CLICK_TASK.replace("sign up", "zoom")
        ),
    );
    let proxy = Proxy::start(&server.url).await;
    let phone = Browser::phone().await;
    phone.go(&proxy.link("s")).await;
    phone.wait_for("consent").await;
    let first_screen: usize = proxy
        .exchanges()
        .iter()
        .map(|exchange| exchange.reply.len() + 1000)
        .sum();
    println!("the first screen takes {first_screen} bytes");
    assert!(first_screen <= 185_000, "{first_screen}");

    phone.read_on().await;
    phone.area(START).await;
    phone.screenshot("picture-prompt").await;
    let start = phone.area(START).await.centre();
    phone.press_at(start).await;
    phone.wait_for("picture").await;
    phone.screenshot("picture-phone").await;
    let swipe = json!({ "x": 300, "y": 300, "xDistance": -200, "gestureSourceType": "touch" });
    phone.devtools("Input.synthesizeScrollGesture", swipe).await;
    let sign_up = ScreenBox::from(SIGN_UP).centre();
    phone.press_in_picture(sign_up, 1440.0).await;

    phone.start_picture().await;
    assert_eq!(
        phone
            .eval::<u32>("$('[data-picture] img').naturalWidth")
            .await,
        1920
    );
    let far_down = Point {
        x: 2500.0,
        y: 4800.0,
    };
    phone.press_in_picture(far_down, 2880.0).await;

    phone.start_picture().await;
    phone
        .devtools(
            "Emulation.setPageScaleFactor",
            json!({ "pageScaleFactor": 2 }),
        )
        .await;
    phone.run("addEventListener('pointerdown', event => { const [x, y, width] = box($('[data-picture]')); window.pressed = [event.clientX - x, event.clientY - y].map(px => px * 1440 / width) }, { once: true })").await;
    pause(400).await;
    phone.press_at([60.0, 120.0].into()).await;
    phone.wait_for("done").await;
    phone.assert_no_errors().await;

    let clicks = server.export("s").table("clicks");
    assert_eq!(
        [column(&clicks, "hit"), column(&clicks, "usable")],
        [["1", "", "0"], ["1"; 3]]
    );
    assert_near(&clicks[0], sign_up, 2.0);
    assert_near(&clicks[1], far_down, 4.0);
    assert_near(&clicks[2], phone.eval("pressed").await, 0.2);
    assert!(has_flag(&clicks[2], "zoomed") && number(&clicks[0], "time_ms") > 400.0);
}

#[tokio::test]
async fn both_tasks_work_with_a_mouse_in_every_engine() {
    let server = picture_server(&format!(
        "{CLICK_TASK}[[pictures]]\nname = 'a'\nfile = 'b.png'\nseconds = 1"
    ))
    .await;
    let email = ScreenBox::from(EMAIL).centre();
    for engine in [Engine::Chromium, Engine::Firefox, Engine::WebKit] {
        let browser = Browser::start(engine).await;
        browser.go(&server.link("s")).await;
        browser.start_picture().await;
        browser.screenshot(&format!("picture-{engine:?}")).await;
        browser.press_in_picture(email, 1440.0).await;
        browser.finish().await;
    }
    let clicks = server.export("s").table("clicks");
    assert_eq!(clicks.len(), 6);
    for [click, viewing] in clicks.as_chunks().0 {
        assert_near(click, email, 3.0);
        assert!(
            click["hit"] == "0"
                && viewing["x"].is_empty()
                && number(viewing, "exposure_ms") >= 990.0
        );
    }
}

#[tokio::test]
async fn start_waits_for_the_picture_through_failed_requests() {
    let server = picture_server(CLICK_TASK).await;
    let proxy = Proxy::start(&server.url).await;
    proxy.rule(|path, _, _| {
        if path == "/api/picture" {
            Fault::DropReply
        } else {
            Fault::None
        }
    });
    let phone = Browser::phone().await;
    phone.go(&proxy.link("s")).await;
    assert_eq!(phone.read_on().await, "prompt");
    phone.says("main", "Loading the picture").await;
    assert!(
        phone
            .eval::<bool>(&format!("!$('{START}') && !$('[data-picture]')"))
            .await
    );
    proxy.rule(|_, _, _| Fault::None);
    phone.finish().await;
    assert_eq!(server.export("s").table("clicks")[0]["usable"], "1");
}

#[tokio::test]
async fn r1_a_reload_does_not_show_a_picture_again_even_offline_and_its_questions_follow() {
    let server = picture_server(&format!("{VIEWING}seconds = 300")).await;
    let proxy = Proxy::start(&server.url).await;
    let phone = Browser::phone().await;
    phone.go(&proxy.link("s")).await;
    assert_eq!(phone.read_on().await, "prompt");
    phone.reload().await;
    assert_eq!(phone.read_on().await, "prompt");
    proxy.drop_uploads(true);
    phone.start_picture().await;
    phone.press("[data-picture]").await;
    pause(600).await;
    assert_eq!(phone.screen().await, "picture");
    phone.reload().await;
    proxy.drop_uploads(false);
    phone.leave_by(CONTINUE).await;
    phone
        .says("[data-question=recall]", "What did you see?")
        .await;
    phone.finish().await;
    let rows = server.export("s").table("clicks");
    assert!(rows.len() == 1 && has_flag(&rows[0], "interrupted") && rows[0]["usable"] == "0");
}

#[tokio::test]
async fn r3_a_second_tab_takes_over_without_showing_the_picture_again() {
    let server = picture_server(&format!("{VIEWING}seconds = 300")).await;
    let browser = Browser::desktop().await;
    browser.go(&server.link("s?participant=P1")).await;
    browser.start_picture().await;
    let first = browser.client.window().await.unwrap();
    let second = browser.client.new_window(true).await.unwrap().handle;
    browser.client.switch_to_window(second).await.unwrap();
    browser.go(&server.link("s?participant=P1")).await;
    browser.leave_by(CONTINUE).await;
    assert_eq!(browser.screen().await, "questions");
    browser.client.switch_to_window(first).await.unwrap();
    browser.says("[data-screen=blocked]", "another tab").await;
}

#[tokio::test]
async fn an_exposure_that_a_busy_page_stretches_is_measured_and_flagged() {
    let server = picture_server(&format!("{VIEWING}seconds = 2")).await;
    let browser = Browser::desktop().await;
    browser.resize(1440, 700).await;
    browser.go(&server.link("s")).await;
    browser.start_picture().await;
    let shown = browser.area("[data-picture]").await;
    assert!(shown.y >= 0.0 && shown.bottom() <= 700.0, "{shown:?}");
    browser
        .run("for (const end = performance.now() + 2600; performance.now() < end; );")
        .await;
    browser.wait_for("questions").await;
    browser.finish().await;
    let row = &server.export("s").table("clicks")[0];
    assert!(
        number(row, "exposure_ms") > 2500.0 && has_flag(row, "exposure_off"),
        "{row:?}"
    );
}

#[tokio::test]
async fn a_phone_is_turned_away_from_a_desktop_design_before_consent_if_the_study_says_so() {
    let server = picture_server(&format!("small_screens = 'refuse'\n{CLICK_TASK}")).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    phone.says("[data-screen=blocked]", "936 × 240").await;
    assert!(server.sessions("s").is_empty());
}

/// The sample page, with the grain of a photograph over its lower part.
fn heavy_screenshot(width: u32, height: u32) -> RgbImage {
    let mut picture = image::imageops::resize(
        &sample(),
        width,
        height,
        image::imageops::FilterType::Triangle,
    );
    for (x, y, pixel) in picture
        .enumerate_pixels_mut()
        .filter(|&(_, y, _)| 3 * y > height)
    {
        let grain = (x.wrapping_mul(2_654_435_761) ^ y.wrapping_mul(40_503))
            .wrapping_mul(2_246_822_519)
            >> 27;
        pixel.0 = pixel.0.map(|level| level.saturating_sub(grain as u8));
    }
    picture
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_from_consent_to_the_first_picture_on_4g() {
    let server = Server::start().await;
    for (width, height) in [(1170, 2532), (1440, 900), (2880, 1800)] {
        let file = save(&heavy_screenshot(width, height), server.path(), "a.png");
        let began = Instant::now();
        server.add("s", &format!("kind = 'picture'\n{CLICK_TASK}"));
        let adding_s = began.elapsed().as_secs_f64();
        let link = Link::to(&server.url).await;
        let phone = Browser::phone().await;
        phone.go(&format!("{}s/s", link.url)).await;
        phone.wait_for("consent").await;
        let sent_before = link.sent();
        let began = Instant::now();
        phone.read_on().await;
        phone.area(START).await;
        println!(
            "{width} x {height}, {} KB: added in {adding_s:.2} s; ready {:.2} s after consent, with {} KB",
            file.metadata().unwrap().len() / 1000,
            began.elapsed().as_secs_f64(),
            (link.sent() - sent_before) / 1000
        );
    }
}
