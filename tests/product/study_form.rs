//! The dashboard's form for making a study.

use crate::support::browser::Browser;
use crate::support::server::Server;
use crate::support::studio::dashboard;

async fn set(browser: &Browser, path: &str, text: &str) {
    browser
        .fill(&format!("[data-form] [name='{path}']"), text)
        .await;
}

async fn add(browser: &Browser, list: &str, offer: &str) {
    browser
        .press(&format!("[data-add={list}] [data-offer^='{offer}'] button"))
        .await;
    browser.settle().await;
}

async fn new_study(server: &Server) -> Browser {
    let browser = dashboard(server, "").await;
    browser.press("[href$=new]").await;
    browser
}

#[tokio::test]
async fn a_german_within_subject_study_is_made_without_touching_its_file() {
    let server = Server::start().await;
    let browser = new_study(&server).await;
    browser.press("[name=name]").await;
    browser
        .keys_with(Some(fantoccini::key::Key::Control), "a")
        .await;
    browser.keys("vergleich").await;
    browser.select("[name=language]", "de").await;
    for (index, name) in ["alt", "neu"].into_iter().enumerate() {
        add(&browser, "menus", "A menu").await;
        set(&browser, &format!("menus.{index}.name"), name).await;
    }
    set(&browser, "menus.1.items", "Öffnen\nÖffnen").await;
    browser
        .says(".setting:has([name='menus.1.items']) .fault", "twice")
        .await;
    set(&browser, "menus.1.items", "Öffnen\n-\nSpeichern\nHilfe").await;
    set(&browser, "blocks", "1").await;
    browser.select("[name=design]", "within").await;
    browser
        .press("[data-section=condition_questions] summary")
        .await;
    add(&browser, "condition_questions", "NASA-TLX").await;
    browser.says("[data-duration]", "It takes about").await;

    set(&browser, "menus.0.row_height", "64").await;
    set(&browser, "menus.0.items", "A\nB\nC\nD\nE\nF\nG\nH").await;
    browser.says("[data-caution]", "iPhone SE").await;
    let screens: Vec<String> = browser
        .eval("[...$('[data-select=preview-screen]').options].map(it => it.value)")
        .await;
    assert!(screens.len() >= 8, "{screens:?}");
    for screen in &screens {
        browser.select("[data-select=preview-screen]", screen).await;
        browser.area("[data-preview] [data-screen]").await;
    }
    browser
        .select("[data-select=preview-screen]", "Menu “neu”")
        .await;
    browser
        .says("[data-preview] [role=menuitem]", "Speichern")
        .await;
    browser.portraits("study-form").await;

    browser.reload().await;
    browser.act_on("save-study").await;
    browser.says("[data-state]", "Closed").await;
    browser.assert_no_errors().await;
    server.simulate("vergleich", 2);
    let answers = server.export("vergleich").table("answers");
    assert_eq!(
        answers
            .iter()
            .filter(|row| row["question"] == "tlx" && row["menu"] == "neu")
            .count(),
        2
    );
}

#[tokio::test]
async fn the_form_and_the_file_follow_each_other_and_comments_stay() {
    let server = Server::start().await;
    let browser = new_study(&server).await;
    browser
        .fill(
            "[data-source]",
            "# Approved\nname = 's'\nkind = 'menu'\nblocks = 3 # was 4\n",
        )
        .await;
    browser.wait("$('[name=blocks]').value == '3'").await;
    set(&browser, "blocks", "many").await;
    browser
        .wait("$('[data-action=save-study]').disabled && $('[data-line=\"4\"] [data-error]')")
        .await;
    set(&browser, "blocks", "5").await;
    assert_eq!(
        browser.eval::<String>("$('[data-source]').value").await,
        "# Approved\nname = 's'\nkind = 'menu'\nblocks = 5 # was 4\n"
    );

    browser.fill("[data-source]", "name = 's").await;
    browser.wait("$('[data-form]').disabled").await;
    browser
        .fill(
            "[data-source]",
            "name = 's'\nkind = 'editing'\nlanguage = 'fr'",
        )
        .await;
    add(&browser, "editors", "An editor").await;
    browser
        .select("[data-select=preview-screen]", "Editor “editor1”")
        .await;
    browser
        .says("[data-preview] [data-group=G5]", "Envoyer")
        .await;
    browser.portraits("study-form-editing").await;

    // The preview's language does not stay with the studio's own editor.
    browser.press("[href=attention]").await;
    browser
        .wait("!$('[data-preview]') && $('[data-group=G3] [aria-label=Bold]')")
        .await;
    browser.assert_no_errors().await;
}
