//! Everything that the first release stored still opens without loss.
//! `tests/fixtures/release-0.1.0` describes what the files hold.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use ndarray::ArrayD;
use serde_json::{Value, json};
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Row as _};

use crate::support::api;
use crate::support::browser::Browser;
use crate::support::editor::{in_editor, one_task};
use crate::support::server::{Place, Server, sql};
use crate::support::studio::open;
use crate::support::*;

fn unpack(name: &str, to: &Path) {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(released(name)).unwrap())
        .read_to_end(&mut bytes)
        .unwrap();
    std::fs::create_dir_all(to.parent().unwrap()).unwrap();
    std::fs::write(to, bytes).unwrap();
}

/// Makes the first release's tables in PostgreSQL, with the rows of its SQLite file.
async fn copy_to_postgres(file: &Path, url: &str) {
    sql(url, "CREATE TABLE store_format (version BIGINT NOT NULL)").await;
    for migration in ["1.sql", "2.sql"] {
        sql(
            url,
            &read(root().join("collector-server/migrations").join(migration)),
        )
        .await;
    }
    let mut source = AnyConnection::connect(&format!("sqlite:{}", file.display()))
        .await
        .unwrap();
    let tables =
        sqlx::query_scalar::<_, String>("SELECT name FROM sqlite_master WHERE type = 'table'");
    let mut inserts = String::new();
    for table in tables.fetch_all(&mut source).await.unwrap() {
        for row in sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}")))
            .fetch_all(&mut source)
            .await
            .unwrap()
        {
            let literal = |column: usize| match row.try_get::<String, _>(column) {
                Ok(text) => format!("'{}'", text.replace('\'', "''")),
                Err(_) => row.get::<i64, _>(column).to_string(),
            };
            inserts += &format!(
                "INSERT INTO {table} VALUES ({});",
                Vec::from_iter((0..row.len()).map(literal)).join(",")
            );
        }
    }
    source.close().await.unwrap();
    sql(url, &inserts).await;
}

async fn released_store() -> Arc<Place> {
    let place = Place::new().await;
    let file = place.path().join("tapsight-data/tapsight.db");
    unpack("store.db.gz", &file);
    if let Some(url) = &place.database_url {
        copy_to_postgres(&file, url).await;
    }
    Arc::new(place)
}

/// Asserts that `now` has every value of `then`. It may have more columns.
fn assert_keeps(now: &[Row], then: &[Row]) {
    assert_eq!(now.len(), then.len());
    for (now, then) in now.iter().zip(then) {
        then.iter()
            .for_each(|(name, value)| assert_eq!(&now[name], value, "{name} in {then:?}"));
    }
}

/// Whether `now` has every value of `then`. Its objects may have more fields.
fn keeps(now: &Value, then: &Value) -> bool {
    match then.as_object() {
        Some(fields) => fields.iter().all(|(name, value)| keeps(&now[name], value)),
        None => now == then,
    }
}

async fn assert_whole(server: &Server) {
    for study in ["m", "e"] {
        let export = server.export(study);
        let then = released(&format!("export-{study}"));
        for file in walkdir::WalkDir::new(&then)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            let name = file.path().strip_prefix(&then).unwrap();
            let now = read(export.folder.join(name));
            let then = read(file.path());
            let json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
            match name.iter().next().unwrap().to_str().unwrap() {
                "data" => assert_keeps(&rows(&now), &rows(&then)),
                "events" => assert_eq!(now, then, "{name:?}"),
                "recordings" | "study" => assert!(keeps(&json(&now), &json(&then)), "{name:?}"),
                _ => {}
            }
        }
        std::fs::remove_dir_all(export.folder).unwrap();
    }
    let payments = server.payments("m");
    assert_eq!(
        column(&payments, "participant_id"),
        column(&rows(&read(released("payments-m.csv"))), "participant_id")
    );
    assert_eq!(column(&payments, "code")[..2], ["DONE1", "DONE2"]);
    assert_eq!(
        column(&server.sessions("m"), "status"),
        column(&rows(&read(released("sessions-m.csv"))), "status")
    );
    let card = format!(
        "{}/studio/published/m8e0a234129e6a7df/attention-mixture-card.json",
        server.url
    );
    assert_eq!(api::client().get(card).send().await.unwrap().status(), 200);
    assert!(
        !server.holds("withdrawn-answer").await,
        "what the release kept of a withdrawal is erased"
    );
}

#[tokio::test]
async fn its_store_opens_whole() {
    let place = released_store().await;
    assert!(place.holds("withdrawn-answer").await);
    assert_whole(&Server::at(place)).await;
}

#[tokio::test]
async fn its_backup_restores_whole() {
    let place = Place::new().await;
    unpack("backup.db.gz", &place.path().join("backup.db"));
    place.command("restore backup.db").ok();
    assert_whole(&Server::at(Arc::new(place))).await;
}

#[tokio::test]
async fn a_store_of_format_1_opens_whole() {
    let place = released_store().await;
    let to_format_1 = "DROP TABLE exclusions; DROP TABLE models; DROP TABLE model_files; ALTER \
                       TABLE gaze DROP COLUMN attached_ms; DELETE FROM store_format WHERE version \
                       > 1; UPDATE definitions SET body = REPLACE(body, '\"editors\":[],', '')";
    place.sql(to_format_1).await;
    assert_eq!(place.export("m").table("trials").len(), 38);
}

