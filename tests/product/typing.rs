//! Typing as people really do it, and the caret wherever it may be.

use fantoccini::key::Key;
use serde_json::json;
use tapsight_data::geometry::{Point, ScreenBox};

use crate::support::browser::Browser;
use crate::support::editor::{CONTENT, in_editor, one_task};
use crate::support::*;

async fn paste(browser: &Browser, text: &str) {
    let script = format!(
        "const clipboardData = new DataTransfer(); clipboardData.setData('text/plain', {}); \
         clipboardData.setData('text/html', '<img src=x>'); \
         document.activeElement.dispatchEvent(new ClipboardEvent('paste', {{ clipboardData, \
         bubbles: true, cancelable: true }}))",
        json!(text)
    );
    browser.run(&script).await;
}

#[tokio::test]
async fn t1_composition_dead_keys_emoji_paste_and_undo_work_and_are_masked() {
    let (server, desktop) = in_editor(&one_task("email")).await;
    let compose = async |text: &str| {
        desktop
            .devtools(
                "Input.imeSetComposition",
                json!({ "text": text, "selectionStart": 1, "selectionEnd": 1 }),
            )
            .await
    };
    let commit = async |text: &str| {
        desktop
            .devtools("Input.insertText", json!({ "text": text }))
            .await
    };
    let raw_key = async |key: &str| {
        desktop
            .devtools(
                "Input.dispatchKeyEvent",
                json!({ "type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229 }),
            )
            .await
    };
    desktop.press(CONTENT).await;
    raw_key("Process").await;
    compose("にほ").await;
    commit("日本").await;
    raw_key("Dead").await;
    compose("´").await;
    commit("é").await;
    commit("😀teh").await;
    // Autocorrect replaces a range of text without any key press.
    desktop
        .run("for (let i = 0; i < 3; i++) getSelection().modify('extend', 'backward', 'character')")
        .await;
    commit("the").await;
    assert_eq!(desktop.markup().await, "日本é😀the");
    desktop.keys(&format!("{}{}", Key::Left, Key::End)).await;
    paste(&desktop, "<b>secret</b>").await;
    assert_eq!(
        desktop.markup().await,
        "日本é😀the&lt;b&gt;secret&lt;/b&gt;"
    );
    desktop.keys_with(Some(Key::Control), "z").await;
    assert_eq!(desktop.markup().await, "日本é😀the");

    desktop.press_named("Insert a link").await;
    desktop
        .wait("document.activeElement.dataset.field == 'address'")
        .await;
    compose("に").await;
    raw_key("Enter").await;
    commit("日").await;
    // Safari sends this Enter after the composition has ended.
    raw_key("Enter").await;
    desktop.settle().await;
    assert_eq!(desktop.text("[data-field=address]").await, "日");
    desktop.keys(&Key::Escape).await;
    desktop.settle().await;

    let export = desktop.hand_in(&server).await;
    assert_eq!(export.events_of("composition").len(), 6);
    let edits = export.events_of("edit");
    assert!(
        edits
            .iter()
            .any(|edit| edit["kind"] == "insertFromPaste" && edit["length"] == 13)
            && edits.iter().any(|edit| edit["kind"] == "historyUndo")
    );
    assert!(
        export
            .events_of("selection")
            .iter()
            .any(|event| event["length"] == 3)
    );
    assert!(
        ["日本", "にほ", "secret", "😀", "Dead"]
            .iter()
            .all(|text| !any_file_holds(server.path(), text))
    );
}

#[tokio::test]
async fn t2_the_caret_is_on_the_right_line_and_column_or_absent() {
    let (server, desktop) = in_editor(&one_task("blog")).await;
    let content = desktop.area(CONTENT).await;
    let line = |number: f32| content.y + 12.0 + 24.0 * (number - 0.5);
    let left = content.x + 16.0;
    let right = content.right() - 16.0;
    let mut expected: Vec<(&str, f64, Option<Point>)> = Vec::new();
    let mut expect = async |what, at: Option<[f32; 2]>| {
        desktop.settle().await;
        expected.push((
            what,
            desktop
                .eval("performance.timeOrigin + performance.now()")
                .await,
            at.map(Point::from),
        ));
    };
    let last_letter = async |offset: usize| -> ScreenBox {
        desktop
            .eval(&format!(
                "(range => (range.setStart(getSelection().focusNode, {offset} - 1), \
                 range.setEnd(getSelection().focusNode, {offset}), box(range)))(new Range())"
            ))
            .await
    };

    desktop.press(CONTENT).await;
    expect("an empty editor", Some([left, line(1.0)])).await;
    desktop.keys(&Key::Enter.repeat(2)).await;
    expect("a blank line", Some([left, line(3.0)])).await;
    desktop.keys(&"m".repeat(70)).await;
    desktop.keys(&Key::Home).await;
    expect("after a wrap point", Some([left, line(4.0)])).await;
    let wrapped = last_letter(desktop.eval("getSelection().focusOffset").await).await;
    desktop.keys(&format!("{}{}", Key::Up, Key::End)).await;
    expect("before a wrap point", Some([wrapped.right(), line(3.0)])).await;
    desktop.keys_with(Some(Key::Control), &Key::End).await;
    desktop.keys(&Key::Enter.repeat(30)).await;
    let last: ScreenBox = desktop
        .eval(&format!("box($('{CONTENT}').lastChild)"))
        .await;
    expect("in scrolled text", Some([left, last.centre().y])).await;
    desktop
        .devtools(
            "Input.dispatchMouseEvent",
            json!({ "type": "mouseWheel", "x": left, "y": line(2.0), "deltaX": 0, "deltaY": -2000 }),
        )
        .await;
    desktop
        .wait(&format!("$('{CONTENT}').scrollTop == 0"))
        .await;
    expect("scrolled out of sight", None).await;
    desktop.keys_with(Some(Key::Control), "a").await;
    desktop.keys("שלום עולם שלום").await;
    let hebrew = last_letter(14).await;
    assert!(hebrew.x > content.centre().x && hebrew.x < right - 48.0);
    expect("right to left", Some([hebrew.x, line(1.0)])).await;
    desktop.press("[data-field=title]").await;
    desktop.keys("A title of some length").await;
    let title = last_letter(22).await;
    expect("the title", Some([title.right(), title.centre().y])).await;
    desktop.press("[data-group=G6]").await;
    expect("no field", None).await;

    let export = desktop.hand_in(&server).await;
    let recording = &export.recordings()[0];
    let file = std::fs::read(
        export
            .folder
            .join(format!("recordings/{}.json", recording.id)),
    )
    .unwrap();
    let zero_ms = serde_json::from_slice::<serde_json::Value>(&file).unwrap()["wall_ms"]
        .as_f64()
        .unwrap();
    for (what, wall_ms, at) in expected {
        let logged = recording.caret_at(wall_ms - zero_ms);
        let close = logged.zip(at).map_or(logged == at, |(logged, at)| {
            (logged.x - at.x).abs() <= 8.5 && (logged.y - at.y).abs() <= 2.0
        });
        assert!(close, "{what}: {logged:?}, expected {at:?}");
    }
    assert!(!export.events_of("wheel").is_empty() && !export.events_of("scroll").is_empty());
}

#[tokio::test]
async fn t5_a_pasted_essay_is_flagged_and_typing_goes_on_in_it() {
    let (server, desktop) = in_editor(&one_task("blog")).await;
    desktop.press(CONTENT).await;
    paste(
        &desktop,
        &format!("{}\n", "lorem ipsum ".repeat(50)).repeat(50),
    )
    .await;
    desktop.keys("and more").await;
    assert!(desktop.text(CONTENT).await.ends_with("and more"));
    let export = desktop.hand_in(&server).await;
    let task = &export.table("tasks")[0];
    assert!(
        task["flag_reasons"].contains("pasted: 30050 characters")
            && task["status"] == "complete"
            && task["keys"] == "8",
        "{task:?}"
    );
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_the_cost_of_a_key_in_5000_words() {
    let (_server, desktop) = in_editor(&one_task("blog")).await;
    desktop.press(CONTENT).await;
    paste(
        &desktop,
        &format!("{}\n", "lorem ipsum ".repeat(50)).repeat(50),
    )
    .await;
    // Measure from the key's first listener to the next task, which covers the browser's own
    // editing and all logging.
    let watch = "window.costs = []; document.addEventListener('keydown', () => { const began = \
                 performance.now(), channel = new MessageChannel(); channel.port1.onmessage = () \
                 => costs.push(performance.now() - began); \
                 document.addEventListener('selectionchange', () => channel.port2.postMessage(0), \
                 { once: true }) }, true)";
    desktop.run(watch).await;
    for _ in 0..200 {
        desktop.keys("x").await;
        pause(30).await;
    }
    let costs: Vec<f64> = desktop.eval("costs.sort((a, b) => a - b)").await;
    println!(
        "a key in 5,000 words: median {:.1} ms, p95 {:.1} ms",
        costs[costs.len() / 2],
        costs[costs.len() * 95 / 100]
    );
    assert_eq!(costs.len(), 200);
}
