//! Compares Tapsight with similar tools, its peers. Each comparison is made in one browser and one
//! run. `tests/benchmark` installs the peers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::http::Uri;
use axum::response::IntoResponse;
use ndarray::Array3;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use tapsight_predict::metrics;
use tempfile::TempDir;

use crate::support::browser::Browser;
use crate::support::participant::START;
use crate::support::server::Server;
use crate::support::throttle;
use crate::support::*;

pub fn peers() -> PathBuf {
    std::env::var_os("TAPSIGHT_PEERS")
        .expect("tests/benchmark installs the peers")
        .into()
}

/// Compresses a file with the same Brotli settings as Tapsight's own files. That takes a minute, so
/// the result is cached in the peers' folder.
fn compressed(file: &Path) -> Vec<u8> {
    const BROTLI: &str = "fs.writeFileSync(process.argv[2], \
                          zlib.brotliCompressSync(fs.readFileSync(process.argv[1]), { params: { \
                          [zlib.constants.BROTLI_PARAM_LGWIN]: 24 } }))";
    let kept = peers().join(format!(
        "{}-{}.br",
        file.file_name().unwrap().display(),
        file.metadata().unwrap().len()
    ));
    if !(kept.exists() && file.starts_with(peers())) {
        Command::new("node")
            .args(["-e", BROTLI])
            .args([file, &kept])
            .ok();
    }
    std::fs::read(kept).unwrap()
}

/// Serves a page as Tapsight's server would. Any other file comes from the first of `folders` that
/// has it.
pub async fn site(page: String, folders: Vec<PathBuf>, compresses: bool) -> String {
    let known = Arc::new(Mutex::new(HashMap::new()));
    let serve = async move |uri: Uri| {
        let name = &uri.path()[1..];
        let headers = [
            ("content-type", media_type(name)),
            ("cross-origin-opener-policy", "same-origin"),
            ("cross-origin-embedder-policy", "require-corp"),
        ];
        match folders
            .iter()
            .map(|folder| folder.join(name))
            .find(|file| file.is_file())
        {
            Some(file) if compresses => (
                headers,
                [("content-encoding", "br")],
                known
                    .lock()
                    .unwrap()
                    .entry(file)
                    .or_insert_with_key(|file: &PathBuf| compressed(file))
                    .clone(),
            )
                .into_response(),
            Some(file) => (headers, std::fs::read(file).unwrap()).into_response(),
            None if name.is_empty() => (
                headers,
                format!(
                    "<!doctype html><meta name=viewport content='width=device-width'><link \
                     rel=icon href=data:,>{page}"
                ),
            )
                .into_response(),
            None => http::StatusCode::NOT_FOUND.into_response(),
        }
    };
    host(axum::Router::new().fallback(serve)).await
}

fn literal_graphs() -> (TempDir, Vec<PathBuf>) {
    let folder = tempfile::tempdir().unwrap();
    let shipped = root().join("models/shipped");
    oracle("literal_graphs.py")
        .arg(&shipped)
        .arg(folder.path())
        .ok();
    let folders = vec![
        folder.path().into(),
        shipped,
        peers().join("node_modules/onnxruntime-web/dist"),
    ];
    (folder, folders)
}

