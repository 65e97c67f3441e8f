//! The menu preview, as a designer uses it.

use fantoccini::key::Key;
use tapsight_data::geometry::Point;

use crate::support::browser::Browser;
use crate::support::server::Server;
use crate::support::studio::{HOSTILE, READY, SHOWN_TIMES, open};
use crate::support::*;

const EXPECTED_MS: &str = "$$('.tile:first-child [data-figure]').map(it => +it.dataset.figure)";

async fn shows(browser: &Browser, labels: &str) {
    let in_table = "$$('.items:last-of-type tbody th')";
    let on_phone = "$$('[data-phone] [role=menuitem]')";
    browser
        .wait(&format!(
            "[{in_table}, {on_phone}].every(all => all.map(it => it.textContent).join(' ') == \
             '{labels}')"
        ))
        .await;
}

#[tokio::test]
async fn a_typed_menu_gets_the_command_lines_times_and_its_charts() {
    let server = Server::start().await;
    let browser = open(&server.url, "menu").await;
    browser.charts_painted(2).await;
    browser.portraits("studio-menu").await;

    let labels = format!("{HOSTILE}\nPaste\n-\n設定\nÉteindre\nQuit");
    browser.fill("[data-labels]", "x").await;
    browser.says(".fault", "at least two labels").await;
    browser.fill("[data-labels]", &labels).await;
    browser.choose("mouse").await;
    browser
        .says("[data-caution]", "semantic menus of 5 by mouse")
        .await;

    std::fs::write(server.path().join("labels.txt"), labels).unwrap();
    let expected = rows(
        &tapsight(
            server.path(),
            "predict menu labels.txt --organisation semantic --input mouse",
        )
        .ok(),
    );
    let expected = Vec::from_iter(
        expected
            .iter()
            .filter(|row| row["block"] == "1" || row["block"] == "12")
            .map(|row| number(row, "predicted_ms")),
    );
    let shown: Vec<f64> = browser.eval(SHOWN_TIMES).await;
    assert!(
        shown.len() == 10
            && shown
                .iter()
                .zip(&expected)
                .all(|(a, b)| (a - b).abs() < 0.05),
        "{shown:?} {expected:?}"
    );
    assert_eq!(browser.text("tbody th").await, HOSTILE);
    let table =
        rows(&std::fs::read_to_string(browser.download("[data-action=csv]").await).unwrap());
    assert!(
        table[0]["label"] == format!("'{HOSTILE}")
            && (number(&table[0], "first_ms") - expected[0]).abs() < 1.0
    );
    assert_picture(
        &browser.download("[data-action=png]").await,
        "exported-menu",
    );

    browser
        .devtools(
            "Emulation.setDeviceMetricsOverride",
            serde_json::json!({ "width": 1300, "height": 900, "deviceScaleFactor": 2, "mobile": false }),
        )
        .await;
    browser
        .wait("$$('canvas').every(it => it.width == 2 * it.clientWidth)")
        .await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn a_sheet_of_uses_is_reordered_grouped_tried_and_compared() {
    let server = Server::start().await;
    let browser = open(&server.url, "menu").await;
    let sheet = server.path().join("usage.csv");
    std::fs::write(
        &sheet,
        "\u{feff}Usage in \
         May\r\nItem;Clicks\r\nOpen;2\r\nHelp;1\r\nAbout;0\r\nPrint;3,5\r\nExport;1\r\nSave;90\r\n",
    )
    .unwrap();
    browser.hand_over("drop", &sheet, "text/csv").await;
    shows(&browser, "Open Help About Print Export Save").await;
    assert_eq!(
        browser
            .eval::<String>("$$('[data-uses]').map(it => it.value).join(' ')")
            .await,
        "2 1 0 3.5 1 90"
    );
    browser.act_on("dismiss").await;

    let from = browser
        .area("tbody tr:nth-child(4) [data-handle]")
        .await
        .centre();
    let to = browser.area("tbody tr").await.centre();
    browser.drag(from, Point { x: from.x, ..to }).await;
    shows(&browser, "Print Open Help About Export Save").await;
    browser.run("$$('[data-handle]')[1].focus()").await;
    browser.keys(&Key::Down.to_string().repeat(2)).await;
    shows(&browser, "Print Help About Open Export Save").await;
    browser.act_on("sort").await;
    shows(&browser, "About Export Help Open Print Save").await;
    browser.says("[data-organisation]", "alphabetical").await;
    browser
        .press("tbody tr:nth-child(4) [data-action=group]")
        .await;
    browser
        .wait(
            "$('[data-phone] \
             .starts-group').textContent == 'Open'",
        )
        .await;
    browser.act_on("undo").await;

    browser.act_on("try").await;
    browser.press("[data-action=start]").await;
    browser.wait("$('[data-phone] [role=menu]')").await;
    let target = browser.text("[data-target]").await;
    browser.screenshot("studio-menu-trying").await;
    pause(150).await;
    browser.press_at(browser.item(&target, true).await).await;
    browser.says("[data-result]", "The model expects").await;

    browser.act_on("compare").await;
    browser
        .says("[data-verdict]", "smaller than the model can resolve")
        .await;
    browser.act_on("sort-by-use").await;
    browser
        .wait(&format!(
            "(([a, b]) => a != b)({EXPECTED_MS}) && $$('[data-design=B] tbody th')[0].textContent \
             == 'Save'"
        ))
        .await;
    browser.charts_painted(2).await;
    browser.portraits("studio-menu-compare").await;
    browser
        .fill(
            "[data-labels]",
            &Vec::from_iter((1..=30).map(|number| format!("Command {number}"))).join("\n"),
        )
        .await;
    browser.says("[data-verdict]", "A comes out").await;
    let [_, even]: [f32; 2] = browser.eval(EXPECTED_MS).await;
    browser
        .fill("[data-design=B] tr:nth-child(7) [data-uses]", "500")
        .await;
    browser
        .wait(&format!("{READY} && {EXPECTED_MS}[1] < 0.8 * {even}"))
        .await;
    browser.assert_no_errors().await;
}
