//! The menu study in Chromium.

use std::collections::HashSet;

use fantoccini::key::Key;
use tapsight_data::table::{self, Times};

use crate::support::api;
use crate::support::browser::Browser;
use crate::support::participant::{CONTINUE, START};
use crate::support::server::Server;
use crate::support::*;

const BLOCK_40_IN_100: &str = "setInterval(() => { const end = performance.now() + 40; while \
                               (performance.now() < end); }, 100)";

#[tokio::test]
async fn the_papers_study_finishes_with_exact_times_also_on_a_blocked_main_thread() {
    let server = Server::start().await;
    let phone = Browser::phone().await;
    phone.go(&server.link("menu?participant=P01")).await;
    let origin_ms: f64 = phone.eval("performance.timeOrigin").await;
    phone.trials(3).await;
    let mut done = phone.trials(1).await;
    let length = done[0].labels.len();
    done.extend(phone.trials(8 * length - 1).await);
    assert!(
        server.export("menu").table("trials").len() >= 7 * length,
        "events upload while the study runs"
    );
    phone.run(BLOCK_40_IN_100).await;
    done.extend(phone.trials(4 * length).await);
    let code = phone.finish().await;
    phone.assert_no_errors().await;

    let rows = server.export("menu").table("trials");
    assert!([8, 12, 16].contains(&length) && rows.len() == 12 * length);
    let mut worst_ms = [0f64; 2];
    for (index, (row, done)) in rows.iter().zip(&done).enumerate() {
        for (name, injected_ms) in [
            ("start_ms", done.start_ms),
            ("down_ms", done.down_ms),
            ("up_ms", done.up_ms),
        ] {
            let worst_ms = &mut worst_ms[usize::from(index >= 8 * length)];
            *worst_ms = worst_ms.max((number(row, name) - (injected_ms - origin_ms)).abs());
        }
        let shown_ms = number(row, "shown_ms");
        assert!(
            number(row, "start_ms") <= shown_ms && shown_ms < number(row, "down_ms"),
            "{row:?}"
        );
        assert!((number(row, "time_ms") - (number(row, "up_ms") - shown_ms)).abs() < 0.002);
        assert_eq!(
            done.labels[number(row, "target_position") as usize - 1],
            done.target
        );
        assert_eq!(row["items"], done.labels.join("|"));
        let facts = [
            "correct",
            "input",
            "organisation",
            "status",
            "simulated",
            "row_height",
            "touch_width",
            "start_y",
        ]
        .map(|name| &row[name]);
        assert_eq!(
            facts,
            [
                "1",
                "touch",
                "unordered",
                "complete",
                "0",
                "32",
                "18",
                "240"
            ]
        );
    }
    println!(
        "largest error of a touch's time: {:.2} ms idle, {:.2} ms blocked",
        worst_ms[0], worst_ms[1]
    );
    assert!(
        worst_ms.iter().all(|&error_ms| error_ms < 2.0),
        "{worst_ms:?}"
    );
    for block in rows.chunks(length) {
        assert_eq!(
            HashSet::<&str>::from_iter(column(block, "target_position")).len(),
            length
        );
    }
    let payments = self::rows(&server.command("session payments menu").ok());
    assert_eq!(
        [&payments[0]["participant_id"], &payments[0]["code"]],
        ["P01", &code]
    );
}

#[tokio::test]
async fn a_phone_meets_questions_practice_feedback_and_pauses() {
    let server = Server::with_study(
        "kind = 'menu'\nlengths = [16]\nblocks = 2\norganisations = ['semantic']",
    )
    .await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    for screen in ["consent", "questions", "instructions"] {
        assert_eq!(phone.screen().await, screen);
        if screen == "questions" {
            phone.press("fieldset:nth-of-type(3) label").await;
        }
        phone.screenshot(&format!("phone-{screen}")).await;
        phone.leave_by(CONTINUE).await;
    }
    phone.wait("$('[data-practice] [data-target]')").await;
    phone.screenshot("phone-practice").await;
    let practice = phone.trials(3).await;

    let (target, _) = phone.start_trial().await;
    phone.screenshot("phone-menu").await;
    assert_eq!(
        phone
            .eval::<[usize; 2]>("[$$('.starts-group').length, $$('[data-practice]').length]")
            .await,
        [3, 0]
    );
    pause(150).await;
    phone.press_at(phone.item(&target, false).await).await;
    assert!(
        phone
            .text("[data-miss]")
            .await
            .ends_with(&format!("not {target}."))
    );
    phone.screenshot("phone-miss").await;
    let done = phone.trials(15).await;
    assert!(
        done[0]
            .labels
            .iter()
            .all(|label| !practice[0].labels.contains(label))
            && done.iter().all(|it| it.target != target)
    );
    assert_eq!(phone.screen().await, "break");
    assert!(
        (50..60).contains(
            &phone
                .eval::<u32>("+$('[role=progressbar]').ariaValueNow")
                .await
        )
    );
    phone.screenshot("phone-break").await;
    phone.finish().await;
    phone.screenshot("phone-done").await;

    let export = server.export("s");
    let rows = export.table("trials");
    assert_eq!(
        (rows.len(), &*rows[0]["correct"], &*rows[0]["usable"]),
        (32, "0", "1")
    );
    assert_ne!(rows[0]["selected_position"], rows[0]["target_position"]);
    let answers = export.table("answers");
    assert_eq!(
        (column(&answers, "question"), column(&answers, "answer")),
        (vec!["handedness"], vec!["Left"])
    );
}

