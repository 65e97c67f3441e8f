//! The form's fields for a picture study.

use leptos::prelude::*;
use tapsight_study::session::document::{Change, Settings, Table, Value};
use wasm_bindgen_futures::spawn_local;

use super::areas;
use crate::dashboard::studies::attachments::plain_name;
use crate::dashboard::studies::form::parts::{Control, Part, devices, field};
use crate::dashboard::studies::form::state::Form;
use crate::ui::controls::{fault, help};
use crate::ui::files;

const LIST: &str = "pictures";

fn task(settings: &Settings, index: usize) -> Vec<Part> {
    let path = format!("{LIST}.{index}");
    let at = |key: &str, label, control| field(format!("{path}.{key}"), label, control);
    let mut parts = vec![
        Part::Entry {
            list: LIST,
            index,
            title: format!("Task {}", index + 1),
        },
        at("name", "Name of the condition", Control::Text)
            .help("Tasks that share a name go to the same people.")
            .into(),
        at("file", "Picture", Control::Text).into(),
        at("prompt", "What to click", Control::LongText)
            .optional()
            .help("Such as “Where would you tap to sign up?”")
            .into(),
        at(
            "seconds",
            "Or only show it, for so many seconds",
            Control::Number,
        )
        .optional()
        .help("5 for a five-second test.")
        .into(),
        Part::Own(path.clone()),
    ];
    for area in 0..settings.list(&format!("{path}.areas")).len() {
        parts.push(
            at(
                &format!("areas.{area}.name"),
                "Name of the area",
                Control::Text,
            )
            .into(),
        );
        parts.push(
            at(
                &format!("areas.{area}.box"),
                "Left, top, width and height, px",
                Control::Numbers,
            )
            .into(),
        );
        parts.push(Part::Own(format!("{path}.areas.{area}")));
    }
    parts.extend(
        (0..settings.list(&format!("{path}.targets")).len())
            .map(|target| Part::Own(format!("{path}.targets.{target}"))),
    );
    parts
}

pub fn parts(settings: &Settings) -> Vec<Part> {
    let mut parts =
        Vec::from_iter((0..settings.list(LIST).len()).flat_map(|index| task(settings, index)));
    let small_screens = vec![("scroll", "Scrolls"), ("refuse", "Is turned away")];
    parts.extend([
        Part::Own(LIST.into()),
        field(
            "small_screens",
            "A screen that is too narrow",
            Control::Select(small_screens),
        )
        .into(),
        devices().into(),
        field(
            "full_screen",
            "Run in full screen, as for an eye tracker",
            Control::Switch,
        )
        .into(),
    ]);
    parts
}

/// Adds a task for each of these files that has none yet. It asks what the last task asks.
pub fn add_pictures(form: Form, files: &[String]) {
    for file in files {
        let entries = untrack(|| form.value(LIST))
            .and_then(|list| list.as_array().cloned())
            .unwrap_or_default();
        let has = |key: &str, wanted: &str| {
            entries.iter().any(|entry| {
                entry
                    .get(key)
                    .and_then(Value::as_str)
                    .is_some_and(|own| plain_name(own) == plain_name(wanted))
            })
        };
        if has("file", file) {
            continue;
        }
        let stem = file
            .rsplit_once('.')
            .map_or(file.as_str(), |(stem, _)| stem);
        let name = if has("name", stem) { file } else { stem };
        let mut entry = Table::from_iter([
            ("name".into(), name.into()),
            ("file".into(), file.as_str().into()),
        ]);
        for key in ["prompt", "seconds"] {
            entry.extend(
                entries
                    .last()
                    .and_then(|last| last.get(key))
                    .map(|value| (key.into(), value.clone())),
            );
        }
        form.change(Change::Add(LIST, entry));
    }
}

fn picker(form: Form) -> AnyView {
    let take = move |picked| {
        spawn_local(async move {
            let names = form.attachments.add_all(picked).await;
            if form.settings.try_get_untracked().is_some() {
                add_pictures(form, &names);
            }
        })
    };
    let error = Signal::derive(move || {
        form.fault(LIST)
            .filter(|_| form.faulty_path().as_deref() == Some(LIST))
    });
    view! {
        <div class="buttons offers wide">
            {files::picker(
                "pictures",
                "Add pictures",
                "image/png,image/jpeg,image/webp",
                true,
                take,
            )}
            {help(
                "Or drop them anywhere on this page. A file replaces an earlier one of its name.",
            )} {fault(error)}
        </div>
    }
    .into_any()
}

/// The control for the list of pictures, for one picture, or for one of its areas.
pub fn control(form: Form, path: String) -> AnyView {
    let parts = Vec::from_iter(path.split('.').map(str::parse::<usize>));
    match parts[..] {
        [_, Ok(index)] => areas::canvas(form, index),
        [_, _, _, Ok(_)] => areas::buttons(form, path),
        _ => picker(form),
    }
}
