//! The editors behave as real ones do.

use fantoccini::key::Key;
use serde_json::json;

use crate::support::browser::Browser;
use crate::support::editor::{CONTENT, in_editor, one_task};
use crate::support::*;

async fn reload(browser: &Browser) {
    browser.reload().await;
    assert_eq!(browser.read_on().await, "editor");
}

#[tokio::test]
async fn the_toolbar_keeps_the_caret_the_focus_and_the_text() {
    let (_server, desktop) = in_editor(&one_task("email")).await;
    desktop.press(CONTENT).await;
    desktop.keys("one").await;
    for (button, word) in [
        ("Bulleted list", " two"),
        ("Numbered list", " three"),
        ("Numbered list", " four "),
    ] {
        desktop.press_named(button).await;
        desktop.keys(word).await;
    }
    desktop.press_named("Insert a link").await;
    desktop.press("[role=dialog] [data-field=text]").await;
    desktop.keys("five").await;
    desktop.act_on("confirm").await;
    desktop.says(CONTENT, "five").await;
    assert_eq!(
        Vec::from_iter(desktop.text(CONTENT).await.split_whitespace()),
        ["one", "two", "three", "four", "five"]
    );

    desktop.press_named("Insert a picture").await;
    desktop.act_on("confirm").await;
    desktop.area(&format!("{CONTENT} img")).await;
    desktop.press_named("Bulleted list").await;
    desktop.keys("six").await;
    assert!(
        desktop.markup().await.contains("\">six"),
        "{}",
        desktop.markup().await
    );

    desktop.press(".dropdown .select").await;
    desktop.area("[role=listbox]").await;
    desktop.keys(&Key::Escape).await;
    desktop.wait("!$('[role=listbox]')").await;

    desktop.press("[data-field=subject]").await;
    desktop.keys("A sub").await;
    desktop.press_named("Bold").await;
    desktop.keys("ject").await;
    assert_eq!(desktop.text("[data-field=subject]").await, "A subject");
    desktop.assert_no_errors().await;
}

#[tokio::test]
async fn a_reload_keeps_the_stars_the_photo_and_the_count() {
    let (_server, desktop) = in_editor(&one_task("product-review")).await;
    desktop.press("[data-group=G1] button:nth-child(4)").await;
    desktop.press("[data-group=G7] button").await;
    desktop.act_on("confirm").await;
    desktop.area("img.attached").await;
    desktop.press(CONTENT).await;
    desktop.keys("Good").await;
    let stars = "$$('[data-group=G1] button').map(it => it.outerHTML.length)";
    let before: Vec<usize> = desktop.eval(stars).await;
    assert_ne!(before[0], before[4]);
    reload(&desktop).await;
    desktop.area("img.attached").await;
    assert_eq!(desktop.eval::<Vec<usize>>(stars).await, before);
    assert_eq!(desktop.text(".counter").await, "4 characters");
}

#[tokio::test]
async fn a_reload_keeps_the_audience_and_a_message_over_the_limit_is_not_posted() {
    let (server, desktop) = in_editor(&one_task("short-message")).await;
    desktop.press_named("Audience").await;
    desktop.press("[role=option]:last-child").await;
    desktop.press(CONTENT).await;
    desktop
        .devtools("Input.insertText", json!({ "text": "x".repeat(279) }))
        .await;
    desktop.keys(&format!("{}x", Key::Enter)).await;
    reload(&desktop).await;
    desktop.says("[aria-label=Audience]", "Close friends").await;
    desktop.says(".counter", "281 / 280: too long").await;
    desktop.press("[data-action=finish]").await;
    desktop.screenshot("editor-too-long").await;
    assert_eq!(desktop.screen().await, "editor");

    desktop.press(CONTENT).await;
    desktop.keys(&Key::Backspace).await;
    assert!(
        desktop
            .hand_in(&server)
            .await
            .table("tasks")
            .iter()
            .all(|task| !has_flag(task, "empty"))
    );
}

#[tokio::test]
async fn a_task_finished_with_nothing_written_is_flagged() {
    let (server, desktop) = in_editor(&one_task("email")).await;
    assert!(has_flag(
        &desktop.hand_in(&server).await.table("tasks")[0],
        "empty"
    ));
}
