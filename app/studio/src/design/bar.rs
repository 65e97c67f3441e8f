//! The project's buttons: undo, redo, open, save and share.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_project::open::OpenProject;
use tapsight_project::{DesignKind, Project};
use tapsight_stimuli::dom::{self, listen};
use wasm_bindgen_futures::spawn_local;
use web_sys::{File, KeyboardEvent};

use crate::route::Tab;
use crate::studio::Studio;
use crate::ui::controls::{button, copyable, help};
use crate::ui::dialog::dialog;
use crate::ui::files;

/// This leaves room for two pictures of the largest size.
const MAX_PROJECT_BYTES: f64 = 200e6;

fn save(Studio { work, notices, .. }: Studio, kind: DesignKind) {
    let mut project = work.to_save(kind);
    spawn_local(async move {
        if !work.originals.embed(&mut project).await {
            notices.fault(
                "This browser no longer has a picture's file, so only its areas were saved.",
            );
        }
        dom::download("design.tapsight.json", project.write().as_bytes());
    });
}

/// Replaces the project with the one in a file.
pub fn open(Studio { work, notices, .. }: Studio, file: File) {
    spawn_local(async move {
        match files::read_at_most(&file, MAX_PROJECT_BYTES, |bytes| Project::read(&bytes)).await {
            Ok(mut opened) => {
                work.originals.extract(&mut opened);
                for picture in opened.pictures() {
                    work.originals.keep(&picture.image).await;
                }
                work.edit_open(None, |open| *open = OpenProject::new(opened));
                notices.tell(format!(
                    "Opened {}. Undo brings back what you had.",
                    file.name()
                ));
            }
            Err(message) => notices.fault(message),
        }
    });
}

/// The contents of the Share dialog.
fn share(
    Studio {
        work, view_query, ..
    }: Studio,
    kind: DesignKind,
) -> AnyView {
    let query = if kind == DesignKind::Screens {
        view_query.get_value()
    } else {
        String::new()
    };
    let page = [window().location().origin(), window().location().pathname()]
        .map(Result::unwrap_or_default)
        .concat();
    let has_picture = kind == DesignKind::Screens
        && work.with(|project| {
            project
                .screens
                .iter()
                .any(|(_, screen)| screen.shows_picture)
        });
    view! {
        {copyable(
            "Link",
            format!("{page}{query}#{}={}", Tab::of(kind), work.with(|project| project.link(kind))),
        )}
        {help(
            "The design is inside the link, and goes to no server. Whoever opens it needs to reach \
             this address.",
        )}
        {has_picture
            .then(|| help(
                "A screenshot does not fit in a link, so this one has only its areas. To pass on \
                 both, save the project.",
            ))}
    }
    .into_any()
}

pub fn bar(studio: Studio, kind: DesignKind) -> AnyView {
    let work = studio.work;
    let shows_share_dialog = RwSignal::new(false);
    listen(&window(), "keydown", move |event: &KeyboardEvent| {
        let key = event.key().to_lowercase();
        // A text field has its own undo.
        let is_typing = dom::closest(
            event,
            "textarea, [contenteditable], input:not([type=radio], [type=range], [type=file])",
        )
        .is_some();
        if (event.ctrl_key() || event.meta_key())
            && ["z", "y"].contains(&key.as_str())
            && !is_typing
        {
            event.prevent_default();
            work.step(key == "z" && !event.shift_key());
        }
    });
    let step_button = |action, label, icon, back| {
        button(action, label)
            .icon(icon)
            .class("button bare")
            .disabled(move || !work.can_step(back))
            .does(move || work.step(back))
    };
    view! {
        <div class="project-bar">
            {step_button("undo", "Undo", lu::LuUndo2, true)}
            {step_button("redo", "Redo", lu::LuRedo2, false)}
            {files::picker(
                "project",
                "Open",
                ".json",
                false,
                move |mut picked| open(studio, picked.remove(0)),
            )} {button("save", "Save").icon(lu::LuSave).does(move || save(studio, kind))}
            {button("share", "Share").icon(lu::LuLink).does(move || shows_share_dialog.set(true))}
        </div>
        {dialog(shows_share_dialog, "Share this design", move || share(studio, kind))}
    }
    .into_any()
}
