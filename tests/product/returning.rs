//! Coming back: after a reload, in another tab or browser, or as another person.

use serde_json::json;

use crate::support::api;
use crate::support::browser::Browser;
use crate::support::editor::{CONTENT, in_editor, one_task};
use crate::support::participant::CONTINUE;
use crate::support::proxy::Proxy;
use crate::support::server::Server;
use crate::support::*;

#[tokio::test]
async fn r1_a_reload_on_any_screen_keeps_the_menu_and_every_finished_trial() {
    let server =
        Server::with_study("kind = 'menu'\nlengths = [4]\nblocks = 2\npractice_trials = 0").await;
    let phone = Browser::phone().await;
    let proxy = Proxy::start(&server.url).await;
    let reload_on = async |screen: &str| {
        assert_eq!(phone.screen().await, screen);
        phone.reload().await;
        if screen != "consent" {
            assert_eq!(phone.screen().await, "resume");
            phone.screenshot("phone-resume").await;
            phone.leave_by(CONTINUE).await;
        }
        assert_eq!(
            phone.screen().await,
            if screen == "menu" { "prompt" } else { screen }
        );
    };
    phone.go(&proxy.link("s")).await;
    for screen in ["consent", "questions", "instructions"] {
        reload_on(screen).await;
        phone.leave_by(CONTINUE).await;
    }
    // These trials are only in the browser's queue when it reloads.
    proxy.drop_uploads(true);
    let mut done = phone.trials(2).await;
    phone.reload().await;
    phone.wait("$('h1')?.innerText == 'Saving your work'").await;
    proxy.drop_uploads(false);
    phone.read_on().await;
    reload_on("prompt").await;
    let (interrupted, _) = phone.start_trial().await;
    reload_on("menu").await;
    done.push(phone.trial().await);
    reload_on("break").await;
    done.extend(phone.trials(4).await);
    phone.finish().await;
    phone.assert_no_errors().await;

    assert!(done.iter().all(|it| it.labels == done[0].labels));
    let rows = server.export("s").table("trials");
    assert_eq!(
        (
            column(&rows, "trial").concat(),
            column(&rows, "usable").concat()
        ),
        ("12345678".into(), "11011111".into())
    );
    assert!(has_flag(&rows[2], "interrupted") && rows[2]["time_ms"].is_empty());
    assert_eq!(
        done[0].labels[number(&rows[2], "target_position") as usize - 1],
        interrupted
    );
    assert!(
        has_flag(&rows[3], "resumed")
            && number(&rows[3], "gap_ms") > 300.0
            && rows[3]["page_load"] != rows[2]["page_load"]
    );
}

#[tokio::test]
async fn r1_a_reload_in_the_editor_keeps_the_layout_and_the_draft() {
    let (server, desktop) = in_editor(&one_task("blog")).await;
    let groups = desktop.groups().await;
    let other = Browser::desktop().await;
    desktop.press(CONTENT).await;
    desktop.press_named("Bold").await;
    desktop.keys("Draft").await;
    desktop.reload().await;
    assert_eq!(desktop.read_on().await, "editor");
    assert_eq!(
        (desktop.groups().await, desktop.markup().await),
        (groups.clone(), "<b>Draft</b>".into())
    );

    // The page reports the restored draft to the server a moment after showing it.
    until("the upload", async || {
        server.export("s").events_of("draft_restored").pop()
    })
    .await;
    let session = &server.sessions("s")[0]["session"];
    other
        .go(&format!(
            "{}{}",
            server.url,
            server
                .command(&format!("session link s {session}"))
                .ok()
                .trim()
        ))
        .await;
    assert_eq!(other.read_on().await, "editor");
    assert_eq!(
        (other.groups().await, other.markup().await),
        (groups, String::new())
    );
    let tasks = other.hand_in(&server).await.table("tasks");
    assert_eq!(
        (column(&tasks, "finished"), column(&tasks, "keys")[0] != "0"),
        (vec!["0", "0", "1"], true)
    );
    assert!(
        has_flag(&tasks[0], "interrupted")
            && has_flag(&tasks[1], "draft_restored")
            && has_flag(&tasks[2], "restarted")
    );
}

