//! Accepts uploaded events, and hands out the completion code when a session is complete. The HTTP
//! API and `tapsight session import` both use this module.

use tapsight_study::api::participant::{Saved, Ticket, Upload};
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::session::event::{self, Event, Timed};
use tapsight_study::session::history::Status;
use tapsight_study::session::recruiter::Exit;

use super::completion::Completions;
use crate::refusal::{self, Refusal};
use crate::store::{Append, Appender, Lines, Session, Store};

/// An upload whose events have been parsed, checked and converted to their stored form.
pub struct CheckedUpload {
    append: Append,
    /// Whether the upload finishes the session or withdraws from it, and so may change its status.
    concludes: bool,
}

impl CheckedUpload {
    pub fn read(bytes: &[u8]) -> Result<Self, Problem> {
        let invalid = |cause: String| Problem::new(Reason::Invalid, cause);
        let upload: Upload = event::FORMAT
            .read_json(bytes)
            .map_err(|cause| invalid(cause.to_string()))?;
        let mut all = upload.batches.iter().flat_map(|batch| &batch.events);
        // The store would refuse this too, but only after every event had been serialised in
        // memory.
        if all.clone().count() as i64 > crate::limits::EVENTS_IN_SESSION {
            return Err(refusal::session_too_large());
        }
        let concludes = all.any(|timed| matches!(timed.event, Event::Finished | Event::Withdrew));
        // Serialising each event again gives it one canonical text, by which the store recognises
        // repeats. A number too large for its type would be written as null and could never be read
        // back, so such an event is refused.
        let line = |timed: &Timed| {
            let line = serde_json::to_string(timed).ok();
            let line = line.filter(|line| {
                !line.contains("null") || serde_json::from_str::<Timed>(line).is_ok()
            });
            line.ok_or_else(|| {
                invalid(format!(
                    "the event at {} ms has a number out of range",
                    timed.t_ms
                ))
            })
        };
        let mut batches = Vec::new();
        for batch in upload.batches {
            batches.push(Lines {
                load: batch.load,
                first: batch.first,
                events: batch.events.iter().map(line).collect::<Result<_, _>>()?,
            });
        }
        Ok(Self {
            append: Append {
                ticket: upload.ticket,
                batches,
            },
            concludes,
        })
    }

    pub fn ticket(&self) -> &Ticket {
        &self.append.ticket
    }

    pub async fn store(self, store: &Store, appender: &Appender) -> Result<Saved, Refusal> {
        let ticket = self.concludes.then(|| self.append.ticket.clone());
        let saved = appender.append(self.append).await?;
        // The status is updated now, because the page may close before it asks for its code, and
        // the person's place in the study must still count as finished or free.
        if let Some(ticket) = ticket {
            // A separate task runs to the end even if the page closes. That matters because it may
            // be erasing the events of a person who withdrew.
            let store = store.clone();
            tokio::spawn(async move { update_status(&store, &ticket).await })
                .await
                .map_err(anyhow::Error::from)??;
        }
        Ok(saved)
    }
}

/// Brings a session's status up to date with its log. Returns the session and a description of its
/// progress, which says what is missing if it is unfinished.
pub async fn update_status(store: &Store, ticket: &Ticket) -> Result<(Session, String), Refusal> {
    let mut session = store
        .session_of(ticket)
        .await?
        .ok_or_else(refusal::unknown_session)?;
    let progress = store
        .progress(&session.facts.id)
        .await?
        .ok_or_else(refusal::unknown_session)?;
    // A complete session never goes back to unfinished, even while the events of a later page load
    // are still on their way.
    match progress.status {
        Status::Unfinished => {}
        Status::Complete if session.status == Status::Complete => {}
        Status::Complete => {
            store.set_complete(&session.facts.id).await?;
            session.status = Status::Complete;
        }
        // This runs even if the session is already marked as withdrawn, because an earlier attempt
        // to erase it may have failed halfway.
        Status::Withdrawn => {
            store
                .withdraw(&session.facts.id, progress.next_step)
                .await?;
            session.status = Status::Withdrawn;
        }
    }
    Ok((session, progress.description))
}

/// Returns the completion code and return address for a complete session, and records which
/// revision they came from. Any other session is refused.
pub async fn finish(store: &Store, ticket: &Ticket) -> Result<Exit, Refusal> {
    let mut session = store
        .session_of(ticket)
        .await?
        .ok_or_else(refusal::unknown_session)?;
    let mut progress = String::new();
    if session.status != Status::Complete {
        (session, progress) = update_status(store, ticket).await?;
    }
    if session.status != Status::Complete {
        return Err(Problem::new(
            Reason::Incomplete,
            format!("The session is {}: {progress}.", session.status),
        )
        .into());
    }
    let completions = Completions::load(store, &session.study, &[&session]).await?;
    let revision = completions.revision_for(&session);
    if session.exit_revision != Some(revision) {
        store.set_exit_revision(&session.facts.id, revision).await?;
    }
    Ok(completions.exit(&session))
}
