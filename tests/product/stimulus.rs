//! A menu is shown as planned whatever the browser's settings, or else the trial is flagged.

use serde_json::json;

use crate::support::browser::Browser;
use crate::support::participant::CONTINUE;
use crate::support::server::Server;
use crate::support::*;

#[tokio::test]
async fn a_pinch_while_reading_is_undone_for_the_trials_and_one_that_is_forced_on_a_trial_is_flagged()
 {
    let server = Server::with_study(SHORT_MENU).await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    phone.leave_by(CONTINUE).await;
    phone.wait_for("instructions").await;
    phone
        .devtools(
            "Emulation.setPageScaleFactor",
            json!({ "pageScaleFactor": 2 }),
        )
        .await;
    phone.wait("visualViewport.scale == 2").await;
    phone.run(&format!("$('{CONTINUE}').click()")).await;
    phone
        .wait("$('[data-screen=prompt]') && visualViewport.scale == 1 && !$('[data-pinched]')")
        .await;
    phone.trial().await;

    // Some browsers let a person zoom even if the page forbids it.
    let report_scale = async |scale: f32| {
        let define = format!(
            "Object.defineProperty(visualViewport, 'scale', {{ value: {scale}, configurable: true \
             }})"
        );
        phone
            .run(&format!(
                "{define}; visualViewport.dispatchEvent(new Event('resize'))"
            ))
            .await;
    };
    report_scale(1.5).await;
    phone.says("[role=alert]", "zoom out").await;
    assert_eq!(
        phone
            .eval::<String>("getComputedStyle($('.stage')).touchAction")
            .await,
        "manipulation"
    );
    phone.screenshot("phone-pinched").await;
    phone.trial().await;
    report_scale(1.0).await;
    phone.finish().await;
    let rows = server.export("s").table("trials");
    assert_eq!(column(&rows, "usable").concat(), "10111111");
    assert!(has_flag(&rows[1], "zoomed"));
}

#[tokio::test]
async fn forced_colours_leave_the_group_lines_and_the_chosen_answer_to_be_seen() {
    let file = "kind = 'menu'\nblocks = 1\npractice_trials = 0\nlengths = [8]\norganisations = \
                ['semantic']";
    let server = Server::with_study(file).await;
    let phone = Browser::phone().await;
    let force = async |value: &str| {
        phone
            .devtools(
                "Emulation.setEmulatedMedia",
                json!({ "features": [{ "name": "forced-colors", "value": value }] }),
            )
            .await;
    };
    force("active").await;
    phone.go(&server.link("s")).await;
    phone.leave_by(CONTINUE).await;
    phone.press(".choice").await;
    let backgrounds =
        "$$('.choice span').slice(0, 2).map(it => getComputedStyle(it).backgroundColor)";
    phone
        .wait(&format!(
            "(([chosen, other]) => chosen != other)({backgrounds})"
        ))
        .await;
    phone.screenshot("phone-forced-colours").await;

    phone.start_trial().await;
    let looks = "$$('[role=menuitem]').map(it => getComputedStyle(it)).map(it => it.color + \
                 it.borderTop + it.boxShadow)";
    let forced: Vec<String> = phone.eval(looks).await;
    phone.screenshot("phone-forced-colours-menu").await;
    force("none").await;
    assert_eq!(phone.eval::<Vec<String>>(looks).await, forced);
}

#[tokio::test]
async fn long_labels_show_whole_and_one_that_cannot_is_flagged() {
    let labels = ["contacts", "groups"]
        .map(|end| format!("Notification settings for messages from your {end}"));
    let menu = format!("[[menus]]\nname = 'a'\nitems = {labels:?}");
    let server = Server::with_study(&format!(
        "kind = 'menu'\nblocks = 1\npractice_trials = 0\nquestions = []\n{menu}"
    ))
    .await;
    let phone = Browser::phone().await;
    phone.go(&server.link("s")).await;
    let (target, _) = phone.start_trial().await;
    phone.screenshot("phone-long-labels").await;
    let overflows =
        "it => it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight + 1";
    assert!(
        !phone
            .eval::<bool>(&format!(
                "$$('[role=menuitem], [data-target]').some({overflows})"
            ))
            .await
    );
    phone.press_at(phone.item(&target, true).await).await;

    // This imitates a browser's setting for the minimum font size.
    phone
        .run("document.styleSheets[0].insertRule('.menu-item { font-size: 30px !important }')")
        .await;
    phone.finish().await;
    let rows = server.export("s").table("trials");
    assert_eq!(
        [0, 1].map(|index| has_flag(&rows[index], "label_cut")),
        [false, true]
    );
}
