//! The studio in Chromium.

use std::path::Path;

use ndarray::ArrayD;
use serde_json::json;

use crate::support::browser::Browser;
use crate::support::editor::{CONTENT, one_task};
use crate::support::proxy::{Fault, Proxy};
use crate::support::server::Server;
use crate::support::*;

const READY: &str = "$('[data-prediction=ready]')";
const SHOWN_TIMES: &str = "$$('[data-ms]').map(time => +time.dataset.ms)";

async fn open(url: &str, page: &str) -> Browser {
    let browser = Browser::desktop().await;
    browser.go(&format!("{url}/studio/{page}")).await;
    browser.wait(READY).await;
    browser
}

/// Waits until the heatmap's hottest cell is within 60 px of a place in the viewport.
async fn hottest_comes_to(browser: &Browser, x: f32, y: f32) {
    let hottest = "(() => { const canvas = $('[data-heatmap]'), [x, y, w, h] = box(canvas), { width, height } = canvas; \
        const alphas = canvas.getContext('2d').getImageData(0, 0, width, height).data.filter((_, index) => index % 4 == 3), at = alphas.indexOf(255); \
        return [x + (at % width + 0.5) * w / width, y + (Math.floor(at / width) + 0.5) * h / height] })()";
    browser.wait(&format!("(([x, y]) => Math.hypot(x - {x}, y - {y}) < 60)({hottest})")).await;
}

#[tokio::test]
async fn the_heatmap_follows_the_pointer_and_the_caret_in_the_real_editor() {
    let server = Server::start().await;
    let browser = open(&server.url, "attention").await;
    let first = browser.groups().await;
    browser.run("const seed = $('[data-seed]'); seed.value = 7; seed.dispatchEvent(new Event('input'))").await;
    browser.settle().await;
    assert_ne!(browser.groups().await, first);
    browser.run("const it = $('[data-application]'); it.value = 'email'; it.dispatchEvent(new Event('change'))").await;
    browser.press("[data-choice=green]").await;
    browser.wait("$('.editor[data-theme=green] [data-field=subject]')").await;

    // The paper's model peaks at the pointer. The mixture need not, since people seldom look right at it.
    browser.press("[data-choice=paper]").await;
    browser.wait(READY).await;
    let content = browser.area(CONTENT).await;
    for (x, y) in [(content.x + 150.0, content.y + 90.0), (content.right() - 150.0, content.bottom() - 80.0)] {
        browser.move_to([x, y].into()).await;
        hottest_comes_to(&browser, x, y).await;
    }
    browser.press("[data-choice=mixture]").await;
    browser.wait(READY).await;
    browser.press(CONTENT).await;
    browser.move_to([content.right() + 60.0, content.y - 200.0].into()).await;
    browser.keys(&format!("Dear all,{0}{0}The heatmap follows what I type", fantoccini::key::Key::Enter)).await;
    let [x, y, _, height]: [f32; 4] = browser.eval("box(getSelection().getRangeAt(0))").await;
    hottest_comes_to(&browser, x, y + height / 2.0).await;
    browser.screenshot("studio-attention").await;

    browser.press("[data-action=finish]").await;
    browser.wait("$('[data-choice=static] input').checked").await;
    browser.press("[data-card] summary").await;
    assert!(
        browser.text("[data-card]").await.contains("NSS, online")
            && browser.text("[data-caution]").await.contains("extrapolation")
    );
    browser.resize(1440, 1700).await;
    browser.screenshot("studio-attention-card").await;
    browser.resize(390, 1300).await;
    browser.screenshot("studio-attention-phone").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn a_typed_menu_gets_the_command_lines_times_and_its_charts() {
    let server = Server::start().await;
    let browser = open(&server.url, "menu").await;
    let painted = "$$('canvas').filter(it => it.getContext('2d').getImageData(0, 0, it.width, it.height).data.some(Boolean)).length == 2";
    browser.wait(painted).await;
    browser.screenshot("studio-menu").await;

    let labels = "<b>Copy\nPaste\n設定\nÉteindre\nQuit";
    browser.press("[data-labels]").await;
    browser.run("$('[data-labels]').select()").await;
    browser.keys("x").await;
    assert!(browser.text(".fault").await.contains("at least two labels"));
    browser.run("$('[data-labels]').select()").await;
    browser.devtools("Input.insertText", json!({ "text": labels })).await;
    browser.press("[data-choice=semantic]").await;
    browser.press("[data-choice=mouse]").await;
    browser.wait("$('[data-caution]').innerText.includes('semantic menus of 5 by mouse')").await;

    std::fs::write(server.path().join("labels.txt"), labels).unwrap();
    let expected = rows(&tapsight(server.path(), "predict menu labels.txt --organisation semantic --input mouse").ok());
    let expected: Vec<f64> = expected
        .iter()
        .filter(|row| row["block"] == "1" || row["block"] == "12")
        .map(|row| number(row, "predicted_ms"))
        .collect();
    let shown: Vec<f64> = browser.eval(SHOWN_TIMES).await;
    assert!(
        shown.len() == 10 && shown.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 0.05),
        "{shown:?} {expected:?}"
    );
    assert_eq!(browser.text("tbody th").await, "<b>Copy");

    browser
        .devtools(
            "Emulation.setEmulatedMedia",
            json!({ "features": [{ "name": "prefers-color-scheme", "value": "dark" }] }),
        )
        .await;
    browser.press("[data-card] summary").await;
    browser.resize(1440, 1300).await;
    browser.screenshot("studio-menu-dark").await;
    browser.resize(390, 2000).await;
    browser.screenshot("studio-menu-phone").await;
    browser.assert_no_errors().await;
}

