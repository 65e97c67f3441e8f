//! The page's upload queue, when the network or the browser's storage fails.

use serde_json::json;

use crate::support::browser::Browser;
use crate::support::editor::one_task;
use crate::support::pictures::{CLICK_TASK, picture_server};
use crate::support::proxy::{Fault, Proxy};
use crate::support::server::Server;
use crate::support::*;

const SIXTY_TRIALS: &str = "kind = 'menu'\nlengths = [4]\nblocks = 15\npractice_trials = \
                            0\npause_every = 0\nquestions = []\n";

/// How many chunks wait in the page's IndexedDB, and their bytes.
async fn shelved(browser: &Browser) -> [usize; 2] {
    let script = "const [done] = arguments, open = indexedDB.open('tapsight-outbox-1'); \
                  open.onsuccess = () => { const all = \
                  open.result.transaction('chunks').objectStore('chunks').getAll(); all.onsuccess \
                  = () => done([all.result.length, all.result.join('').length]) }";
    serde_json::from_value(
        browser
            .client
            .execute_async(script, Vec::new())
            .await
            .unwrap(),
    )
    .unwrap()
}

#[tokio::test]
async fn d2_without_the_last_acknowledgement_there_is_no_code_but_a_rescue_file() {
    assert_rescue_works(
        Server::with_study(&format!("{SHORT_MENU}{RECRUITER}")).await,
        9,
    )
    .await;
}

#[tokio::test]
async fn d2_a_picture_study_has_a_rescue_file_too() {
    assert_rescue_works(picture_server(&format!("{CLICK_TASK}{RECRUITER}")).await, 2).await;
}

const RECRUITER: &str =
    "[recruiter]\ncompletion_code = 'EARNED77'\ncompletion_url = 'https://recruiter.example/paid'";

/// Loses every upload from the first task of the study `s` on. Its plan has this many steps.
async fn assert_rescue_works(server: Server, steps: usize) {
    let phone = Browser::phone().await;
    let proxy = Proxy::start(&server.url).await;
    phone.go(&proxy.link("s")).await;
    phone.read_on().await;
    proxy.drop_uploads(true);
    phone.work().await;
    assert_eq!(phone.screen().await, "saving");
    let receipt = phone.text("[data-receipt]").await;
    phone.screenshot("phone-rescue").await;
    let rescue = phone.download("[data-action=rescue]").await;

    let mut seen: Vec<String> = proxy
        .exchanges()
        .iter()
        .map(|exchange| String::from_utf8_lossy(&exchange.reply).into())
        .collect();
    seen.extend([
        phone.eval("document.documentElement.outerHTML").await,
        std::fs::read_to_string(&rescue).unwrap(),
    ]);
    assert!(
        seen.iter()
            .all(|text| !text.contains("EARNED77") && !text.contains("recruiter.example"))
    );
    assert_eq!(server.sessions("s")[0]["status"], "unfinished");

    let imported = server.command("session import").arg(&rescue).ok();
    assert_eq!(
        imported,
        format!("{receipt} in s is complete: {steps} of {steps} steps stored\n")
    );
    let events = server.export("s").events(&receipt);
    proxy.drop_uploads(false);
    assert_eq!(phone.finish().await, "EARNED77");
    assert_eq!(server.export("s").events(&receipt), events);
    assert!(
        !any_file_holds(&server.export("s").folder, "EARNED77")
            && !any_file_holds(&server.export("s").folder, "recruiter.example")
    );
}

#[tokio::test]
async fn d3_while_the_store_refuses_writes_nothing_is_acknowledged_and_the_researcher_sees_it() {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    let desktop = Browser::desktop().await;
    phone.go(&server.link("s")).await;
    phone.trials(2).await;
    server.sql("ALTER TABLE runs RENAME TO out_of_reach").await;
    phone.work().await;
    assert!(
        phone
            .text("[role=alert]")
            .await
            .contains("cannot reach its storage")
            && phone.screen().await == "saving"
    );
    desktop
        .go(&format!("{}/studio/studies#token={TOKEN}", server.url))
        .await;
    assert!(
        desktop
            .text("[data-trouble]")
            .await
            .starts_with("Events are not being stored")
    );
    desktop.screenshot("studio-studies").await;

    server.sql("ALTER TABLE out_of_reach RENAME TO runs").await;
    phone.wait_for("done").await;
    desktop
        .wait("!$('[data-trouble]') && $('[data-study=s] td:last-child')?.innerText == '1'")
        .await;
    assert_eq!(server.export("s").table("trials").len(), 8);
}

