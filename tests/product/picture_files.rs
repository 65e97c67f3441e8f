//! The pictures of a study: what is accepted, where they are kept, and who gets them.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::Method;
use serde_json::{Value, json};
use tapsight_study::api::participant::Ticket;

use crate::support::api::{self, PHONE, Page, research};
use crate::support::pictures::*;
use crate::support::server::{Place, Server};
use crate::support::*;

fn picture_id(page: &Page) -> String {
    page.opened.plan.pictures().next().unwrap().image.id.clone()
}

/// The width of the copy that a session gets, or None if it is refused.
async fn width_given(server: &Server, ticket: &Ticket, id: &str, width: u32) -> Option<u32> {
    let request = api::client().post(format!("{}/api/picture", server.url));
    let response = request
        .json(&json!({ "ticket": ticket, "id": id, "width": width }))
        .send()
        .await
        .unwrap();
    let file = response.error_for_status().ok()?.bytes().await.unwrap();
    Some(image::load_from_memory(&file).unwrap().width())
}

async fn stored_pictures(server: &Server) -> i64 {
    let count = sqlx::query_scalar("SELECT COUNT(DISTINCT id) FROM pictures");
    count.fetch_one(&mut server.connect().await).await.unwrap()
}

#[tokio::test]
async fn only_a_running_session_gets_a_picture_and_only_its_own_and_never_its_targets() {
    let other = CLICK_TASK.replace("'a", "'b");
    let server = picture_server(&format!("{CLICK_TASK}{other}")).await;
    let first = Page::of(&server.url, "s", "P1", PHONE).await;
    let second = Page::new(&server.url, "s").await;
    let id = picture_id(&first);
    assert!(
        first
            .opened
            .plan
            .pictures()
            .all(|task| task.areas.is_empty())
    );
    assert_eq!(
        width_given(&server, &first.ticket, &id, 700).await,
        Some(800)
    );
    assert_eq!(
        width_given(&server, &first.ticket, &id, 9000).await,
        Some(1440)
    );
    assert_eq!(width_given(&server, &second.ticket, &id, 700).await, None);

    let status = async |query: &str| {
        api::client()
            .get(format!("{}/api/pictures/{id}?{query}", server.url))
            .send()
            .await
            .unwrap()
            .status()
    };
    let detail: Value = research(&server, Method::GET, "studies/s", Value::Null)
        .await
        .unwrap();
    assert_eq!(status(detail["picture_query"].as_str().unwrap()).await, 200);
    assert_eq!(status("").await, 401);

    server.command("session delete s P1").ok();
    assert_eq!(width_given(&server, &first.ticket, &id, 700).await, None);
    second.complete().await;
    assert_eq!(
        width_given(&server, &second.ticket, &picture_id(&second), 700).await,
        None
    );
}

#[tokio::test]
async fn a_file_that_is_no_picture_is_refused_with_its_cause_and_nothing_stays() {
    let server = Server::start().await;
    let good = std::fs::read(sample_file()).unwrap();
    let mut huge = good.clone();
    huge[16..24].copy_from_slice(&[0, 0, 0x70, 0, 0, 0, 0x70, 0]);
    let file = format!(
        "name = 's'\nkind = 'picture'\n{CLICK_TASK}{}",
        CLICK_TASK.replace("'a", "'b")
    );
    server.write("s.toml", &file);
    server.write("a.png", &good);
    assert!(
        server
            .command("study add s.toml")
            .fails()
            .contains("line 10: pictures.1.file: there is no picture \"b.png\"")
    );
    for (bad, cause) in [
        (&b"<svg onload=alert(1)>"[..], "not a picture"),
        (&good[..900], "cut short"),
        (&huge, "at most 64 million"),
    ] {
        server.write("b.png", bad);
        let on_command_line = server.command("study add s.toml").fails();
        let pictures =
            json!({ "a.png": BASE64_STANDARD.encode(&good), "b.png": BASE64_STANDARD.encode(bad) });
        let by_api = research::<String>(
            &server,
            Method::POST,
            "studies",
            json!({ "file": file, "pictures": pictures }),
        )
        .await;
        for message in [on_command_line, by_api.unwrap_err().message] {
            assert!(
                message.contains("line 10: pictures.1.file: b.png: ") && message.contains(cause),
                "{message}"
            );
        }
    }
    assert!(!server.command("study list").ok().contains("\ns,"));
    assert_eq!(stored_pictures(&server).await, 0);
}

#[tokio::test]
async fn a_replaced_picture_is_a_revision_and_backups_and_exports_have_both() {
    let server = picture_server(CLICK_TASK).await;
    let earlier = Page::new(&server.url, "s").await;
    let first_file = std::fs::read(server.path().join("a.png")).unwrap();
    server.command("study add study.toml").ok();
    save(&tiled_sample(900, 700), server.path(), "a.png");
    assert!(
        server
            .command("study add study.toml")
            .fails()
            .contains("--replace")
    );
    server.command("study add study.toml --replace").ok();
    server.simulate("s", 3);
    server.command("backup b.db").ok();

    let place = Arc::new(Place::new().await);
    place
        .command("restore")
        .arg(server.path().join("b.db"))
        .ok();
    let restored = Server::at(place);
    assert_eq!(
        width_given(&restored, &earlier.ticket, &picture_id(&earlier), 9000).await,
        Some(1440)
    );
    Page {
        url: restored.url.clone(),
        ..earlier
    }
    .complete()
    .await;
    let export = restored.export("s").folder;
    assert_eq!(std::fs::read(export.join("a-2.png")).unwrap(), first_file);
    assert_eq!(image::open(export.join("a.png")).unwrap().width(), 900);
    oracle("psych_ds.py").arg(&export).ok();

    // An area that is added later applies to those who have already taken part.
    let detail: Value = research(&restored, Method::GET, "studies/s", Value::Null)
        .await
        .unwrap();
    let file = format!(
        "{}areas = [{{ name = 'All', box = [0, 0, 900, 700] }}]",
        detail["file"].as_str().unwrap()
    );
    research::<String>(
        &restored,
        Method::POST,
        "studies",
        json!({ "file": file, "revises": 2 }),
    )
    .await
    .unwrap();
    let tasks = &restored.findings("s", "--include-simulated")["tasks"];
    assert_eq!(
        [&tasks[0]["condition"], &tasks[1]["condition"]],
        ["a, revision 1", "a, revision 2"]
    );
    assert_eq!(tasks[1]["areas"][0]["clicked"]["count"], 3);
}

#[tokio::test]
async fn success_and_its_difference_are_those_of_statsmodels() {
    let server = picture_server(&format!("{CLICK_TASK}{}", CLICK_TASK.replace("'a", "'b"))).await;
    server.simulate("s", 40);
    let ours = server.findings("s", "--include-simulated");
    let theirs: Vec<[f64; 2]> = serde_json::from_str(
        &oracle("success.py")
            .arg(server.export("s").path("clicks"))
            .ok(),
    )
    .unwrap();
    let intervals = [
        &ours["tasks"][0]["success"]["percent"],
        &ours["tasks"][1]["success"]["percent"],
        &ours["task_differences"][0]["points"],
    ];
    for (ours, theirs) in intervals.into_iter().zip(theirs) {
        for end in 0..2 {
            assert!(
                (ours["interval"][end].as_f64().unwrap() - theirs[end]).abs() < 1e-6,
                "{ours} {theirs:?}"
            );
        }
    }
}
