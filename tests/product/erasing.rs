//! Deletions, withdrawals and interrupted commands leave no data behind.

use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;

use reqwest::Method;
use serde_json::Value;
use sqlx::{Connection, Executor};
use tapsight_study::kinds::editing::event::EditingEvent;
use tapsight_study::kinds::menu::event::MenuEvent;
use tapsight_study::session::event::Event;

use crate::support::api::{PHONE, Page, research};
use crate::support::server::{Place, Server};
use crate::support::*;

/// Opens a page that has its participant's ID planted in the events of every trial, so that a test
/// can search files for it.
async fn signed_page(server: &Server, id: &str) -> Page {
    let mut page = Page::of(&server.url, "s", id, PHONE).await;
    for timed in page
        .events()
        .filter(|timed| matches!(timed.event, Event::Menu(MenuEvent::StartPlaced { .. })))
    {
        timed.event = Event::Editing(EditingEvent::Action {
            name: format!("said-by-{id}"),
        });
    }
    page
}

#[tokio::test]
async fn deleted_participants_are_gone_from_the_files_however_their_rows_lay_among_others() {
    let server = Server::with_study(SHORT_MENU).await;
    let ids = Vec::from_iter((0..24).map(|number| format!("person-{number}-id")));
    let mut pages = Vec::new();
    for id in &ids {
        pages.push(signed_page(&server, id).await);
    }
    for step in 0..pages[0].batches.len() {
        for page in &pages {
            page.send(&page.batches[step..=step]).await.unwrap();
        }
    }
    // PostgreSQL runs ANALYZE by itself now and then, and keeps samples of the values that it
    // reads.
    if server.database_url.is_some() {
        server.sql("ANALYZE").await;
    }
    assert!(any_file_holds(
        &server.export("s").folder,
        "said-by-person-0-id"
    ));
    for (id, page) in ids.iter().zip(&pages).step_by(2) {
        assert!(server.holds(&format!("said-by-{id}")).await);
        server.command(&format!("session delete s {id}")).ok();
        assert!(!server.holds(id).await, "{id}");
        assert!(page.send(&page.batches).await.is_err());
    }
    let export = server.export("s");
    assert!(!any_file_holds(&export.folder, &pages[0].ticket.session));
    assert!(export.table("trials").len() == 12 * 8 && pages[1].finish().await.is_ok());
}

#[tokio::test]
async fn a_withdrawal_erases_the_events_from_the_store_and_from_new_backups_and_still_counts() {
    let server = Server::with_study(SHORT_MENU).await;
    let mut page = signed_page(&server, "leaver").await;
    page.send(&page.batches[..3]).await.unwrap();
    assert!(server.holds("said-by-leaver").await);
    page.batches[3].events.push(Event::Withdrew.at(9e4));
    // The second upload stands for one that was still in flight when the person withdrew.
    for _ in 0..2 {
        page.send(&page.batches[..4]).await.unwrap();
        until("the erasing", async || {
            (!server.holds("said-by-leaver").await).then_some(())
        })
        .await;
    }
    std::fs::create_dir(server.path().join("backups")).unwrap();
    server.command("backup backups/new.db").ok();
    assert!(!any_file_holds(
        &server.path().join("backups"),
        "said-by-leaver"
    ));
    assert_eq!(
        column(&server.export("s").table("participants"), "status"),
        ["withdrawn"]
    );
    assert_eq!(column(&server.payments("s"), "participant_id"), ["leaver"]);
}

/// Writing little lets a deletion work on a nearly full disk. Only SQLite is measured, because with
/// PostgreSQL another process does the writing.
#[tokio::test]
async fn on_sqlite_a_deletion_writes_in_proportion_to_the_session_and_not_to_the_store() {
    let place = Place {
        folder: tempfile::tempdir().unwrap(),
        database_url: None,
    };
    let mut server = Server::at(Arc::new(place));
    server
        .command(&format!(
            "simulate menu --url {} --participants 150",
            server.url
        ))
        .ok();
    let session = server
        .sessions("menu")
        .remove(75)
        .remove("session")
        .unwrap();
    server.kill();
    server.sql("PRAGMA wal_checkpoint(TRUNCATE)").await;
    server.restart();
    let written = || {
        let counts = read(format!("/proc/{}/io", server.process.id()));
        counts
            .lines()
            .find_map(|line| line.strip_prefix("wchar: ")?.parse::<u64>().ok())
            .unwrap()
    };
    let before = written();
    research::<()>(
        &server,
        Method::DELETE,
        &format!("sessions/{session}"),
        Value::Null,
    )
    .await
    .unwrap();
    let store_bytes = server
        .path()
        .join("tapsight-data/tapsight.db")
        .metadata()
        .unwrap()
        .len();
    assert!(
        written() - before < store_bytes / 8,
        "{} of {store_bytes} bytes",
        written() - before
    );
}