const INFERENCE: &str = r#"<script type=module>
import * as ort from './ort.wasm.min.mjs';
import init, { Folder } from './inference.js';
ort.env.wasm.numThreads = 1;
await init();
const bytes = async name => new Uint8Array(await (await fetch(name)).arrayBuffer()), folder = new Folder();
for (const name of FILES) folder.add(name, await bytes(name));
const cases = await (await fetch('cases.json')).json(), median = all => all.sort((a, b) => a - b)[all.length >> 1];
const time = async run => { let count = 0, began = performance.now(); do { await run(); count++ } while (performance.now() - began < 60); return (performance.now() - began) / count };
window.results = [];
for (const it of cases) {
  const session = await ort.InferenceSession.create(await bytes(it.file));
  const feeds = Object.fromEntries(Object.entries(it.inputs).map(([name, [shape, values]]) => [name, new ort.Tensor('float32', Float32Array.from(values), shape)]));
  const job = it.menu ? folder.menu(it.menu[0], Uint32Array.from(it.menu[1])) : it.frame ? folder.frame(...it.frame) : folder.graph(it.file, JSON.stringify(Object.values(it.inputs)));
  const runs = [() => job.run(), async () => (await session.run(feeds))[session.outputNames[0]].data], rounds = [];
  const ours = runs[0](), theirs = await runs[1](), peak = theirs.reduce((top, value) => Math.max(top, Math.abs(value)), 0);
  for (let round = 0; round < 13; round++) rounds.push([await time(runs[0]), await time(runs[1])]);
  const worst = ours.length == theirs.length ? ours.reduce((top, value, at) => Math.max(top, Math.abs(value - theirs[at])), 0) / peak : 1;
  results.push([it.name, ...[0, 1].map(who => median(rounds.slice(4).map(round => round[who]))), worst]);
}
window.done = true;
</script>"#;

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_inference_beside_onnxruntime_web() {
    let (_folder, mut folders) = literal_graphs();
    folders.push(peers().join("tapsight"));
    let files = Vec::from_iter(
        std::fs::read_dir(&folders[1])
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap()),
    );
    let browser = Browser::desktop().await;
    browser
        .go(&site(
            INFERENCE.replace("FILES", &json!(files).to_string()),
            folders,
            false,
        )
        .await)
        .await;
    pause(20_000).await;
    browser.assert_no_errors().await;
    browser.wait("window.done").await;
    for (name, ours_ms, theirs_ms, worst) in browser
        .eval::<Vec<(String, f64, f64, f64)>>("results")
        .await
    {
        println!(
            "{name}: Tapsight {ours_ms:.3} ms, onnxruntime-web {theirs_ms:.3} ms, {:.1} times; \
             they differ by {worst:.0e}",
            theirs_ms / ours_ms
        );
        // Rounding errors make the peer's mixture sum to 1.0001, so it needs a wider tolerance.
        assert!(
            worst < if name.contains("mixture") { 3e-4 } else { 1e-4 },
            "{name}"
        );
    }
}

/// Loads `url` several times, each in a new browser. Returns the median time in ms until
/// `condition` holds, and the bytes sent by then.
async fn cold_load(url: &str, condition: &str, phone: bool) -> (f64, usize) {
    let mut loads = Vec::new();
    for _ in 0..4 {
        let link = throttle::Link::to(url).await;
        let browser = if phone {
            Browser::phone().await
        } else {
            Browser::desktop().await
        };
        browser
            .devtools(
                "Emulation.setCPUThrottlingRate",
                json!({ "rate": if phone { 4 } else { 1 } }),
            )
            .await;
        browser
            .inject(&format!(
                "new MutationObserver(() => {{ if (document.querySelector('{condition}')) \
                 window.shown ??= performance.now() }}).observe(document, {{ subtree: true, \
                 childList: true, attributes: true }})"
            ))
            .await;
        browser.go(&link.url).await;
        pause(if phone { 1500 } else { 3000 }).await;
        loads.push((
            until("the page", async || {
                browser.eval::<Option<f64>>("window.shown").await
            })
            .await,
            link.sent(),
        ));
    }
    // The first load is left out, because it fills the cache of the peer's compressed files.
    loads[1..].sort_by(|a, b| a.0.total_cmp(&b.0));
    loads[2]
}

/// The size of the studio's worker, compressed with Brotli.
fn runtime_bytes() -> u64 {
    let file = |ending| {
        Path::new(env!("TAPSIGHT_SITE")).join(format!("studio/tapsight-worker{ending}.br"))
    };
    ["_bg.wasm", ".js", "_loader.js"]
        .iter()
        .map(|ending| file(ending).metadata().unwrap().len())
        .sum()
}