#[tokio::test]
async fn r2_another_browser_goes_on_by_link_or_submission_id_and_a_guess_gets_nothing() {
    let server = Server::with_study(SHORT_MENU).await;
    let proxy = Proxy::start(&server.url).await;
    for (index, query) in [
        "participant=P01",
        "PROLIFIC_PID=p2&SESSION_ID=5f3a9c01d2e4b6a7c8d9e0f1",
    ]
    .into_iter()
    .enumerate()
    {
        let first = Browser::phone().await;
        let second = Browser::phone().await;
        first.go(&proxy.link(&format!("s?{query}"))).await;
        let labels = first.trials(2).await.remove(0).labels;
        until("two trials", async || {
            server.sessions("s")[index]["progress"]
                .starts_with("3 of")
                .then_some(())
        })
        .await;
        proxy.drop_uploads(true);
        first.trials(3).await;

        second
            .go(&server.link(&format!("s?{}", query.replace("5f3a", "0000"))))
            .await;
        assert_eq!(second.screen().await, "blocked");
        assert!(second.text("main").await.contains("in use"));
        second.screenshot("phone-in-use").await;
        second
            .go(&server.link("s#resume=00000000000000000000000000000000"))
            .await;
        assert!(
            second.screen().await == "blocked"
                && second.text("main").await.contains("leads to no session")
        );

        let link = if index == 0 {
            first.resume_link().await.replace(&proxy.url, &server.url)
        } else {
            server.link(&format!("s?{query}"))
        };
        second.go(&link).await;
        second.wait_for("resume").await;
        assert_eq!(
            (
                second.trial().await.labels,
                second.eval("location.hash").await
            ),
            (labels, String::new())
        );
        second.finish().await;

        proxy.drop_uploads(false);
        first.wait_for("blocked").await;
        let export = server.export("s");
        let rows = &export.table("trials")[8 * index..];
        assert_eq!(column(rows, "page_load").concat(), "11111222");
        assert!(
            has_flag(&rows[0], "other_browser")
                && has_flag(&rows[0], "superseded")
                && rows[0]["status"] == "complete"
        );
        let late = export
            .events(&rows[0]["participant"])
            .into_iter()
            .filter(|event| event["type"] == "selected" && event["set_aside"] == "superseded");
        assert_eq!(late.count(), 3);
    }
}

#[tokio::test]
async fn r3_of_two_tabs_one_goes_on_and_the_other_says_why_it_stopped() {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    phone.trials(3).await;
    let first = phone.client.window().await.unwrap();
    let second = phone.client.new_window(true).await.unwrap().handle;
    phone.client.switch_to_window(second).await.unwrap();
    phone.resize(375, 550).await;
    phone.go(&server.link("s")).await;
    phone.wait_for("resume").await;
    phone.screenshot("phone-who-is-this").await;
    phone.claim().await;
    phone.trials(2).await;

    phone.client.switch_to_window(first).await.unwrap();
    phone.wait_for("blocked").await;
    assert!(phone.text("main").await.contains("another tab"));
    phone.screenshot("phone-other-tab").await;
    phone.leave_by("[data-action=reload]").await;
    phone.finish().await;
    let rows = server.export("s").table("trials");
    assert_eq!(
        (
            column(&rows, "page_load").concat(),
            column(&rows, "correct").concat()
        ),
        ("11122333".into(), "1".repeat(8))
    );
    assert!(!has_flag(&rows[0], "missing_events") && !has_flag(&rows[0], "other_browser"));
}

#[tokio::test]
async fn r4_coming_back_after_finishing_gives_the_same_code_and_changes_nothing() {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s?participant=P01")).await;
    let code = phone.finish().await;
    let digests = || std::fs::read(server.export("s").folder.join("tapsight-export.json")).unwrap();
    let before = digests();
    phone.go(&format!("{}/healthz", server.url)).await;
    phone.client.back().await.unwrap();
    assert_eq!(phone.text("[data-code]").await, code);
    server.command("study close s").ok();
    phone.reload().await;
    assert_eq!(phone.text("[data-code]").await, code);
    assert_eq!(digests(), before);
}

#[tokio::test]
async fn r5_a_look_before_consent_takes_no_session_and_no_place() {
    let server = Server::with_study(&format!("{SHORT_MENU}target = 1")).await;
    let phone = Browser::phone().await;
    for request in [
        api::client().get(server.link("s?participant=a")),
        api::client().head(server.link("s")),
    ] {
        assert_eq!(request.send().await.unwrap().status(), 200);
    }
    phone.go(&server.link("s?participant=b")).await;
    phone.leave_by("[data-action=decline]").await;
    assert!(server.sessions("s").is_empty());
    phone.reload().await;
    assert_eq!(phone.read_on().await, "prompt");
}

#[tokio::test]
async fn r6_a_participant_needs_no_cookie() {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    phone
        .devtools(
            "Emulation.setDocumentCookieDisabled",
            json!({ "disabled": true }),
        )
        .await;
    phone.go(&server.link("s")).await;
    phone.trials(2).await;
    phone.reload().await;
    phone.finish().await;
    assert_eq!(
        (
            server.sessions("s").len(),
            phone.devtools("Storage.getCookies", json!({})).await["cookies"].clone()
        ),
        (1, json!([]))
    );
}

