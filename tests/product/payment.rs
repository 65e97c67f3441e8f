//! Each person gets one code for one piece of work, and the payment list shows that code.

use std::sync::Arc;

use reqwest::Method;
use serde_json::Value;
use tapsight_study::api::participant::Open;
use tapsight_study::api::problem::Reason;
use tapsight_study::session::recruiter::Identity;

use crate::support::api::{PHONE, Page, consent, research};
use crate::support::browser::Browser;
use crate::support::server::Server;
use crate::support::*;

const PROLIFIC: &str = "[recruiter]\nservice = 'prolific'\ncompletion_code = 'PAID'";

#[tokio::test]
async fn the_list_has_the_code_that_each_person_saw_and_opens_in_excel() {
    let with_code = |code: &str| format!("{SHORT_MENU}[recruiter]\ncompletion_code = '{code}'");
    let server = Server::with_study(&with_code("TYPO")).await;
    let early = Page::of(&server.url, "s", "Zoë", PHONE).await;
    let late = Page::of(&server.url, "s", "P02", PHONE).await;
    Page::of(&server.url, "s", "P03", PHONE).await;
    for same_person in ["p03", "ZOË"] {
        assert_eq!(
            Page::open(&server.url, "s", &consent(Some(same_person)))
                .await
                .err()
                .unwrap()
                .reason,
            Reason::InUse
        );
    }

    early.complete().await;
    server.add("s", &with_code("RIGHT"));
    let shown =
        [early.finish().await.unwrap(), late.complete().await].map(|exit| exit.code.unwrap());
    assert_eq!(shown, ["TYPO", "RIGHT"]);
    assert_eq!(column(&server.payments("s"), "code"), ["TYPO", "RIGHT", ""]);
    assert!(
        server
            .command("session payments s")
            .ok()
            .starts_with('\u{feff}')
    );

    server.write("empty.toml", format!("name = 'e'\n{}", with_code("")));
    let refusal = server.command("study add empty.toml").fails();
    assert!(refusal.contains("completion_code"), "{refusal}");
}

#[tokio::test]
async fn a_second_submission_gets_no_code_for_the_first_ones_work() {
    let server = Server::with_study(&format!("{SHORT_MENU}{PROLIFIC}")).await;
    let phone = Browser::phone().await;
    let link =
        |submission: &str| server.link(&format!("s?PROLIFIC_PID=w1&SESSION_ID={submission:0>24}"));
    phone.go(&link("1")).await;
    phone.trials(2).await;
    // Someone who has returned an unfinished submission continues the session under a new one.
    phone.go(&link("2")).await;
    assert_eq!(phone.finish().await, "PAID");
    assert_eq!(
        server.payments("s")[0]["submission_id"],
        format!("{:0>24}", "2")
    );

    phone.go(&link("3")).await;
    assert_eq!(phone.screen().await, "blocked");
    let text = phone.text("main").await;
    assert!(
        text.contains("only once")
            && text.contains("return your submission")
            && !text.contains("PAID"),
        "{text}"
    );
    phone.screenshot("phone-second-submission").await;
    let identity = Identity {
        participant: Some("w1".into()),
        submission: Some("4".repeat(24)),
    };
    let in_another_browser = Page::open(
        &server.url,
        "s",
        &Open {
            identity,
            ..consent(None)
        },
    )
    .await;
    assert_eq!(in_another_browser.err().unwrap().reason, Reason::TakenPart);
}

#[tokio::test]
async fn withdrawn_full_and_closed_pages_say_what_to_do_about_the_recruiter() {
    let server = Server::with_study(&format!("{SHORT_MENU}target = 1\n{PROLIFIC}")).await;
    let phone = Browser::phone().await;
    let advises = async |title: &str| {
        phone.says("main", title).await;
        assert!(
            phone
                .text("[data-advice]")
                .await
                .contains("return your submission")
        );
    };
    phone.go(&server.link("s?PROLIFIC_PID=w1")).await;
    phone.trial().await;
    phone.withdraw().await;
    advises("You have withdrawn").await;

    let identity = Identity {
        participant: Some("w2".into()),
        submission: None,
    };
    Page::open(
        &server.url,
        "s",
        &Open {
            identity,
            ..consent(None)
        },
    )
    .await
    .unwrap();
    phone.go(&server.link("s/?PROLIFIC_PID=w3")).await;
    advises("is full").await;
    phone.screenshot("phone-full").await;
    server.command("study close s").ok();
    phone.reload().await;
    advises("is closed").await;

    phone.go(&server.link("s/more")).await;
    assert_eq!(phone.text("h1").await, "This link does not work");
    phone.screenshot("phone-not-found").await;
}

#[tokio::test]
async fn a_pilot_link_from_before_a_change_of_token_makes_no_participant() {
    let server = Server::with_study(SHORT_MENU).await;
    let link: String = research(&server, Method::POST, "studies/s/pilot", Value::Null)
        .await
        .unwrap();
    let mut command = server.command("serve --listen 127.0.0.1:0");
    command.env("TAPSIGHT_TOKEN", "another-token-0123456789");
    let changed = Server::spawn(command, Arc::clone(&server.place));
    let refusal = Page::open(&changed.url, "s", &consent(link.split('=').nth(1)))
        .await
        .err()
        .unwrap();
    assert!(refusal.message.contains("no longer valid") && server.sessions("s").is_empty());
}
