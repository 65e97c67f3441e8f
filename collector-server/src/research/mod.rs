//! What a researcher does with a store, from the dashboard or the command line.

mod digest;
pub mod figures;
pub mod jobs;
pub mod reader;

use anyhow::{Context, Result};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tapsight_data::tracker::Gaze;
use tapsight_study::api::{Problem, Reason};
use tapsight_study::definition::Definition;
use tapsight_study::derive::gaze::{Basis, align};
use tapsight_study::derive::{History, tables};

pub use self::digest::summary;
use crate::collect::{self, Parcel};
use crate::refusal::Refusal;
use crate::store::{Appender, Session, Store};
use crate::{limits, secrets};

/// When a study may take the place of one with its name.
pub enum Replace {
    /// With what to tell the researcher in that case.
    Never(&'static str),
    Always,
    /// Only that revision, so that nobody's change is lost unseen.
    Revision(u32),
}

pub async fn add_study(store: &Store, definition: &Definition, replace: Replace) -> Result<(), Refusal> {
    let (mut tx, name) = (store.begin().await?, &definition.name);
    let refuse = |reason, message: String| Err(Problem::new(reason, message).into());
    match (tx.lock_study(name).await?, replace) {
        (Some(stored), _) if stored.definition == *definition => {}
        (Some(stored), _) if stored.definition.kind != definition.kind => {
            return refuse(
                Reason::InUse,
                format!("{name} is a study of the kind {}; choose another name", stored.definition.kind),
            );
        }
        (Some(_), Replace::Never(advice)) => {
            return refuse(Reason::InUse, format!("the study {name} exists; {advice}"));
        }
        (Some(stored), Replace::Revision(revision)) if stored.revision != revision => {
            return refuse(
                Reason::Revised,
                "someone has changed the study since you opened it; copy your text, and load the page again".into(),
            );
        }
        _ => tx.put_study(definition).await?,
    }
    Ok(tx.commit().await?)
}

/// The path of a link that resumes a session in any browser.
pub async fn resume_link(store: &Store, session: &Session) -> Result<String> {
    let (secret, mut tx) = (secrets::secret(), store.begin().await?);
    tx.add_credential(&session.facts.id, &secret).await?;
    tx.commit().await?;
    // A browser files a secret under the ID in its link.
    let query = session
        .identity
        .participant
        .as_ref()
        .map(|id| format!("?participant={}", utf8_percent_encode(id, NON_ALPHANUMERIC)));
    Ok(format!("/s/{}{}#resume={secret}", session.study, query.unwrap_or_default()))
}

/// With no `reason`, the session counts again.
pub async fn exclude(store: &Store, session: &Session, reason: Option<&str>) -> Result<(), Refusal> {
    let reason = reason.map(str::trim);
    if reason.is_some_and(|reason| {
        !(1..=limits::REASON_CHARACTERS).contains(&reason.chars().count()) || reason.contains('\0')
    }) {
        return Err(Problem::new(
            Reason::Invalid,
            format!("give a reason of up to {} characters", limits::REASON_CHARACTERS),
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
    Ok(format!("{} in {} is {}: {progress}", session.facts.id, session.study, session.status))
}

/// Lines `gaze` up with a session and stores it, and says how well that went.
pub async fn attach(
    store: &Store,
    session: &Session,
    gaze: Gaze,
    offset_ms: Option<f64>,
    px_per_degree: Option<f32>,
) -> Result<String, Refusal> {
    let invalid = |cause: String| Problem::new(Reason::Invalid, cause);
    if !gaze.recordings.is_empty() {
        return Err(invalid(format!(
            "it holds several recordings; pass --recording with one of {:?}",
            gaze.recordings
        ))
        .into());
    }
    let ((plan, log), facts) =
        (store.log(&session.facts.id).await?.context("the session has been deleted")?, session.facts.clone());
    let line_up = move || {
        let history = History::new(&plan, &log);
        let derived = tables::Session::new(&facts, &history);
        let display = derived.device.map_or([1.0; 2], |device| device.screen);
        let tasks = Vec::from_iter(derived.recordings.iter().map(|task| task.recording.id.clone()));
        align(&gaze, &derived.recordings, display, offset_ms, px_per_degree).map(|alignment| (alignment, tasks))
    };
    let (alignment, tasks) =
        tokio::task::spawn_blocking(line_up).await.context("aligning")?.map_err(|cause| invalid(cause.to_string()))?;
    store.attach(&session.facts.id, &alignment.recordings).await?;

    let mut report = match alignment.basis {
        Basis::Acts { matched, error_ms } => format!("Aligned by {matched} clicks and keys in both logs; the remaining error is {error_ms:.1} ms (RMS).\n"),
        Basis::WallClock => "Aligned by wall clock. The remaining error is that between the two computers' clocks, which cannot be measured here.\n".into(),
        Basis::Given => "Aligned by the given offset. The remaining error is that offset's own.\n".into(),
    };
    report += &format!("The first task began at {:.1} ms on the tracker's clock.\n", alignment.offset_ms);
    report.extend(
        alignment.error_px.map(|error_px| format!("Clicks in the two logs lie {error_px:.1} px apart (median).\n")),
    );
    for task in tasks {
        let attached = alignment.recordings.iter().find(|(id, _)| *id == task);
        report += &format!("{task}: {} fixations from this file\n", attached.map_or(0, |(_, it)| it.fixations.len()));
    }
    Ok(report)
}
