//! A list of labels and counts reads the same in the studio and on the command line.

use crate::support::server::Server;
use crate::support::studio::open;
use crate::support::*;

const ANALYTICS: &str = "# Events\n# Start date: 20260101\nEvent name,Event count,Total \
                         users,Total revenue\nOpen,\"1,200\",400,0\nSave,600,300,0\nQuit,20,15,0\n";

#[tokio::test]
async fn both_read_groups_counts_headers_totals_and_analytics_exports_alike() {
    let server = Server::start().await;
    let browser = open(&server.url, "menu").await;
    for (text, options, items) in [
        ("Cut\nCopy\n-\nHelp\n", "", "Cut 1, Copy 1, Help 1"),
        ("Undo\t\nRedo\t12,400\n", "", "Undo 0, Redo 12400"),
        (
            "Befehl;Aufrufe\r\nTotal;1.290\r\nNeu;1.200\r\nEnde;90\r\n",
            "",
            "Neu 1200, Ende 90",
        ),
        (
            "group,label,uses\nEdit,Cut,1\nApp,Quit,3\nEdit,Paste,2\n",
            "",
            "Cut 1, Paste 2, Quit 3",
        ),
        (ANALYTICS, "", "Open 1200, Save 600, Quit 20"),
        (ANALYTICS, "Total users", "Open 400, Save 300, Quit 15"),
    ] {
        let file = server.write("list.csv", text);
        let mut command = tapsight(server.path(), "predict menu list.csv --blocks 1");
        if options.is_empty() {
            browser.hand_over("drop", &file, "text/csv").await;
        } else {
            browser.says("[data-notice]", "Event count").await;
            browser.screenshot("studio-count-column").await;
            browser.select("[data-select=count-column]", options).await;
            command.args(["--count-column", options]);
        }
        browser.has_items(items).await;
        let item = |row: &Row| {
            format!(
                "{} {}",
                row["label"],
                row.get("uses").map_or("1", String::as_str)
            )
        };
        assert_eq!(
            Vec::from_iter(rows(&command.ok()).iter().map(item)).join(", "),
            items
        );
    }
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn a_count_stays_with_its_label_and_holds_in_both_designs() {
    let server = Server::start().await;
    let browser = open(&server.url, "menu").await;
    browser
        .hand_over(
            "drop",
            &server.write("list.csv", "Open,5\nSave,900\n"),
            "text/csv",
        )
        .await;
    browser.has_items("Open 5, Save 900").await;
    browser
        .run("const it = $('[data-labels]'); it.focus(); it.setSelectionRange(4, 4)")
        .await;
    browser
        .keys(&format!("{}Save as", fantoccini::key::Key::Enter))
        .await;
    browser.has_items("Open 5, Save as 1, Save 900").await;

    browser.act_on("compare").await;
    browser.fill("[data-design=B] [data-uses]", "2000").await;
    browser
        .has_items("Open 2000, Save as 1, Save 900, Open 2000, Save as 1, Save 900")
        .await;
    browser
        .says("[data-verdict]", "smaller than the model can resolve")
        .await;
}
