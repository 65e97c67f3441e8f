//! `tapsight session`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tapsight_study::derive::{History, Status, tables};

use super::gaze::TrackerFile;
use super::study::Named;
use super::{Place, print, print_csv};
use crate::collect::{self, Parcel};
use crate::store::{Appender, Session, Store};
use crate::{files, secrets};

#[derive(Subcommand)]
pub enum Command {
    /// Print each session's status, missing events and flags as CSV
    #[command(after_help = "Example: tapsight session list menu")]
    List(Named),
    /// Print the payment list as CSV: the only place where recruiters' IDs appear
    #[command(after_help = "Example: tapsight session payments menu > payments.csv")]
    Payments(Named),
    /// Print the path of a link that resumes a session in any browser
    #[command(after_help = "Example: tapsight session link menu P01")]
    Link(Whose),
    /// Delete a session for good, from the database's files too
    #[command(after_help = "Example: tapsight session delete menu P01")]
    Delete(Whose),
    /// Line an eye tracker's file up with a session, so that its exported recordings have fixations
    #[command(after_help = "Example: tapsight session attach editing P01 P01-export.tsv")]
    Attach {
        #[command(flatten)]
        whose: Whose,
        #[command(flatten)]
        tracker: TrackerFile,
        /// The tracker's time, as `tapsight fixations` prints it, at the start of the first task
        #[arg(long, value_name = "MS", allow_negative_numbers = true)]
        offset_ms: Option<f64>,
    },
    /// Store the events in participants' rescue files
    #[command(after_help = "Example: tapsight session import rescue-s18c5f2a9b10e4d7c3a1.json")]
    Import {
        /// Files that participants saved when the server could not be reached
        #[arg(required = true, value_name = "FILE")]
        rescues: Vec<PathBuf>,
        #[command(flatten)]
        place: Place,
    },
}

#[derive(Args)]
pub struct Whose {
    #[command(flatten)]
    named: Named,
    /// The session's ID, or the participant's ID from their link
    who: String,
}

impl Whose {
    async fn find(&self, store: &Store) -> Result<Session> {
        let (study, who) = (&self.named.study, &self.who);
        store.named_study(study).await?;
        let mut sessions = store.sessions(study).await?;
        // Anyone can put another's session ID in their own link, so a session's ID comes first.
        let by_id = sessions.iter().position(|session| session.facts.id == *who);
        let found =
            by_id.or_else(|| sessions.iter().position(|session| session.identity.participant.as_ref() == Some(who)));
        Ok(sessions
            .swap_remove(found.with_context(|| format!("the study {study} has no session or participant {who:?}"))?))
    }
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::List(named) => named.place.with_store(false, async |store| {
                let rows = summaries(store, &named.study).await?.into_iter().map(
                    |(Session { facts, .. }, [status, progress, flags])| {
                        [facts.id, facts.condition, u8::from(facts.simulated).to_string(), status, progress, flags]
                    },
                );
                print_csv(["session", "condition", "simulated", "status", "progress", "flags"], rows)
            }),
            Self::Payments(named) => named.place.with_store(false, async |store| {
                let people =
                    summaries(store, &named.study).await?.into_iter().filter(|(session, _)| !session.facts.simulated);
                let rows = people.map(|(Session { facts, identity, code, .. }, [status, progress, _])| {
                    let code = if status == Status::Complete.name() { code } else { String::new() };
                    [
                        identity.participant.unwrap_or_default(),
                        identity.submission.unwrap_or_default(),
                        facts.id,
                        status,
                        progress,
                        code,
                    ]
                });
                print_csv(["participant_id", "submission_id", "session", "status", "progress", "code"], rows)
            }),
            Self::Link(whose) => whose.named.place.with_store(false, async |store| {
                let (session, secret) = (whose.find(store).await?, secrets::secret());
                let mut tx = store.begin().await?;
                tx.add_credential(&session.facts.id, &secret).await?;
                tx.commit().await?;
                // A browser files a secret under the ID in its link.
                let query = session
                    .identity
                    .participant
                    .map(|id| format!("?participant={}", utf8_percent_encode(&id, NON_ALPHANUMERIC)));
                print(format!("/s/{}{}#resume={secret}\n", session.study, query.unwrap_or_default()))
            }),
            Self::Delete(whose) => whose.named.place.with_store(false, async |store| {
                let session = whose.find(store).await?;
                store.delete(&session).await?;
                eprintln!("Deleted session {}. Earlier exports and backups still hold it.", session.facts.id);
                Ok(())
            }),
            Self::Attach { whose, tracker, offset_ms } => whose
                .named
                .place
                .with_store(false, async |store| tracker.attach(store, &whose.find(store).await?, offset_ms).await),
            Self::Import { rescues, place } => place.with_store(false, async |store| {
                let appender = Appender::start(store.clone());
                for file in rescues {
                    let bytes = files::read(&file)?;
                    let import = async {
                        let parcel = Parcel::read(&bytes)?;
                        let ticket = parcel.ticket().clone();
                        parcel.store(store, &appender).await?;
                        anyhow::Ok(collect::judge(store, &ticket).await?)
                    };
                    let (session, progress) = import.await.with_context(|| file.display().to_string())?;
                    print(format!("{} in {} is {}: {progress}\n", session.facts.id, session.study, session.status))?;
                }
                Ok(())
            }),
        }
    }
}

/// Each session with its status, progress and flags, from its log.
async fn summaries(store: &Store, study: &str) -> Result<Vec<(Session, [String; 3])>> {
    store.named_study(study).await?;
    let mut summaries = Vec::new();
    for session in store.sessions(study).await? {
        if let Some((plan, log)) = store.log(&session.facts.id).await? {
            let history = History::new(&plan, &log);
            let derived = tables::Session::new(&session.facts, &history);
            let summary = [derived.status.to_string(), history.progress(), derived.flags.reasons()];
            summaries.push((session, summary));
        }
    }
    Ok(summaries)
}
