//! How fast the studio and the dashboard answer.

use std::time::Instant;

use reqwest::Method;
use serde_json::Value;
use tapsight_study::api::research::StudyDetail;

use crate::support::api::{self, Page, research};
use crate::support::browser::Browser;
use crate::support::editor::CONTENT;
use crate::support::server::Server;
use crate::support::studio::{READY, dashboard};
use crate::support::*;

/// A script that measures the time from each input to the first frame that shows the answer to a
/// request made after that input.
const WATCH: &str = "window.delays = []; window.long_tasks = []; window.most_out = 0; \
                     window.waiting = []; let out = [];
    new PerformanceObserver(list => long_tasks.push(...list.getEntries().map(it => \
                     it.duration))).observe({ type: 'longtask' });
    for (const kind of ['pointermove', 'input']) addEventListener(kind, event => \
                     waiting.push(event.timeStamp), true);
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (bytes) {
      this.hears ??= this.addEventListener('message', () => { const inputs = out.shift() ?? []; \
                     requestAnimationFrame(() => delays.push(...inputs.map(t_ms => \
                     performance.now() - t_ms))) }) ?? true;
      out.push(bytes[0] == 2 ? [] : waiting.splice(0)); most_out = Math.max(most_out, out.length); \
                     post.call(this, bytes);
    }";

pub async fn watched(server: &Server, tab: &str) -> Browser {
    let browser = Browser::desktop().await;
    browser.resize(1920, 1200).await;
    browser.inject(WATCH).await;
    browser.go(&format!("{}/studio/{tab}", server.url)).await;
    browser.wait(READY).await;
    pause(1000).await;
    browser.run("long_tasks.length = most_out = 0").await;
    browser
}

pub async fn report(browser: &Browser, what: &str) {
    let (delays, long_tasks, most_out): (Vec<f64>, Vec<f64>, u32) = browser
        .eval("[delays.splice(0), long_tasks.splice(0), most_out]")
        .await;
    println!(
        "{what}: p95 {:.1} ms over {} inputs; tasks over 50 ms: {long_tasks:?}; at most \
         {most_out} requests out",
        quantile(delays.clone(), 0.95),
        delays.len()
    );
}

/// Set `TAPSIGHT_MINUTES` for a shorter run.
#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_the_live_heatmap_for_ten_minutes() {
    let server = Server::start().await;
    let browser = watched(&server, "attention").await;
    let minutes = std::env::var("TAPSIGHT_MINUTES").map_or(10, |it| it.parse().unwrap());
    let content = browser.area(CONTENT).await;
    browser.press(CONTENT).await;
    for minute in 1..=minutes {
        let began = Instant::now();
        while began.elapsed().as_secs() < 60 {
            browser.circle(content.centre(), 120).await;
            for key in "Some words ".chars() {
                browser.keys(&key.to_string()).await;
                pause(100).await;
            }
        }
        report(&browser, &format!("from input to heatmap, minute {minute}")).await;
        if minute == 1 || minute == minutes {
            let bytes: f64 = browser
                .eval("performance.measureUserAgentSpecificMemory().then(it => it.bytes)")
                .await;
            println!(
                "the memory of page and worker at minute {minute}: {:.1} MB",
                bytes / 1e6
            );
            browser.run("long_tasks.length = 0").await;
        }
    }
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_a_menu_edit() {
    let server = Server::start().await;
    let browser = watched(&server, "menu").await;
    for length in [8, 16, 30] {
        browser
            .fill(
                "[data-labels]",
                &Vec::from_iter((1..=length).map(|number| format!("Item {number}"))).join("\n"),
            )
            .await;
        pause(1500).await;
        browser
            .run("waiting.length = delays.length = long_tasks.length = 0")
            .await;
        // The text has no spaces, because a trailing space changes no label and so triggers no
        // prediction.
        for key in "a-label-that-somebody-types-one-letter-at-a-time".chars() {
            browser.keys(&key.to_string()).await;
            pause(120).await;
        }
        report(
            &browser,
            &format!("from an edit to the times, {length} items"),
        )
        .await;
    }
}

