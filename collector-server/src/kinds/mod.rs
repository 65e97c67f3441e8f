//! What the server does differently for each kind of study. Outside the kinds' own folders, only
//! the `match` expressions here name a kind.

mod editing;
pub mod examples;
mod menu;
pub mod picture;
mod showing;
mod task_parts;

use anyhow::{Context, Result};
use tapsight_predict::loaded::LoadedModel;
use tapsight_study::kinds::Kind;
use tapsight_study::kinds::findings::KindFindings;
use tapsight_study::kinds::results::KindResults;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::digest::Digest;
use tapsight_study::session::results::Results;

use self::examples::Examples;
pub use self::picture::predictions::PredictionCache;
pub use self::showing::{OwnSection, Showing};
use crate::services::export::sink::Sink;
use crate::store::Store;

/// The folder, among the built pages, of the participant's page that can run every kind of study.
pub const PAGE_FOR_ANY_KIND: &str = "any";
/// The folder of the smallest page. It runs only menu studies.
pub const SMALLEST_PAGE: &str = "menu";

/// Returns the folder of the smallest participant's page that can run this kind of study.
pub fn participant_page(kind: Kind) -> &'static str {
    match kind {
        Kind::Menu => SMALLEST_PAGE,
        Kind::Editing => PAGE_FOR_ANY_KIND,
        Kind::Picture => "picture",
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
        KindResults::Picture(_) => Ok(()),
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
        Kind::Menu | Kind::Picture => usize::MAX,
        // Each session takes a few hundred attention maps.
        Kind::Editing => 100,
    }
}

/// Returns the training examples that one session provides.
pub fn examples(results: Results) -> Examples {
    match results.own {
        KindResults::Menu(menu) => menu::examples(results.facts, &menu),
        KindResults::Editing(editing) => editing::examples(editing),
        KindResults::Picture(pictures) => Examples {
            viewings: picture::viewed::viewings(results.facts, &pictures),
            ..Examples::default()
        },
    }
}

/// Completes the kind's own findings, and shows them.
pub async fn own_section(
    store: &Store,
    findings: &mut KindFindings,
    showing: Showing<'_>,
) -> Result<OwnSection> {
    match findings {
        KindFindings::Nothing {} => Ok(OwnSection::default()),
        KindFindings::TreeTest(own) => Ok(OwnSection {
            html: menu::report::section(own),
            pending: 0,
        }),
        KindFindings::Picture(own) => picture::report::section(store, own, showing).await,
    }
}

/// Writes the files of an export that belong to no single session. `revisions` are all of the study's,
/// and `gathered` is what [`export_recordings`] has kept.
pub async fn finish_export(
    store: &Store,
    revisions: &[Definition],
    gathered: Examples,
    sink: &mut Sink,
) -> Result<()> {
    match revisions[0].kind() {
        Kind::Menu | Kind::Editing => Ok(()),
        Kind::Picture => picture::export::write(store, revisions, &gathered.viewings, sink).await,
    }
}

/// Writes a session's recordings into an export, or keeps them in `gathered` if all sessions share a
/// file. Returns how many it had to leave out.
pub fn export_recordings(
    results: &Results,
    gathered: &mut Examples,
    sink: &mut Sink,
) -> Result<usize> {
    match &results.own {
        KindResults::Menu(_) => Ok(0),
        KindResults::Picture(pictures) => {
            gathered
                .viewings
                .extend(picture::viewed::viewings(results.facts, pictures));
            Ok(0)
        }
        KindResults::Editing(editing) => editing::export_recordings(editing, sink),
    }
}
