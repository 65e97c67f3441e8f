//! Recruiters, quotas and withdrawal.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use tapsight_study::api::participant::Open;
use tapsight_study::api::problem::Reason;

use crate::support::api::{Page, consent};
use crate::support::browser::Browser;
use crate::support::proxy::Proxy;
use crate::support::server::Server;
use crate::support::*;

const RETURN: &str = "[data-action=return]";

#[tokio::test]
async fn each_recruiter_gets_its_people_back_and_their_ids_stay_out_of_exports() {
    let server = Server::start().await;
    let phone = Browser::phone().await;
    // The mock recruiter only records the requests that it gets.
    let recruiter = Proxy::start(&server.url).await;
    let site = &recruiter.url;
    let tiny = SHORT_MENU.replace("blocks = 2", "blocks = 1");
    server.add(
        "prolific",
        &format!(
            "{tiny}[recruiter]\nservice = 'prolific'\ncompletion_code = 'C0DE'\nno_consent_code = \
             'NOPE'"
        ),
    );
    server.add(
        "connect",
        &format!("{tiny}[recruiter]\nservice = 'connect'\ncompletion_url = '{site}/connect/done'"),
    );
    let credit = format!(
        "{site}/webstudy_credit.aspx?experiment_id=1&credit_token=T0KEN&\
         survey_code={{participant}}"
    );
    server.add(
        "sona",
        &format!("{tiny}[recruiter]\nservice = 'sona'\ncompletion_url = '{credit}'"),
    );
    let address = async || {
        until("a way back", async || {
            phone
                .eval::<Option<String>>(&format!("$('{RETURN}')?.href"))
                .await
        })
        .await
    };

    phone.go(&server.link("prolific")).await;
    assert_eq!(phone.screen().await, "blocked");
    phone
        .go(&server
            .link("prolific?PROLIFIC_PID=worker771&STUDY_ID=s&SESSION_ID=submission771&return=http://127.0.0.1:1/"))
        .await;
    phone.leave_by("[data-action=decline]").await;
    assert_eq!(
        address().await,
        "https://app.prolific.com/submissions/complete?cc=NOPE"
    );
    phone.screenshot("phone-declined").await;
    phone.reload().await;
    assert_eq!(phone.finish().await, "C0DE");
    assert_eq!(
        address().await,
        "https://app.prolific.com/submissions/complete?cc=C0DE"
    );

    for (link, back) in [
        (
            "connect?participantId=worker772&assignmentId=submission772&projectId=p",
            format!("{site}/connect/done"),
        ),
        (
            "sona?survey_code=worker773",
            credit.replace("{participant}", "worker773"),
        ),
    ] {
        phone.go(&server.link(link)).await;
        phone.work().await;
        phone.wait_for("done").await;
        // With SONA, the page returns to the recruiter without a button being pressed.
        if link.starts_with("connect") {
            phone.press(RETURN).await;
        } else {
            assert!(phone.text("main").await.contains("gives you your credit"));
            phone.screenshot("phone-sona").await;
        }
        phone.wait(&format!("location.href == '{back}'")).await;
    }
    assert!(
        recruiter
            .exchanges()
            .iter()
            .any(|exchange| exchange.path == "/webstudy_credit.aspx")
    );
    for study in ["prolific", "connect", "sona"] {
        assert!(
            server
                .command(&format!("session payments {study}"))
                .ok()
                .contains("worker77")
        );
        assert!(
            ["worker77", "submission77", "T0KEN", "C0DE", site]
                .iter()
                .all(|secret| !any_file_holds(&server.export(study).folder, secret))
        );
    }
}

