//! Studies in other languages than English.

use tapsight_study::phrases::{Phrase, Phrases};

use crate::support::browser::Browser;
use crate::support::editor::one_task;
use crate::support::participant::CONTINUE;
use crate::support::server::Server;
use crate::support::*;

/// Collects all the text that a page ever shows or gives to a screen reader, in `window.seen`.
const COLLECT_TEXT: &str = "window.seen = new Set();
    new MutationObserver(() => document.querySelectorAll('[data-screen]:not(#boot) *').forEach(it => {
        for (const name of ['aria-label', 'title', 'placeholder', 'data-placeholder', 'alt']) seen.add(it.getAttribute(name) ?? '');
        for (const node of it.childNodes) if (node.nodeType == 3) seen.add(node.data);
    })).observe(document, { subtree: true, childList: true, characterData: true });";

/// Every phrase with Arabic letters in place of the Latin ones, as a `[texts]` table.
fn mock_arabic() -> String {
    let mut table = String::from("[texts]\n");
    for phrase in Phrase::ALL {
        let mut is_placeholder = false;
        let replace = |character: char| {
            is_placeholder = character == '{' || (is_placeholder && character != '}');
            let place = u32::from(character.to_ascii_lowercase()).wrapping_sub(u32::from('a'));
            match "ابتثجحخدذرزسشصضطظعغفقكلمنه".chars().nth(place as usize)
            {
                Some(letter) if !is_placeholder => letter,
                _ => character,
            }
        };
        let text = String::from_iter(phrase.english().chars().map(replace));
        table += &format!("{phrase} = {}\n", serde_json::json!(text));
    }
    table
}

/// Fails if the page has shown a word in Latin letters, other than a link, a code or typed text.
async fn assert_no_latin_words(browser: &Browser) {
    let mut seen: Vec<String> = browser
        .eval("[...seen].filter(text => /[a-z]{3}/.test(text))")
        .await;
    seen.retain(|text| !text.starts_with("http://") && !"A short text.".starts_with(text.trim()));
    assert_eq!(seen, [""; 0]);
}

#[tokio::test]
async fn a_menu_study_from_right_to_left_shows_no_word_that_is_not_in_its_table() {
    let keys = "kind = 'menu'\nlanguage = 'ar'\nlengths = [3]\nblocks = 2\npractice_trials = 1";
    let server = Server::with_study(&format!("{keys}\n{}", mock_arabic())).await;
    let phone = Browser::phone().await;
    phone.inject(COLLECT_TEXT).await;
    phone.go(&server.link("s")).await;
    phone.leave_by(CONTINUE).await;
    phone.wait_for("questions").await;
    phone.screenshot("right-to-left-questions").await;
    let (target, _) = phone.start_trial().await;
    phone.screenshot("right-to-left-menu").await;
    assert_eq!(
        phone
            .eval::<String>("getComputedStyle($('[role=menuitem]')).direction")
            .await,
        "rtl"
    );
    pause(130).await;
    phone.press_at(phone.item(&target, false).await).await;
    phone.wait("!$('[data-screen=menu]')").await;
    phone.finish().await;
    assert_no_latin_words(&phone).await;
    assert_eq!(
        server.export("s").table("participants")[0]["status"],
        "complete"
    );
}

#[tokio::test]
async fn an_editing_study_shows_no_word_that_is_not_in_its_table() {
    let server = Server::start().await;
    let browser = Browser::desktop().await;
    browser.inject(COLLECT_TEXT).await;
    for application in ["email", "blog", "product-review"] {
        server.add(
            application,
            &format!(
                "language = 'ar'\n{}\n{}",
                one_task(application),
                mock_arabic()
            ),
        );
        browser.go(&server.link(application)).await;
        assert_eq!(browser.read_on().await, "editor");
        browser.screenshot("right-to-left-editor").await;
        browser.finish().await;
        assert_no_latin_words(&browser).await;
    }
}

#[tokio::test]
async fn a_german_study_runs_in_german_with_one_phrase_replaced_and_refuses_in_german() {
    let german = Phrases::of_language("de");
    let server = Server::with_study("kind = 'menu'\nlanguage = 'de'\nlengths = [4]\nblocks = 1\n[texts]\nstart = '</script>Los'").await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    phone.says(CONTINUE, german.get(Phrase::Agree)).await;
    phone.screenshot("german-consent").await;
    assert_eq!(
        phone.eval::<String>("document.documentElement.lang").await,
        "de"
    );
    assert_eq!(phone.read_on().await, "prompt");
    phone.says("[data-action=start]", "</script>Los").await;
    phone.finish().await;
    phone.says("main", german.get(Phrase::Finished)).await;
    for trial in server.export("s").table("trials") {
        assert!(
            german
                .get(Phrase::CountryLabels)
                .contains(&trial["target_label"])
        );
    }

    server.command("study close s").ok();
    phone.go(&server.link("s?participant=P2")).await;
    phone.says("main", german.get(Phrase::StudyClosed)).await;
}

#[tokio::test]
async fn the_editors_labels_fit_in_every_shipped_language() {
    let server = Server::start().await;
    let browser = Browser::desktop().await;
    for language in ["de", "es", "fr"] {
        for application in ["blog", "product-review", "documentation", "share-content"] {
            let name = format!("{language}-{application}");
            server.add(
                &name,
                &format!("language = '{language}'\n{}", one_task(application)),
            );
            browser.go(&server.link(&name)).await;
            assert_eq!(browser.read_on().await, "editor");
            browser.screenshot(&format!("editor-{name}")).await;
            let overflowing = "$$('[data-group], [data-group] button').filter(it => it.scrollWidth > it.clientWidth + 1).map(it => it.innerText)";
            assert_eq!(
                browser.eval::<Vec<String>>(overflowing).await,
                [""; 0],
                "{name}"
            );
        }
    }
}
