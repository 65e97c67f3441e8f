//! The server's promise: what it acknowledges is stored, exactly once.

use std::cell::Cell;
use std::process::Command;
use std::sync::Arc;

use futures_util::future::join_all;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::kinds::menu::event::MenuEvent;
use tapsight_study::session::event::{Batch, Event, Timed};

use crate::support::api::{self, Page, consent};
use crate::support::pictures::{CLICK_TASK, picture_server};
use crate::support::proxy::{Fault, Proxy};
use crate::support::server::{self, Export, Place, Server, postgres};
use crate::support::*;

async fn insist<T>(mut request: impl AsyncFnMut() -> Result<T, Problem>) -> T {
    until("an answer", async || {
        request()
            .await
            .inspect_err(|problem| assert!(problem.reason.is_passing(), "{problem}"))
            .ok()
    })
    .await
}

fn assert_stored_once(export: &Export, page: &Page) {
    let stored = export.events(&page.ticket.session);
    assert!(
        stored
            .iter()
            .enumerate()
            .all(|(index, event)| event["number"] == index && event["set_aside"].is_null())
    );
    let stored: Vec<Timed> = stored
        .into_iter()
        .map(|event| serde_json::from_value(event).unwrap())
        .collect();
    assert_eq!(
        stored,
        page.batches
            .iter()
            .flat_map(|batch| batch.events.clone())
            .collect::<Vec<_>>()
    );
}

/// On PostgreSQL, two servers share the work.
#[tokio::test]
async fn d1_nothing_is_lost_or_doubled_behind_a_bad_proxy_while_servers_are_killed() {
    let first = Server::with_study(&SHORT_MENU.replace("blocks = 2", "blocks = 8")).await;
    assert_nothing_is_lost(first, "trials", 32).await;
}

#[tokio::test]
async fn d1_nor_is_anything_of_a_tree_test() {
    let tasks = String::from_iter(
        (0..32).map(|number| format!("[[tasks]]\nprompt = 'Task {number}'\nanswers = ['Save']\n")),
    );
    let file = format!(
        "kind = 'menu'\nquestions = []\n[[menus]]\nname = 'm'\ntree = \"File > Open\\nFile > Save\\nEdit > Cut\"\n{tasks}"
    );
    assert_nothing_is_lost(Server::with_study(&file).await, "finds", 32).await;
}

#[tokio::test]
async fn d1_nor_is_anything_of_a_picture_study() {
    let tasks =
        String::from_iter((0..32).map(|number| CLICK_TASK.replace("sign up", &number.to_string())));
    assert_nothing_is_lost(picture_server(&tasks).await, "clicks", 32).await;
}

/// Runs 200 people through the study `s`, each of whom adds `rows_each` rows to `table`.
async fn assert_nothing_is_lost(first: Server, table: &str, rows_each: usize) {
    let mut servers = Vec::from_iter(postgres().map(|_| Server::at(first.place.clone())));
    servers.push(first);
    let proxy = Proxy::start(&servers[0].url).await;
    proxy.rule(|_, _, rng| match rng.random_range(0..20) {
        0 => Fault::DropRequest,
        1 => Fault::DropReply,
        2 | 3 => Fault::Repeat(rng.random_range(0..500)),
        4 | 5 => Fault::Delay(rng.random_range(0..200)),
        _ => Fault::None,
    });

    let saves = Cell::new(0);
    let finished = Cell::new(0);
    let participant = async |_| {
        let request = consent(None);
        let page = insist(async || Page::open(&proxy.url, "s", &request).await).await;
        // An acknowledged batch is never sent again, so any loss shows at the end.
        for batch in page.batches.chunks(1) {
            insist(async || page.send(batch).await).await;
            saves.set(saves.get() + 1);
        }
        assert!(insist(async || page.finish().await).await.code.is_some());
        finished.set(finished.get() + 1);
        page
    };
    let killer = async {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut kills = 0;
        while finished.get() < 200 {
            proxy.shared.lock().unwrap().servers =
                servers.iter().map(|server| server.url.clone()).collect();
            let due = saves.get() + rng.random_range(100..900);
            until("more saves", async || {
                (saves.get() >= due || finished.get() == 200).then_some(())
            })
            .await;
            let victim = rng.random_range(0..servers.len());
            servers[victim].restart();
            kills += 1;
        }
        kills
    };
    let (pages, kills) = tokio::join!(join_all((0..200).map(participant)), killer);

    let export = servers[0].export("s");
    assert!(
        kills >= 5
            && proxy
                .exchanges()
                .iter()
                .filter(|exchange| exchange.fault == Fault::DropReply)
                .count()
                > 200
    );
    let people = export.table("participants");
    assert_eq!(
        (column(&people, "status"), column(&people, "page_loads")),
        (vec!["complete"; 200], vec!["1"; 200])
    );
    assert_eq!(export.table(table).len(), 200 * rows_each);
    pages
        .iter()
        .for_each(|page| assert_stored_once(&export, page));
}

