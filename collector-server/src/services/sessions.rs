//! What a researcher does with one session.

use anyhow::Result;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::api::research::Replay;
use tapsight_study::session::answers::Answer;
use tapsight_study::session::digest::Summary;
use tapsight_study::session::history::Attempt;
use tapsight_study::session::replay::{Clip, MOST_MOVES, Part};

use super::completion::Completions;
use super::uploads::{self, CheckedUpload};
use super::{gaze, listing};
use crate::background::off_thread;
use crate::refusal::{self, Refusal};
use crate::store::{Appender, Session, Store};
use crate::{limits, secrets};

/// Creates a link that resumes a session in any browser, and returns its path.
pub async fn resume_link(store: &Store, session: &Session) -> Result<String> {
    let secret = secrets::secret();
    let mut tx = store.begin().await?;
    tx.add_credential(&session.facts.id, &secret).await?;
    tx.commit().await?;
    // A browser stores a secret under the participant's ID in the link, so the link must include
    // it.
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

/// Excludes a session from the results or, if `reason` is None, includes it again.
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

/// Stores the events in a rescue file, and returns a line on the session's status and progress.
pub async fn import(
    store: &Store,
    appender: &Appender,
    upload: CheckedUpload,
) -> Result<String, Refusal> {
    let ticket = upload.ticket().clone();
    upload.store(store, appender).await?;
    let (session, progress) = uploads::update_status(store, &ticket).await?;
    Ok(format!(
        "{} in {} is {}: {progress}",
        session.facts.id, session.study, session.status
    ))
}

/// Finds the session whose ID is `who`, or else the session of the participant with that ID. A
/// participant's ID may be in any letter case.
pub async fn find(store: &Store, study: &str, who: &str) -> Result<Option<Session>> {
    let mut sessions = store.sessions(study).await?;
    // A participant could put someone else's session ID in their own link, so session IDs take
    // precedence over participants' IDs.
    let by_id = sessions.iter().position(|session| session.facts.id == who);
    let participants = || {
        sessions
            .iter()
            .map(|session| session.identity.participant.as_deref())
    };
    let exactly = || participants().position(|id| id == Some(who));
    let lower_case = who.to_lowercase();
    let in_any_case =
        || participants().position(|id| id.is_some_and(|id| id.to_lowercase() == lower_case));
    let found = by_id.or_else(exactly).or_else(in_any_case);
    Ok(found.map(|index| sessions.swap_remove(index)))
}

/// Deletes a session permanently. The deletion runs to the end even if the caller is cancelled.
pub async fn delete(store: &Store, session: Session) -> Result<()> {
    let store = store.clone();
    tokio::spawn(async move { store.delete(&session).await }).await?
}

/// Prepares one part of a session for replay. If `part` is None, it chooses the first part that has
/// gaze, or else the very first.
pub async fn replay(
    store: &Store,
    session: Session,
    part: Option<usize>,
) -> Result<Replay, Refusal> {
    let completions = Completions::load(store, &session.study, &[&session]).await?;
    let loaded = store
        .load(&session.facts)
        .await?
        .ok_or_else(refusal::deleted_session)?;
    let derive = move || {
        let results = loaded.results();
        let history = &results.history;
        let kind = results.own.get();
        let parts = kind.replay_parts(history);
        let has_gaze = |part: &Part| {
            part.recording
                .is_some_and(|recording| !recording.fixations.is_empty())
        };
        let number = part
            .or_else(|| parts.iter().position(has_gaze))
            .unwrap_or(0);
        let shown = parts.get(number);
        let clip =
            |attempt: &&Attempt| Clip::new(kind.scene(&history.plan.steps[attempt.step])?, attempt);
        Replay {
            session: listing::row(&session, &completions, Some(Summary::of(&results))),
            answers: history.answers().iter().map(labelled_answer).collect(),
            parts: parts.iter().map(|part| part.title.clone()).collect(),
            part: number,
            clips: shown
                .iter()
                .flat_map(|part| &part.attempts)
                .filter_map(clip)
                .collect(),
            recording: shown
                .and_then(|part| part.recording)
                .map(|recording| recording.with_fewer_moves(MOST_MOVES)),
            gaze_files: gaze::files(loaded.gaze()),
        }
    };
    Ok(off_thread(derive).await?)
}

/// An answer with its question's ID, and the condition that the question was about.
fn labelled_answer(answer: &Answer) -> (String, String) {
    let about = answer
        .after
        .map(|after| format!(", after {}", after.stimulus));
    (
        format!("{}{}", answer.question, about.unwrap_or_default()),
        answer.text.to_string(),
    )
}
