//! What the designer's two pages share: the project, comparing two designs, and running them as a
//! study.

pub mod bar;
pub mod compare;
pub mod run;
pub mod shared;
pub mod work;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::model::Model;
use tapsight_project::DesignKind;
use tapsight_stimuli::dom;
use web_sys::File;

use self::compare::Designs;
use crate::models::picker;
use crate::studio::Studio;
use crate::ui::controls::button;
use crate::ui::{files, snapshot};

/// Takes dropped files: a model's and a project here, and any other in `other`. A drop on a design
/// chooses it first.
pub fn accept_drops<T: Clone + PartialEq + Send + Sync>(
    studio: Studio,
    designs: Designs<T>,
    model: Signal<Model>,
    other: impl Fn(File) + 'static,
) {
    dom::listen(&window(), "drop", move |event: &web_sys::Event| {
        let side = dom::closest(event, "[data-design]")
            .and_then(|pane| pane.get_attribute("data-design")?.parse().ok());
        side.into_iter().for_each(|side| designs.choose(side));
    });
    files::on_drop(move |mut dropped| match dropped[0].name().to_lowercase() {
        _ if dropped.iter().any(|file| file.name().ends_with(".onnx")) => {
            picker::open(studio, model.get_untracked(), dropped)
        }
        name if name.ends_with(".json") => bar::open(studio, dropped.remove(0)),
        _ => other(dropped.remove(0)),
    });
}

/// The ways to take a prediction out of the studio. `rows` gives its CSV.
pub fn exports(
    studio: Studio,
    kind: DesignKind,
    is_ready: Signal<bool>,
    rows: impl Fn() -> Vec<Vec<String>> + 'static,
) -> AnyView {
    let [png, csv] = if kind == DesignKind::Menus {
        ["menu.png", "menu.csv"]
    } else {
        ["attention.png", "attention.csv"]
    };
    let export = |action, label| {
        button(action, label)
            .icon(lu::LuDownload)
            .disabled(move || !is_ready.get())
    };
    view! {
        <div class="buttons exports">
            {export("png", "PNG").does(move || snapshot::save(png, studio.notices))}
            {export("csv", "CSV").does(move || files::save_csv(csv, rows()))}
            {run::opener(studio, kind)}
        </div>
    }
    .into_any()
}
