//! The editing study in Chromium.

use std::collections::HashSet;

use fantoccini::key::Key;
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::{Group, GroupBox};
use tapsight_synthesis::layout::Application;

use crate::support::browser::Browser;
use crate::support::editor::{CONTENT, in_editor, one_task};
use crate::support::participant::CONTINUE;
use crate::support::server::Server;
use crate::support::*;

#[tokio::test]
async fn a_finished_task_has_the_right_pointer_path_caret_and_boxes() {
    let (server, desktop) = in_editor(&one_task("blog")).await;
    let groups = desktop.groups().await;
    let path: [Point; 4] = [
        [30.0, 40.0],
        [400.0, 333.0],
        [1001.0, 612.0],
        [1400.0, 880.0],
    ]
    .map(Point::from);
    for at in path {
        desktop.move_to(at).await;
    }
    let click = desktop.area(CONTENT).await.centre();
    desktop.press_at(click).await;
    desktop
        .keys(&format!("Zebra quartz{}jumps", Key::Enter))
        .await;
    let end: ScreenBox = desktop.eval("box(getSelection().getRangeAt(0))").await;
    desktop.press_named("Insert a link").await;
    let dialog = desktop.area("[data-group=G8]").await;
    desktop.keys("quartz.example").await;
    desktop.screenshot("editor-link-dialog").await;
    desktop.keys(&Key::Escape).await;
    desktop.settle().await;
    desktop.press_named("Font").await;
    let options = desktop.area("[role=listbox]").await;
    desktop.screenshot("editor-dropdown").await;
    desktop.press_named("Font").await;
    desktop.settle().await;

    let export = desktop.hand_in(&server).await;
    let recording = &export.recordings()[0];
    let mouse: Vec<Point> = recording.mouse.iter().map(|sample| sample.at).collect();
    assert!(mouse.windows(4).any(|part| part == path), "{mouse:?}");
    assert_eq!(
        (recording.clicks.len(), recording.keys.len()),
        (5, 18 + 14 + 1)
    );
    assert_eq!(
        (recording.clicks[0].at.x, recording.clicks[0].at.y),
        (click.x.floor(), click.y.floor())
    );
    assert_eq!(
        (
            recording.screen.width,
            recording.screen.height,
            recording.simulated
        ),
        (1440.0, 900.0, false)
    );

    let caret = recording.caret_at(recording.clicks[1].t_ms).unwrap();
    assert!(
        (caret.x - end.x).abs() <= 8.0 && (caret.y - end.centre().y).abs() <= 1.0,
        "{caret:?} {end:?}"
    );
    assert!(
        recording
            .caret
            .iter()
            .all(|sample| sample.at.is_none_or(|at| at.x % 16.0 == 0.0))
            && recording.caret_at(0.0).is_none()
    );
    assert!(dialog.contains(recording.caret_at(recording.keys[31]).unwrap()));

    let at_start: Vec<(String, ScreenBox)> = recording
        .boxes_at(0.0)
        .map(|GroupBox { group, area }| (group.to_string(), area))
        .collect();
    assert_eq!(at_start, groups);
    let passing: Vec<_> = recording
        .regions
        .iter()
        .filter(|region| region.from_ms.is_some())
        .collect();
    assert_eq!(
        passing
            .iter()
            .map(|it| (it.group, it.area.on_screen(0.0)))
            .collect::<Vec<_>>(),
        [(Group::Window, dialog), (Group::Formatting, options)]
    );
    assert!(
        passing[0].from_ms > Some(recording.clicks[1].t_ms)
            && passing[0].shown_at(recording.keys[25])
            && !passing[0].shown_at(recording.clicks[2].t_ms)
    );
    assert!(passing[1].until_ms.is_some() && dialog.centre() == [720.0, 450.0].into());
    let focus: Vec<_> = recording
        .focus
        .iter()
        .filter_map(|sample| sample.group)
        .map(Group::name)
        .collect();
    assert_eq!(focus, ["G2", "G3", "G8", "G2", "G3", "G5"]);

    let keys: HashSet<String> = export
        .events_of("key_down")
        .iter()
        .map(|event| event["key"].as_str().unwrap().into())
        .collect();
    assert!(
        keys.is_subset(
            &["character", "modifier", "Enter", "Escape"]
                .map(String::from)
                .into()
        ),
        "{keys:?}"
    );
    assert!(
        !any_file_holds(server.path(), "quartz")
            && !desktop
                .eval::<String>("JSON.stringify(localStorage)")
                .await
                .contains("quartz")
    );
    let actions: Vec<_> = export
        .events_of("action")
        .iter()
        .map(|event| event["name"].clone())
        .collect();
    assert_eq!(
        actions,
        [
            "open link-dialog",
            "close link-dialog",
            "open font",
            "close font"
        ]
    );
    assert!(
        export.events_of("page_load")[0]["wall_ms"].as_f64() > Some(1.7e12)
            && export.events_of("viewport")[0]["pixel_ratio"] == 1.0
    );
}

