//! Both studies and the studio in Firefox and WebKit. Their drivers cannot simulate touch, so the
//! menu study is done with the mouse.

use crate::support::browser::{Browser, Engine};
use crate::support::editor::one_task;
use crate::support::server::Server;
use crate::support::studio::READY;
use crate::support::*;

async fn everything_runs(engine: Engine) {
    let server = Server::with_study(SHORT_MENU).await;
    let browser = Browser::start(engine).await;
    browser.client.set_window_size(1400, 900).await.unwrap();
    browser.go(&server.link("s")).await;
    browser.trials(3).await;
    browser.reload().await;
    browser.finish().await;
    let rows = server.export("s").table("trials");
    assert_eq!(
        (column(&rows, "correct"), column(&rows, "usable")),
        (vec!["1"; 8], vec!["1"; 8])
    );

    server.add("e", &format!("{}full_screen = false", one_task("email")));
    browser.go(&server.link("e")).await;
    assert_eq!(browser.read_on().await, "editor");
    let content = browser.area("[data-group=G2]").await;
    browser.press("[data-group=G2]").await;
    browser.press_named("Bold").await;
    browser.keys("Some words in bold").await;
    assert!(
        browser.markup().await.contains("<b>Some words in bold"),
        "{}",
        browser.markup().await
    );
    browser.screenshot(&format!("editor-{engine:?}")).await;
    browser.finish().await;
    let recording = &server.export("e").recordings()[0];
    let carets: Vec<_> = recording
        .caret
        .iter()
        .filter_map(|sample| recording.caret_at(sample.t_ms))
        .collect();
    assert!(
        carets.len() > 5
            && carets.iter().all(|&at| content.contains(at))
            && carets[0].x < content.x + 30.0,
        "{carets:?}"
    );

    for page in ["menu", "attention"] {
        browser.go(&format!("{}/studio/{page}", server.url)).await;
        browser.wait(READY).await;
        browser.act_on("compare").await;
        browser
            .act_on(if page == "menu" { "sort" } else { "shuffle" })
            .await;
        browser
            .wait(&format!(
                "{READY} && $('[data-verdict]') && $$('[data-design]').length == 2"
            ))
            .await;
        browser
            .screenshot(&format!("studio-{page}-{engine:?}"))
            .await;
    }
    browser
        .go(&format!(
            "{}/studio/studies?study=s&view=figures#token={TOKEN}",
            server.url
        ))
        .await;
    browser.charts_painted(3).await;
}

#[tokio::test]
async fn firefox_runs_both_studies_and_the_studio() {
    everything_runs(Engine::Firefox).await;
}

#[tokio::test]
async fn webkit_runs_both_studies_and_the_studio() {
    everything_runs(Engine::WebKit).await;
}
