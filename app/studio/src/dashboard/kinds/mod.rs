//! What the dashboard shows differently for each kind of study. In the dashboard, only this file
//! and the kinds' own folders name a kind.

mod editing;
mod menu;

use leptos::prelude::*;
use tapsight_study::kinds::Kind;

use super::results::series::ShownFigures;
use super::sessions::playback::{Layers, Playback};
use super::studies::template::Template;
use super::study::Study;

/// The kind that the editor of a new study opens with.
pub const FIRST_OFFERED: Kind = Kind::Menu;

pub fn template(kind: Kind) -> Template {
    match kind {
        Kind::Menu => menu::template(),
        Kind::Editing => editing::template(),
    }
}

pub fn figures(study: Study, figures: ShownFigures) -> AnyView {
    match study.kind() {
        Kind::Menu => menu::figures::view(figures),
        Kind::Editing => editing::figures::view(study, figures),
    }
}

pub fn replay(kind: Kind, playback: Playback) -> Layers {
    match kind {
        Kind::Menu => menu::replay::layers(playback),
        Kind::Editing => editing::replay::layers(playback),
    }
}
