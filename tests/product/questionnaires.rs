//! Questions and formatted texts, on a phone.

use crate::support::api;
use crate::support::browser::Browser;
use crate::support::participant::CONTINUE;
use crate::support::server::Server;
use crate::support::*;

const STUDY: &str = r#"
kind = 'menu'
design = 'within'
order = 'fixed'
blocks = 1
practice_trials = 0
menus = [{ name = 'old', items = ['Open', 'Save'] }, { name = 'new', items = ['Save', 'Open'] }]
questions = [
  { id = 'age', text = 'How old are you?', number = [18, 99], required = true },
  { id = 'devices', text = 'Which do you use?', choices = ['Phone', 'Tablet', 'Desk|top'], multiple = true },
  { id = 'check', text = 'Choose 2.', scale = [1, 5], ends = ['Never', 'Always'], expect = 2 },
]
condition_questions = [{ preset = 'nasa-tlx' }, { preset = 'ease' }]
"#;

async fn tick(phone: &Browser, question: &str, value: &str) {
    phone
        .press(&format!(
            "[data-question={question}] label:has([value='{value}'])"
        ))
        .await;
}

/// Fails unless every point of every scale is on the screen, and large enough for a finger.
async fn assert_scales_fit(phone: &Browser) {
    let points: Vec<[f32; 4]> = phone.eval("$$('.scale label').map(box)").await;
    let width: f32 = phone.eval("document.documentElement.clientWidth").await;
    assert!(!points.is_empty());
    for [x, _, own_width, height] in points {
        assert!(
            x >= 0.0 && x + own_width <= width && own_width >= 32.0 && height >= 40.0,
            "{x} {own_width} {height}"
        );
    }
}

#[tokio::test]
async fn scales_numbers_and_checks_work_on_a_small_phone_and_reach_the_export() {
    let server = Server::with_study(STUDY).await;
    let phone = Browser::phone().await;
    phone.resize(320, 550).await;
    phone.go(&server.link("s")).await;
    phone.leave_by(CONTINUE).await;
    phone.fill("[data-question=age] input", "17").await;
    for choice in ["Desk|top", "Tablet", "Phone", "Tablet"] {
        tick(&phone, "devices", choice).await;
    }
    phone.press(CONTINUE).await;
    phone
        .says("[data-question=age] [role=alert]", "from 18 to 99")
        .await;
    phone
        .says("[data-question=check] [role=alert]", "Please answer")
        .await;
    phone.screenshot("questions-refused").await;
    phone.fill("[data-question=age] input", "25,5").await;

    phone.reload().await;
    phone.leave_by(CONTINUE).await;
    phone.wait("$$('input:checked').length == 2").await;
    tick(&phone, "check", "4").await;
    assert_scales_fit(&phone).await;
    phone.leave_by(CONTINUE).await;
    phone.leave_by(CONTINUE).await;

    for effort in ["100", "40"] {
        phone.trials(2).await;
        phone.area("[data-question=ease]").await;
        assert_scales_fit(&phone).await;
        for part in [
            "mental",
            "physical",
            "temporal",
            "performance",
            "frustration",
        ] {
            tick(&phone, &format!("tlx_{part}"), "10").await;
        }
        tick(&phone, "tlx_effort", effort).await;
        phone.screenshot("questions-tlx").await;
        tick(&phone, "ease", "7").await;
        phone.leave_by(CONTINUE).await;
    }
    phone.wait_for("done").await;
    phone.assert_no_errors().await;

    let export = server.export("s");
    let mut answers = export.table("answers");
    answers.retain(|row| !row["question"].starts_with("tlx_"));
    let described = |row: &Row| {
        ["question", "answer", "value", "passed", "menu", "order"]
            .map(|name| row[name].as_str())
            .join(",")
    };
    assert_eq!(
        Vec::from_iter(answers.iter().map(described)),
        [
            "age,25.5,25.5,,,",
            r"devices,Phone|Desk\|top,,,,",
            "check,4,4,0,,",
            "ease,7,7,,old,1",
            "tlx,25,25,,old,1",
            "ease,7,7,,new,2",
            "tlx,15,15,,new,2"
        ]
    );
    assert!(has_flag(&export.table("participants")[0], "failed_check"));
}

#[tokio::test]
async fn a_page_is_not_told_the_right_answer_to_a_check() {
    let check = "final_questions = [{ id = 'check', text = 'Which fruit?', expect = 'quince' }]";
    let server = Server::with_study(&format!("{SHORT_MENU}{check}")).await;
    let opened: serde_json::Value =
        api::post(&server.url, "studies/s/sessions", &api::consent(None))
            .await
            .unwrap();
    let opened = opened.to_string();
    assert!(opened.contains("Which fruit?") && !opened.contains("quince"));
}

#[tokio::test]
async fn consent_has_headings_lists_and_links_and_html_stays_text() {
    let text = "consent = '''\n# Your data\n\n- **One**\n- [Two](https://example.org/a)\n\n<img src=x onerror=alert(1)> [three](javascript:alert(1))'''";
    let server = Server::with_study(&format!("{SHORT_MENU}{text}")).await;
    server.add(
        "plain",
        &format!("{SHORT_MENU}text_format = 'plain'\n{text}"),
    );
    let phone = Browser::phone().await;
    for (study, tags) in [("plain", ""), ("s", "H2,LI,STRONG,LI,A")] {
        phone.go(&server.link(study)).await;
        phone.says("main", "<img src=x onerror=alert(1)>").await;
        assert_eq!(
            phone
                .eval::<String>(
                    "$$('main :is(h2, li, strong, a, img)').map(it => it.tagName).join()"
                )
                .await,
            tags
        );
    }
    phone.screenshot("consent-formatted").await;
    phone.assert_no_errors().await;
}
