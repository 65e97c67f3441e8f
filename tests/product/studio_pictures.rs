//! A designer's own screenshot in the studio.

use fantoccini::key::Key;
use tapsight_data::geometry::{Point, ScreenBox};

use crate::support::browser::Browser;
use crate::support::pictures::*;
use crate::support::server::Server;
use crate::support::studio::{HOSTILE, READY, open};
use crate::support::*;

const HAS_GLANCE: &str = "$('[data-prediction=ready]') && $('[data-first-look]')";

/// Where a point of a picture that is 1440 px wide lies in the viewport.
async fn on_picture(browser: &Browser, design: &str, x: f32, y: f32) -> Point {
    let shown: ScreenBox = browser
        .eval(&format!("box($('[data-design={design}] .screen'))"))
        .await;
    let scale = shown.width / 1440.0;
    Point {
        x: shown.x + x * scale,
        y: shown.y + y * scale,
    }
}

async fn with_the_sample(server: &Server) -> Browser {
    let browser = open(&server.url, "attention").await;
    browser.hand_over("drop", &sample_file(), "image/png").await;
    browser.wait(HAS_GLANCE).await;
    browser
}

/// Makes the sample's Sign up button the first area, under `name`.
async fn adopt_sign_up(browser: &Browser, name: &str) {
    let centre = ScreenBox::from(SIGN_UP).centre();
    browser
        .press_at(on_picture(browser, "A", centre.x, centre.y).await)
        .await;
    browser.wait("$('[data-area=\"Button 1\"]')").await;
    browser.fill("[data-area-name='0']", name).await;
}

async fn table(browser: &Browser) -> Vec<Row> {
    rows(read(browser.download("[data-action=csv]").await).trim_start_matches('\u{feff}'))
}

