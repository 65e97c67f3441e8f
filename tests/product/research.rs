//! The researcher's API, on the real store.

use reqwest::Method;
use serde_json::{Value, json};
use tapsight_data::group::Group;
use tapsight_study::api::problem::Reason;
use tapsight_study::api::research::{Job, StudyDetail, Training};
use tapsight_study::kinds::Measure;
use tapsight_study::kinds::menu::MenuMeasure;

use crate::support::api::{self, DESKTOP, Page, all_figures, consent, research};
use crate::support::server::{self, Server};
use crate::support::*;

async fn trained(server: &Server) -> Training {
    research::<()>(server, Method::POST, "studies/s/training", Value::Null)
        .await
        .unwrap();
    let ended = async || {
        Some(
            research::<Training>(server, Method::GET, "studies/s/training", Value::Null)
                .await
                .unwrap(),
        )
        .filter(|it| !matches!(it.job, Some(Job::Running(_))))
    };
    until("training", ended).await
}

#[tokio::test]
async fn simulated_pilot_and_excluded_sessions_stay_out_of_counts_figures_and_training() {
    let server = Server::with_study(&format!("{SHORT_MENU}target = 3")).await;
    server
        .command(&format!("simulate s --url {} --participants 3", server.url))
        .ok();
    let pilot: String = research(&server, Method::POST, "studies/s/pilot", Value::Null)
        .await
        .unwrap();
    Page::open(&server.url, "s", &consent(pilot.split('=').nth(1)))
        .await
        .unwrap()
        .complete()
        .await;
    assert!(
        matches!(trained(&server).await.job, Some(Job::Failed(message)) if message.contains("there are 0"))
    );
    for id in ["P1", "P2", "P3"] {
        Page::open(&server.url, "s", &consent(Some(id)))
            .await
            .unwrap()
            .complete()
            .await;
    }
    assert_eq!(
        Page::open(&server.url, "s", &consent(None))
            .await
            .err()
            .unwrap()
            .reason,
        Reason::Full
    );
    server
        .command("session exclude s P2 --reason Distracted")
        .ok();
    Page::new(&server.url, "s").await;

    let figures = all_figures(&server).await;
    let detail: StudyDetail = research(&server, Method::GET, "studies/s", Value::Null)
        .await
        .unwrap();
    assert_eq!(
        (
            detail.census.simulated,
            detail.census.pilots,
            detail.census.excluded,
            detail.overview.tallies[0].finished,
            figures.people
        ),
        (3, 1, 1, 2, 2)
    );
    server.command("export s --out data").ok();
    let predicted = rows(&tapsight(server.path(), "predict menu data").ok());
    for (name, is_predicted) in [("time_ms", false), ("predicted_ms", true)] {
        let of_person = |rows: &[Row]| {
            let times = Vec::from_iter(
                rows.iter()
                    .filter(|row| row["block"] == "2" && row["correct"] == "1")
                    .map(|row| number(row, name)),
            );
            times.iter().sum::<f64>() / times.len() as f64
        };
        let expected = predicted
            .chunk_by(|a, b| a["participant"] == b["participant"])
            .map(of_person)
            .sum::<f64>()
            / 2.0;
        let series = figures
            .series
            .iter()
            .find(|it| {
                it.measure == Measure::Menu(MenuMeasure::TimeByBlock)
                    && it.predicted == is_predicted
            })
            .unwrap();
        assert!(
            (f64::from(series.means[1].unwrap().value) - expected).abs() < 0.1,
            "{series:?} {expected}"
        );
    }
    let people = rows(
        &std::fs::read_to_string(
            server
                .path()
                .join("data/data/study-s_table-participants_data.csv"),
        )
        .unwrap(),
    );
    assert_eq!(
        column(&people, "left_out"),
        [
            "The researcher was trying the study out.",
            "",
            "Distracted",
            "",
            ""
        ]
    );

    server
        .command("export s --out with-pilots --include-simulated")
        .ok();
    let read =
        |name: &str| std::fs::read_to_string(server.path().join("with-pilots").join(name)).unwrap();
    let trials = read("data/study-s_table-trials_data.csv");
    let sequences = tapsight_data::table::read(&trials, tapsight_data::table::Times::Required)
        .unwrap()
        .sequences;
    assert_eq!(
        sequences
            .iter()
            .filter(|sequence| !sequence.simulated)
            .count(),
        2
    );
    assert!(read("dataset_description.json").contains("1 of them are the researcher's pilots"));

    let model = trained(&server).await.models.remove(0);
    assert_eq!(
        model.card.sources.last().map(|source| (
            source.name.as_str(),
            source.people,
            source.simulated
        )),
        Some(("s", 2, false))
    );
    let card = async || {
        api::client()
            .get(format!(
                "{}/studio/published/{}/menu-card.json",
                server.url, model.id
            ))
            .send()
            .await
            .unwrap()
    };
    assert_eq!(card().await.status(), 404);
    research::<()>(
        &server,
        Method::POST,
        "publication",
        json!({ "kind": "menu", "model": model.id }),
    )
    .await
    .unwrap();
    let text = card().await.text().await.unwrap();
    assert!(
        text.contains("model/1")
            && server
                .sessions("s")
                .iter()
                .all(|it| !text.contains(&it["session"]))
            && !text.contains("P1")
    );
    server.command("backup all.db").ok();
    let restored = std::sync::Arc::new(server::Place::new().await);
    restored
        .command("restore")
        .arg(server.path().join("all.db"))
        .ok();
    let restored = Server::at(restored);
    assert!(
        research::<Training>(&restored, Method::GET, "studies/s/training", Value::Null)
            .await
            .unwrap()
            .models[0]
            .published
    );
    assert_eq!(restored.sessions("s"), server.sessions("s"));

    // P2 was excluded, so the model has lost only P1.
    for id in ["P2", "P1"] {
        restored.command(&format!("session delete s {id}")).ok();
    }
    let detail: StudyDetail = research(&restored, Method::GET, "studies/s", Value::Null)
        .await
        .unwrap();
    assert_eq!(detail.lost_from_published_model, 1);
}

