//! Keeping and sharing a designer's work, other models, and the studio without its server.

use std::path::Path;

use axum::http::Uri;
use axum::response::IntoResponse;
use ndarray::ArrayD;
use tapsight_data::model::Model;
use tapsight_data::recording::Recording;

use crate::support::browser::Browser;
use crate::support::editor::one_task;
use crate::support::proxy::{Fault, Proxy};
use crate::support::server::Server;
use crate::support::studio::{READY, SHOWN_TIMES, open};
use crate::support::*;

#[tokio::test]
async fn work_survives_a_reload_a_file_and_a_link_and_never_leaves_the_browser() {
    let server = Server::start().await;
    let proxy = Proxy::start(&server.url).await;
    let browser = open(&proxy.url, "attention").await;
    browser.choose("red").await;
    browser.press("[href=menu]").await;
    browser.fill("[data-labels]", "Mine\nAlone").await;
    browser.reload().await;
    browser.has_labels("Mine\nAlone").await;
    let saved = server.path().join("saved.json");
    std::fs::copy(browser.download("[data-action=save]").await, &saved).unwrap();
    browser.act_on("share").await;
    let link: String = browser.eval("$('[data-link]').value").await;

    let other = open(&proxy.url, "menu").await;
    other.fill("[data-labels]", "Their\nOwn").await;
    other.go(&link).await;
    other.has_labels("Mine\nAlone").await;
    other.go(&format!("{}/studio/attention", proxy.url)).await;
    other.wait("$('.editor[data-theme=blue]')").await;
    other.press("[href=menu]").await;
    other.has_labels("Their\nOwn").await;
    other.go(&link[..link.len() - 30]).await;
    other.says("[data-notice]", "could not be opened").await;
    other
        .choose_file("project", &[&root().join("models/shipped/menu-card.json")])
        .await;
    other
        .says(
            "[data-notice]",
            "menu-card.json: expected the format project/2",
        )
        .await;
    other.choose_file("project", &[&saved]).await;
    other.has_labels("Mine\nAlone").await;
    other.press("[href=attention]").await;
    other.wait("$('.editor[data-theme=red]')").await;
    other.act_on("undo").await;
    other.wait("$('.editor[data-theme=blue]')").await;

    browser
        .run("localStorage['tapsight/project'] = '{\"format\":\"project/3\"}'")
        .await;
    browser.reload().await;
    browser.says("[data-notice]", "newer release").await;
    assert!(
        browser
            .eval::<String>("localStorage['tapsight/unreadable-project']")
            .await
            .contains("project/3")
    );
    assert!(
        proxy
            .exchanges()
            .iter()
            .all(|exchange| exchange.request.is_empty() && exchange.path.starts_with("/studio/"))
    );
    other.assert_no_errors().await;
}

/// Changes one weight in an ONNX graph, so that the graph is still valid but gives wrong answers.
fn miscomputing(mut graph: Vec<u8>) -> Vec<u8> {
    let name = [&b"output_bias"[..], b"blur_layer_bias"]
        .into_iter()
        .find_map(|name| graph.windows(name.len()).rposition(|it| it == name));
    let weight = name.unwrap() - 6;
    graph[weight..weight + 4].copy_from_slice(&3f32.to_le_bytes());
    graph
}

