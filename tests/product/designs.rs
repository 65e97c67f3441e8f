//! A designer's work is never replaced without asking, and two designs are compared on equal terms.

use std::path::PathBuf;

use tapsight_data::geometry::Point;

use crate::support::browser::Browser;
use crate::support::editor::CONTENT;
use crate::support::server::Server;
use crate::support::studio::{READY, open};
use crate::support::*;

async fn shared_link(browser: &Browser) -> String {
    browser.act_on("share").await;
    let link = browser.eval("$('[data-link]').value").await;
    browser.act_on("close").await;
    link
}

fn grey_picture(server: &Server, width: u32, height: u32) -> PathBuf {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, width, height)
        .write_header()
        .unwrap();
    writer
        .write_image_data(&vec![200; (width * height) as usize])
        .unwrap();
    writer.finish().unwrap();
    server.write("design.png", bytes)
}

#[tokio::test]
async fn a_shared_design_lives_apart_from_ones_own_until_it_is_kept() {
    let server = Server::start().await;
    let browser = open(&server.url, "menu").await;
    let own_page = format!("{}/studio/menu", server.url);
    browser.fill("[data-labels]", "Their\nMenu").await;
    let link = shared_link(&browser).await;
    browser.fill("[data-labels]", "My\nOwn").await;

    browser.go(&link).await;
    browser.has_labels("Their\nMenu").await;
    browser.fill("[data-labels]", "Their\nChanged").await;
    browser.portraits("studio-shared").await;
    browser.press("[href=attention]").await;
    browser.choose("red").await;
    assert!(read(browser.download("[data-action=save]").await).contains("My\\nOwn"));
    browser.press("[href=menu]").await;
    browser.has_labels("Their\nChanged").await;

    let first = browser.client.window().await.unwrap();
    browser
        .client
        .switch_to_window(browser.client.new_window(true).await.unwrap().handle)
        .await
        .unwrap();
    browser.go(&own_page).await;
    browser.has_labels("My\nOwn").await;
    browser.fill("[data-labels]", "My\nNewer").await;
    browser
        .wait("localStorage['tapsight/project'].includes('Newer')")
        .await;
    browser.client.switch_to_window(first).await.unwrap();
    browser.reload().await;
    browser.has_labels("Their\nChanged").await;
    browser.act_on("close-shared").await;
    browser.has_labels("My\nNewer").await;

    browser.go(&link).await;
    browser.act_on("keep-shared").await;
    browser.go(&own_page).await;
    browser.has_labels("Their\nMenu").await;
    assert!(browser.eval::<bool>("!$('[data-shared]')").await);
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn a_link_carries_the_method_and_the_view() {
    let server = Server::start().await;
    let browser = open(&server.url, "attention").await;
    browser.choose("paper").await;
    browser.choose("layout").await;
    let link = shared_link(&browser).await;
    browser.go(&format!("{}/healthz", server.url)).await;
    browser.go(&link).await;
    browser
        .wait("$('[data-choice=paper] input')?.checked && $('[data-choice=layout] input').checked")
        .await;
}

#[tokio::test]
async fn a_task_is_not_compared_with_a_layout_and_keeping_b_keeps_its_text() {
    let server = Server::start().await;
    let browser = open(&server.url, "attention").await;
    browser.act_on("compare").await;
    browser.choose("online").await;
    let text_of_b = format!("[data-design=B] {CONTENT}");
    browser.press(&text_of_b).await;
    browser.keys("Written in B").await;
    browser.choose("static").await;
    browser
        .says("[data-verdict]", "only one design has been used")
        .await;
    browser
        .wait(&format!(
            "{READY} && $$('[data-difference]').every(it => it.innerText == '–')"
        ))
        .await;
    browser.screenshot("studio-one-used").await;

    // The two maps differ and share one colour scale, so only one of them reaches the top colour.
    let strongest = "it => it.getContext('2d').getImageData(0, 0, it.width, \
                     it.height).data.reduce((most, value, index) => index % 4 == 3 ? \
                     Math.max(most, value) : most, 0)";
    let peaks: [u8; 2] = browser
        .eval(&format!("$$('[data-heatmap]').map({strongest})"))
        .await;
    assert!(peaks.contains(&255) && peaks[0] != peaks[1], "{peaks:?}");

    browser.choose("B").await;
    browser.act_on("keep").await;
    browser.choose("online").await;
    browser.wait("$$('.screen').length == 1").await;
    browser.says(CONTENT, "Written in B").await;
    browser.act_on("undo").await;
    browser
        .wait(&format!(
            "$$('{CONTENT}').map(it => it.textContent).join() == ',Written in B'"
        ))
        .await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn a_picture_goes_to_the_pane_that_it_is_dropped_on_and_the_next_keeps_the_boxes() {
    let server = Server::start().await;
    let browser = open(&server.url, "attention").await;
    browser.act_on("compare").await;
    browser.choose("A").await;
    browser
        .hand_to(
            "[data-design=B]",
            "drop",
            &grey_picture(&server, 1200, 800),
            "image/png",
        )
        .await;
    browser
        .wait("$('[data-design=B] img.screenshot') && $('[data-design=A] .editor')")
        .await;

    let stage = browser.area("[data-design=B] .screen").await;
    let at = |x: f32, y: f32| Point {
        x: stage.x + x * stage.width,
        y: stage.y + y * stage.height,
    };
    browser.drag(at(0.2, 0.2), at(0.6, 0.5)).await;
    browser
        .hand_to(
            "[data-design=B]",
            "drop",
            &grey_picture(&server, 1202, 790),
            "image/png",
        )
        .await;
    browser
        .wait("$('img.screenshot')?.naturalWidth == 1202 && $$('[data-box]').length == 1")
        .await;

    browser.act_on("keep").await;
    browser
        .hand_over("drop", &grey_picture(&server, 1170, 2532), "image/png")
        .await;
    browser.says("[data-caution]", "on a phone's screen").await;
    browser
        .choose_file("recording", &[&released("recording.json")])
        .await;
    browser.wait("!$('img.screenshot')").await;
    browser
        .says("[data-caution]", "with these groups together")
        .await;
    browser.assert_no_errors().await;
}