async fn assert_same_as_the_command_line(server: &Server, table: &Path, recording: &Path) {
    let browser = open(&server.url, "menu").await;
    browser.choose_file(table).await;
    let in_browser = rows(&std::fs::read_to_string(browser.download("[data-action=download]").await).unwrap());
    let native = rows(&tapsight(server.path(), "predict menu").arg(table).ok());
    assert!(native.len() > 20 && in_browser.len() == native.len());
    for (a, b) in in_browser.iter().zip(&native) {
        assert!(
            (number(a, "predicted_ms") / number(b, "predicted_ms") - 1.0).abs() < 1e-4 && a["trial"] == b["trial"],
            "{a:?} {b:?}"
        );
    }

    browser.press("[href=attention]").await;
    browser.wait("$('[data-heatmap]')").await;
    browser.choose_file(recording).await;
    for (method, mode) in
        ["mixture", "paper"].into_iter().flat_map(|method| ["static", "online", "layout"].map(|mode| (method, mode)))
    {
        browser.press(&format!("[data-choice={method}]")).await;
        browser.press(&format!("[data-choice={mode}]")).await;
        browser.wait(&format!("{READY} && $('[data-action=download]:enabled')")).await;
        let in_browser: ArrayD<f32> = ndarray_npy::read_npy(browser.download("[data-action=download]").await).unwrap();
        let written = tapsight(server.path(), &format!("predict attention --method {method} --mode {mode} --out maps"))
            .arg(recording)
            .ok();
        let native: ArrayD<f32> = ndarray_npy::read_npy(server.path().join(written.trim())).unwrap();
        let peak = native.fold(0.0, |peak: f32, &value| peak.max(value));
        assert!(
            native.std(0.0) > 0.0 && (&in_browser - &native).iter().all(|difference| difference.abs() < 1e-4 * peak),
            "{method} {mode}"
        );
        browser.screenshot(&format!("studio-recording-{method}-{mode}")).await;
    }
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn the_browsers_predictions_equal_the_command_lines_on_simulated_sessions() {
    let server = Server::with_study(&one_task("blog")).await;
    for study in ["s", "menu"] {
        server.command(&format!("simulate {study} --url {} --participants 2", server.url)).ok();
    }
    let export = server.export("s");
    let recording = server.path().join("recording.json");
    std::fs::copy(export.folder.join(format!("recordings/{}.json", export.recordings()[0].id)), &recording).unwrap();
    assert_same_as_the_command_line(&server, &server.export("menu").path("trials"), &recording).await;
}

#[tokio::test]
async fn the_browsers_predictions_equal_the_command_lines_on_real_data() {
    let Some(data) = reference("") else { return };
    let (table, recording) =
        (data.join("menu/ephemeral-control-16.csv"), data.join("attention/pointing/test/p006-b1-t2.json"));
    assert_same_as_the_command_line(&Server::start().await, &table, &recording).await;
}

#[tokio::test]
async fn a_model_that_does_not_load_or_a_bad_file_gives_a_message_and_the_studio_goes_on() {
    let server = Server::start().await;
    let (proxy, browser) = (Proxy::start(&server.url).await, Browser::desktop().await);
    for blocked in ["tapsight-worker_bg.wasm", "tapsight-worker_loader.js", "menu-encoder.onnx"] {
        proxy.rule(move |path, _, _| if path.ends_with(blocked) { Fault::DropRequest } else { Fault::None });
        browser.go(&format!("{}/studio/menu", proxy.url)).await;
        browser.wait("$('[data-prediction=failed]')").await;
        browser.screenshot("studio-failed").await;
        proxy.rule(|_, _, _| Fault::None);
        browser.press(".status button").await;
        browser.wait(READY).await;
    }
    std::fs::write(server.path().join("bad.csv"), "participant,trial\np,1\n").unwrap();
    browser.choose_file(&server.path().join("bad.csv")).await;
    assert_eq!(browser.text(".from-file .fault").await, "bad.csv: line 1: the column organisation is missing");
    assert!(
        proxy.exchanges().iter().all(|exchange| exchange.request.is_empty() && exchange.path.starts_with("/studio/")),
        "nothing leaves the browser"
    );
}

#[tokio::test]
async fn the_overview_of_studies_needs_the_token() {
    let (server, browser) = (Server::start().await, Browser::desktop().await);
    browser.go(&format!("{}/studio/studies", server.url)).await;
    browser.press("[type=password]").await;
    browser.keys(&format!("wrong{}", fantoccini::key::Key::Enter)).await;
    assert!(browser.text(".fault:not(:empty)").await.contains("not this server's token"));
    browser.screenshot("studio-sign-in").await;
    browser.run("$('[type=password]').select()").await;
    browser.keys(&format!("{TOKEN}{}", fantoccini::key::Key::Enter)).await;
    assert_eq!(browser.text("[data-study=menu] a").await, server.link("menu"));
}
