//! Adds and revises studies, and reports on their progress.

use anyhow::Result;
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::api::research::StudyOverview;

use super::admission;
use super::pictures::NewStudy;
use crate::refusal::Refusal;
use crate::store::{Store, Study};

/// Whether a study may replace an existing study of the same name.
pub enum Replace {
    /// The study must be new. The text is the advice that the researcher gets if the name is taken.
    Never(&'static str),
    Always,
    /// The stored study must still be at this revision, so that nobody's change is overwritten
    /// unnoticed.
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

/// Adds a study or a new revision of one, with its pictures. `closed` applies only to a new study.
pub async fn add_study(
    store: &Store,
    NewStudy {
        definition,
        file,
        pictures,
    }: &NewStudy,
    replace: Replace,
    closed: bool,
) -> Result<(), Refusal> {
    let mut tx = store.begin().await?;
    let name = &definition.name;
    let refuse = |reason, message: String| Err(Problem::new(reason, message).into());
    match (tx.lock_study(name).await?, replace) {
        (Some(stored), Replace::Never(_))
            if stored.definition.is_described_by(file, definition) => {}
        // Nothing needs saving if the text is the same too. A change to the comments alone makes a
        // new revision, so that two colleagues cannot overwrite each other's comments.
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
    for picture in pictures {
        tx.add_picture(picture).await?;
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
