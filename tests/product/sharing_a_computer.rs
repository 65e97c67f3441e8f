//! On a shared computer, a person who makes the obvious choices neither sees nor destroys anyone
//! else's work.

use crate::support::browser::Browser;
use crate::support::editor::{CONTENT, in_editor, one_task};
use crate::support::server::Server;
use crate::support::*;

async fn write(browser: &Browser, text: &str) {
    browser.press(CONTENT).await;
    browser.keys(text).await;
}

#[tokio::test]
async fn r7_without_ids_the_main_button_leads_to_no_earlier_text_or_code_and_the_earlier_draft_stays()
 {
    let (server, desktop) = in_editor(&format!("{}full_screen = false", one_task("email"))).await;
    write(&desktop, "First").await;

    desktop.go(&server.link("s")).await;
    desktop.wait_for("resume").await;
    desktop.screenshot("desktop-who-is-this").await;
    desktop.client.back().await.unwrap();
    desktop
        .wait("location.hash && $('[data-action=claim]')")
        .await;
    assert_eq!(desktop.read_on().await, "editor");
    assert_eq!(desktop.markup().await, "");
    let code = desktop.finish().await;

    desktop.go(&server.link("s")).await;
    desktop.wait_for("resume").await;
    assert!(!desktop.text("main").await.contains(&code));
    desktop.next_participant("").await;
    assert_eq!(desktop.read_on().await, "editor");
    write(&desktop, "Third").await;

    desktop.go(&server.link("s")).await;
    desktop.leave_by("[data-action=claim]:last-child").await;
    assert_eq!(desktop.read_on().await, "editor");
    assert_eq!(desktop.markup().await, "First");
    assert_eq!(server.sessions("s").len(), 3);
    desktop.assert_no_errors().await;
}

#[tokio::test]
async fn a_refused_consent_leaves_no_session_to_be_offered() {
    let server = Server::with_study(SHORT_MENU).await;
    let desktop = Browser::desktop().await;
    desktop.go(&server.link("s")).await;
    desktop.wait_for("consent").await;
    server.command("study close s").ok();
    assert_eq!(desktop.read_on().await, "blocked");
    server.command("study open s").ok();
    desktop.go(&server.link("s")).await;
    assert_eq!(desktop.screen().await, "consent");
}

#[tokio::test]
async fn r7_back_after_a_change_of_id_asks_before_it_opens_the_earlier_session() {
    let server = Server::with_study(SHORT_MENU).await;
    let desktop = Browser::desktop().await;
    desktop.go(&server.link("s?participant=P01")).await;
    let code = desktop.finish().await;
    desktop.go(&server.link("s?participant=P02")).await;
    desktop.trial().await;

    desktop.client.back().await.unwrap();
    desktop.says("[data-action=claim]", "I am P01").await;
    assert!(!desktop.text("main").await.contains(&code));
    assert!(desktop.eval::<bool>("!$('.primary')").await);
    desktop.claim().await;
    assert_eq!(desktop.text("[data-code]").await, code);
}
