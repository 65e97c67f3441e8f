//! What the server does differently for each kind of study. Outside the kinds' own folders, only
//! the `match` expressions here name a kind.

mod editing;
pub mod examples;
mod menu;

use anyhow::{Context, Result};
use tapsight_predict::loaded::LoadedModel;
use tapsight_study::kinds::Kind;
use tapsight_study::kinds::results::KindResults;
use tapsight_study::session::digest::Digest;
use tapsight_study::session::results::Results;

use self::examples::Examples;
use crate::services::export::sink::Sink;

/// The folder, among the built pages, of the participant's page that can run every kind of study.
pub const PAGE_FOR_ANY_KIND: &str = "any";
/// The folder of the smallest page. It runs only menu studies.
pub const SMALLEST_PAGE: &str = "menu";

/// Returns the folder of the smallest participant's page that can run this kind of study.
pub fn participant_page(kind: Kind) -> &'static str {
    match kind {
        Kind::Menu => SMALLEST_PAGE,
        Kind::Editing => PAGE_FOR_ANY_KIND,
    }
}

/// Adds a session's measured and predicted curves to its digest. `model` must be the one that the
/// kind's profile names.
pub fn add_curves(digest: &mut Digest, results: &Results, model: &mut LoadedModel) -> Result<()> {
    const WRONG_MODEL: &str = "the kind's profile names another model than its curves need";
    match &results.own {
        KindResults::Menu(menu) => {
            menu::curves::add(digest, results, menu, model.as_menu().context(WRONG_MODEL)?)
        }
        KindResults::Editing(editing) => editing::curves::add(
            digest,
            results,
            editing,
            model.as_attention().context(WRONG_MODEL)?,
        ),
    }
}

/// How many sessions a report's line charts rest on at most. The rest of a report has every session.
pub fn sessions_in_report_charts(kind: Kind) -> usize {
    match kind {
        Kind::Menu => usize::MAX,
        // Each session takes a few hundred attention maps.
        Kind::Editing => 100,
    }
}

/// Returns the training examples that one session provides.
pub fn examples(results: Results) -> Examples {
    match results.own {
        KindResults::Menu(menu) => menu::examples(results.facts, &menu),
        KindResults::Editing(editing) => editing::examples(editing),
    }
}

/// Writes a session's recordings into an export, and returns how many it had to leave out.
pub fn export_recordings(results: &Results, sink: &mut Sink) -> Result<usize> {
    match &results.own {
        KindResults::Menu(_) => Ok(0),
        KindResults::Editing(editing) => editing::export_recordings(editing, sink),
    }
}