#[tokio::test]
async fn d3_a_full_disk_or_a_database_that_is_down_acknowledges_nothing_until_it_is_mended() {
    let place = Arc::new(Place::new().await);
    // With SIGXFSZ ignored, a write beyond the file size limit fails just as it would on a full
    // disk.
    let serve = place.command("serve --listen 127.0.0.1:0");
    let mut command = Command::new("sh");
    command
        .args(["-c", "trap '' XFSZ; exec \"$@\"", "sh"])
        .arg(serve.get_program())
        .args(serve.get_args());
    command
        .current_dir(place.path())
        .env("TAPSIGHT_TOKEN", TOKEN);
    let server = Server::spawn(command, place);
    server.add("s", SHORT_MENU);
    let page = Page::new(&server.url, "s").await;
    page.send(&page.batches[..2]).await.unwrap();
    let set_working = async |working: bool| match server
        .database_url
        .as_ref()
        .and_then(|url| url.rsplit_once('/'))
    {
        Some((cluster, name)) => {
            let cluster = format!("{cluster}/postgres");
            server::sql(
                &cluster,
                &format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {working}"),
            )
            .await;
            server::sql(
                &cluster,
                &format!(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = \
                     '{name}'"
                ),
            )
            .await;
        }
        None => {
            let limit = if working {
                "--fsize=unlimited:"
            } else {
                "--fsize=4096:"
            };
            Command::new("prlimit")
                .args(["--pid", &server.process.id().to_string(), limit])
                .ok();
        }
    };
    let trouble = async || {
        let overview = api::answer::<serde_json::Value>(
            api::client()
                .get(format!("{}/api/overview", server.url))
                .bearer_auth(TOKEN),
        );
        overview.await.unwrap()["trouble"].is_string()
    };

    set_working(false).await;
    assert_eq!(
        page.send(&page.batches[2..]).await.unwrap_err().reason,
        Reason::Unavailable
    );
    assert!(page.finish().await.is_err() && trouble().await);
    set_working(true).await;
    insist(async || page.send(&page.batches[2..]).await).await;
    assert!(page.finish().await.is_ok() && !trouble().await);
    assert_stored_once(&server.export("s"), &page);
}

#[tokio::test]
async fn d4_a_batch_acknowledged_just_before_a_kill_is_there_afterwards() {
    let mut server = Server::with_study(SHORT_MENU).await;
    let mut page = Page::new(&server.url, "s").await;
    for index in 0..page.batches.len() {
        page.send(&page.batches[index..=index]).await.unwrap();
        server.restart();
        page.url = server.url.clone();
    }
    assert!(page.finish().await.is_ok());
    assert_stored_once(&server.export("s"), &page);
}

#[tokio::test]
async fn d5_batches_out_of_order_make_one_session_and_status_names_the_gap() {
    let server = Server::with_study(SHORT_MENU).await;
    let page = Page::new(&server.url, "s").await;
    for index in (0..page.batches.len()).rev().filter(|&index| index != 4) {
        page.send(&page.batches[index..=index]).await.unwrap();
    }
    let missing = format!(
        "missing events {} to {} of page load 1",
        page.batches[4].first,
        page.batches[5].first - 1
    );
    let refusal = page.finish().await.unwrap_err();
    assert!(
        refusal.reason == Reason::Incomplete && refusal.message.contains(&missing),
        "{refusal}"
    );
    assert!(server.sessions("s")[0]["progress"].contains(&missing));
    page.send(&page.batches[4..=4]).await.unwrap();
    assert!(page.finish().await.is_ok());
    assert_stored_once(&server.export("s"), &page);
}

#[tokio::test]
async fn d7_a_batch_by_fetch_beacon_and_file_is_stored_once_and_other_content_apart() {
    let server = Server::with_study(SHORT_MENU).await;
    let page = Page::new(&server.url, "s").await;
    page.send(&page.batches[..5]).await.unwrap();
    let beacon = api::client()
        .post(format!("{}/api/events", server.url))
        .header("content-type", "text/plain;charset=UTF-8");
    assert_eq!(
        beacon
            .body(serde_json::to_string(&page.upload(&page.batches[3..7])).unwrap())
            .send()
            .await
            .unwrap()
            .status(),
        200
    );
    let regrouped = Batch {
        load: 1,
        first: 0,
        events: page
            .batches
            .iter()
            .flat_map(|batch| batch.events.clone())
            .collect(),
    };
    std::fs::write(
        server.path().join("rescue.json"),
        serde_json::to_string_pretty(&page.upload(&[regrouped])).unwrap(),
    )
    .unwrap();
    assert!(
        server
            .command("session import rescue.json rescue.json")
            .ok()
            .contains("is complete")
    );
    assert_stored_once(&server.export("s"), &page);

    let other = [Batch {
        load: 1,
        first: 7,
        events: vec![Event::Menu(MenuEvent::LabelChanged).at(1.0)],
    }];
    page.send(&other)
        .await
        .and(page.send(&other).await)
        .unwrap();
    let events = server.export("s").events(&page.ticket.session);
    assert_eq!(
        (events.len(), &events[events.len() - 1]["set_aside"]),
        (page.event_count() + 1, &"conflict".into())
    );
    assert!(
        server.sessions("s")[0]["flags"].starts_with("conflict")
            && events[7]["type"] != "label_changed"
    );
}
