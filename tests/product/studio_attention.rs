//! The attention preview, as a designer uses it.

use fantoccini::key::Key;
use tapsight_data::geometry::{Point, ScreenBox};

use crate::support::browser::Browser;
use crate::support::editor::CONTENT;
use crate::support::server::Server;
use crate::support::studio::{READY, open};
use crate::support::*;

const SHARES: &str = "$$('[data-share]').map(it => it.innerText).join()";

async fn shares_change(browser: &Browser, change: impl Future<Output = ()>) {
    browser.wait(READY).await;
    let before: String = browser.eval(SHARES).await;
    change.await;
    browser
        .wait(&format!("{READY} && {SHARES} != '{before}'"))
        .await;
}

#[tokio::test]
async fn the_heatmap_follows_the_pointer_and_the_caret_and_the_task_can_be_scrubbed() {
    let server = Server::start().await;
    let browser = open(&server.url, "attention").await;
    browser.select("[data-select=application]", "email").await;
    browser.choose("green").await;
    browser
        .wait("$('.editor[data-theme=green] [data-field=subject]')")
        .await;

    let content = browser.area(CONTENT).await;
    for method in ["paper", "mixture"] {
        browser.choose(method).await;
        browser.wait(READY).await;
        for (x, y) in [
            (content.x + 150.0, content.y + 90.0),
            (content.right() - 150.0, content.bottom() - 80.0),
        ] {
            browser.glide_to([x, y].into()).await;
            browser.hottest_comes_to(x, y).await;
        }
    }
    browser.press(CONTENT).await;
    browser
        .move_to([content.right() + 60.0, content.y - 100.0].into())
        .await;
    browser
        .keys(&format!(
            "Dear all,{0}{0}The heatmap follows what I type",
            Key::Enter
        ))
        .await;
    let [x, y, _, height]: [f32; 4] = browser.eval("box(getSelection().getRangeAt(0))").await;
    browser.hottest_comes_to(x, y + height / 2.0).await;
    browser
        .wait(&format!(
            "(([x, y]) => Math.hypot(x - {x}, y - {y}) < 70)(box($('[data-marker=fixation]')))"
        ))
        .await;
    browser.screenshot("studio-attention").await;

    shares_change(&browser, async { browser.act_on("finish").await }).await;
    browser
        .wait("$('[data-choice=static] input').checked")
        .await;
    browser.says("[data-caution]", "extrapolation").await;
    browser.choose("offline").await;
    let finish = browser.area("[data-action=finish]").await.centre();
    browser.wait("+$('[data-scrubber]').max > 500").await;
    browser.scrub(1e9).await;
    browser
        .wait(&format!(
            "(([x, y]) => Math.hypot(x - {}, y - {}) < 3)(box($('[data-marker=pointer]')))",
            finish.x, finish.y
        ))
        .await;
    shares_change(&browser, browser.scrub(200.0)).await;
    browser.act_on("play").await;
    browser.wait("+$('[data-scrubber]').value > 400").await;
    browser.portraits("studio-attention-over-time").await;
    browser.act_on("card").await;
    browser.says("[data-card]", "NSS, online").await;
    browser.screenshot("studio-card").await;
    browser.act_on("close").await;

    let duration_ms: f64 = browser.eval("+$('[data-scrubber]').max").await;
    browser.reload().await;
    browser
        .wait(&format!(
            "{READY} && Math.abs($('[data-scrubber]')?.max - {duration_ms}) < 1"
        ))
        .await;
    browser.choose("red").await;

    browser.press("[href=menu]").await;
    browser.act_on("undo").await;
    browser.wait("$('.editor[data-theme=green]')").await;
    browser
        .says(CONTENT, "The heatmap follows what I type")
        .await;
    browser.act_on("restart").await;
    browser
        .wait(&format!("!$('{CONTENT}').innerText.trim()"))
        .await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn groups_move_by_dragging_and_by_keyboard_and_two_designs_compare() {
    let server = Server::start().await;
    let browser = open(&server.url, "attention").await;
    browser.choose("layout").await;
    let boxes = async |design: &str| -> [ScreenBox; 2] {
        browser
            .eval(&format!(
                "['G5', 'G2'].map(it => box($(`[data-design={design}] [data-group=${{it}}]`)))"
            ))
            .await
    };
    let [finish, content] = boxes("A").await;
    let first = browser.groups().await;
    let target = Point {
        x: content.centre().x,
        y: if finish.y > content.bottom() {
            content.y - 140.0
        } else {
            content.bottom() + 30.0
        },
    };
    browser.hold(finish.centre(), target).await;
    browser.screenshot("studio-dragging").await;
    shares_change(&browser, browser.release()).await;
    let [moved, content] = boxes("A").await;
    assert_eq!(
        (moved.y > content.bottom(), moved.bottom() < content.y),
        (target.y > content.y, target.y < content.y)
    );
    browser.keys_with(Some(Key::Control), "z").await;
    browser.settle().await;
    assert_eq!(browser.groups().await, first);
    browser.act_on("redo").await;
    assert_eq!(boxes("A").await[0], moved);

    browser.act_on("compare").await;
    browser
        .wait(&format!(
            "{READY} && $$('[data-difference]').length > 4 && $$('[data-difference]').every(it => \
             it.innerText == '0')"
        ))
        .await;
    for group in ["G5", "G3", "G4", "G6"] {
        browser
            .run(&format!(
                "$('[data-design=B] [data-handle={group}]').focus()"
            ))
            .await;
        browser.keys(&Key::Left.to_string()).await;
    }
    browser
        .says("[data-notice]", "At most 3 groups fit left")
        .await;
    browser.act_on("dismiss").await;
    browser
        .wait("$$('[data-difference]').some(it => it.innerText != '0')")
        .await;
    let [finish, content] = boxes("B").await;
    assert!(finish.right() < content.x && boxes("A").await[0].x >= boxes("A").await[1].x);
    browser.says("[data-verdict]", "No winner is named").await;
    browser.portraits("studio-compare").await;

    let table = rows(
        std::fs::read_to_string(browser.download("[data-action=csv]").await)
            .unwrap()
            .trim_start_matches('\u{feff}'),
    );
    let of = |design: &str| {
        Vec::from_iter(
            table
                .iter()
                .filter(|row| row["design"] == design)
                .map(|row| number(row, "share_percent")),
        )
    };
    assert!(
        (of("A").iter().sum::<f64>() - 100.0).abs() < 0.1
            && table.iter().all(|row| row["in_evidence"] == "0")
    );
    assert!(
        (of("B")[1] - of("A")[1] - number(&table[of("A").len() + 1], "b_less_a_points")).abs()
            < 0.02
    );
    assert_picture(
        &browser.download("[data-action=png]").await,
        "exported-attention",
    );

    browser.act_on("run").await;
    browser.screenshot("studio-run").await;
    server
        .command("study add")
        .arg(browser.download("[data-action=study-file]").await)
        .ok();
    assert!(
        server
            .command("study list")
            .ok()
            .contains("my-layout,open,A,0,0,0\nmy-layout,open,B")
    );
    browser.act_on("close").await;
    let before = browser.groups().await;
    browser.act_on("shuffle").await;
    assert_ne!(browser.groups().await, before);
    browser.act_on("keep").await;
    browser.wait("$$('.screen').length == 1").await;
    browser.assert_no_errors().await;
}
