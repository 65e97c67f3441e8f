//! What the dashboard shows differently for each kind of study. In the dashboard, only this file
//! and the kinds' own folders name a kind.

mod editing;
mod menu;
mod picture;

use std::rc::Rc;

use leptos::prelude::*;
use tapsight_study::kinds::Kind;
use tapsight_study::session::document::Settings;
use tapsight_study::session::plan::Plan;

use super::results::series::ShownFigures;
use super::sessions::playback::{Layers, Playback};
use super::studies::form::parts::Part;
use super::studies::form::state::Form;
use super::studies::preview_screen::PreviewScreen;
use super::studies::template::Template;
use super::study::Study;

/// The kind that the editor of a new study opens with.
pub const FIRST_OFFERED: Kind = Kind::Menu;

/// The kind that dropping pictures on the editor makes.
pub const FOR_PICTURES: Kind = Kind::Picture;

pub use self::picture::form::add_pictures;

pub fn template(kind: Kind) -> Template {
    match kind {
        Kind::Menu => menu::template(),
        Kind::Editing => editing::template(),
        Kind::Picture => picture::template(),
    }
}

/// The form's fields for the kind's own settings.
pub fn form(settings: &Settings) -> Vec<Part> {
    match settings.kind {
        Kind::Menu => menu::form::parts(settings),
        Kind::Editing => editing::form::parts(settings),
        Kind::Picture => picture::form::parts(settings),
    }
}

/// The control for a [`Part::Own`].
pub fn own_control(form: Form, path: String) -> AnyView {
    let kind = form
        .settings
        .read_untracked()
        .as_ref()
        .map(|settings| settings.kind);
    match kind {
        Some(Kind::Picture) => picture::form::control(form, path),
        Some(Kind::Menu | Kind::Editing) | None => ().into_any(),
    }
}

/// Whether the study has conditions that people can be divided among.
pub fn has_conditions(settings: &Settings) -> bool {
    match settings.kind {
        Kind::Menu | Kind::Picture => true,
        Kind::Editing => !settings.list("editors").is_empty(),
    }
}

/// The screens of the kind's own step with this number.
pub fn preview(plan: &Rc<Plan>, number: usize) -> Vec<PreviewScreen> {
    match plan.kind() {
        Kind::Menu => menu::preview::screens(plan, number),
        Kind::Editing => editing::preview::screens(plan, number),
        Kind::Picture => picture::preview::screens(plan, number),
    }
}

pub fn figures(study: Study, figures: ShownFigures) -> AnyView {
    match study.kind() {
        Kind::Menu => menu::figures::view(figures),
        Kind::Editing => editing::figures::view(study, figures),
        Kind::Picture => ().into_any(),
    }
}

pub fn replay(kind: Kind, playback: Playback) -> Layers {
    match kind {
        Kind::Menu => menu::replay::layers(playback),
        Kind::Editing => editing::replay::layers(playback),
        Kind::Picture => picture::replay::layers(playback),
    }
}