#[tokio::test]
async fn a_desktop_logs_the_mouses_path_and_works_by_keyboard() {
    let server = Server::with_study(&format!("{SHORT_MENU}input = 'mouse'")).await;
    let desktop = Browser::desktop().await;
    desktop.go(&server.link("s")).await;
    desktop.wait_for("consent").await;
    desktop.screenshot("desktop-consent").await;
    let (target, _) = desktop.start_trial().await;
    desktop.move_to([700.0, 61.0].into()).await;
    desktop.screenshot("desktop-menu").await;
    desktop.press_at(desktop.item(&target, true).await).await;

    desktop
        .wait(&format!("document.activeElement == $('{START}')"))
        .await;
    let target = desktop.text("[data-target]").await;
    desktop.keys(&Key::Enter).await;
    desktop.wait_for("menu").await;
    let position = 1 + desktop
        .items()
        .await
        .iter()
        .position(|item| item.0 == target)
        .unwrap();
    desktop
        .keys(&(Key::Down.repeat(position) + &Key::Enter))
        .await;
    desktop.finish().await;

    let export = server.export("s");
    let rows = export.table("trials");
    assert_eq!(
        (column(&rows, "input"), column(&rows, "correct")),
        (vec!["mouse"; 8], vec!["1"; 8])
    );
    assert_eq!(
        [0, 1].map(|index| has_flag(&rows[index], "keyboard")),
        [false, true]
    );
    assert!(
        export
            .events_of("pointer_move")
            .iter()
            .any(|event| event["at"] == serde_json::json!([700.0, 61.0]))
    );
}

#[tokio::test]
async fn t4_hostile_labels_and_answers_stay_text_and_come_back_whole() {
    let labels = [
        "=1+1",
        "Côte d'Ivoire",
        "NA",
        "007",
        "<b>x</b>",
        "a|b\\",
        "\"q\", 😀",
        "two\nlines",
    ];
    let file = format!(
        "kind = 'menu'\ntitle = '</title><img src=x>'\nblocks = 1\npractice_trials = \
         0\n[[questions]]\nid = 'free'\ntext = '<i>Why?</i>'\nrequired = true\n[[menus]]\nname = \
         '@odd'\nitems = {}",
        serde_json::json!(labels)
    );
    let server = Server::with_study(&file).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s?participant=%3D2%2B2")).await;
    phone.wait_for("consent").await;
    assert_eq!(
        phone
            .eval::<[String; 2]>("[document.title, $('h1').textContent]")
            .await,
        ["</title><img src=x>"; 2]
    );
    phone.leave_by(CONTINUE).await;
    phone.wait_for("questions").await;
    phone.press(CONTINUE).await;
    assert_eq!(
        phone.text(".fault:not(:empty)").await,
        "Please answer this question."
    );
    phone.press("textarea").await;
    phone
        .devtools(
            "Input.insertText",
            serde_json::json!({ "text": "@x, \"y\"\n😀" }),
        )
        .await;
    assert_eq!(phone.trial().await.labels, labels);
    assert_eq!(phone.eval::<usize>("$$('b, i, img').length").await, 0);
    phone.finish().await;

    let export = server.export("s");
    let text = std::fs::read_to_string(export.path("trials")).unwrap();
    assert_eq!(
        Vec::from_iter(
            table::read(&text, Times::Required).unwrap().sequences[0].trials[0]
                .menu
                .labels()
        ),
        labels
    );
    assert_eq!(export.table("answers")[0]["answer"], "'@x, \"y\"\n😀");
    let payments = rows(&server.command("session payments s").ok());
    let predicted = rows(&tapsight(server.path(), "predict menu export").ok());
    let all = [
        export.table("trials"),
        export.table("participants"),
        payments,
        predicted,
    ]
    .concat();
    assert!(
        all.iter()
            .flat_map(|row| row.values())
            .all(|cell| !cell.starts_with(['=', '+', '@', '-']))
    );
}

#[tokio::test]
async fn t3_translation_is_declined_and_a_changed_label_is_flagged() {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    phone.trial().await;
    assert!(!server.sessions("s")[0]["flags"].contains("label_changed"));
    assert!(!phone.eval::<bool>("$('[data-target]').translate").await);
    let (target, _) = phone.start_trial().await;
    let at = phone.item(&target, true).await;
    phone
        .run("$('[role=menuitem]').textContent = 'Übersetzt'")
        .await;
    phone.press_at(at).await;
    phone.finish().await;
    assert!(has_flag(
        &server.export("s").table("trials")[1],
        "label_changed"
    ));
}

#[tokio::test]
async fn t5_a_script_that_taps_dead_centre_is_flagged_and_still_gets_its_code() {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    for _ in 0..8 {
        let (target, _) = phone.start_trial().await;
        pause(150).await;
        phone
            .press_at(
                phone
                    .items()
                    .await
                    .iter()
                    .find(|item| item.0 == target)
                    .unwrap()
                    .1
                    .centre(),
            )
            .await;
    }
    assert_eq!(phone.finish().await.len(), 8);
    let person = &server.export("s").table("participants")[0];
    assert!(
        person["flag_reasons"].contains("scripted: 8 of 8 taps hit the exact centre")
            && person["status"] == "complete",
        "{person:?}"
    );

    api::Page::new(&server.url, "s").await.complete().await;
    assert_eq!(
        server.sessions("s")[1]["flags"],
        "",
        "varied taps at a varied pace raise nothing"
    );
}