#[tokio::test]
async fn two_deletions_of_one_session_free_one_place() {
    let server = Server::with_study(SHORT_MENU).await;
    let path = format!(
        "sessions/{}",
        Page::new(&server.url, "s").await.ticket.session
    );
    let delete = || research::<()>(&server, Method::DELETE, &path, Value::Null);
    let (first, second) = tokio::join!(delete(), delete());
    assert!(first.is_ok() || second.is_ok());
    assert!(Page::open(&server.url, "s", &consent(None)).await.is_ok());
}

#[tokio::test]
async fn an_editing_study_with_gaze_trains_the_attention_model() {
    // With one layout, the spot that both people stare at shows them the same thing.
    let study = "kind = 'editing'\nrounds = 1\ntasks_per_round = [1]\nlayouts = 1";
    let server = Server::with_study(study).await;
    for id in ["P1", "P2"] {
        Page::of(&server.url, "s", id, DESKTOP)
            .await
            .complete()
            .await;
    }
    assert!(
        matches!(trained(&server).await.job, Some(Job::Failed(message)) if message.contains("eye tracker's file"))
    );
    for (index, recording) in server.export("s").recordings().iter().enumerate() {
        let fixations = (0..recording.duration_ms as usize)
            .step_by(300)
            .map(|t_ms| format!("{t_ms},250,{},90\n", 100 + index));
        std::fs::write(
            server.path().join("gaze.csv"),
            "start_ms,duration_ms,x,y\n".to_string() + &fixations.collect::<String>(),
        )
        .unwrap();
        server
            .command(&format!(
                "session attach s {} gaze.csv --offset-ms 0",
                recording.participant
            ))
            .ok();
    }
    let card = trained(&server).await.models.remove(0).card;
    let online = card
        .scores
        .iter()
        .find(|score| score.measure == "NSS, online")
        .unwrap();
    assert!(
        online.baselines[0].0 == "shipped model" && online.model > online.baselines[0].1 + 1.0,
        "{online:?}"
    );
    assert!(
        card.layouts
            .iter()
            .any(|groups| groups.contains(&Group::Content) && groups.contains(&Group::Finish))
    );
}

#[tokio::test]
async fn a_revision_never_replaces_one_that_its_author_has_not_seen_and_a_download_needs_its_own_key()
 {
    let server = Server::with_study(SHORT_MENU).await;
    let add = async |blocks: u32, revises: Value| {
        research::<String>(
            &server,
            Method::POST,
            "studies",
            json!({ "file": format!("name = 's'\nkind = 'menu'\nblocks = {blocks}"), "revises": revises }),
        )
        .await
    };
    assert_eq!(add(3, Value::Null).await.unwrap_err().reason, Reason::InUse);
    assert_eq!(add(3, json!(1)).await.unwrap(), "s");
    assert_eq!(add(4, json!(1)).await.unwrap_err().reason, Reason::Revised);
    assert!(
        add(0, json!(2))
            .await
            .unwrap_err()
            .message
            .starts_with("line 3: blocks")
    );

    let address: String = research(
        &server,
        Method::POST,
        "studies/s/downloads/data",
        Value::Null,
    )
    .await
    .unwrap();
    for (tried, status) in [
        (address.clone(), 200),
        (address.replace("/data?", "/payments?"), 401),
        (address.replace("/s/", "/menu/"), 401),
        (address.replace("until=1", "until=2"), 401),
    ] {
        assert_eq!(
            api::client()
                .get(format!("{}{tried}", server.url))
                .send()
                .await
                .unwrap()
                .status(),
            status,
            "{tried}"
        );
    }
}