#[tokio::test]
async fn a_long_read_holds_up_no_upload_and_the_files_are_cleared_when_it_ends() {
    let server = Server::with_study(SHORT_MENU).await;
    signed_page(&server, "leaver").await.complete().await;
    let mut reader = server.connect().await;
    let begin = if server.database_url.is_some() {
        "BEGIN ISOLATION LEVEL REPEATABLE READ"
    } else {
        "BEGIN"
    };
    for statement in [begin, "SELECT COUNT(*) FROM runs"] {
        reader.execute(statement).await.unwrap();
    }
    let mut deletion = server
        .command("session delete s leaver")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while deletion.try_wait().unwrap().is_none() {
        Page::new(&server.url, "s").await.complete().await;
        pause(300).await;
    }
    let message = String::from_utf8(deletion.wait_with_output().unwrap().stderr).unwrap();
    assert!(
        message.contains("files hold it until") && message.contains("a long read"),
        "{message}"
    );

    reader.close().await.unwrap();
    until("the clearing", async || {
        (!server.holds("leaver").await).then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_withdrawal_that_fails_halfway_is_not_acknowledged_until_it_is_erased() {
    let server = Server::with_study(SHORT_MENU).await;
    let mut page = signed_page(&server, "leaver").await;
    page.batches[3].events.push(Event::Withdrew.at(9e4));
    server
        .sql("ALTER TABLE files_to_clear RENAME TO out_of_reach")
        .await;
    for _ in 0..2 {
        assert!(page.send(&page.batches[..4]).await.is_err());
    }
    server
        .sql("ALTER TABLE out_of_reach RENAME TO files_to_clear")
        .await;
    page.send(&page.batches[..4]).await.unwrap();
    until("the erasing", async || {
        (!server.holds("said-by-leaver").await).then_some(())
    })
    .await;
}

fn files_below(folder: &Path) -> usize {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .count()
}

/// Kills the command as soon as it has started writing a file in its scratch folder, and waits for
/// that folder to be removed.
async fn interrupt(place: &Place, line: &str) {
    let unfinished = || {
        let entries = walkdir::WalkDir::new(place.path()).into_iter().flatten();
        entries
            .map(|entry| entry.into_path())
            .find(|path| path.to_string_lossy().contains("tapsight-unfinished-"))
    };
    let mut process = place
        .command(line)
        .env("TMPDIR", place.path())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while unfinished().is_none_or(|folder| files_below(&folder) == 0) {
        assert!(
            process.try_wait().unwrap().is_none(),
            "{line} ended too soon"
        );
    }
    process.kill().and_then(|()| process.wait()).unwrap();
    until("the unfinished files to go", async || {
        unfinished().is_none().then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_killed_export_backup_or_restore_leaves_no_copy() {
    let server = Server::start().await;
    server
        .command(&format!(
            "simulate menu --url {} --participants 150",
            server.url
        ))
        .ok();
    let files = files_below(server.path());
    interrupt(&server, "export menu --include-simulated --out export").await;
    interrupt(&server, "backup all.db").await;
    assert_eq!(files_below(server.path()), files);

    server.command("backup all.db").ok();
    let place = Arc::new(Place::new().await);
    std::fs::rename(server.path().join("all.db"), place.path().join("all.db")).unwrap();
    interrupt(&place, "restore all.db").await;
    assert_eq!(files_below(place.path()), 1);
    place.command("restore all.db").ok();
    assert_eq!(Server::at(place).sessions("menu").len(), 150);
}

#[tokio::test]
async fn a_participant_is_deleted_by_their_id_in_any_letter_case() {
    let server = Server::with_study(SHORT_MENU).await;
    signed_page(&server, "Zoë").await.complete().await;
    server.command("session delete s ZOË").ok();
    assert!(!server.holds("Zoë").await);
}
