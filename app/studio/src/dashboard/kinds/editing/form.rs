//! The form's fields for an editing study.

use tapsight_data::group::Group;
use tapsight_stimuli::editor::wording;
use tapsight_study::session::document::{Settings, Value};
use tapsight_synthesis::layout::Application;

use crate::dashboard::studies::form::parts::{Choice, Control, Part, field, unused_name};

fn applications() -> Vec<Choice> {
    Application::ALL
        .map(|application| (application.name(), wording::of(application).name))
        .into()
}

fn own_editor(index: usize, editor: &Value) -> Vec<Part> {
    let at = |key: &str, label, control| field(format!("editors.{index}.{key}"), label, control);
    let themes = vec![
        ("", "Random for each task"),
        ("blue", "Blue"),
        ("green", "Green"),
        ("red", "Red"),
        ("yellow", "Yellow"),
    ];
    let mut parts = vec![
        Part::Entry {
            list: "editors",
            index,
            title: format!("Editor {}", index + 1),
        },
        at("name", "Name of the condition", Control::Text).into(),
        at(
            "application",
            "Application",
            Control::Select(applications()),
        )
        .into(),
        at("theme", "Theme", Control::Select(themes))
            .optional()
            .into(),
    ];
    let application = editor
        .get("application")
        .and_then(Value::as_str)
        .and_then(|name| name.parse::<Application>().ok());
    for (key, label) in [
        ("above", "Above the text"),
        ("left", "On its left"),
        ("right", "On its right"),
        ("below", "Below it"),
    ] {
        // A part that another application has left behind stays listed, so that it can be unticked.
        let is_placed = |group: Group| {
            editor
                .get(key)
                .and_then(Value::as_array)
                .is_some_and(|placed| placed.contains(&group.name().into()))
        };
        let movable = Group::ALL
            .into_iter()
            .filter(|group| (Group::Formatting..Group::Window).contains(group));
        let offered = movable.filter(|&group| {
            is_placed(group) || application.is_some_and(|application| application.has(group))
        });
        parts.push(
            at(
                key,
                label,
                Control::Checks(offered.map(|group| (group.name(), group.title())).collect()),
            )
            .into(),
        );
    }
    parts
}

pub fn parts(settings: &Settings) -> Vec<Part> {
    let editors = Vec::from_iter(settings.list("editors"));
    let mut parts = Vec::from_iter(
        editors
            .iter()
            .enumerate()
            .flat_map(|(index, editor)| own_editor(index, editor)),
    );
    if editors.is_empty() {
        parts.push(Part::Note(
            "Each task has a generated layout, unless you add editors of your own.",
        ));
        parts.push(
            field(
                "applications",
                "Applications",
                Control::Checks(applications()),
            )
            .into(),
        );
        parts.push(field("layouts", "Different layouts", Control::Number).into());
    }
    let name = unused_name("editor", "name", &editors);
    let new_editor =
        format!("name = '{name}'\napplication = 'email'\nabove = ['G3']\nbelow = ['G5']");
    parts.push(Part::Add {
        list: "editors",
        offers: vec![("An editor of your own", new_editor)],
    });
    let fields = [
        field("rounds", "Rounds", Control::Number),
        field("tasks_per_round", "Tasks in a round", Control::Numbers)
            .help("With several, each round gets one at random."),
        field(
            "break_seconds",
            "Seconds of rest between rounds",
            Control::Number,
        ),
        field(
            "calibration",
            "Pause to calibrate an eye tracker",
            Control::Switch,
        ),
        field("full_screen", "Run in full screen", Control::Switch),
        field("keep_text", "Store what people write", Control::Switch),
    ];
    parts.extend(fields.map(Part::from));
    parts
}