#[tokio::test]
async fn its_rescue_file_and_its_browsers_unsent_events_complete_their_sessions() {
    let server = Server::at(released_store().await);
    let imported = server
        .command("session import")
        .arg(released("rescue.json"))
        .ok();
    assert!(
        imported.contains("is complete: 10 of 10 steps stored"),
        "{imported}"
    );

    let phone = Browser::phone().await;
    phone.go(&format!("{}/healthz", server.url)).await;
    let seed = "const [held, done] = arguments, open = indexedDB.open('tapsight-outbox-1'); \
                Object.assign(localStorage, held.local_storage); open.onupgradeneeded = () => \
                held.records.reduce((chunks, [key, value]) => (chunks.put(value, key), chunks), \
                open.result.createObjectStore('chunks')); open.onsuccess = () => \
                done(open.result.close())";
    let held = serde_json::from_str(&read(released("outbox.json"))).unwrap();
    phone.client.execute_async(seed, vec![held]).await.unwrap();
    phone.go(&server.link("m?participant=P05")).await;
    assert_eq!(phone.finish().await, "DONE2");
    assert_eq!(server.export("m").table("trials").len(), 40);
}

#[tokio::test]
async fn its_browsers_draft_comes_back() {
    let (server, desktop) = in_editor(&one_task("email")).await;
    // The instructions and the hint come first.
    let step = 2;
    let task = format!("{}/{step}", server.sessions("s")[0]["session"]);
    let draft = json!([task, [["content", "Kept"]]]).to_string();
    desktop
        .run(&format!(
            "localStorage['tapsight/s/draft/'] = {}",
            json!(draft)
        ))
        .await;
    desktop.reload().await;
    assert_eq!(desktop.read_on().await, "editor");
    assert_eq!(desktop.markup().await, "Kept");
}

#[test]
fn its_exports_recording_and_models_give_what_they_gave() {
    let fixtures = released("");
    let out = tempfile::tempdir().unwrap();
    assert_eq!(
        rows(&tapsight(&fixtures, "predict menu export-m").ok()).len(),
        30
    );
    let maps = tapsight(&fixtures, "predict attention export-e --mode layout --out")
        .arg(out.path())
        .ok();
    assert_eq!(maps.lines().count(), 4);

    let times = rows(
        &tapsight(
            &fixtures,
            "predict menu labels.txt --model menu-model --blocks 2",
        )
        .ok(),
    );
    let then = rows(&read(released("menu-predictions.csv")));
    assert_eq!(column(&times, "label"), column(&then, "label"));
    assert!(
        times
            .iter()
            .zip(&then)
            .all(|(a, b)| (number(a, "predicted_ms") - number(b, "predicted_ms")).abs() < 0.1)
    );
    for method in ["mixture", "paper"] {
        let line = format!(
            "predict attention recording.json --model attention-model --method {method} --mode \
             static --out"
        );
        let written = tapsight(&fixtures, &line).arg(out.path()).ok();
        let now: ArrayD<f32> = ndarray_npy::read_npy(written.trim()).unwrap();
        let then: ArrayD<f32> =
            ndarray_npy::read_npy(released(&format!("attention-{method}.npy"))).unwrap();
        let peak = then.fold(0.0, |peak: f32, &value| peak.max(value));
        assert!(
            (now - then)
                .iter()
                .all(|difference| difference.abs() < 1e-4 * peak),
            "{method}"
        );
    }
}

#[tokio::test]
async fn its_project_file_and_its_links_open_in_the_studio() {
    let server = Server::start().await;
    let browser = open(&server.url, "menu").await;
    let shows_the_menus = async || {
        browser
            .has_items("Open 5, Save 9, Print 2, Quit 3, Save 9, Open 5, Quit 3, Print 2")
            .await
    };
    browser
        .go(&format!(
            "{}{}",
            server.url,
            read(released("link-menu.txt")).trim()
        ))
        .await;
    shows_the_menus().await;
    browser
        .go(&format!(
            "{}{}",
            server.url,
            read(released("link-attention.txt")).trim()
        ))
        .await;
    browser
        .wait(
            "$('[data-design=A] .editor[data-theme=red]') && $$('[data-design=B] \
             [data-box]').length == 2",
        )
        .await;

    browser.go(&format!("{}/studio/menu", server.url)).await;
    browser
        .choose_file("project", &[&released("project.json")])
        .await;
    shows_the_menus().await;
    let saved: Value =
        serde_json::from_str(&read(browser.download("[data-action=save]").await)).unwrap();
    let then: Value = serde_json::from_str(&read(released("project.json"))).unwrap();
    let mut upgraded = then.clone();
    upgraded["format"] = json!("project/2");
    // A menu's organisation follows from its text.
    for side in ["a", "b"] {
        let organisation = upgraded["menus"][side]
            .as_object_mut()
            .unwrap()
            .remove("organisation");
        assert_eq!(organisation, Some(json!("semantic")));
    }
    assert!(keeps(&saved, &upgraded), "{saved}");

    // The first release kept the same text in the browser's local storage.
    browser
        .run(&format!(
            "localStorage.clear(); localStorage['tapsight/project'] = {}",
            json!(then.to_string())
        ))
        .await;
    browser.reload().await;
    shows_the_menus().await;
    browser.press("[href=attention]").await;
    browser.choose("layout").await;
    browser
        .wait("$('[data-design=B] img.screenshot')?.naturalWidth > 0")
        .await;
    browser
        .says("[data-area='Main text'] [data-share=B]", "× its size")
        .await;
    browser.assert_no_errors().await;
}
