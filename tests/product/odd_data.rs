//! Odd sessions and damaged files never cause a wrong result or the loss of good data.

use std::path::Path;
use std::process::Command;

use tapsight_study::kinds::editing::event::EditingEvent;
use tapsight_study::session::event::Event;

use crate::support::api::{DESKTOP, Page};
use crate::support::editor::one_task;
use crate::support::server::Server;
use crate::support::*;

fn copy_folder(from: &Path, to: &Path) {
    Command::new("cp").arg("-r").args([from, to]).ok();
}

#[tokio::test]
async fn a_trial_of_ten_minutes_stays_in_the_export_and_moves_the_mean_prediction_by_under_3_percent()
 {
    let server = Server::with_study(&SHORT_MENU.replace("blocks = 2", "blocks = 10")).await;
    for person in 0..8 {
        let mut page = Page::new(&server.url, "s").await;
        page.delay_selection(5, if person == 3 { 600_000.0 } else { 0.0 });
        page.complete().await;
    }
    let trials = server.export("s").table("trials");
    let lapses = Vec::from_iter(trials.iter().filter(|row| has_flag(row, "lapse")));
    assert!(trials.len() == 320 && lapses.len() == 1 && lapses[0]["usable"] == "0");

    // The trials are written without their flags, like a table from another source.
    let mean_prediction = |name: &str, longest_ms: f64| {
        let columns = [
            "participant",
            "trial",
            "organisation",
            "input",
            "menu_length",
            "target_position",
        ];
        let line = |row: &Row| {
            let time_ms = Some(number(row, "time_ms"))
                .filter(|&ms| ms < longest_ms)
                .unwrap_or(900.0);
            format!(
                "{},{time_ms}\n",
                columns.map(|name| row[name].as_str()).join(",")
            )
        };
        server.write(
            name,
            format!(
                "{},time_ms\n{}",
                columns.join(","),
                String::from_iter(trials.iter().map(line))
            ),
        );
        let (_, messages) = tapsight(
            server.path(),
            &format!("train menu {name} --from shipped --out model"),
        )
        .both();
        let predicted =
            rows(&tapsight(server.path(), &format!("predict menu {name} --model model")).ok());
        (
            predicted
                .iter()
                .map(|row| number(row, "predicted_ms"))
                .sum::<f64>()
                / 320.0,
            messages,
        )
    };
    let (clean_ms, _) = mean_prediction("clean.csv", 60_000.0);
    let (with_lapse_ms, messages) = mean_prediction("lapse.csv", f64::MAX);
    assert!(
        (with_lapse_ms / clean_ms - 1.0).abs() < 0.03,
        "{with_lapse_ms} against {clean_ms}"
    );
    assert!(
        messages.contains("lapse.csv: 1 trial is a lapse"),
        "{messages}"
    );
}

#[tokio::test]
async fn someone_who_leaves_after_five_quick_taps_does_not_spoil_the_model() {
    let server = Server::with_study("kind = 'menu'\nlengths = [8]\nblocks = 8").await;
    server
        .command(&format!(
            "simulate s --url {} --participants 10",
            server.url
        ))
        .ok();
    server.export("s");
    let taps =
        (1..=5).map(|trial| format!("quick,{trial},unordered,touch,8,{trial},{}\n", 150 + trial));
    let header = "participant,trial,organisation,input,menu_length,target_position,time_ms\n";
    server.write("quick.csv", header.to_string() + &String::from_iter(taps));
    let [clean, spoiled] = ["export", "export quick.csv"].map(|data| {
        tapsight(
            server.path(),
            &format!("train menu {data} --from shipped --out model"),
        )
        .ok();
        let report = tapsight(server.path(), "evaluate menu export --model model --json").ok();
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        report["overall"]["model"]["target_r2"]["value"]
            .as_f64()
            .unwrap()
    });
    assert!(spoiled > clean - 0.1, "{spoiled} against {clean}");
}

#[tokio::test]
async fn odd_menu_sessions_leave_their_export_readable() {
    let server = Server::with_study(SHORT_MENU).await;
    for delay_ms in [0.0, 0.0, 0.0, 86_400_000.0, 1e306, -1e9] {
        let mut page = Page::new(&server.url, "s").await;
        page.delay_selection(2, delay_ms);
        page.complete().await;
    }
    assert_eq!(server.export("s").table("trials").len(), 48);
    for line in [
        "predict menu export",
        "evaluate menu export",
        "train menu export --from shipped --out model",
    ] {
        assert!(
            !tapsight(server.path(), line).ok().contains("NaN"),
            "{line}"
        );
    }
}

