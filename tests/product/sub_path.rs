//! The whole product under a sub-path of another site.

use crate::support::browser::Browser;
use crate::support::proxy::Proxy;
use crate::support::server::Server;
use crate::support::*;

#[tokio::test]
async fn a_study_and_its_report_work_behind_a_proxy_that_removes_a_path() {
    let server = Server::with_study(SHORT_MENU).await;
    let site = host(
        axum::Router::new().nest_service("/tapsight", Proxy::start(&server.url).await.router()),
    )
    .await;
    let url = format!("{site}/tapsight");
    let browser = Browser::desktop().await;
    browser
        .go(&format!("{url}/studio/studies?study=s#token={TOKEN}"))
        .await;
    browser.area("[data-link]").await;
    let link: String = browser.eval("$('[data-link]').value").await;
    assert_eq!(link, format!("{url}/s/s"));

    let phone = Browser::phone().await;
    phone.go(&link).await;
    phone.finish().await;
    browser.says("[data-condition]", "unordered-4").await;
    assert!(read(browser.download("[data-action=report]").await).contains("unordered-4"));
}
