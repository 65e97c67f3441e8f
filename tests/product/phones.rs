//! What phones and their browsers do to a study.

use serde_json::json;
use wasmparser::{Validator, WasmFeatures};

use crate::support::api;
use crate::support::browser::{Browser, LAB_HOST};
use crate::support::editor::one_task;
use crate::support::participant::START;
use crate::support::proxy::Proxy;
use crate::support::server::Server;
use crate::support::*;

#[tokio::test]
async fn a_phone_downloads_no_model_and_its_module_runs_on_ios_15_1_and_chrome_96() {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    let proxy = Proxy::start(&server.url).await;
    phone.go(&proxy.link("s")).await;
    phone.wait_for("consent").await;
    // The extra 1 KB for each response allows for its headers.
    let first_screen: usize = proxy
        .exchanges()
        .iter()
        .map(|exchange| exchange.reply.len() + 1000)
        .sum();
    println!("the first screen takes {first_screen} bytes");
    assert!(first_screen <= 185_000, "{first_screen}");
    phone.finish().await;
    assert!(
        phone
            .eval::<bool>(
                "performance.getEntriesByType('resource').every(it => \
                 it.name.startsWith(location.origin))"
            )
            .await
    );
    for exchange in proxy.exchanges() {
        assert!(
            ["/s/", "/participant/", "/api/"]
                .iter()
                .any(|start| exchange.path.starts_with(start)),
            "{}",
            exchange.path
        );
    }

    let module = async |path: &str| {
        api::client()
            .get(format!("{}/{path}_bg.wasm", server.url))
            .send()
            .await
            .unwrap()
            .bytes()
            .await
            .unwrap()
    };
    let page = module("participant/menu/tapsight-menu").await;
    let worker = module("studio/tapsight-worker").await;
    let floor = WasmFeatures::WASM2.difference(WasmFeatures::SIMD);
    // iOS 15 to 16.3 crashes on an `externref` table, so the page's module must not need one.
    Validator::new_with_features(floor.difference(WasmFeatures::GC_TYPES))
        .validate_all(&page)
        .unwrap();
    assert!(
        Validator::new_with_features(floor)
            .validate_all(&worker)
            .is_err_and(|error| error.message().contains("SIMD"))
    );
    for name in ["tract-", "onnx"] {
        assert!(
            String::from_utf8_lossy(&worker).contains(name)
                && !String::from_utf8_lossy(&page).contains(name),
            "{name}"
        );
    }
    assert!(!String::from_utf8_lossy(&page).contains("plotters"));
}

#[tokio::test]
async fn p1_sixteen_rows_fit_and_stay_put_and_a_smaller_screen_is_turned_away() {
    let server = Server::with_study(&SHORT_MENU.replace("[4]", "[16]")).await;
    let phone = Browser::phone().await;
    phone
        .inject(
            "delete Element.prototype.requestFullscreen; delete \
             Document.prototype.fullscreenEnabled",
        )
        .await;
    phone.resize(320, 460).await;
    phone.go(&server.link("s")).await;
    assert_eq!(phone.screen().await, "blocked");
    phone.screenshot("phone-too-small").await;
    assert!(phone.text("main").await.contains("280 × 548") && server.sessions("s").is_empty());

    for (width, height) in [(375, 550), (360, 560), (393, 659)] {
        phone.resize(width, height).await;
        phone.settle().await;
        let (target, _) = phone.start_trial().await;
        let items = phone.items().await;
        assert!(
            items.len() == 16
                && items.iter().all(|(_, area)| area.height == 32.0
                    && area.y >= 0.0
                    && area.bottom() <= height as f32)
        );
        assert!(
            phone
                .eval::<bool>("document.documentElement.scrollHeight <= innerHeight")
                .await
        );
        phone.resize(width, height + 56).await;
        phone.settle().await;
        assert_eq!(phone.items().await, items);
        phone.press_at(phone.item(&target, true).await).await;
    }
}

#[tokio::test]
async fn p2_landscape_stops_the_task_until_the_phone_is_upright() {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    let (target, _) = phone.start_trial().await;
    let items = phone.items().await;
    phone.resize(667, 331).await;
    phone.wait_for("rotate").await;
    phone.screenshot("phone-rotate").await;
    phone.press_at(items[0].1.centre()).await;
    assert!(phone.items().await.is_empty());
    phone.resize(375, 550).await;
    phone.wait_for("menu").await;
    assert_eq!(phone.items().await, items);
    phone.press_at(phone.item(&target, true).await).await;

    phone.wait_for("prompt").await;

    // An on-screen keyboard makes the window wider than it is tall, which is not a rotation.
    phone.resize(375, 300).await;
    phone.settle().await;
    phone.trial().await;
    phone.resize(375, 550).await;
    phone.finish().await;
    phone.assert_no_errors().await;
    let rows = server.export("s").table("trials");
    assert_eq!(
        [0, 1].map(|index| (has_flag(&rows[index], "rotated"), &*rows[index]["usable"])),
        [(true, "0"), (false, "1")]
    );
}