#[tokio::test]
async fn no_group_of_the_thirty_layouts_overlaps_another_or_leaves_the_screen() {
    let (server, desktop) =
        in_editor("kind = 'editing'\nrounds = 1\ntasks_per_round = [30]\ncalibration = false")
            .await;
    let spilling = "$$('[data-group] :is(button, img, [data-field], span)').filter(part => { \
                    const [x, y, w, h] = box(part), [gx, gy, gw, gh] = \
                    box(part.closest('[data-group]')); return x < gx || y < gy || x + w > gx + gw \
                    + 0.5 || y + h > gy + gh + 0.5 }).map(part => part.outerHTML)";
    let mut shown = Vec::new();
    for task in 1..=30 {
        assert_eq!(desktop.read_on().await, "editor");
        desktop.resize(1440, 900).await;
        desktop.press_at([2.0, 2.0].into()).await;
        for (width, height) in [(1920, 1200), (1920, 1080), (1366, 768), (1280, 720)] {
            desktop.resize(width, height).await;
            desktop
                .wait(&format!(
                    "box($('.editor')).join() == '0,0,{width},{height}'"
                ))
                .await;
            let groups = desktop.groups().await;
            let screen = ScreenBox::between(0.0, 0.0, width as f32, height as f32);
            for (index, (name, area)) in groups.iter().enumerate() {
                assert_eq!(
                    area.intersection(screen),
                    Some(*area),
                    "{name} in task {task}"
                );
                assert!(
                    groups[..index]
                        .iter()
                        .all(|(_, other)| other.intersection(*area).is_none()),
                    "{name} in task {task}"
                );
            }
            assert_eq!(desktop.eval::<Vec<String>>(spilling).await, [""; 0]);
        }
        let unnamed = "$$('button, [role=textbox], [data-group]').filter(it => !it.ariaLabel && \
                       !it.innerText.trim()).length";
        assert_eq!(desktop.eval::<usize>(unnamed).await, 0);
        shown.push(
            desktop
                .groups()
                .await
                .into_iter()
                .map(|group| group.0)
                .collect::<HashSet<_>>(),
        );
        desktop.screenshot(&format!("layout-{task:02}")).await;
        desktop.leave_by("[data-action=finish]").await;
    }
    desktop.finish().await;
    desktop.assert_no_errors().await;
    let export = server.export("s");
    let tasks = export.table("tasks");
    assert_eq!(
        HashSet::<&str>::from_iter(column(&tasks, "layout")).len(),
        30
    );
    for ((task, shown), recording) in tasks.iter().zip(shown).zip(export.recordings()) {
        let groups = task["application"]
            .parse::<Application>()
            .unwrap()
            .groups()
            .iter()
            .filter(|&&group| group != Group::Window);
        assert_eq!(shown, groups.map(Group::to_string).collect());
        assert!(
            has_flag(task, "resized")
                && recording
                    .regions
                    .iter()
                    .any(|region| region.until_ms.is_some()),
            "a box that moves is logged"
        );
    }
}

#[tokio::test]
async fn every_format_works_and_can_be_undone() {
    let (server, desktop) = in_editor(&one_task("email")).await;
    desktop.press(CONTENT).await;
    desktop.keys("word").await;
    for (control, option, markup) in [
        ("Bold", 0, "<b>"),
        ("Italic", 0, "<i>"),
        ("Underline", 0, "<u>"),
        ("Font", 2, "face=\"serif\""),
        ("Size", 3, "size=\"5\""),
        ("Colour", 2, "color=\"#c82828\""),
        ("Bulleted list", 0, "<ul>"),
        ("Numbered list", 0, "<ol>"),
        ("Centre", 0, "text-align: center"),
        ("Align right", 0, "text-align: right"),
    ] {
        desktop.keys_with(Some(Key::Control), "a").await;
        desktop.press_named(control).await;
        if option > 0 {
            desktop
                .press(&format!("[role=option]:nth-child({option})"))
                .await;
        }
        assert!(
            desktop.markup().await.contains(markup),
            "{control}: {}",
            desktop.markup().await
        );
        desktop.press_named("Undo").await;
        assert_eq!(desktop.markup().await, "word", "{control}");
    }
    desktop.keys_with(Some(Key::Control), "ab").await;
    desktop
        .wait("$('[aria-label=Bold]').ariaPressed == 'true'")
        .await;
    desktop.keys_with(Some(Key::Control), "z").await;
    assert_eq!(desktop.markup().await, "word");

    desktop.keys(&Key::End).await;
    desktop.press_named("Insert a link").await;
    desktop
        .wait("document.activeElement.dataset.field == 'address'")
        .await;
    desktop
        .keys(&format!("javascript:x{}<i>here{}", Key::Tab, Key::Enter))
        .await;
    desktop.wait(&format!("$('{CONTENT} a')")).await;
    assert!(
        desktop
            .markup()
            .await
            .starts_with("word<a href=\"https://javascript:x\">&lt;i&gt;here</a>"),
        "{}",
        desktop.markup().await
    );
    desktop.press_named("Insert a picture").await;
    desktop.press(".gallery button:nth-child(2)").await;
    desktop.screenshot("editor-picture-dialog").await;
    desktop.press("[data-action=confirm]").await;
    desktop
        .wait(&format!("$('{CONTENT} img')?.naturalWidth"))
        .await;
    desktop.screenshot("editor-in-use").await;
    desktop.hand_in(&server).await;
}

