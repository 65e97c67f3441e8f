//! What the designer's two pages share: the project, comparing two designs, and running them as a
//! study.

pub mod bar;
pub mod compare;
pub mod originals;
pub mod run;
mod run_pictures;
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
use crate::ui::files;

/// Handles dropped files. A model's files and a project file are opened here, and any other file is
/// passed to `open_other`. Dropping a file on a design chooses that design first.
pub fn accept_drops<T: Clone + PartialEq + Send + Sync>(
    studio: Studio,
    designs: Designs<T>,
    model: Signal<Model>,
    open_other: impl Fn(File) + 'static,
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
        _ => open_other(dropped.remove(0)),
    });
}

/// The buttons that save a prediction as PNG or CSV, or run the design as a study. `save_png` is given
/// the file's name, and `rows` returns the rows of the CSV file.
pub fn exports(
    studio: Studio,
    kind: DesignKind,
    is_ready: Signal<bool>,
    save_png: impl Fn(&'static str) + 'static,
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
            {export("png", "PNG").does(move || save_png(png))}
            {export("csv", "CSV").does(move || files::save_csv(csv, rows()))}
            {run::opener(studio, kind)}
        </div>
    }
    .into_any()
}
