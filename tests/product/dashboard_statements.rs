//! Checks that the dashboard's statements are true, and that it never loses typed text.

use crate::support::api::{PHONE, Page};
use crate::support::browser::Browser;
use crate::support::proxy::{Fault, Proxy};
use crate::support::server::Server;
use crate::support::studio::dashboard;
use crate::support::*;

async fn has_source(browser: &Browser, text: &str) {
    browser
        .wait(&format!(
            "$('[data-source]')?.value == {}",
            serde_json::json!(text)
        ))
        .await;
}

#[tokio::test]
async fn a_full_study_says_so_and_a_double_click_on_close_leaves_it_closed() {
    let server = Server::with_study(&format!("{SHORT_MENU}target = 1")).await;
    Page::new(&server.url, "s").await.complete().await;
    let browser = dashboard(&server, "?study=s").await;
    browser.says("[data-state]", "Full").await;
    assert!(server.command("study list").ok().contains("\ns,full,"));
    let close = browser.area("[data-action=open-or-close]").await.centre();
    browser.press_at(close).await;
    pause(200).await;
    browser.press_at(close).await;
    browser
        .wait("$('[data-action=open-or-close]:enabled')")
        .await;
    assert!(server.command("study list").ok().contains("\ns,closed,"));

    browser.go(&format!("{}/studio/studies", server.url)).await;
    browser.press("[href$=new]").await;
    browser
        .fill(
            "[data-source]",
            &format!("# Again.\n{}", read(server.path().join("study.toml"))),
        )
        .await;
    browser.act_on("save-study").await;
    browser
        .says(".fault", "exists already, and is closed")
        .await;
}

#[tokio::test]
async fn a_failed_request_leaves_no_participants_figures_under_another_name() {
    let server = Server::with_study(SHORT_MENU).await;
    Page::new(&server.url, "s").await.complete().await;
    let proxy = Proxy::start(&server.url).await;
    let browser = Browser::desktop().await;
    browser
        .go(&format!(
            "{}/studio/studies?study=s&view=figures#token={TOKEN}",
            proxy.url
        ))
        .await;
    browser.charts_painted(3).await;
    proxy.rule(|path, _, _| {
        if path.ends_with("/figures") {
            Fault::DropRequest
        } else {
            Fault::None
        }
    });
    browser.choose("rehearsal").await;
    until("the failure", async || {
        proxy
            .exchanges()
            .into_iter()
            .find(|it| it.fault == Fault::DropRequest)
    })
    .await;
    browser.screenshot("dashboard-figures-failed").await;
    assert!(
        browser
            .eval::<bool>("!$('canvas.chart') && !$('[data-people]').innerText")
            .await
    );
}

#[tokio::test]
async fn the_list_shows_participants_alone_finds_a_code_and_keeps_its_filter() {
    let server = Server::with_study(SHORT_MENU).await;
    server
        .command(&format!("simulate s --url {} --participants 2", server.url))
        .ok();
    Page::of(&server.url, "s", "P01", PHONE)
        .await
        .complete()
        .await;
    let code = Page::of(&server.url, "s", "P02", PHONE)
        .await
        .complete()
        .await
        .code
        .unwrap();
    let browser = dashboard(&server, "?study=s&view=sessions").await;
    let shows = async |count: usize| {
        browser
            .wait(&format!("$$('[data-session]').length == {count}"))
            .await
    };
    shows(4).await;
    browser.choose("participants").await;
    shows(2).await;
    browser.fill("[name=find]", &code.to_lowercase()).await;
    shows(1).await;
    browser.press("[data-session] a").await;
    browser.says("[data-participant]", "P02").await;
    browser.client.back().await.unwrap();
    browser.says("[data-session]", &code).await;
    shows(1).await;
    assert!(
        browser
            .eval::<bool>("$('[data-choice=participants] input').checked")
            .await
    );
    browser.screenshot("dashboard-sessions-found").await;
}

#[tokio::test]
async fn typed_text_outlives_a_preset_and_a_colleagues_revision_and_keeps_its_comments() {
    let server = Server::start().await;
    let browser = dashboard(&server, "").await;
    browser.press("[href$=new]").await;
    let first = format!("# Agreed on Monday.\nname = 's'\n{SHORT_MENU}");
    browser.fill("[data-source]", &first).await;
    browser.act_on("editing-preset").await;
    browser.screenshot("dashboard-replace-text").await;
    browser.act_on("keep-text").await;
    browser.act_on("save-study").await;
    browser.view("design").await;
    has_source(&browser, &first).await;

    let mine = format!("{first}target = 7 # Mine.\n");
    browser.fill("[data-source]", &mine).await;
    server.add("s", &format!("{SHORT_MENU}# Theirs."));
    browser.says("[data-conflict]", "# Theirs.").await;
    browser.portraits("dashboard-conflict").await;
    browser.reload().await;
    browser.area("[data-conflict]").await;
    has_source(&browser, &mine).await;
    browser.act_on("keep-mine").await;
    browser.act_on("save-study").await;
    browser.says("[data-study]", "0 of 7").await;
    browser.view("design").await;
    has_source(&browser, &mine).await;
    browser.assert_no_errors().await;
}
