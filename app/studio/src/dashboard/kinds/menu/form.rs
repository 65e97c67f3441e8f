//! The form's fields for a menu study.

use tapsight_study::session::document::Settings;

use crate::dashboard::studies::form::parts::{Control, Part, devices, field, unused_name};

fn drawn_menus() -> Vec<Part> {
    let organisations = vec![
        ("unordered", "Unordered"),
        ("alphabetical", "Alphabetical"),
        ("semantic", "In groups by meaning"),
    ];
    vec![
        Part::Note(
            "Each person gets menus of labels drawn at random, unless you add menus of your own.",
        ),
        field("lengths", "Numbers of items", Control::Numbers)
            .help("Several, with commas, are conditions.")
            .into(),
        field(
            "organisations",
            "Orders of the items",
            Control::Checks(organisations),
        )
        .into(),
        field("labels", "Labels to draw from", Control::Lines)
            .optional()
            .help("One on each line. Empty for names of countries.")
            .into(),
    ]
}

fn own_menu(index: usize, is_tree: bool) -> Vec<Part> {
    let at = |key: &str, label, control| field(format!("menus.{index}.{key}"), label, control);
    let labels = if is_tree {
        at("tree", "Items", Control::LongText).help("One on each line, indented under its parent. A line of “-” or “## Heading” starts a group.")
    } else {
        at("items", "Items", Control::Lines)
            .help("One on each line. A line with only “-” starts a group.")
    };
    vec![
        Part::Entry {
            list: "menus",
            index,
            title: format!("Menu {}", index + 1),
        },
        at("name", "Name of the condition", Control::Text).into(),
        at("row_height", "Its own row height, px", Control::Number)
            .optional()
            .into(),
        labels.into(),
        at(
            "frequencies",
            "How often each item comes in a block",
            Control::Numbers,
        )
        .optional()
        .help("A count for each item, or empty.")
        .into(),
    ]
}

fn task(index: usize) -> Vec<Part> {
    let at = |key: &str, label, control| field(format!("tasks.{index}.{key}"), label, control);
    vec![
        Part::Entry {
            list: "tasks",
            index,
            title: format!("Task {}", index + 1),
        },
        at(
            "prompt",
            "What to find, in your own words",
            Control::LongText,
        )
        .into(),
        at("answers", "Right answers", Control::Lines)
            .help("One path on each line, such as Display > Theme.")
            .into(),
    ]
}

pub fn parts(settings: &Settings) -> Vec<Part> {
    let menus = Vec::from_iter(settings.list("menus"));
    let mut parts = if menus.is_empty() {
        drawn_menus()
    } else {
        menus
            .iter()
            .enumerate()
            .flat_map(|(index, menu)| own_menu(index, menu.get("tree").is_some()))
            .collect()
    };
    // A further menu is usually a variant of the last one.
    let items = menus.last().and_then(|menu| menu.get("items")).map_or(
        "['Open', 'Save', 'Print', 'Quit']".into(),
        ToString::to_string,
    );
    let tree = menus.last().and_then(|menu| menu.get("tree")).map_or(
        r#""Account\n  Email\n  Password\nDisplay\n  Theme\n  Text size""#.into(),
        ToString::to_string,
    );
    let name = unused_name("menu", "name", &menus);
    parts.push(Part::Add {
        list: "menus",
        offers: vec![
            (
                "A menu of your own",
                format!("name = '{name}'\nitems = {items}"),
            ),
            ("A nested menu", format!("name = '{name}'\ntree = {tree}")),
        ],
    });

    let tasks = settings.list("tasks").len();
    parts.extend((0..tasks).flat_map(task));
    if !menus.is_empty() {
        parts.push(Part::Add {
            list: "tasks",
            offers: vec![(
                "A task, for a tree test",
                "prompt = ''\nanswers = []".into(),
            )],
        });
    }
    let row_height = field("row_height", "Row height, px", Control::Numbers)
        .help("Several, with commas, are conditions.");
    if tasks > 0 {
        parts.extend([row_height, devices()].map(Part::from));
        return parts;
    }

    let frequencies = vec![
        ("uniform", "Every item equally often"),
        ("zipf", "A few items most of the time"),
    ];
    let targets = vec![
        ("shuffled", "Shuffled within each block"),
        ("random", "Drawn at random"),
    ];
    let fields = [
        field("blocks", "Blocks on each menu", Control::Number)
            .help("A block is one round through the items."),
        row_height,
        field(
            "frequencies",
            "People are asked for",
            Control::Select(frequencies),
        ),
        field("targets", "Targets are", Control::Select(targets)),
        field("practice_trials", "Practice trials", Control::Number),
        field("pause_every", "Blocks between pauses", Control::Number).help("0 for no pauses."),
        devices(),
        field(
            "repeat_errors",
            "Repeat a trial after an error",
            Control::Switch,
        ),
    ];
    parts.extend(fields.map(Part::from));
    parts
}