/// Has 16 people upload at a brisk pace while `work` runs, and for at least two seconds. Returns
/// the result of `work` and the 99th percentile of the upload times in ms.
async fn uploads_during<T>(server: &Server, work: impl Future<Output = T>) -> (T, f64) {
    let is_done = std::cell::Cell::new(false);
    let began = Instant::now();
    let person = async || {
        let mut times_ms = Vec::new();
        while !is_done.get() || began.elapsed().as_secs() < 2 {
            let page = Page::new(&server.url, "live").await;
            for batch in page
                .batches
                .chunks(1)
                .take_while(|_| !is_done.get() || began.elapsed().as_secs() < 2)
            {
                let sent = Instant::now();
                page.send(batch).await.unwrap();
                times_ms.push(1000.0 * sent.elapsed().as_secs_f64());
                pause(40).await;
            }
        }
        times_ms
    };
    let (outcome, times_ms) = tokio::join!(
        async { (work.await, is_done.set(true)).0 },
        futures_util::future::join_all((0..16).map(|_| person()))
    );
    (outcome, quantile(times_ms.concat(), 0.99))
}

/// Downloads the export. Returns the archive's size, and the peak memory of the server and its
/// child processes together.
async fn download(server: &Server) -> (usize, u64) {
    let address: String = research(
        server,
        Method::POST,
        "studies/menu/downloads/data",
        Value::Null,
    )
    .await
    .unwrap();
    let mut response = api::client()
        .get(format!("{}{address}", server.url))
        .send()
        .await
        .unwrap();
    let mut bytes = 0;
    let mut helper_mb = 0;
    let helper: u32 = std::process::Command::new("pgrep")
        .args(["-P", &server.process.id().to_string()])
        .ok()
        .trim()
        .parse()
        .unwrap();
    while let Some(chunk) = response.chunk().await.unwrap() {
        bytes += chunk.len();
        helper_mb = peak_mb(helper).unwrap_or(helper_mb);
    }
    (bytes, helper_mb + peak_mb(server.process.id()).unwrap())
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "a benchmark"]
async fn benchmark_the_dashboard_with_1000_and_10000_sessions() {
    let mut server = Server::start().await;
    server.add("live", "kind = 'menu'");
    for (added, total) in [(1000, 1000), (9000, 10_000)] {
        server
            .command(&format!(
                "simulate menu --url {} --participants {added} --seed {total}",
                server.url
            ))
            .ok();
        // This makes the pages treat the simulated sessions as participants' sessions. The store is
        // thrown away afterwards.
        server.sql("UPDATE sessions SET simulated = 0").await;
        server.restart();
        let browser = dashboard(&server, "").await;
        browser
            .inject(
                "new MutationObserver(() => { if (document.querySelector('tbody tr')) \
                 window.shown ??= performance.now() }).observe(document, { subtree: true, \
                 childList: true })",
            )
            .await;
        let open = async |state: &str| {
            for query in ["", "?study=menu", "?study=menu&view=sessions"] {
                browser
                    .go(&format!("{}/studio/studies{query}", server.url))
                    .await;
                println!(
                    "{total} sessions, {state}: /studio/studies{query} opens in {:.0} ms",
                    until("a table", async || browser
                        .eval::<Option<f64>>("window.shown")
                        .await)
                    .await
                );
            }
            browser.go("about:blank").await;
        };
        let ((), idle_ms) = uploads_during(&server, pause(4000)).await;
        let began = Instant::now();
        open("just after a restart").await;
        let read = async {
            while research::<StudyDetail>(&server, Method::GET, "studies/menu", Value::Null)
                .await
                .unwrap()
                .census
                .unread
                > 0
            {
                pause(3000).await;
            }
        };
        let ((), reading_ms) = uploads_during(&server, read).await;
        println!(
            "{total} sessions: every log is read after {:.0} s",
            began.elapsed().as_secs_f64()
        );
        open("later").await;
        let began = Instant::now();
        let ((bytes, peak_mb), exporting_ms) = uploads_during(&server, download(&server)).await;
        println!(
            "{total} sessions: the export has {} MB, and takes {:.1} s and {peak_mb} MB with the \
             server",
            bytes >> 20,
            began.elapsed().as_secs_f64()
        );
        research::<()>(&server, Method::POST, "studies/menu/training", Value::Null)
            .await
            .unwrap();
        let ((), training_ms) = uploads_during(&server, pause(12_000)).await;
        research::<()>(
            &server,
            Method::DELETE,
            "studies/menu/training",
            Value::Null,
        )
        .await
        .unwrap();
        println!(
            "{total} sessions: uploads' p99 is {idle_ms:.1} ms idle, {reading_ms:.1} while logs \
             are read, {exporting_ms:.1} in the export, {training_ms:.1} in training"
        );
    }
}