#[tokio::test]
async fn p3_accidental_touches_are_logged_and_none_is_a_clean_selection() {
    let server = Server::with_study(&SHORT_MENU.replace("[4]", "[8]")).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    phone.start_trial().await;
    pause(400).await;
    assert_eq!(
        phone.screen().await,
        "menu",
        "the click that trails Start selects nothing"
    );
    let a = [150.0, 60.0].into();
    let b = [200.0, 120.0].into();
    phone.fingers("touchStart", &[a, b]).await;
    phone.fingers("touchEnd", &[]).await;

    phone.start_trial().await;
    pause(150).await;
    phone.fingers("touchStart", &[a]).await;
    pause(900).await;
    phone.fingers("touchEnd", &[]).await;

    phone.start_trial().await;
    pause(150).await;
    phone.fingers("touchStart", &[a]).await;
    phone.fingers("touchCancel", &[]).await;
    assert_eq!(phone.screen().await, "menu");
    phone.press_at(a).await;

    // The second tap is stamped 80 ms after the first, however long the test takes to send it.
    let start = phone.area(START).await.centre();
    let (_, start_ms) = phone.start_trial().await;
    let second = json!({ "type": "touchStart", "touchPoints": [{ "x": start.x, "y": start.y }], "timestamp": (start_ms + 80.0) / 1000.0 });
    pause(80).await;
    phone.devtools("Input.dispatchTouchEvent", second).await;
    phone.fingers("touchEnd", &[]).await;

    phone.trial().await;
    assert_eq!(
        phone
            .eval::<(f64, String, f64)>(
                "[visualViewport.scale, getSelection().toString(), scrollY]"
            )
            .await,
        (1.0, String::new(), 0.0)
    );
    assert_eq!(
        phone
            .eval::<String>("getComputedStyle($('.stage')).touchAction")
            .await,
        "none"
    );
    let export = until("five trials", async || {
        Some(server.export("s")).filter(|export| {
            export.table("trials").len() == 5 && export.events_of("selected").len() == 5
        })
    })
    .await;
    let rows = export.table("trials");
    assert_eq!(column(&rows, "usable"), ["0", "0", "0", "0", "1"]);
    assert!(
        rows[..4].iter().all(|row| has_flag(row, "unclean_touch"))
            && export.events_of("pointer_cancel").len() == 1
    );
}

#[tokio::test]
async fn p3_the_last_tap_of_a_block_does_not_press_what_comes_next() {
    let file = SHORT_MENU
        .replace("[4]", "[8]")
        .replace("pause_every = 0", "");
    let server = Server::with_study(&file).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    phone.trials(7).await;
    phone
        .run("window.clicks = 0; addEventListener('click', () => clicks++, true)")
        .await;
    phone.trial().await;
    pause(400).await;
    assert_eq!(
        (phone.screen().await, phone.eval("clicks").await),
        ("break".into(), 0)
    );
}

#[tokio::test]
async fn p4_admission_rests_on_capabilities_and_not_on_names() {
    let server = Server::with_study(&format!("{SHORT_MENU}input = 'touch'")).await;
    let iphone =
        "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Mobile/15E148 Safari/604.1";
    for (browser, agent, screen) in [
        (Browser::desktop().await, iphone, "blocked"),
        (Browser::phone().await, "InAppView/1.0", "consent"),
    ] {
        browser
            .devtools(
                "Emulation.setUserAgentOverride",
                json!({ "userAgent": agent }),
            )
            .await;
        browser.go(&server.link("s")).await;
        assert_eq!(browser.screen().await, screen);
    }

    let phone = Browser::phone().await;
    for (screens, screen) in [
        ("[[375, 667]]", "blocked"),
        ("[[375, 667], [375, 550]]", "consent"),
    ] {
        server.add("s", &format!("{SHORT_MENU}screens = {screens}"));
        phone.go(&server.link("s")).await;
        assert_eq!(phone.screen().await, screen);
    }
}