/// This guards against a new version of tract registering its transforms in a way that
/// `models/predict/inventory` does not filter out.
#[test]
fn the_runtime_is_a_download_of_under_a_megabyte() {
    assert!(runtime_bytes() < 1_000_000, "{}", runtime_bytes());
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_cold_load_to_a_prediction_beside_onnxruntime_web() {
    let (_folder, folders) = literal_graphs();
    let server = Server::start().await;
    let runtime = [
        "ort.wasm.min.mjs",
        "ort-wasm-simd-threaded.mjs",
        "ort-wasm-simd-threaded.wasm",
    ];
    let theirs: usize = runtime
        .iter()
        .map(|name| compressed(&folders[2].join(name)).len())
        .sum();
    let ours = runtime_bytes();
    println!(
        "the runtime with Brotli: Tapsight {} KB, onnxruntime-web {} KB, {:.2} of it",
        ours / 1000,
        theirs / 1000,
        ours as f64 / theirs as f64
    );

    // The peer's page has no user interface, and requests all of its files at once.
    let page = "<link rel=preload href=ort-wasm-simd-threaded.wasm as=fetch crossorigin><link \
                rel=modulepreload href=ort-wasm-simd-threaded.mjs><link rel=preload \
                href=attention.onnx as=fetch crossorigin><body><script type=module>import * as \
                ort from './ort.wasm.min.mjs'; ort.env.wasm.numThreads = 1;await (await \
                ort.InferenceSession.create('attention.onnx')).run({ maps: new \
                ort.Tensor('float32', new Float32Array(52 * 150 * 240), [1, 52, 150, 240]) \
                });document.body.dataset.prediction = 'ready'</script>";
    let (theirs_ms, theirs) = cold_load(
        &site(page.into(), folders.clone(), true).await,
        "[data-prediction=ready]",
        false,
    )
    .await;
    let bare = "<link rel=preload href=inference_bg.wasm as=fetch crossorigin><link \
                rel=modulepreload href=inference.js><body><script type=module>import init, { \
                Folder } from './inference.js'; const names = ['layout', 'static', 'offline', \
                'online'].map(mode => \
                `attention-${mode}.onnx`).concat('attention-paper-card.json');const [, recording, \
                ...files] = await Promise.all([init(), ...['recording.json', ...names].map(async \
                name => (await fetch(name)).arrayBuffer())]), folder = new \
                Folder();names.forEach((name, at) => folder.add(name, new \
                Uint8Array(files[at]))); folder.frame(new TextDecoder().decode(recording), \
                5000).run();document.body.dataset.prediction = 'ready'</script>";
    let bare = site(
        bare.into(),
        [folders, vec![peers().join("tapsight")]].concat(),
        true,
    )
    .await;
    let studio = |tab| {
        (
            format!("the whole /studio/{tab}"),
            format!("{}/studio/{tab}", server.url),
        )
    };
    for (name, url) in [
        ("a bare page with Tapsight".into(), bare),
        studio("attention"),
        studio("menu"),
    ] {
        let (ours_ms, ours) = cold_load(&url, "[data-prediction=ready]", false).await;
        println!(
            "cold load on 4G: {name} {ours_ms:.0} ms ({} KB), a bare page with onnxruntime-web \
             {theirs_ms:.0} ms ({} KB), {:.2} of it",
            ours / 1000,
            theirs / 1000,
            ours_ms / theirs_ms
        );
    }
}

/// Serves the same task written in jsPsych: consent, and then for each trial a prompt with a Start
/// button, followed by a menu.
async fn jspsych(compresses: bool) -> String {
    let page = "<link rel=stylesheet href=jspsych/css/jspsych.css><script \
                src=jspsych/dist/index.browser.min.js></script><script \
                src=@jspsych/plugin-html-button-response/dist/index.browser.min.js></\
                script><body><script>const labels = ['Peru', 'Chad', 'Fiji', 'Cuba'], jsPsych = \
                initJsPsych(), screen = (name, stimulus, choices) => ({ type: \
                jsPsychHtmlButtonResponse, stimulus, choices, grid_columns: 1, grid_rows: null, \
                data: { name }, button_html: label => `<button class=jspsych-btn \
                data-button=${name}>${label}</button>` });jsPsych.run([screen('consent', 'May we \
                record your taps?', ['I agree']), ...Array(60).fill([screen('start', 'Find Peru', \
                ['Start']), screen('item', 'Peru', labels)]).flat()]);</script>";
    site(page.into(), vec![peers().join("node_modules")], compresses).await
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_cold_load_of_the_menu_study_beside_jspsych() {
    let server = Server::start().await;
    let (theirs_ms, theirs) = cold_load(&jspsych(true).await, "[data-button=consent]", true).await;
    let (ours_ms, ours) = cold_load(&server.link("menu"), "[data-screen=consent]", true).await;
    println!(
        "the menu study on a throttled phone: Tapsight {ours_ms:.0} ms and {} KB, jsPsych \
         {theirs_ms:.0} ms and {} KB; {:.2} of the bytes",
        ours / 1000,
        theirs / 1000,
        ours as f64 / theirs as f64
    );
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_the_error_of_a_response_time_beside_jspsych() {
    const TRIALS: usize = 40;
    let server = Server::with_study(&SHORT_MENU.replace("blocks = 2", "blocks = 10")).await;
    // The true response time runs from the first frame that shows the menu to the timestamp of the
    // finger's lifting.
    let watch = "window.frames_ms = []; let had = false; new MutationObserver(() => { const has = \
                 !!document.querySelector('[role=menuitem], [data-button=item]'); if (has && \
                 !had) frames_ms.push(window.frame_ms ?? new Promise(requestAnimationFrame)); had \
                 = has }).observe(document, { subtree: true, childList: true }); const raf = \
                 requestAnimationFrame; window.requestAnimationFrame = then => raf(t_ms => { \
                 window.frame_ms = t_ms; raf(() => {}); setTimeout(() => delete window.frame_ms); \
                 then(t_ms) })";
    for (state, busy_ms) in [("idle", 0), ("under a main thread blocked for 80 ms", 80)] {
        for is_ours in [true, false] {
            let browser = Browser::phone().await;
            let mut up_ms = Vec::new();
            browser.inject(watch).await;
            browser
                .go(&if is_ours {
                    server.link("s")
                } else {
                    jspsych(false).await
                })
                .await;
            let [start, item] = if is_ours {
                [START, "[role=menuitem]"]
            } else {
                ["[data-button=start]", "[data-button=item]"]
            };
            if is_ours {
                browser.read_on().await;
            } else {
                browser.press("[data-button=consent]").await;
            }
            for _ in 0..TRIALS {
                browser.press(start).await;
                let at = browser.area(item).await.centre();
                pause(130).await;
                browser.fingers("touchStart", &[at]).await;
                browser
                    .run(&format!(
                        "setTimeout(() => {{ const end = performance.now() + {busy_ms}; while \
                         (performance.now() < end); }}, 10)"
                    ))
                    .await;
                // The finger lifts 20 ms from now, no matter when the page gets to handle the
                // event.
                up_ms.push(browser.lift_after(20).await);
                browser.wait(&format!("!$('{item}')")).await;
            }
            let shown_ms: Vec<f64> = browser
                .eval(
                    "Promise.all(frames_ms).then(all => all.map(t_ms => performance.timeOrigin + \
                     t_ms))",
                )
                .await;
            let reported_ms: Vec<f64> = if is_ours {
                browser.finish().await;
                server
                    .export("s")
                    .table("trials")
                    .iter()
                    .rev()
                    .take(TRIALS)
                    .rev()
                    .map(|row| number(row, "time_ms"))
                    .collect()
            } else {
                browser
                    .eval("jsPsych.data.get().filter({ name: 'item' }).select('rt').values")
                    .await
            };
            let errors_ms = Vec::from_iter(
                (0..TRIALS)
                    .map(|trial| (reported_ms[trial] - (up_ms[trial] - shown_ms[trial])).abs()),
            );
            println!(
                "error of a response's time at p95, {state}: {} {:.2} ms",
                if is_ours { "Tapsight" } else { "jsPsych" },
                quantile(errors_ms, 0.95)
            );
        }
    }
}

#[test]
#[ignore = "a benchmark"]
fn benchmark_scoring_maps_beside_pysaliency() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for (count, rows, columns, fixations) in [
        (200, 150, 240, 1),
        (200, 150, 240, 300),
        (20, 540, 960, 3000),
    ] {
        let [maps, truths] = [(); 2].map(|()| {
            Array3::from_shape_fn((count, rows, columns), |_| rng.random::<f32>().powi(4))
        });
        let fixated = Vec::from_iter((0..count).map(|_| {
            Vec::from_iter(
                (0..fixations).map(|_| (rng.random_range(0..rows), rng.random_range(0..columns))),
            )
        }));
        let began = Instant::now();
        for ((map, truth), cells) in maps.outer_iter().zip(truths.outer_iter()).zip(&fixated) {
            std::hint::black_box((
                metrics::nss(map, cells),
                metrics::auc(map, cells),
                metrics::cc(map, truth),
                metrics::similarity(map, truth),
            ));
        }
        let ours_ms = 1000.0 * began.elapsed().as_secs_f64() / count as f64;
        ndarray_npy::write_npy(folder.path().join("maps.npy"), &maps)
            .and_then(|()| ndarray_npy::write_npy(folder.path().join("truths.npy"), &truths))
            .unwrap();
        std::fs::write(
            folder.path().join("fixated.json"),
            json!(fixated).to_string(),
        )
        .unwrap();
        let mut peer = oracle("saliency_metrics.py");
        let theirs_ms: f64 = peer
            .current_dir(folder.path())
            .args(["maps.npy", "truths.npy", "fixated.json"])
            .ok()
            .trim()
            .parse()
            .unwrap();
        println!(
            "five metrics on {columns} x {rows} cells, {fixations} fixations: Tapsight \
             {ours_ms:.2} ms, pysaliency {theirs_ms:.2} ms, {:.1} times",
            theirs_ms / ours_ms
        );
    }
}
