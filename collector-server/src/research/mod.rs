//! What a researcher does with a store, from the dashboard or the command line.

mod digest;
pub mod figures;
pub mod gaze;
pub mod jobs;
pub mod reader;

use anyhow::Result;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tapsight_study::api::{Problem, Reason};
use tapsight_study::definition::Definition;
use tapsight_study::research::StudyOverview;

pub use self::digest::summary;
use crate::collect::{self, Parcel};
use crate::refusal::Refusal;
use crate::store::{Appender, Session, Store, Study};
use crate::{admission, limits, secrets};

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
        kind: definition.kind,
        title: definition.title.clone(),
        closed: study.closed,
        // The conditions that a revision has removed come last.
        full: admission::is_full(study, &tallies[..definition.conditions().len()]),
        target: definition.target,
        service: definition.recruiter.service,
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
        (Some(stored), _) if stored.definition.kind != definition.kind => {
            return refuse(
                Reason::InUse,
                format!(
                    "{name} is a study of the kind {}; choose another name",
                    stored.definition.kind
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

/// The path of a link that resumes a session in any browser.
pub async fn resume_link(store: &Store, session: &Session) -> Result<String> {
    let secret = secrets::secret();
    let mut tx = store.begin().await?;
    tx.add_credential(&session.facts.id, &secret).await?;
    tx.commit().await?;
    // A browser files a secret under the ID in its link.
    let query = session
        .identity
        .participant
        .as_ref()
        .map(|id| format!("?participant={}", utf8_percent_encode(id, NON_ALPHANUMERIC)));
    Ok(format!(
        "/s/{}{}#resume={secret}",
        session.study,
        query.unwrap_or_default()
    ))
}

/// With no `reason`, the session counts again.
pub async fn exclude(
    store: &Store,
    session: &Session,
    reason: Option<&str>,
) -> Result<(), Refusal> {
    let reason = reason.map(str::trim);
    if reason.is_some_and(|reason| {
        !(1..=limits::REASON_CHARACTERS).contains(&reason.chars().count()) || reason.contains('\0')
    }) {
        return Err(Problem::new(
            Reason::Invalid,
            format!(
                "give a reason of up to {} characters",
                limits::REASON_CHARACTERS
            ),
        )
        .into());
    }
    Ok(store.exclude(&session.facts.id, reason).await?)
}

/// Stores a rescue file, and says where that leaves its session.
pub async fn import(store: &Store, appender: &Appender, parcel: Parcel) -> Result<String, Refusal> {
    let ticket = parcel.ticket().clone();
    parcel.store(store, appender).await?;
    let (session, progress) = collect::judge(store, &ticket).await?;
    Ok(format!(
        "{} in {} is {}: {progress}",
        session.facts.id, session.study, session.status
    ))
}
