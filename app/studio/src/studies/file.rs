//! A study's file, edited with its errors shown in place.

use leptos::prelude::*;
use tapsight_data::ReadError;
use tapsight_stimuli::dom::{self, listen};
use tapsight_study::definition::{Definition, Kind};

use super::study::Study;
use crate::Studio;
use crate::route::Tab;
use crate::ui::controls::{button, fault, help};
use crate::ui::{counted, files, sentence};

/// Unsaved text outlives a visit to another view, and a reload.
fn draft_key(name: &str) -> String {
    format!("tapsight/draft/{name}")
}

fn drafts() -> Option<web_sys::Storage> {
    window().session_storage().ok()?
}

/// `stored` is the name and the revision of a study that exists.
fn editor(studio: Studio, original: String, stored: Option<(String, u32)>) -> AnyView {
    let key = StoredValue::new(
        stored.as_ref().map_or(draft_key(""), |(name, revision)| draft_key(&format!("{name}/{revision}"))),
    );
    let draft = drafts().and_then(|drafts| drafts.get_item(&key.read_value()).ok()?);
    let (text, refusal, stored) =
        (RwSignal::new(draft.unwrap_or(original.clone())), RwSignal::new(None), StoredValue::new(stored));
    let is_changed = Memo::new(move |_| *text.read() != original);
    Effect::new(move || {
        refusal.set(None);
        let (key, text) = (key.read_value(), text.read());
        drafts().map(|drafts| if is_changed.get() { drafts.set_item(&key, &text) } else { drafts.remove_item(&key) });
    });
    let read = Memo::new(move |_| Definition::read(&text.read()));
    let is_same_study = move || {
        read.read()
            .as_ref()
            .is_ok_and(|study| stored.read_value().as_ref().is_some_and(|(name, _)| *name == study.name))
    };
    let save = move || {
        let (file, key) = (text.get_untracked(), key.get_value());
        let revises = stored.read_value().as_ref().filter(|_| untrack(is_same_study)).map(|it| it.1);
        wasm_bindgen_futures::spawn_local(async move {
            match studio.client.add_study(file, revises).await {
                Ok(name) => {
                    drafts().map(|drafts| drafts.remove_item(&key));
                    studio.notices.tell(if revises.is_some() {
                        "Saved. Sessions that have begun keep the design that they began under."
                    } else {
                        "The study is open."
                    });
                    studio.route.go(Tab::Studies, &format!("?study={name}"));
                }
                Err(message) => drop(refusal.try_set(Some(message))),
            }
        });
    };
    let open = move |file: web_sys::File| {
        studio.attempt(async move {
            text.try_set(files::read(&file, |bytes| tapsight_data::text(&bytes).map(String::from)).await?);
            Ok(())
        })
    };
    files::on_drop(move |mut dropped| open(dropped.remove(0)));
    listen(&window(), "keydown", move |event: &web_sys::KeyboardEvent| {
        if (event.ctrl_key() || event.meta_key()) && event.key() == "s" && read.read_untracked().is_ok() {
            event.prevent_default();
            save();
        }
    });

    // A copy of the text lies under the field. It gives the field its height, and carries the line numbers and the mark.
    let lines = move || {
        let faulty = if let Err(ReadError::Line { line, cause }) = read.get() { Some((line, cause)) } else { None };
        let line = |(number, line): (u64, &str)| {
            let cause =
                faulty.as_ref().filter(|it| it.0 == number).map(|it| view! { <em data-error>{it.1.clone()}</em> });
            let is_faulty = cause.is_some();
            view! { <div class:faulty=is_faulty data-line=number>{line.to_string()}{cause}</div> }
        };
        (1..).zip(text.read().split('\n')).map(line).collect_view()
    };
    let outline = move || {
        read.read().as_ref().ok().map(|study| {
            help(format!(
                "No errors. {}: {}.",
                counted(study.conditions().len(), "condition", "conditions"),
                study.conditions().join(", ")
            ))
        })
    };
    let preset = move |kind: Kind, action, label| button(action, label).does(move || text.set(preset(kind)));
    let is_new = stored.read_value().is_none();
    let label = move || {
        if is_new {
            "Create the study"
        } else if is_same_study() || read.read().is_err() {
            "Save"
        } else {
            "Save as a new study"
        }
    };
    view! {
        <div class="buttons exports leading">
            {is_new.then(|| (preset(Kind::Menu, "menu-preset", "The paper's menu study"), preset(Kind::Editing, "editing-preset", "The paper's editing study")))}
            {files::picker("study", "Open a study file", ".toml,.txt", false, move |mut picked| open(picked.remove(0)))}
            {button("download", "Download").does(move || dom::download("study.toml", text.read_untracked().as_bytes()))}
        </div>
        <div class="source">
            <div class="under" aria-hidden="true">{lines}</div>
            <textarea aria-label="The study file" spellcheck="false" autocapitalize="off" data-source bind:value=text></textarea>
        </div>
        <div class="heading sticky">
            <div>{fault(Signal::derive(move || read.get().err().map(|cause| sentence(&cause.to_string())).or(refusal.get())))} {outline}</div>
            {tapsight_stimuli::changing(move || button("save-study", label()).primary().disabled(move || read.read().is_err() || !(is_new || is_changed.get())).does(save))}
        </div>
    }
    .into_any()
}

/// With the keys that most studies change.
fn preset(kind: Kind) -> String {
    let study = Definition { name: format!("my-{kind}"), ..Definition::preset(kind) };
    let usual = match kind {
        Kind::Menu => format!("lengths = {:?}\nblocks = {}", study.lengths, study.blocks),
        Kind::Editing => format!(
            "rounds = {}\ntasks_per_round = {:?}\ncalibration = {}",
            study.rounds, study.tasks_per_round, study.calibration
        ),
    };
    format!(
        "{}\n{usual}\n# target = 30    # finishers in each condition\n\n# [recruiter]\n# service = \"prolific\"\n# completion_code = \"\"\n",
        study.write()
    )
}

pub(super) fn new_study(studio: Studio) -> AnyView {
    view! {
        <div class="heading"><h1>{studio.link(String::new(), "", "Studies".into_any())} " / New study"</h1></div>
        {editor(studio, preset(Kind::Menu), None)}
    }
    .into_any()
}

pub(super) fn revise(study: Study) -> AnyView {
    editor(
        study.studio,
        study.part(|it| it.file.clone()).get(),
        Some((study.name(), study.part(|it| it.revision).get())),
    )
}
