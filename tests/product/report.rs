//! A study's results, in the dashboard and as a report.

use std::time::Instant;

use serde_json::{Value, json};

use crate::support::api::{PHONE, Page};
use crate::support::browser::Browser;
use crate::support::server::Server;
use crate::support::studio::{HOSTILE, dashboard};
use crate::support::*;

#[tokio::test]
async fn the_means_and_intervals_are_scipys_within_and_between_people() {
    for (design, test) in [("within", "paired"), ("between", "welch")] {
        let server = Server::with_study(&format!("design = '{design}'\n{THREE_MENUS}")).await;
        server.simulate("s", 25);
        // One person has a lapse and leaves halfway, and another is excluded.
        let mut leaver = Page::new(&server.url, "s").await;
        leaver.delay_selection(1, 90_000.0);
        leaver
            .send(&leaver.batches[..leaver.batches.len() / 2])
            .await
            .unwrap();
        Page::of(&server.url, "s", "P1", PHONE)
            .await
            .complete()
            .await;
        server.command("session exclude s P1 --reason asleep").ok();

        let ours = server.findings("s", "--include-simulated");
        let printed = oracle("differences.py")
            .arg(server.export("s").path("trials"))
            .arg(test)
            .ok();
        let theirs: Value = serde_json::from_str(&printed).unwrap();
        for list in ["conditions", "differences"] {
            assert_eq!(ours[list].as_array().unwrap().len(), 3);
            for (index, entry) in theirs[list].as_array().unwrap().iter().enumerate() {
                for (key, expected) in entry.as_object().unwrap() {
                    let ratio =
                        ours[list][index][key].as_f64().unwrap() / expected.as_f64().unwrap();
                    assert!(
                        (ratio - 1.0).abs() < 1e-4,
                        "{design} {key}: {}, {entry}",
                        ours[list][index]
                    );
                }
            }
        }
        let method = ours["method"].as_str().unwrap();
        for part in [
            "25 that a program simulated",
            "excluded 1",
            "1 who did not finish",
            "Holm",
        ] {
            assert!(method.contains(part), "{method}");
        }
    }
}

#[tokio::test]
async fn too_few_people_give_no_interval_and_simulated_ones_do_not_count_unasked() {
    let server = Server::with_study(&format!("design = 'within'\n{THREE_MENUS}")).await;
    server.simulate("s", 5);
    for people in 0..3 {
        let findings = server.findings("s", "");
        let difference = &findings["differences"][0];
        assert_eq!(findings["conditions"][0]["people"], people);
        assert!(
            difference["low_ms"].is_null()
                && difference["sentence"]
                    .as_str()
                    .unwrap()
                    .contains("too few to say")
        );
        let html = server.command("report s --out -").ok();
        assert!(html.contains("too few to say") && !html.contains("NaN"));
        Page::new(&server.url, "s").await.complete().await;
    }
    assert!(server.findings("s", "")["differences"][0]["low_ms"].is_number());

    server.write("notes.html", "mine");
    assert!(
        server
            .command("report s --out notes.html")
            .fails()
            .contains("not a report")
    );
    assert!(
        server
            .command("report nobody --out new.html")
            .fails()
            .contains("nobody")
    );
    for _ in 0..2 {
        server.command("report s --out new/report.html").ok();
    }
}

#[tokio::test]
async fn the_dashboard_opens_on_the_answer_and_its_report_is_the_commands_without_any_id() {
    let questions = format!(
        "condition_questions = [{{ preset = 'ease' }}]\nfinal_questions = [{{ id = 'why', text = 'Why?' }}, {{ id = 'pick', text = {0}, choices = [{0}, 'No'] }}]",
        json!(HOSTILE)
    );
    let server =
        Server::with_study(&format!("design = 'within'\n{questions}\n{THREE_MENUS}")).await;
    let mut secrets = vec!["typed-by-a-person".to_string()];
    for number in 0..12 {
        let id = format!("worker-{number}");
        let mut page = Page::of(&server.url, "s", &id, PHONE).await;
        for timed in page.events() {
            if let tapsight_study::session::event::Event::Answer { question, value } =
                &mut timed.event
                && question == "why"
            {
                *value = secrets[0].clone();
            }
        }
        let code = page.complete().await.code.unwrap();
        secrets.extend([id, code, page.ticket.session]);
    }

    let browser = dashboard(&server, "?study=s").await;
    browser
        .wait("$('.findings[aria-busy=false] [data-condition=c] td')?.innerText == '12'")
        .await;
    for difference in server.findings("s", "")["differences"].as_array().unwrap() {
        browser
            .says(
                "[data-difference]",
                difference["sentence"].as_str().unwrap(),
            )
            .await;
    }
    browser.says("[data-comparisons]", "3 comparisons").await;
    browser.says("[data-slowest]", "Quit").await;
    browser.says("[data-question=why]", &secrets[0]).await;
    browser.says("[data-question=pick]", HOSTILE).await;
    browser.portraits("dashboard-results").await;

    let downloaded = browser.download("[data-action=report]").await;
    let html = read(&downloaded);
    assert_eq!(html, server.command("report s --out -").ok());
    for secret in &secrets {
        assert!(!html.contains(secret), "{secret}");
    }
    browser.assert_no_errors().await;

    let reader = Browser::desktop().await;
    reader.go(&format!("file://{}", downloaded.display())).await;
    reader
        .says("main > :last-child", "balanced Latin square of 6 rows")
        .await;
    reader.says("[data-question=pick]", HOSTILE).await;
    assert_eq!(
        reader
            .eval::<[usize; 2]>(
                "[$$('.chart svg').length, $$('script, img, [src], [href]').length]"
            )
            .await,
        [3, 0]
    );
    reader.portraits("report").await;
    reader.assert_no_errors().await;
}

#[tokio::test]
async fn nine_conditions_can_be_told_apart_and_hidden() {
    let keys = "kind = 'menu'\ndesign = 'within'\nlengths = [4, 8, 12]\norganisations = ['unordered', 'alphabetical', 'semantic']\nblocks = 3";
    let server = Server::with_study(keys).await;
    server.simulate("s", 18);
    let browser = dashboard(&server, "?study=s").await;
    browser
        .says("[data-rehearsal]", "18 simulated sessions")
        .await;
    browser.says("[data-comparisons]", "36 comparisons").await;
    browser.portraits("dashboard-nine-results").await;

    browser.view("figures").await;
    browser.area("[data-people]").await;
    browser.choose("rehearsal").await;
    browser.charts_painted(3).await;
    let keys = "[data-figure=time-by-block] .keys button";
    assert_eq!(
        browser
            .eval::<usize>(&format!(
                "new Set($$('{keys} i').map(it => it.innerHTML)).size"
            ))
            .await,
        18
    );
    browser.portraits("dashboard-nine-figures").await;
    let picture = "$('[data-figure=time-by-block] canvas').toDataURL()";
    browser.run(&format!("window.before = {picture}")).await;
    browser.press(keys).await;
    browser
        .wait(&format!(
            "{picture} != before && $$('{keys}[aria-pressed=false]').length == 2"
        ))
        .await;
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_a_report_on_10000_sessions() {
    let server = Server::start().await;
    server.simulate("menu", 10_000);
    let began = Instant::now();
    let (said, peak_mb) =
        with_peak_memory(server.command("report menu --include-simulated --out report.html"));
    println!("{said}{:.1} s, {peak_mb} MB", began.elapsed().as_secs_f64());
    assert!(peak_mb < 300);
}