#[tokio::test]
async fn d5_fifty_trials_offline_go_on_and_arrive_later() {
    let server = Server::with_study(SIXTY_TRIALS).await;
    let phone = Browser::phone().await;
    let network = async |offline: bool| {
        let conditions = json!({ "offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1 });
        phone.devtools("Network.enable", json!({})).await;
        phone
            .devtools("Network.emulateNetworkConditions", conditions)
            .await
    };
    phone.go(&server.link("s")).await;
    phone.trials(5).await;
    network(true).await;
    phone.trials(50).await;
    assert!(server.export("s").table("trials").len() <= 5);
    network(false).await;
    phone.finish().await;
    assert_eq!(
        (
            server.sessions("s").len(),
            column(&server.export("s").table("trials"), "correct")
        ),
        (1, vec!["1"; 60])
    );
}

#[tokio::test]
async fn d6_a_page_that_closes_with_500_kb_unsent_sends_little_and_keeps_all() {
    let server = Server::with_study(&one_task("email")).await;
    let desktop = Browser::desktop().await;
    let proxy = Proxy::start(&server.url).await;
    desktop
        .inject(
            "const send = navigator.sendBeacon.bind(navigator); navigator.sendBeacon = (to, body) \
             => (localStorage.beacons = +(localStorage.beacons ?? 0) + new Blob([body]).size, \
             send(to, body))",
        )
        .await;
    desktop.go(&proxy.link("s")).await;
    assert_eq!(desktop.read_on().await, "editor");
    proxy.drop_uploads(true);
    desktop
        .run(
            "for (let i = 0; i < 10000; i++) $('.editor').dispatchEvent(new \
             PointerEvent('pointermove', { clientX: i % 1000, clientY: -7 }))",
        )
        .await;
    until("the chunks to be kept", async || {
        (shelved(&desktop).await[1] > 500_000).then_some(())
    })
    .await;
    desktop.go(&format!("{}/healthz", proxy.url)).await;
    let beacons: usize = until("a beacon", async || {
        desktop.eval("+localStorage.beacons || null").await
    })
    .await;
    assert!((20_000..65_536).contains(&beacons), "{beacons}");
    assert!(
        shelved(&desktop).await[1] > 500_000,
        "a beacon is no acknowledgement"
    );

    proxy.drop_uploads(false);
    desktop.go(&proxy.link("s")).await;
    desktop.finish().await;
    assert_eq!(
        server.export("s").recordings()[0]
            .mouse
            .iter()
            .filter(|sample| sample.at.y == -7.0)
            .count(),
        10_000
    );
    until("the queue to empty", async || {
        (shelved(&desktop).await == [0, 0]).then_some(())
    })
    .await;
}

#[tokio::test]
async fn d8_the_study_finishes_from_memory_when_storage_throws_is_full_or_hangs() {
    let server = Server::with_study(SIXTY_TRIALS).await;
    server.add("short", SHORT_MENU);
    let refused = "for (const name of ['indexedDB', 'localStorage']) \
                   Object.defineProperty(window, name, { get() { throw new DOMException('', \
                   'SecurityError') } })";
    let full = "IDBObjectStore.prototype.put = Storage.prototype.setItem = () => { throw new \
                DOMException('', 'QuotaExceededError') }";
    for failure in [refused, full] {
        let phone = Browser::phone().await;
        phone.inject(failure).await;
        phone.go(&server.link("short")).await;
        phone.trials(2).await;
        phone.reload().await;
        phone.finish().await;
    }
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    phone.trials(50).await;
    assert!(!server.sessions("s")[0]["flags"].contains("storage_failed"));
    // A transaction that never ends holds up every later one.
    let hang = "const open = indexedDB.open('tapsight-outbox-1'); open.onsuccess = () => { const \
                store = open.result.transaction('chunks', 'readwrite').objectStore('chunks'), \
                again = () => store.get(0).onsuccess = again; again() }";
    phone.run(hang).await;
    phone.trials(9).await;
    until("the flag", async || {
        server.sessions("s")[0]["flags"]
            .contains("storage_failed")
            .then_some(())
    })
    .await;
    phone.finish().await;

    let sessions = [server.sessions("short"), server.sessions("s")].concat();
    assert!(
        sessions.len() == 3
            && sessions
                .iter()
                .all(|it| it["status"] == "complete" && it["flags"].contains("storage_failed")),
        "{sessions:?}"
    );
}

#[tokio::test]
async fn a_lost_answer_to_consent_makes_one_session() {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    let proxy = Proxy::start(&server.url).await;
    let mut tries = 0;
    proxy.rule(move |path, _, _| {
        tries += usize::from(path.ends_with("/sessions"));
        if path.ends_with("/sessions") && tries < 3 {
            Fault::DropReply
        } else {
            Fault::Repeat(200)
        }
    });
    phone.go(&proxy.link("s")).await;
    phone.finish().await;
    assert_eq!(
        column(&server.export("s").table("participants"), "page_loads"),
        ["1"]
    );
}
