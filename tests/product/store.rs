//! Looking after the store: backup, deletion, versions and shutdown.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::sync::Arc;

use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::api::{Page, consent};
use crate::support::server::{Place, Server};
use crate::support::*;

#[tokio::test]
async fn a_backup_taken_while_serving_restores_and_its_sessions_go_on() {
    let server = Server::with_study(SHORT_MENU).await;
    let finished = Page::open(&server.url, "s", &consent(Some("P01")))
        .await
        .unwrap();
    let mut halfway = Page::new(&server.url, "s").await;
    let code = finished.complete().await;
    halfway.send(&halfway.batches[..4]).await.unwrap();
    let mut load = server
        .command(&format!(
            "simulate menu --url {} --participants 30",
            server.url
        ))
        .spawn()
        .unwrap();
    until("uploads", async || {
        (!server.sessions("menu").is_empty()).then_some(())
    })
    .await;
    server.command("backup monday.db").ok();
    assert!(load.wait().unwrap().success());
    assert!(
        server
            .command("backup monday.db")
            .fails()
            .contains("exists already")
    );
    assert!(
        server
            .command("restore monday.db")
            .fails()
            .contains("sessions or studies of its own")
    );

    let place = Arc::new(Place::new().await);
    std::fs::write(place.path().join("notes.txt"), "no database").unwrap();
    assert!(
        place
            .command("restore notes.txt")
            .fails()
            .contains("notes.txt")
    );
    place
        .command("restore")
        .arg(server.path().join("monday.db"))
        .ok();
    let restored = Server::at(place);
    let digests = |server: &Server| {
        std::fs::read(server.export("s").folder.join("tapsight-export.json")).unwrap()
    };
    assert_eq!(digests(&restored), digests(&server));
    assert_eq!(
        restored.command("session payments s").ok(),
        server.command("session payments s").ok()
    );
    assert!(
        restored
            .sessions("menu")
            .iter()
            .all(|session| !session["progress"].contains("missing"))
    );
    halfway.url = restored.url.clone();
    assert!(halfway.complete().await.code.is_some());
    assert_eq!(
        Page {
            url: restored.url.clone(),
            ..finished
        }
        .finish()
        .await
        .unwrap(),
        code
    );
}

#[tokio::test]
async fn only_its_owner_can_read_the_database_or_a_backup_also_in_a_folder_that_existed() {
    let place = Place::new().await;
    let folder = place.path().join("tapsight-data");
    std::fs::create_dir(&folder).unwrap();
    std::fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
    let server = Server::at(Arc::new(place));
    Page::new(&server.url, "menu").await;
    server.command("backup tapsight-data/backup.db").ok();
    for file in std::fs::read_dir(folder).unwrap().flatten() {
        assert_eq!(
            file.metadata().unwrap().permissions().mode() & 0o777,
            0o600,
            "{file:?}"
        );
    }
}

#[tokio::test]
async fn a_store_export_or_model_from_a_newer_release_is_refused_by_name_and_left_alone() {
    let place = Place::new().await;
    place.add("s", SHORT_MENU);
    let manifest = place.export("s").folder.join("tapsight-export.json");
    let newer = std::fs::read_to_string(&manifest)
        .unwrap()
        .replace("export/1", "export/2");
    std::fs::write(&manifest, &newer).unwrap();
    assert!(
        place
            .command("export s --out export")
            .fails()
            .contains("export/2, from a newer release")
    );
    assert!(
        tapsight(place.path(), "predict menu export")
            .fails()
            .contains("export/2, from a newer release")
    );
    assert_eq!(std::fs::read_to_string(&manifest).unwrap(), newer);

    std::fs::create_dir(place.path().join("model")).unwrap();
    std::fs::write(
        place.path().join("model/menu-card.json"),
        r#"{"format":"model/2"}"#,
    )
    .unwrap();
    for line in [
        "predict menu study.toml --model model",
        "train menu export/data --out model",
    ] {
        std::fs::remove_file(
            place
                .path()
                .join("export/data/study-s_table-answers_data.csv"),
        )
        .ok();
        std::fs::remove_file(
            place
                .path()
                .join("export/data/study-s_table-participants_data.csv"),
        )
        .ok();
        assert!(
            tapsight(place.path(), line)
                .fails()
                .contains("model/2, from a newer release"),
            "{line}"
        );
    }

    place.sql("INSERT INTO store_format VALUES (5)").await;
    let file = || std::fs::read(place.path().join("tapsight-data/tapsight.db")).ok();
    let before = file();
    for line in [
        "serve --listen 127.0.0.1:0",
        "study add study.toml",
        "backup b.db",
    ] {
        assert!(
            place
                .command(line)
                .fails()
                .contains("store/5, from a newer release"),
            "{line}"
        );
    }
    assert_eq!(file(), before);
}

#[tokio::test]
async fn a_server_told_to_stop_finishes_the_upload_in_flight() {
    let mut server = Server::with_study(SHORT_MENU).await;
    let page = Page::new(&server.url, "s").await;
    let body = serde_json::to_string(&page.upload(&page.batches)).unwrap();
    let address = server.url.replace("http://", "");
    let mut stream = tokio::net::TcpStream::connect(&address).await.unwrap();
    let head = format!(
        "POST /api/events HTTP/1.1\r\nhost: x\r\nexpect: 100-continue\r\ncontent-length: \
         {}\r\n\r\n",
        body.len()
    );
    stream.write_all(head.as_bytes()).await.unwrap();
    stream.read_exact(&mut [0; 25]).await.unwrap();
    Command::new("kill")
        .args(["-TERM", &server.process.id().to_string()])
        .ok();
    until("the port to close", async || {
        std::net::TcpStream::connect(&address).err()
    })
    .await;

    let mut answer = String::new();
    stream.write_all(body.as_bytes()).await.unwrap();
    stream.read_to_string(&mut answer).await.unwrap();
    assert!(
        answer.starts_with("HTTP/1.1 200") && server.process.wait().unwrap().success(),
        "{answer}"
    );
    assert_eq!(server.sessions("s")[0]["status"], "complete");
}