#[tokio::test]
async fn a_task_can_be_done_by_keyboard_alone() {
    let (server, desktop) = in_editor(&format!("{}keep_text = true", one_task("blog"))).await;
    let tab_to = async |selector: &str| {
        for _ in 0..60 {
            if desktop
                .eval(&format!("document.activeElement == $(\"{selector}\")"))
                .await
            {
                return;
            }
            desktop.keys(&Key::Tab).await;
        }
        panic!("Tab never reaches {selector}");
    };
    tab_to("[data-field=title]").await;
    desktop.keys(&format!("Head{0}{0}Body", Key::Enter)).await;
    desktop.keys_with(Some(Key::Control), "a").await;
    tab_to("[aria-label=Size]").await;
    desktop.keys(&Key::Enter).await;
    desktop.wait("$('[role=listbox]')").await;
    desktop
        .keys(&format!("{0}{0}{1}", Key::Down, Key::Enter))
        .await;
    assert_eq!(desktop.markup().await, "<font size=\"2\">Body</font>");
    tab_to("[data-action=finish]").await;
    desktop.keys(&Key::Enter).await;
    desktop.finish().await;
    let text = &server.export("s").table("tasks")[0]["text"];
    assert!(
        text.contains("title: Head|") && text.contains("content: Body"),
        "{text}"
    );

    desktop.go(&server.link("s?participant=next")).await;
    assert!(
        desktop
            .text(".callout")
            .await
            .contains("is recorded and stored"),
        "the consent page says that text is kept"
    );
}

#[tokio::test]
async fn the_procedure_has_hints_timed_breaks_full_screen_and_a_rating() {
    let server = Server::with_study(
        "kind = 'editing'\nrounds = 2\ntasks_per_round = [1]\nbreak_seconds = 3",
    )
    .await;
    let desktop = Browser::desktop().await;
    desktop.go(&server.link("s")).await;
    let screens = [
        "consent",
        "instructions",
        "break",
        "hint",
        "editor",
        "break",
        "hint",
        "editor",
        "questions",
    ];
    for (index, screen) in screens.into_iter().enumerate() {
        assert_eq!(desktop.screen().await, screen);
        match (index, screen) {
            (5, _) => assert!(
                desktop
                    .eval::<bool>(&format!("$('{CONTINUE}').disabled"))
                    .await
                    && desktop.text("main").await.contains("calibrate")
            ),
            (_, "hint") => assert!(
                desktop
                    .text("main")
                    .await
                    .contains("at most five sentences")
            ),
            (_, "editor") => {
                desktop
                    .wait(
                        "document.fullscreenElement && \
                         getComputedStyle($('.editor')).backgroundColor == 'rgb(0, 0, 0)'",
                    )
                    .await
            }
            (_, "questions") => drop(desktop.press("label:nth-child(4)").await),
            _ => {}
        }
        desktop
            .screenshot(&format!("editing-{index}-{screen}"))
            .await;
        desktop
            .wait(&format!("$('{CONTINUE}:enabled, [data-action=finish]')"))
            .await;
        desktop
            .leave_by(&format!("{CONTINUE}, [data-action=finish]"))
            .await;
    }
    desktop.wait_for("done").await;
    let export = server.export("s");
    assert_eq!(column(&export.table("tasks"), "round"), ["1", "2"]);
    assert_eq!(
        ["question", "answer"].map(|name| export.table("answers")[0][name].clone()),
        ["realism", "4"]
    );
}
