//! The command line, apart from the models.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;

use crate::support::api;
use crate::support::server::{Place, Server};
use crate::support::*;

#[tokio::test]
async fn a_new_server_prints_its_links_and_each_answers() {
    let server = Server::start().await;
    let links: Vec<&str> = server
        .links
        .lines()
        .map(|line| line.split_once(": ").unwrap().1)
        .collect();
    assert_eq!(
        links,
        ["/studio/attention", "/s/editing", "/s/menu"].map(|path| format!("{}{path}", server.url))
    );
    for (path, status) in [
        ("/studio/attention", 200),
        ("/s/editing", 200),
        ("/s/menu", 200),
        ("/healthz", 200),
        ("/s/none", 404),
    ] {
        assert_eq!(
            api::client()
                .get(format!("{}{path}", server.url))
                .send()
                .await
                .unwrap()
                .status(),
            status,
            "{path}"
        );
    }
    let taken = server
        .command(&format!("--listen {}", server.url.replace("http://", "")))
        .fails();
    assert!(taken.contains("choose another with --listen"), "{taken}");
}

#[test]
fn the_token_is_made_once_and_only_its_owner_can_read_it() {
    let folder = tempfile::tempdir().unwrap();
    let token = || {
        tapsight(folder.path(), "token")
            .env_remove("TAPSIGHT_TOKEN")
            .ok()
    };
    assert!(token().len() > 32 && token() == token());
    assert_eq!(
        folder
            .path()
            .join("tapsight-data/token")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
    assert_eq!(tapsight(folder.path(), "token").ok().trim(), TOKEN);
}

#[tokio::test]
async fn the_executable_and_the_studio_carry_the_notices() {
    let server = Server::start().await;
    let notices = read(root().join("NOTICES.txt"));
    assert!(
        ["MiniLM", "Lucide"]
            .iter()
            .all(|name| notices.contains(name))
    );
    assert_eq!(tapsight(server.path(), "notices").ok(), notices);
    let served = api::client()
        .get(format!("{}/studio/NOTICES.txt", server.url))
        .send()
        .await
        .unwrap();
    assert_eq!(served.text().await.unwrap(), notices);
}

#[tokio::test]
async fn bad_input_gets_one_message_that_names_the_file_the_place_and_the_cause() {
    let place = Place::new().await;
    place.add("s", SHORT_MENU);
    let fails = |name: &str, text: &str, line: &str| {
        std::fs::write(place.path().join(name), text).unwrap();
        if line.starts_with("study") {
            place.command(line)
        } else {
            tapsight(place.path(), line)
        }
        .fails()
    };
    let table = "participant,trial,organisation,input,menu_length,target_position,time_ms\np,1,\
                 semantic,mouse,8,9,900\n";
    for (message, expected) in [
        (
            fails(
                "a.toml",
                "name = 'a'\nkind = 'menu'\nblocks = 0",
                "study add a.toml",
            ),
            "a.toml: line 3: blocks: expected 1 to 1000, found 0",
        ),
        (
            fails("b.toml", "name = 's'\nkind = 'menu'", "study add b.toml"),
            "b.toml: the study s exists",
        ),
        (
            fails("t.csv", table, "predict menu t.csv"),
            "t.csv: line 2: target_position is 9, but the menu has 8 items",
        ),
        (
            fails("u.csv", "Open,1\nSave,many\nQuit,2\n", "predict menu u.csv"),
            "u.csv: line 2",
        ),
        (
            fails(
                "r.json",
                "{\"format\": \"recording/1\"}",
                "predict attention r.json --mode static --out x",
            ),
            "r.json: not a valid recording file: missing field `id` at line 1",
        ),
        (
            place.command("export none --out x").fails(),
            "there is no study \"none\"; the store has editing, menu, s",
        ),
        (
            tapsight(place.path(), "export s --out x --data elsewhere").fails(),
            "elsewhere holds no store",
        ),
    ] {
        assert!(message.contains(expected), "{message}");
    }
}

#[tokio::test]
async fn simulated_sessions_are_marked_and_count_nowhere_unless_asked_for() {
    let server = Server::with_study(&format!("{SHORT_MENU}target = 1")).await;
    let simulate = |study: &str| {
        server.command(&format!(
            "simulate {study} --url {} --participants 3 --seed 5",
            server.url
        ))
    };
    assert!(
        simulate("s")
            .env("TAPSIGHT_TOKEN", "wrong")
            .fails()
            .contains("researcher's token")
    );
    assert!(
        simulate("s")
            .ok()
            .starts_with("3 simulated sessions finished")
    );
    assert!(
        server
            .command("export s --out real")
            .both()
            .1
            .contains("3 simulated sessions are left out")
    );
    assert!(
        rows(
            &std::fs::read_to_string(
                server
                    .path()
                    .join("real/data/study-s_table-trials_data.csv")
            )
            .unwrap()
        )
        .is_empty()
    );
    assert!(rows(&server.command("session payments s").ok()).is_empty());
    assert!(
        tapsight(server.path(), "train menu real --out model")
            .fails()
            .contains("no correct, usable trial")
    );
    assert_eq!(
        column(&server.export("s").table("trials"), "simulated"),
        ["1"; 24]
    );
    api::Page::new(&server.url, "s").await;

    simulate("editing").ok();
    let recordings = server.export("editing").recordings();
    assert!(
        recordings.len() >= 54
            && recordings
                .iter()
                .all(|recording| recording.simulated && !recording.mouse.is_empty())
    );
}

#[tokio::test]
async fn an_export_keeps_the_rules_of_psych_ds_and_never_overwrites_a_persons_work() {
    let server = Server::start().await;
    server.add("short-menu", "kind = 'menu'\nlengths = [8]\nblocks = 2");
    api::Page::new(&server.url, "short-menu")
        .await
        .complete()
        .await;
    let export = server.export("short-menu");
    let description: serde_json::Value = serde_json::from_slice(
        &std::fs::read(export.folder.join("dataset_description.json")).unwrap(),
    )
    .unwrap();
    let described = description["variableMeasured"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap().to_string());
    let columns = ["trials", "participants", "answers"]
        .into_iter()
        .flat_map(|table| export.table(table).remove(0).into_keys());
    assert_eq!(described.collect::<BTreeSet<_>>(), columns.collect());
    assert!(
        description["@type"] == "Dataset"
            && export
                .path("trials")
                .ends_with("data/study-shortmenu_table-trials_data.csv")
    );

    std::fs::write(export.folder.join("data/notes.txt"), "mine").unwrap();
    server.export("short-menu");
    std::fs::write(export.path("answers"), "edited").unwrap();
    assert!(
        server
            .command("export short-menu --out export")
            .fails()
            .contains("table-answers_data.csv: an export did not leave this file so")
    );
    assert_eq!(
        [export.folder.join("data/notes.txt"), export.path("answers")]
            .map(|file| std::fs::read_to_string(file).unwrap()),
        ["mine", "edited"]
    );
}
