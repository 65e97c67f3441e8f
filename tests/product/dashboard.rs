//! The researcher's dashboard in Chromium.

use fantoccini::key::Key;
use serde_json::json;
use tapsight_study::session::event::Event;

use crate::support::api::{Page, consent};
use crate::support::browser::{self, Browser};
use crate::support::server::Server;
use crate::support::studio::{HOSTILE, READY, SHOWN_TIMES, dashboard, open};
use crate::support::*;

#[tokio::test]
async fn two_menus_go_from_the_studio_through_a_study_to_a_model_that_the_studio_uses() {
    let server = Server::start().await;
    let browser = open(&server.url, "menu").await;
    browser
        .fill("[data-labels]", "Open\nSave\nPrint\nQuit")
        .await;
    browser.act_on("compare").await;
    browser
        .fill("[data-labels]", "Quit\nPrint\n-\nSave\nOpen\nHelp")
        .await;
    browser
        .says(
            "[data-caution]",
            "unordered menus of 4 by touch, semantic menus of 5 by touch",
        )
        .await;
    let before: Vec<f32> = browser.eval(SHOWN_TIMES).await;
    browser.act_on("run").await;
    browser.fill("[name=token]", "wrong").await;
    browser.act_on("launch").await;
    browser
        .says("dialog .fault", "not this server's token")
        .await;
    browser.fill("[name=token]", TOKEN).await;
    browser.act_on("launch").await;
    browser.says("[data-caution]", "--listen 0.0.0.0:").await;
    browser.says("[data-state]", "Closed").await;
    browser.act_on("open-or-close").await;
    browser.says("[data-state]", "Open").await;

    let phone = Browser::phone().await;
    phone
        .go(&browser.eval::<String>("$('[data-link]').value").await)
        .await;
    phone.trials(5).await;
    drop(phone);
    for _ in 0..7 {
        Page::new(&server.url, "my-menu").await.complete().await;
    }
    server
        .command(&format!(
            "simulate my-menu --url {} --participants 3",
            server.url
        ))
        .ok();
    browser
        .wait(
            "$$('[data-study] .panel:first-child tbody tr').map(row => \
             row.cells[1].innerText).join() == '4,4'",
        )
        .await;
    browser
        .says("[data-study]", "Not counted: 3 simulated sessions")
        .await;
    browser.portraits("dashboard-overview").await;
    browser.view("figures").await;
    browser.says("[data-people]", "8 participants").await;
    browser.charts_painted(3).await;
    assert_eq!(
        browser
            .eval::<String>(
                "$$('[data-figure=time-by-block] .keys span').map(it => it.innerText).join('|')"
            )
            .await,
        "A|A, predicted|B|B, predicted"
    );
    browser.portraits("dashboard-figures").await;

    browser.view("model").await;
    browser.act_on("train").await;
    browser.area("[data-job=running]").await;
    browser.screenshot("dashboard-training").await;
    browser.act_on("cancel").await;
    browser
        .wait("$('[data-job=cancelled]') && $$('[data-model]').length == 1")
        .await;
    browser.act_on("train").await;
    browser
        .wait("$('[data-job=done]') && $$('[data-model]').length == 2")
        .await;
    let scores: Vec<String> = browser
        .eval("[...$('[data-model] tbody tr').cells].map(it => it.innerText)")
        .await;
    assert!(
        scores[2] == "8"
            && scores[4].contains("shipped model")
            && scores[4].contains("SDP, refitted"),
        "{scores:?}"
    );
    browser.act_on("publish").await;
    browser.area("[data-action=use-shipped]").await;
    browser.portraits("dashboard-model").await;

    let designer = open(&server.url, "menu").await;
    assert_eq!(
        designer
            .eval::<String>("$('[data-select=model]').value")
            .await,
        "published"
    );
    browser.press("[href=menu]").await;
    browser
        .wait(&format!(
            "{READY} && !$('[data-caution]') && Math.abs({SHOWN_TIMES}[0] - {}) > 1",
            before[0]
        ))
        .await;
    browser.client.back().await.unwrap();
    server
        .command(&format!(
            "session delete my-menu {}",
            server.payments("my-menu")[1]["session"]
        ))
        .ok();
    browser
        .says("[data-caution]", "1 person who has since been deleted")
        .await;
    browser.screenshot("dashboard-lost-people").await;
    browser.act_on("use-shipped").await;
    browser.area("[data-model=shipped] [data-in-use]").await;
    browser.press("[href=menu]").await;
    browser
        .wait(&format!(
            "Math.abs({SHOWN_TIMES}[0] - {}) < 0.01",
            before[0]
        ))
        .await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn a_study_is_written_with_errors_in_place_piloted_while_closed_and_revised() {
    let server = Server::start().await;
    let browser = Browser::desktop().await;
    browser.go(&format!("{}/studio/studies", server.url)).await;
    browser.press("[type=password]").await;
    browser.keys(&format!("wrong{}", Key::Enter)).await;
    browser.says(".fault", "not this server's token").await;
    browser.screenshot("dashboard-sign-in").await;
    browser.fill("[type=password]", TOKEN).await;
    browser.keys(&Key::Enter.to_string()).await;
    browser.area("[data-study=menu]").await;
    browser.portraits("dashboard-studies").await;

    browser.press("[href$=new]").await;
    browser.act_on("editing-preset").await;
    browser.says(".sticky", "No errors").await;
    browser.screenshot("dashboard-new").await;
    browser
        .fill(
            "[data-source]",
            &format!(
                "name = 's'\n{}target = 1",
                SHORT_MENU.replace("blocks = 2", "blocks = 0")
            ),
        )
        .await;
    browser
        .says("[data-line='4'] [data-error]", "blocks: expected 1 to 1000")
        .await;
    browser.reload().await;
    browser
        .wait("$('[data-line=\"4\"] [data-error]') && $('[data-action=save-study]').disabled")
        .await;
    browser.portraits("dashboard-error").await;
    let file = server.path().join("mine.toml");
    std::fs::write(&file, format!("name = 's'\n{SHORT_MENU}target = 1")).unwrap();
    browser.choose_file("study", &[&file]).await;
    browser.act_on("save-study").await;
    browser.says("[data-state]", "Closed").await;

    browser.act_on("pilot").await;
    browser.area("[data-pilot]").await;
    let link: String = browser.eval("$('[data-pilot]').href").await;
    let phone = Browser::phone().await;
    phone.go(&format!("{link}0")).await;
    assert_eq!(
        phone.read_on().await,
        "blocked",
        "a made-up pilot's ID opens no closed study"
    );
    phone.go(&link).await;
    phone.finish().await;
    browser.act_on("close").await;
    browser.says("[data-study]", "Not counted: 1 pilot").await;
    assert!(
        server
            .command("study list")
            .ok()
            .contains("s,closed,unordered-4,0,0,0")
    );

    browser.view("design").await;
    browser.area("[data-source]").await;
    let text: String = browser.eval("$('[data-source]').value").await;
    browser
        .fill("[data-source]", &text.replace("target = 1", "target = 7"))
        .await;
    browser.act_on("save-study").await;
    browser.says("[data-study]", "0 of 7").await;
    browser.act_on("open-or-close").await;
    browser.says("[data-state]", "Open").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn behind_an_address_that_others_reach_the_qr_code_holds_the_link() {
    let server = Server::start().await;
    let browser = Browser::desktop().await;
    let url = server.url.replace("127.0.0.1", browser::LAB_HOST);
    browser
        .go(&format!("{url}/studio/studies?study=menu#token={TOKEN}"))
        .await;
    let area = browser.area(".qr").await;
    browser.press("details summary").await;
    browser.screenshot("dashboard-links").await;
    let (pixels, width) = grey_pixels(&browser.client.screenshot().await.unwrap());
    let pixel = |x, y| pixels[(area.y as usize + y) * width + area.x as usize + x];
    let mut picture = rqrr::PreparedImage::prepare_from_greyscale(
        area.width as usize,
        area.height as usize,
        pixel,
    );
    assert_eq!(
        picture.detect_grids()[0].decode().unwrap().1,
        format!("{url}/s/menu")
    );
    assert!(
        browser
            .eval::<String>("$('[data-link=\"For Prolific\"]').value")
            .await
            .starts_with(&format!("{url}/s/menu?PROLIFIC_PID="))
    );
}

#[tokio::test]
async fn t4_sessions_are_rescued_excluded_deleted_and_exported_and_hostile_text_stays_text() {
    let quoted = json!(HOSTILE);
    let file = format!(
        "kind = 'menu'\ntitle = {quoted}\nblocks = 1\npractice_trials = 0\n[[menus]]\nname = \
         {quoted}\nitems = [{quoted}, 'NA', '007']\n[[questions]]\nid = {quoted}\ntext = 'Why?'"
    );
    let server = Server::with_study(&file).await;
    let mut pages = Vec::new();
    for id in [HOSTILE, "P02", "P03", "P04"] {
        let mut page = Page::open(&server.url, "s", &consent(Some(id)))
            .await
            .unwrap();
        for event in page.batches.iter_mut().flat_map(|batch| &mut batch.events) {
            if let Event::Answer { value, .. } = &mut event.event {
                *value = HOSTILE.into();
            }
        }
        page.send(&page.batches[usize::from(id == HOSTILE)..])
            .await
            .unwrap();
        pages.push(page);
    }
    let browser = dashboard(&server, "?study=s").await;
    let is_text = async || {
        browser.says("main", HOSTILE).await;
        assert!(browser.eval::<bool>("!$('main img')").await);
    };
    browser.says("[data-study]", "missing_events").await;
    is_text().await;
    browser.view("sessions").await;
    browser.wait("$$('[data-session]').length == 4").await;
    browser.portraits("dashboard-sessions").await;
    browser.choose("unfinished").await;
    browser.wait("$$('[data-session]').length == 1").await;
    let rescue = server.path().join("rescue.json");
    std::fs::write(
        &rescue,
        json!(pages[0].upload(&pages[0].batches)).to_string(),
    )
    .unwrap();
    browser.choose_file("rescue", &[&rescue]).await;
    browser.says("[data-notice]", "is complete").await;
    browser.choose("all").await;

    let open_session = async |index: usize| {
        browser.view("sessions").await;
        let link = format!("[data-session={}] a", pages[index].ticket.session);
        browser.area(&link).await;
        browser.run(&format!("$('{link}').click()")).await;
        browser.area("[data-replay]").await;
    };
    open_session(0).await;
    assert_eq!(browser.text("[data-participant] span").await, HOSTILE);
    is_text().await;
    open_session(1).await;
    browser.act_on("exclude").await;
    browser.fill("[name=reason]", HOSTILE).await;
    browser.act_on("confirm").await;
    browser.says("[data-participant]", "Excluded").await;
    open_session(2).await;
    browser.act_on("delete").await;
    browser.act_on("confirm").await;
    browser.wait("$$('[data-session]').length == 3").await;
    browser.view("figures").await;
    browser.says("[data-people]", "2 participants").await;
    is_text().await;

    browser.view("export").await;
    browser.portraits("dashboard-export").await;
    let payments =
        rows(&std::fs::read_to_string(browser.download("[data-action=payments]").await).unwrap());
    assert_eq!(
        column(&payments, "participant_id"),
        [&format!("'{HOSTILE}"), "P02", "P04"]
    );
    let unpacked = server.path().join("unpacked");
    zip::ZipArchive::new(
        std::fs::File::open(browser.download("[data-action=export]").await).unwrap(),
    )
    .unwrap()
    .extract(&unpacked)
    .unwrap();
    server.command("export s --out folder").ok();
    let [zipped, written] = [&unpacked, &server.path().join("folder")]
        .map(|folder| std::fs::read(folder.join("tapsight-export.json")).unwrap());
    assert_eq!(zipped, written);
    let tables: serde_json::Value =
        serde_json::from_str(&oracle("psych_ds.py").arg(&unpacked).ok()).unwrap();
    assert_eq!(
        tables["participants"]["left_out"],
        json!([null, format!("'{HOSTILE}"), null])
    );
    assert_eq!(
        (
            tables["trials"]["trial"].as_array().unwrap().len(),
            &tables["answers"]["answer"][0]
        ),
        (6, &json!(format!("'{HOSTILE}")))
    );
    assert!(!any_file_holds(&unpacked, "P02"));
    browser.assert_no_errors().await;
}