#[tokio::test]
async fn p5_both_studies_finish_over_plain_http_on_a_lab_network() {
    let server = Server::with_study(SHORT_MENU).await;
    server.add("e", &one_task("email"));
    for (browser, study) in [
        (Browser::phone().await, "s"),
        (Browser::desktop().await, "e"),
    ] {
        browser
            .go(&server.link(study).replace("127.0.0.1", LAB_HOST))
            .await;
        assert!(!browser.eval::<bool>("isSecureContext").await);
        browser.finish().await;
        assert_eq!(server.sessions(study)[0]["status"], "complete");
    }
    assert!(!server.export("e").recordings()[0].mouse.is_empty());
}

#[tokio::test]
async fn p6_a_browser_that_cannot_run_the_module_says_why_and_offers_the_exit() {
    let recruiter = "[recruiter]\nservice = 'prolific'\ncompletion_code = \
                     'EARNED'\nwrong_device_code = 'OLD<1>'";
    let server = Server::with_study(&format!("{SHORT_MENU}{recruiter}")).await;
    let phone = Browser::phone().await;
    phone
        .inject(
            "WebAssembly.instantiate = WebAssembly.instantiateStreaming = () => \
             Promise.reject(new WebAssembly.CompileError())",
        )
        .await;
    phone.go(&server.link("s?PROLIFIC_PID=a1")).await;
    assert_eq!(phone.screen().await, "blocked");
    phone.screenshot("phone-old-browser").await;
    let text = phone.text("main").await;
    assert!(
        text.contains("WebAssembly") && text.contains("OLD<1>"),
        "{text}"
    );
    assert_eq!(
        phone.eval::<String>("$('main a').href").await,
        "https://app.prolific.com/submissions/complete?cc=OLD%3C1%3E"
    );
}

#[tokio::test]
async fn p6_a_trap_before_the_first_screen_gives_the_same_explanation() {
    let recruiter = "[recruiter]\nservice = 'prolific'\ncompletion_code = \
                     'EARNED'\nwrong_device_code = 'TRAPPED'";
    let server = Server::with_study(&format!("{SHORT_MENU}{recruiter}")).await;
    let phone = Browser::phone().await;
    phone
        .inject("crypto.getRandomValues = () => { throw new Error() }")
        .await;
    phone.go(&server.link("s?PROLIFIC_PID=a1")).await;
    assert_eq!(phone.screen().await, "blocked");
    let text = phone.text("main").await;
    assert!(
        text.contains("could not start") && text.contains("TRAPPED"),
        "{text}"
    );
}

#[tokio::test]
async fn c1_a_coarse_timer_and_a_low_frame_rate_are_measured_and_exported() {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    let handicap = "const now = performance.now.bind(performance), coarse = t => Math.floor(t / \
                    100) * 100; performance.now = () => coarse(now()); const stamp = \
                    Object.getOwnPropertyDescriptor(Event.prototype, 'timeStamp').get; \
                    Object.defineProperty(Event.prototype, 'timeStamp', { get() { return \
                    coarse(stamp.call(this)) } }); requestAnimationFrame = then => setTimeout(() \
                    => then(performance.now()), 33);";
    phone.inject(handicap).await;
    phone.go(&server.link("s")).await;
    phone.finish().await;
    let export = server.export("s");
    let person = &export.table("participants")[0];
    assert!(
        has_flag(person, "coarse_timer") && has_flag(person, "low_frame_rate"),
        "{person:?}"
    );
    assert!(
        number(person, "timer_step_ms") == 100.0
            && (10.0..45.0).contains(&number(person, "frame_rate_hz")),
        "{person:?}"
    );
    let rows = export.table("trials");
    assert_eq!(column(&rows, "correct"), ["1"; 8]);
    assert!(
        rows.iter().any(|row| row["down_ms"] == row["up_ms"]),
        "equal times keep their order"
    );
}

#[tokio::test]
async fn c2_a_jump_of_the_wall_clock_flags_the_trial_and_changes_no_time() {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    phone.trial().await;
    let (target, _) = phone.start_trial().await;
    pause(150).await;
    phone
        .run("const now = Date.now; Date.now = () => now() + 3600000")
        .await;
    phone.press_at(phone.item(&target, true).await).await;
    phone.finish().await;
    let rows = server.export("s").table("trials");
    assert_eq!(
        rows.iter()
            .map(|row| has_flag(row, "slept"))
            .collect::<Vec<_>>()[..3],
        [false, true, false]
    );
    assert!(rows[1]["usable"] == "0" && number(&rows[1], "time_ms") < 60_000.0);
}