#[tokio::test]
async fn a_picture_gets_its_heatmap_at_once_and_its_areas_the_shares_of_the_command_line() {
    let server = Server::start().await;
    let browser = open(&server.url, "attention").await;
    let downloads =
        "performance.getEntriesByType('resource').filter(it => it.name.includes('pixels')).length";
    browser.choose("screenshot").await;
    browser.screenshot("studio-invitation").await;
    assert_eq!(browser.eval::<u32>(downloads).await, 0);
    browser.act_on("sample").await;
    browser
        .wait(&format!(
            "{HAS_GLANCE} && $$('[data-first-look]').length == 5"
        ))
        .await;
    let first: ScreenBox = browser.eval("box($('[data-first-look=\"1\"]'))").await;
    browser.hottest_comes_to(first.x, first.y).await;
    assert!(browser.eval::<bool>("!$('[data-caution]')").await);

    adopt_sign_up(&browser, "Sign up").await;
    let heat = "$('[data-heatmap]').toDataURL()";
    let before: String = browser.eval(heat).await;
    let at = async |x, y| on_picture(&browser, "A", x, y).await;
    browser
        .drag(at(90.0, 160.0).await, at(700.0, 520.0).await)
        .await;
    browser.fill("[data-area-name='1']", "Hero").await;
    // This one lies within the last.
    browser
        .drag(at(115.0, 190.0).await, at(650.0, 310.0).await)
        .await;
    browser.fill("[data-area-name='2']", "Headline").await;
    browser.move_to(at(1400.0, 880.0).await).await;
    assert_eq!(
        browser.eval::<String>(heat).await,
        before,
        "marking an area changes no prediction"
    );
    browser.portraits("studio-screenshot").await;
    browser.fill("[data-area-name='2']", HOSTILE).await;

    tapsight(server.path(), "predict attention --out maps")
        .arg(sample_file())
        .ok();
    let map = cells(&read_map(server.path().join("maps/sample.npy")));
    let project: serde_json::Value =
        serde_json::from_str(&read(browser.download("[data-action=save]").await)).unwrap();
    let shares = table(&browser).await;
    assert_eq!(
        column(&shares, "area"),
        ["Sign up", "Hero", &format!("'{HOSTILE}")]
    );
    for (index, row) in shares.iter().enumerate() {
        let place = &project["screens"]["a"]["picture"]["boxes"][index][1];
        let place: ScreenBox = serde_json::from_value(place.clone()).unwrap();
        let share = number(row, "share_percent");
        assert!(
            (share - 100.0 * f64::from(map.sum_in(place))).abs() < 0.05,
            "{row:?}"
        );
        let size = 100.0 * f64::from(place.square_px()) / (1440.0 * 900.0);
        assert!(
            (number(row, "times_its_size") - share / size).abs() < 0.05,
            "{row:?}"
        );
        assert!(number(row, "low_percent") < share && share < number(row, "high_percent"));
    }

    // The edge moves an area, the corner resizes it, and so do the keys.
    browser
        .drag(at(400.0, 520.0).await, at(400.0, 560.0).await)
        .await;
    browser
        .drag(at(700.0, 560.0).await, at(740.0, 600.0).await)
        .await;
    browser.keys(&Key::Left.to_string()).await;
    let moved = browser.area("[data-box='1']").await;
    let corner = at(732.0, 600.0).await;
    assert!((moved.y - at(0.0, 200.0).await.y).abs() < 3.0, "{moved:?}");
    assert!(
        (moved.right() - corner.x).hypot(moved.bottom() - corner.y) < 4.0,
        "{moved:?}"
    );

    let exported = browser.download("[data-action=png]").await;
    assert_picture(&exported, "exported-picture");
    let exported = image::open(exported).unwrap().into_rgb8();
    assert_eq!(exported.dimensions(), (1440, 900));
    let is_almost_white = |y: u32| exported[(732, y)].0.iter().all(|&level| level > 225);
    assert!(
        (220..580).all(is_almost_white),
        "the area's edge is not in the picture"
    );
    browser.choose("fog").await;
    browser.press("[data-check=outlines]").await;
    browser.screenshot("studio-fog").await;
    let foggy = image::open(browser.download("[data-action=png]").await)
        .unwrap()
        .into_rgb8();
    assert!(foggy[(1400, 880)][0] < 60 && foggy[(300, 312)][0] > 150);
    browser.act_on("card").await;
    browser.says("[data-card]", "11 people").await;
    browser.screenshot("studio-picture-card").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn two_pictures_compare_by_name_and_survive_a_reload_another_tab_and_a_file() {
    let server = Server::start().await;
    let browser = with_the_sample(&server).await;
    adopt_sign_up(&browser, "Sign up").await;
    let at = async |x, y| on_picture(&browser, "A", x, y).await;
    browser
        .drag(at(100.0, 620.0).await, at(1340.0, 740.0).await)
        .await;
    browser.act_on("compare").await;
    let erased = save(&sample_without_its_button(), server.path(), "erased.webp");
    browser
        .hand_to("[data-design=B]", "paste", &erased, "image/webp")
        .await;
    let verdicts = format!(
        "{READY} && $$('[data-verdict]').map(it => it.innerText).join() == 'A draws more,Too close to call'"
    );
    browser.wait(&verdicts).await;
    browser.act_on("dismiss").await;
    browser.portraits("studio-screenshots-compare").await;
    let shares = table(&browser).await;
    assert_eq!(
        column(&shares, "verdict"),
        ["", "", "A draws more", "Too close to call"]
    );

    browser.reload().await;
    browser.wait(&verdicts).await;
    let tab = browser.client.new_window(true).await.unwrap();
    browser.client.switch_to_window(tab.handle).await.unwrap();
    browser
        .go(&format!("{}/studio/attention", server.url))
        .await;
    browser.wait(&verdicts).await;

    let saved = browser.download("[data-action=save]").await;
    let project = tapsight_project::Project::read(&std::fs::read(&saved).unwrap()).unwrap();
    let original = tapsight_project::picture::embedded(&project.pictures().last().unwrap().image);
    assert_eq!(original.unwrap(), std::fs::read(erased).unwrap());
    let colleague = open(&server.url, "attention").await;
    colleague.choose_file("project", &[&saved]).await;
    colleague.choose("layout").await;
    colleague.wait(&verdicts).await;
    colleague.reload().await;
    colleague.wait(&verdicts).await;

    // A link has the areas without the picture, and says so.
    browser.act_on("share").await;
    colleague
        .go(&browser.eval::<String>("$('[data-link]').value").await)
        .await;
    colleague
        .says("[data-caution]", "came without its picture")
        .await;
    colleague
        .says("[data-area='Sign up'] [data-share=B]", "%")
        .await;
    colleague
        .hand_over("drop", &sample_file(), "image/png")
        .await;
    colleague.wait(HAS_GLANCE).await;
    colleague.reload().await;
    colleague
        .wait(&format!("{HAS_GLANCE} && $('[data-shared]')"))
        .await;
    colleague.assert_no_errors().await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn the_live_map_follows_the_caret_in_a_found_field_and_the_task_survives_a_reload() {
    let server = Server::start().await;
    let browser = with_the_sample(&server).await;
    let at = async |x, y| on_picture(&browser, "A", x, y).await;
    browser
        .drag(at(780.0, 180.0).await, at(1300.0, 480.0).await)
        .await;
    browser.choose("online").await;
    browser.press_at(at(200.0, 449.0).await).await;
    browser.move_to(at(1200.0, 820.0).await).await;
    let types_and_is_followed = async |text: &str| {
        browser.keys(text).await;
        let [x, y, _, height]: [f32; 4] = browser.eval("box(getSelection().getRangeAt(0))").await;
        browser.hottest_comes_to(x, y + height / 2.0).await;
    };
    types_and_is_followed("someone@example.org").await;
    browser.screenshot("studio-screenshot-live").await;

    browser.act_on("takes-typing").await;
    let pointer = at(900.0, 680.0).await;
    browser.glide_to(pointer).await;
    browser.hottest_comes_to(pointer.x, pointer.y).await;
    browser.press_at(at(900.0, 300.0).await).await;
    browser.move_to(at(100.0, 820.0).await).await;
    types_and_is_followed("Typing in my own design").await;

    browser.choose("static").await;
    browser.wait(READY).await;
    let whole_task = table(&browser).await;
    assert_eq!(column(&whole_task, "mode"), ["static"]);
    browser.reload().await;
    browser
        .wait(&format!("{READY} && $('img.screenshot')"))
        .await;
    assert_eq!(table(&browser).await, whole_task);
    browser.act_on("takes-typing").await;
    browser
        .says(".above-stage", "Nobody has used this picture yet")
        .await;
    browser.act_on("undo").await;
    browser
        .wait(&format!(
            "{READY} && !$('.above-stage').innerText.includes('Nobody')"
        ))
        .await;
    browser.act_on("restart").await;
    browser.choose("static").await;
    browser
        .says(".above-stage", "Nobody has used this picture yet")
        .await;
    browser.act_on("run").await;
    browser
        .says("dialog .fault", "what people should click")
        .await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn a_long_page_scrolls_at_a_readable_size_and_its_device_can_be_set() {
    let server = Server::start().await;
    let browser = open(&server.url, "attention").await;
    let long = save(&tiled_sample(1440, 2500), server.path(), "long.png");
    browser.choose("screenshot").await;
    browser.choose_file("screenshot", &[&long]).await;
    browser
        .wait(&format!(
            "{HAS_GLANCE} && $('[data-choice=desktop] input').checked"
        ))
        .await;
    browser
        .says("[data-caution]", "below a page's first screen")
        .await;
    let window = browser.area(".window").await;
    let fold: ScreenBox = browser.eval("box($('[data-fold]'))").await;
    assert!(window.width > 800.0 && window.bottom() < 900.0 && fold.bottom() < window.bottom());
    browser.portraits("studio-long-page").await;

    // Live, the map is of the part that is in the window.
    browser.choose("online").await;
    browser.run("$('.window').scrollTop = 600").await;
    browser.glide_to(window.centre()).await;
    browser
        .wait(&format!(
            "Math.abs(box($('[data-heatmap]'))[1] - {}) < 3",
            window.y
        ))
        .await;
    browser.screenshot("studio-long-page-live").await;
    browser.choose("static").await;
    browser
        .wait(&format!("{READY} && $('[data-heatmap]').height == 313"))
        .await;

    browser.choose("layout").await;
    browser.choose("phone").await;
    browser.says("[data-caution]", "on a phone's screen").await;
    browser
        .wait(&format!(
            "{READY} && $('[data-select=density]').value == '4' && !$('[data-fold]')"
        ))
        .await;
    browser.select("[data-select=density]", "3").await;
    browser
        .wait(&format!("{READY} && $('[data-heatmap]').width == 60"))
        .await;
    browser.screenshot("studio-phone-picture").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn a_file_that_cannot_be_used_gets_a_message_and_the_work_stays() {
    let server = Server::start().await;
    let browser = with_the_sample(&server).await;
    adopt_sign_up(&browser, "Sign up").await;
    let before = table(&browser).await;
    let whole = std::fs::read(sample_file()).unwrap();
    let mut huge = whole.clone();
    huge[16..24].copy_from_slice(&[30_000u32.to_be_bytes(); 2].concat());
    let mut scrambled = whole.clone();
    scrambled[40..whole.len() / 2].fill(7);
    for (name, bytes, cause) in [
        (
            "notes.txt",
            b"These are only some words.".as_slice(),
            "this is not a picture",
        ),
        (
            "cut.png",
            &whole[..9000],
            "the picture is damaged or cut short",
        ),
        (
            "scrambled.png",
            &scrambled,
            "the picture is damaged or cut short",
        ),
        ("huge.png", &huge, "the picture has 30000 x 30000 pixels"),
    ] {
        browser
            .hand_over("drop", &server.write(name, bytes), "image/png")
            .await;
        browser
            .says("[data-notice]", &format!("{name}: {cause}"))
            .await;
        browser.act_on("dismiss").await;
    }
    assert_eq!(table(&browser).await, before);

    // The browser may clear its larger store by itself.
    browser
        .run("indexedDB.deleteDatabase('tapsight-studio-1')")
        .await;
    browser.reload().await;
    browser.says(".status", "Drop it here again").await;
    browser.hand_over("drop", &sample_file(), "image/png").await;
    browser.wait(HAS_GLANCE).await;
    browser.act_on("dismiss").await;
    assert_eq!(table(&browser).await, before);
    browser.assert_no_errors().await;
}

#[tokio::test]
async fn a_model_from_ones_own_files_survives_a_reload_until_another_is_chosen() {
    let server = Server::start().await;
    let browser = open(&server.url, "attention").await;
    let model = released("attention-model");
    let files =
        ["attention-mixture.onnx", "attention-mixture-card.json"].map(|name| model.join(name));
    browser.choose_file("model", &[&files[0], &files[1]]).await;
    browser
        .says("[data-notice]", "now come from your files")
        .await;
    browser.reload().await;
    browser
        .wait(&format!(
            "{READY} && $('[data-select=model]').value == 'own'"
        ))
        .await;
    browser.select("[data-select=model]", "shipped").await;
    pause(300).await;
    browser.reload().await;
    browser
        .wait(&format!(
            "{READY} && $('[data-select=model]').value == 'shipped'"
        ))
        .await;
    browser.assert_no_errors().await;
}
