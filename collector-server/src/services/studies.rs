//! Adding, closing and watching studies.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::api::research::StudyOverview;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::figures::Figures;

use super::admission;
use super::digests::DigestCache;
use crate::background::off_thread;
use crate::refusal::Refusal;
use crate::store::{Store, Study};

/// When a study may take the place of one with its name.
pub enum Replace {
    /// With what to tell the researcher in that case.
    Never(&'static str),
    Always,
    /// Only that revision, so that nobody's change is lost unseen.
    Revision(u32),
}

pub async fn overview_of(store: &Store, study: &Study) -> Result<StudyOverview> {
    let definition = &study.definition;
    let tallies = store.all_tallies(definition).await?;
    Ok(StudyOverview {
        name: definition.name.clone(),
        kind: definition.kind(),
        title: definition.shared.title.clone(),
        closed: study.closed,
        // The conditions that a revision has removed come last.
        full: admission::is_full(study, &tallies[..definition.conditions().len()]),
        target: definition.shared.target,
        service: definition.shared.recruiter.service,
        tallies,
    })
}

/// `file` is the text that `definition` was read from. A study that is new starts `closed` or open.
pub async fn add_study(
    store: &Store,
    definition: &Definition,
    file: &str,
    replace: Replace,
    closed: bool,
) -> Result<(), Refusal> {
    let mut tx = store.begin().await?;
    let name = &definition.name;
    let refuse = |reason, message: String| Err(Problem::new(reason, message).into());
    match (tx.lock_study(name).await?, replace) {
        (Some(stored), Replace::Never(_)) if stored.definition == *definition => {}
        // A change of comments is a revision too, so that two colleagues cannot undo each other's.
        (Some(stored), _)
            if stored.definition == *definition && tx.adopt_study_file(&stored, file).await? => {}
        (Some(stored), _) if stored.definition.kind() != definition.kind() => {
            return refuse(
                Reason::InUse,
                format!(
                    "{name} is a study of the kind {}; choose another name",
                    stored.definition.kind()
                ),
            );
        }
        (Some(_), Replace::Never(advice)) => {
            return refuse(Reason::InUse, format!("the study {name} exists; {advice}"));
        }
        (Some(stored), Replace::Revision(revision)) if stored.revision != revision => {
            return refuse(
                Reason::Revised,
                "someone has changed the study since you opened it, so your text was not saved"
                    .into(),
            );
        }
        _ => tx.put_study(definition, file, closed).await?,
    }
    Ok(tx.commit().await?)
}

pub async fn overviews(store: &Store) -> Result<Vec<StudyOverview>> {
    let mut overviews = Vec::new();
    for study in store.studies().await? {
        overviews.push(overview_of(store, &study).await?);
    }
    Ok(overviews)
}

/// How many people in the training data of the study's published model have since been deleted or
/// have withdrawn.
pub async fn lost_from_published_model(store: &Store, study: &Study) -> Result<usize> {
    store
        .lost_from_published(study.definition.kind().profile().model)
        .await
}

/// The study's figures: of its participants or, with `rehearsal`, of its pilots and simulated
/// sessions.
pub async fn figures(
    store: &Store,
    digests: &DigestCache,
    study: &Definition,
    rehearsal: bool,
) -> Result<Figures> {
    let read = digests.read(store, study).await?;
    let mut revisions = BTreeMap::new();
    for revision in BTreeSet::from_iter(
        read.sessions
            .iter()
            .map(|(session, _)| session.facts.revision),
    ) {
        revisions.insert(revision, store.definition(&study.name, revision).await?);
    }
    off_thread(move || {
        Figures::of(
            &read.digested(),
            &revisions,
            read.card.as_deref(),
            rehearsal,
        )
    })
    .await
}