#[tokio::test]
async fn r7_an_empty_id_is_nobody_and_two_people_never_share_a_session() {
    let server = Server::with_study(SHORT_MENU).await;
    let desktop = Browser::desktop().await;
    for query in [
        "participant=",
        "PROLIFIC_PID={{%25PROLIFIC_PID%25}}",
        "survey_code=%25SURVEY_CODE%25",
    ] {
        desktop.go(&server.link(&format!("s?{query}"))).await;
        assert!(
            desktop.screen().await == "blocked"
                && desktop.text("main").await.contains("ID is missing"),
            "{query}"
        );
    }
    desktop.go(&server.link("s")).await;
    desktop.trials(2).await;
    desktop.go(&server.link("s")).await;
    assert_eq!(desktop.screen().await, "resume");
    desktop.next_participant("").await;
    let first_code = desktop.finish().await;
    desktop.next_participant("P03").await;
    assert_ne!(desktop.finish().await, first_code);

    desktop.press("footer summary").await;
    desktop.press("footer input").await;
    desktop.keys("P03").await;
    desktop.press("[data-action=next-participant]").await;
    assert!(desktop.text(".fault").await.contains("in use"));

    let payments = server.payments("s");
    assert_eq!(
        (
            column(&payments, "participant_id"),
            column(&payments, "status")
        ),
        (
            vec!["", "", "P03"],
            vec!["unfinished", "complete", "complete"]
        )
    );
}

#[tokio::test]
async fn r7_neither_a_second_consent_tab_nor_a_used_resume_link_leads_to_anothers_session() {
    let server = Server::with_study(SHORT_MENU).await;
    let desktop = Browser::desktop().await;
    api::Page::open(&server.url, "s", &api::consent(Some("P 01")))
        .await
        .unwrap();
    desktop
        .go(&format!(
            "{}{}",
            server.url,
            server.command("session link s").arg("P 01").ok().trim()
        ))
        .await;
    desktop.trial().await;
    desktop.go(&server.link("s")).await;
    assert_eq!(desktop.screen().await, "consent");

    let first = desktop.client.window().await.unwrap();
    let second = desktop.client.new_window(true).await.unwrap().handle;
    desktop.client.switch_to_window(second).await.unwrap();
    desktop.go(&server.link("s")).await;
    desktop.trial().await;
    desktop.client.switch_to_window(first).await.unwrap();
    desktop.trial().await;
    assert_eq!(server.sessions("s").len(), 3);
}

#[tokio::test]
async fn a_device_that_is_turned_away_does_not_stop_the_one_that_works() {
    let server = Server::with_study(&format!("{SHORT_MENU}input = 'touch'")).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    phone.trial().await;
    let desktop = Browser::desktop().await;
    desktop.go(&phone.resume_link().await).await;
    assert!(
        desktop.screen().await == "blocked" && desktop.text("main").await.contains("touch screen")
    );
    phone.finish().await;
    assert_eq!(
        column(&server.export("s").table("participants"), "page_loads"),
        ["1"]
    );
}

#[tokio::test]
async fn r2_trials_done_offline_count_although_another_browser_began_one_and_left_or_reloaded() {
    for reloads in [false, true] {
        let server = Server::with_study(SHORT_MENU).await;
        let proxy = Proxy::start(&server.url).await;
        let first = Browser::phone().await;
        first.go(&proxy.link("s")).await;
        first.trials(3).await;
        until("three trials", async || {
            server.sessions("s")[0]["progress"]
                .starts_with("4 of")
                .then_some(())
        })
        .await;
        let link = first.resume_link().await.replace(&proxy.url, &server.url);
        proxy.drop_uploads(true);
        first.work().await;

        let second = Browser::phone().await;
        second.go(&link).await;
        second.start_trial().await;
        if reloads {
            second.reload().await;
            second.read_on().await;
        }
        second.go(&format!("{}/healthz", server.url)).await;
        let has_second_start = || {
            server
                .export("s")
                .events_of("started")
                .iter()
                .any(|event| event["load"] == 2)
        };
        until("the other browser's Start", async || {
            has_second_start().then_some(())
        })
        .await;
        proxy.drop_uploads(false);
        until("the rest", async || {
            (server.sessions("s")[0]["status"] == "complete").then_some(())
        })
        .await;

        let rows = server.export("s").table("trials");
        assert_eq!(column(&rows, "trial").concat(), "12345678");
        assert_eq!(column(&rows, "usable").concat(), "11111111");
        assert!(
            rows[1..]
                .iter()
                .all(|row| !has_flag(row, "repeated") && number(row, "gap_ms") >= 0.0),
            "{rows:?}"
        );
    }
}