#[tokio::test]
async fn a_model_from_files_is_used_and_a_wrong_or_damaged_one_changes_nothing() {
    let server = Server::start().await;
    server
        .command(&format!(
            "simulate menu --url {} --participants 4",
            server.url
        ))
        .ok();
    tapsight(server.path(), "train menu --from shipped --out model")
        .arg(server.export("menu").path("trials"))
        .ok();
    let paths = Vec::from_iter(
        Model::Menu
            .files()
            .iter()
            .map(|name| server.path().join("model").join(name)),
    );
    let files = Vec::from_iter(paths.iter().map(|path| path.as_path()));
    let predictor = std::fs::read(&paths[2]).unwrap();
    let browser = open(&server.url, "menu").await;
    let shipped: Vec<f32> = browser.eval(SHOWN_TIMES).await;

    browser.choose_file("model", &files[..1]).await;
    browser.says("[data-notice]", "Choose these files").await;
    let mixture = std::fs::read(root().join("models/shipped/attention-mixture.onnx")).unwrap();
    for (bytes, words) in [
        (predictor[..999].to_vec(), "not a model"),
        (mixture, "expected a graph with 3 inputs"),
        (
            miscomputing(predictor.clone()),
            "wrong answer for a known input",
        ),
    ] {
        std::fs::write(&paths[2], bytes).unwrap();
        browser.choose_file("model", &files).await;
        browser.says("[data-notice]", words).await;
    }
    browser.choose("mouse").await;
    browser.choose("touch").await;
    browser
        .wait(&format!(
            "{READY} && Math.abs({SHOWN_TIMES}[0] - {}) < 0.01",
            shipped[0]
        ))
        .await;

    std::fs::write(&paths[2], predictor).unwrap();
    browser.choose_file("model", &files).await;
    browser
        .wait(&format!(
            "$('[data-select=model]').value == 'own' && Math.abs({SHOWN_TIMES}[0] - {}) > 1",
            shipped[0]
        ))
        .await;
    browser.act_on("card").await;
    browser.says("[data-card]", "table-trials_data.csv").await;
    browser.act_on("close").await;
    browser.select("[data-select=model]", "shipped").await;
    browser
        .wait(&format!(
            "Math.abs({SHOWN_TIMES}[0] - {}) < 0.01",
            shipped[0]
        ))
        .await;
}

/// Serves only the studio's files, under `/team/tool/`. Each file is first passed through `change`.
async fn static_host(change: fn(&str, Vec<u8>) -> Vec<u8>) -> String {
    let serve = async move |uri: Uri| {
        let name = uri
            .path()
            .strip_prefix("/team/tool/")
            .map(|name| if name.is_empty() { "index.html" } else { name })
            .unwrap_or("none");
        let folder = std::env::var_os("TAPSIGHT_TEST_STATIC")
            .map_or(Path::new(env!("TAPSIGHT_SITE")).join("studio"), Into::into);
        std::fs::read(folder.join(name))
            .map_or(http::StatusCode::NOT_FOUND.into_response(), |bytes| {
                ([("content-type", media_type(name))], change(name, bytes)).into_response()
            })
    };
    format!(
        "{}/team/tool/",
        host(axum::Router::new().fallback(serve)).await
    )
}