#[tokio::test]
async fn odd_editing_sessions_leave_their_export_readable() {
    let server = Server::with_study(&one_task("email")).await;
    for id in ["good1", "good2", "no-window", "negative-box", "endless"] {
        let mut page = Page::of(&server.url, "s", id, DESKTOP).await;
        for timed in page.events() {
            match (id, &mut timed.event) {
                ("no-window", Event::Viewport(viewport)) => {
                    (viewport.width, viewport.height) = (0.0, 0.0)
                }
                (
                    "negative-box",
                    Event::Editing(EditingEvent::Region {
                        area: Some(area), ..
                    }),
                ) => area.width = -5.0,
                ("endless", Event::StepEnd { .. }) => timed.t_ms = 1e306,
                _ => {}
            }
        }
        page.complete().await;
    }
    server.write(
        "gaze.csv",
        "start_ms,duration_ms,x,y\n0,250,300,200\n400,250,500,400\n900,250,700,300\n",
    );
    for id in ["good1", "good2"] {
        server
            .command(&format!("session attach s {id} gaze.csv --offset-ms 0"))
            .ok();
    }
    let tasks = server.export("s").table("tasks");
    let impossible = tasks
        .iter()
        .filter(|task| has_flag(task, "impossible"))
        .count();
    assert_eq!((tasks.len(), impossible), (5, 3));
    assert_eq!(
        tasks.iter().filter(|task| has_flag(task, "idle")).count(),
        1
    );
    assert_eq!(
        tapsight(
            server.path(),
            "predict attention export --mode static --out maps"
        )
        .ok()
        .lines()
        .count(),
        2
    );
    for line in [
        "evaluate attention export",
        "train attention export --method paper --out model",
    ] {
        tapsight(server.path(), line).ok();
    }
}

#[test]
fn a_model_with_a_cut_or_swapped_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let shipped = root().join("models/shipped");
    let menu = format!("predict menu {} --model", released("labels.txt").display());
    let attention = format!(
        "predict attention {} --mode layout --out maps --model",
        released("recording.json").display()
    );
    // The first release's cards have no checksums, and the shipped ones do.
    for (number, (line, own, other, prefix)) in [
        (&menu, &shipped, &released("menu-model"), "menu-"),
        (&menu, &released("menu-model"), &shipped, "menu-"),
        (
            &attention,
            &shipped,
            &released("attention-model"),
            "attention-",
        ),
        (
            &attention,
            &released("attention-model"),
            &shipped,
            "attention-",
        ),
    ]
    .into_iter()
    .enumerate()
    {
        let model = folder.path().join(number.to_string());
        copy_folder(own, &model);
        let names = std::fs::read_dir(own)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let is_used = |name: &str| name.starts_with(prefix) && !name.contains("pixels");
        let is_checked =
            |name: &str| name.ends_with(".onnx") || (name.ends_with(".txt") && own == &shipped);
        for name in names.filter(|name| is_used(name) && is_checked(name)) {
            let whole = std::fs::read(own.join(&name)).unwrap();
            for damaged in [
                whole[..whole.len() / 2].to_vec(),
                std::fs::read(other.join(&name)).unwrap(),
            ] {
                std::fs::write(model.join(&name), damaged).unwrap();
                tapsight(folder.path(), line).arg(&model).fails();
            }
            std::fs::write(model.join(&name), whole).unwrap();
        }
        tapsight(folder.path(), line).arg(&model).ok();
    }
}

#[test]
fn a_partial_export_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&released("export-m"), folder.path());
    let table = folder
        .path()
        .join("export-m/data/study-m_table-trials_data.csv");
    std::fs::write(
        &table,
        String::from_iter(read(&table).split_inclusive('\n').take(9)),
    )
    .unwrap();
    assert!(
        tapsight(folder.path(), "evaluate menu export-m")
            .fails()
            .contains("cut short")
    );

    copy_folder(&released("export-e"), folder.path());
    let recording = std::fs::read_dir(folder.path().join("export-e/recordings"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    std::fs::remove_file(recording.path()).unwrap();
    assert!(
        tapsight(folder.path(), "evaluate attention export-e")
            .fails()
            .contains("not whole")
    );
}

#[test]
fn training_that_cannot_write_its_model_leaves_the_earlier_one() {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&released("menu-model"), folder.path());
    let predict = || {
        tapsight(folder.path(), "predict menu --model menu-model")
            .arg(released("labels.txt"))
            .ok()
    };
    let before = predict();
    // No file may grow past 4 KB, as on a disk that is nearly full.
    let script =
        "trap '' XFSZ; ulimit -f 4; exec \"$0\" train menu \"$1\" --from shipped --out menu-model";
    let mut training = Command::new("bash");
    training
        .args(["-c", script, env!("CARGO_BIN_EXE_tapsight")])
        .arg(released("export-m"))
        .current_dir(&folder);
    assert!(training.fails().contains("too large"));
    assert_eq!(predict(), before);
}

#[test]
fn the_command_line_says_when_an_attention_map_is_an_extrapolation() {
    let out = tempfile::tempdir().unwrap();
    let messages = |model: &str| {
        let line = format!("predict attention recording.json --mode static --model {model} --out");
        tapsight(&released(""), &line).arg(out.path()).both().1
    };
    assert!(
        messages("shipped").contains(
            "extrapolation: the model has seen nobody's gaze on a screen with these groups"
        )
    );
    assert!(!messages("attention-model").contains("with these groups"));
}