#[tokio::test]
async fn a_participant_can_withdraw_which_frees_their_place() {
    let server = Server::with_study(&format!("{SHORT_MENU}target = 1")).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s?participant=a")).await;
    phone.trials(3).await;
    assert_eq!(
        Page::open(&server.url, "s", &consent(None))
            .await
            .err()
            .unwrap()
            .reason,
        Reason::Full
    );
    phone.withdraw().await;
    phone.wait_for("withdrawn").await;
    phone.reload().await;
    phone.wait_for("withdrawn").await;
    let export = server.export("s");
    assert!(export.table("trials").is_empty() && !export.folder.join("events").exists());
    assert_eq!(
        column(&export.table("participants"), "status"),
        ["withdrawn"]
    );

    Page::new(&server.url, "s").await.complete().await;
    phone.go(&server.link("s?participant=b")).await;
    assert!(phone.screen().await == "blocked" && phone.text("main").await.contains("is full"));
    server.command("study close s").ok();
    phone.reload().await;
    assert!(phone.screen().await == "blocked" && phone.text("main").await.contains("is closed"));
}

#[tokio::test]
async fn r8_every_length_reaches_its_target_despite_dropouts_and_crowds() {
    let server =
        Server::with_study(&(SHORT_MENU.replace("[4]", "[2, 3, 4]") + "target = 30")).await;
    server
        .command(&format!(
            "simulate s --url {} --participants 10",
            server.url
        ))
        .ok();
    let finished = || -> BTreeMap<String, String> {
        let conditions = rows(&server.command("study list").ok())
            .into_iter()
            .filter(|row| row["study"] == "s");
        conditions
            .map(|row| (row["condition"].clone(), row["finished"].clone()))
            .collect()
    };
    let mut dropouts = Vec::new();
    let mut longest = 0;
    while finished().values().any(|count| count != "30") {
        let requests: Vec<_> = (0..50).map(|_| consent(None)).collect();
        for arrival in join_all(
            requests
                .iter()
                .map(|request| Page::open(&server.url, "s", request)),
        )
        .await
        {
            match arrival {
                Ok(page)
                    if page.opened.plan.menu_plan().unwrap().menus[0]
                        .menu
                        .items
                        .len()
                        == 4 =>
                {
                    longest += 1;
                    if longest % 5 < 2 {
                        dropouts.push(page)
                    } else {
                        drop(page.complete().await)
                    }
                }
                Ok(page) => drop(page.complete().await),
                Err(problem) => assert_eq!(problem.reason, Reason::Full),
            }
        }
        // Half an hour passes.
        server
            .sql("UPDATE sessions SET seen_ms = seen_ms - 1801000")
            .await;
        assert!(longest < 100, "{:?}", finished());
    }
    assert_eq!(
        Page::open(&server.url, "s", &consent(None))
            .await
            .err()
            .unwrap()
            .reason,
        Reason::Full
    );
    assert!(
        dropouts.len() >= 19 && dropouts[0].complete().await.code.is_some(),
        "a late finisher gets a code"
    );
    assert_eq!(finished()["unordered-4"], "31");
}

#[tokio::test]
async fn a_session_keeps_the_design_that_it_began_under_and_gets_the_corrected_code() {
    let server =
        Server::with_study(&format!("{SHORT_MENU}[recruiter]\ncompletion_code = 'OLD'")).await;
    let early = Page::new(&server.url, "s").await;
    server.add(
        "s",
        &(SHORT_MENU.replace("[4]", "[5]") + "[recruiter]\ncompletion_code = 'NEW'"),
    );
    let agreed_to_the_old_text = Page::open(&server.url, "s", &consent(None)).await;
    assert_eq!(
        agreed_to_the_old_text.err().unwrap().reason,
        Reason::Revised
    );
    let late = Page::open(
        &server.url,
        "s",
        &Open {
            consent: Some(2),
            ..consent(None)
        },
    )
    .await
    .unwrap();
    assert_eq!(
        [
            early.complete().await.code.unwrap(),
            late.complete().await.code.unwrap()
        ],
        ["NEW", "NEW"]
    );
    let export = server.export("s");
    assert_eq!(
        (
            column(&export.table("participants"), "revision"),
            export.table("trials").len()
        ),
        (vec!["1", "2"], 18)
    );
    assert!(export.folder.join("study/revision-1.json").exists());
}