#[tokio::test]
async fn the_studio_works_from_a_static_host_under_a_sub_path() {
    let url = static_host(|_, bytes| bytes).await;
    let browser = Browser::desktop().await;
    browser.go(&url).await;
    browser
        .wait(&format!(
            "{READY} && $('[data-heatmap]') && $$('nav a').length == 2"
        ))
        .await;
    browser.press("nav a:last-child").await;
    browser.fill("[data-labels]", "No\nServer").await;
    browser.reload().await;
    browser.has_labels("No\nServer").await;
    browser.act_on("share").await;
    assert!(
        browser
            .eval::<String>("$('[data-link]').value")
            .await
            .starts_with(&format!("{url}#menu="))
    );
    browser.act_on("close").await;
    browser.act_on("run").await;
    browser
        .wait("$('[data-action=study-file]') && !$('[data-action=launch]')")
        .await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn t6_a_model_that_computes_wrongly_shows_an_error_and_no_prediction() {
    let url = static_host(|name, bytes| {
        if name.ends_with("mixture.onnx") || name.ends_with("predictor.onnx") {
            miscomputing(bytes)
        } else {
            bytes
        }
    })
    .await;
    let browser = Browser::desktop().await;
    for tab in ["attention", "menu"] {
        browser.go(&format!("{url}#{tab}")).await;
        browser
            .says(
                "[data-prediction=failed] .status",
                "wrong answer for a known input",
            )
            .await;
        assert!(
            browser
                .eval::<bool>("!$('[data-ms]') && !($('[data-heatmap]')?.width > 1)")
                .await
        );
    }
}

#[tokio::test]
async fn the_page_is_usable_while_the_model_loads_and_goes_on_after_a_failure() {
    let server = Server::start().await;
    let proxy = Proxy::start(&server.url).await;
    let browser = Browser::desktop().await;
    proxy.rule(|path, _, _| {
        if path.ends_with("tapsight-worker_bg.wasm") {
            Fault::Delay(4000)
        } else {
            Fault::None
        }
    });
    browser.go(&format!("{}/studio/menu", proxy.url)).await;
    browser.fill("[data-labels]", "Typed\nEarly").await;
    browser
        .wait("$('[data-prediction=loading] progress') && $$('[role=menuitem]').length == 2")
        .await;
    browser.screenshot("studio-loading").await;
    browser.wait(&format!("{SHOWN_TIMES}.length == 4")).await;

    for blocked in [
        "tapsight-worker_bg.wasm",
        "tapsight-worker_loader.js",
        "menu-encoder.onnx",
    ] {
        proxy.rule(move |path, _, _| {
            if path.ends_with(blocked) {
                Fault::DropRequest
            } else {
                Fault::None
            }
        });
        browser.reload().await;
        browser.wait("$('[data-prediction=failed]')").await;
        browser.screenshot("studio-failed").await;
        proxy.rule(|_, _, _| Fault::None);
        browser.run("$('[data-action=retry]')?.click()").await;
        browser.wait(READY).await;
    }
    std::fs::write(server.path().join("bad.csv"), "participant,trial\np,1\n").unwrap();
    browser
        .choose_file("trials", &[&server.path().join("bad.csv")])
        .await;
    assert_eq!(
        browser.text(".from-file .fault").await,
        "bad.csv: line 1: the column organisation is missing"
    );
}

async fn assert_same_as_the_command_line(server: &Server, table: &Path, recording: &Path) {
    let browser = open(&server.url, "menu").await;
    browser.choose_file("trials", &[table]).await;
    let in_browser =
        rows(&std::fs::read_to_string(browser.download("[data-action=download]").await).unwrap());
    let native = rows(&tapsight(server.path(), "predict menu").arg(table).ok());
    assert!(native.len() > 20 && in_browser.len() == native.len());
    for (a, b) in in_browser.iter().zip(&native) {
        assert!(
            (number(a, "predicted_ms") / number(b, "predicted_ms") - 1.0).abs() < 1e-4
                && a["trial"] == b["trial"],
            "{a:?} {b:?}"
        );
    }

    browser.press("[href=attention]").await;
    browser.wait("$('[data-heatmap]')").await;
    let picture = Recording::read(read(recording).as_bytes()).unwrap().picture;
    let picture = picture.map(|picture| {
        recording
            .with_file_name(picture.file)
            .canonicalize()
            .unwrap()
    });
    let files = Vec::from_iter([recording].into_iter().chain(picture.as_deref()));
    browser.choose_file("recording", &files).await;
    for (method, mode) in ["mixture", "paper"]
        .into_iter()
        .flat_map(|method| ["static", "online", "layout"].map(|mode| (method, mode)))
    {
        browser.choose(method).await;
        browser.choose(mode).await;
        browser
            .wait(&format!("{READY} && $('[data-action=download]:enabled')"))
            .await;
        let in_browser: ArrayD<f32> =
            ndarray_npy::read_npy(browser.download("[data-action=download]").await).unwrap();
        let written = tapsight(
            server.path(),
            &format!("predict attention --method {method} --mode {mode} --out maps"),
        )
        .arg(recording)
        .ok();
        let native: ArrayD<f32> =
            ndarray_npy::read_npy(server.path().join(written.trim())).unwrap();
        let peak = native.fold(0.0, |peak: f32, &value| peak.max(value));
        assert!(
            native.std(0.0) > 0.0
                && (&in_browser - &native)
                    .iter()
                    .all(|difference| difference.abs() < 1e-4 * peak),
            "{method} {mode}"
        );
    }
    browser.screenshot("studio-recording").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn the_browsers_predictions_equal_the_command_lines_on_simulated_sessions() {
    let server = Server::with_study(&one_task("blog")).await;
    for study in ["s", "menu"] {
        server
            .command(&format!(
                "simulate {study} --url {} --participants 2",
                server.url
            ))
            .ok();
    }
    let export = server.export("s");
    let recording = server.path().join("recording.json");
    std::fs::copy(
        export
            .folder
            .join(format!("recordings/{}.json", export.recordings()[0].id)),
        &recording,
    )
    .unwrap();
    assert_same_as_the_command_line(&server, &server.export("menu").path("trials"), &recording)
        .await;
}

#[tokio::test]
#[ignore = "needs the reference data"]
async fn reference_data_gets_the_same_predictions_in_the_browser_and_on_the_command_line() {
    let data = reference("");
    let table = data.join("menu/ephemeral-control-16.csv");
    let recording = data.join("attention/pointing/test/p006-b1-t2.json");
    assert_same_as_the_command_line(&Server::start().await, &table, &recording).await;
}
