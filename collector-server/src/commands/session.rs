//! `tapsight session`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use tapsight_data::sheet::BYTE_ORDER_MARK;

use super::gaze::{Timing, TrackerFile};
use super::location::{StoreLocation, StudyName};
use super::output::{print, print_csv};
use crate::files;
use crate::services::completion::Completions;
use crate::services::listing::{self, CheckedSession};
use crate::services::uploads::CheckedUpload;
use crate::services::{gaze, sessions};
use crate::store::{Appender, Session, Store};

#[derive(Subcommand)]
pub enum Command {
    /// Print each session's status, missing events and flags as CSV
    #[command(after_help = "Example: tapsight session list menu")]
    List(StudyName),
    /// Print the payment list as CSV, with the recruiters' IDs that no export has
    #[command(after_help = "Example: tapsight session payments menu > payments.csv")]
    Payments(StudyName),
    /// Print the path of a link that resumes a session in any browser
    #[command(after_help = "Example: tapsight session link menu P01")]
    Link(SessionName),
    /// Leave a session out of the results, and free its place
    #[command(
        after_help = "Example: tapsight session exclude menu P01 --reason 'Took a phone call'"
    )]
    Exclude {
        #[command(flatten)]
        session_name: SessionName,
        /// It goes into the export
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    /// Count an excluded session again
    #[command(after_help = "Example: tapsight session include menu P01")]
    Include(SessionName),
    /// Delete a session for good, from the database's files too
    #[command(after_help = "Example: tapsight session delete menu P01")]
    Delete(SessionName),
    /// Line an eye tracker's file up with a session, so that its exported recordings have fixations
    #[command(after_help = "Example: tapsight session attach editing P01 P01-export.tsv")]
    Attach {
        #[command(flatten)]
        session_name: SessionName,
        #[command(flatten)]
        tracker: TrackerFile,
        #[command(flatten)]
        timing: Timing,
    },
    /// Take attached gaze away from a session again
    #[command(after_help = "Example: tapsight session detach editing P01 --file P01-export.tsv")]
    Detach {
        #[command(flatten)]
        session_name: SessionName,
        /// Only the gaze from the file of this name
        #[arg(long, value_name = "NAME")]
        file: Option<String>,
    },
    /// Store the events in participants' rescue files
    #[command(after_help = "Example: tapsight session import rescue-s18c5f2a9b10e4d7c3a1.json")]
    Import {
        /// Files that participants saved when the server could not be reached
        #[arg(required = true, value_name = "FILE")]
        rescues: Vec<PathBuf>,
        #[command(flatten)]
        location: StoreLocation,
    },
}

#[derive(Args)]
pub struct SessionName {
    #[command(flatten)]
    named: StudyName,
    /// The session's ID, or the participant's ID from their link
    who: String,
}

impl SessionName {
    /// Opens the store, and runs `work` on the session that these arguments name.
    fn with_session(&self, work: impl AsyncFnOnce(&Store, Session) -> Result<()>) -> Result<()> {
        let study = &self.named.study;
        let who = &self.who;
        self.named.location.with_store(false, async |store| {
            store.named_study(study).await?;
            let session = sessions::find(store, study, who).await?;
            let unknown = || format!("the study {study} has no session or participant {who:?}");
            work(store, session.with_context(unknown)?).await
        })
    }
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::List(named) => named
                .location
                .with_store(false, async |store| list(store, &named.study).await),
            Self::Payments(named) => named
                .location
                .with_store(false, async |store| payments(store, &named.study).await),
            Self::Link(name) => name.with_session(async |store, session| {
                print(sessions::resume_link(store, &session).await? + "\n")
            }),
            Self::Exclude {
                session_name,
                reason,
            } => session_name.with_session(async |store, session| {
                Ok(sessions::exclude(store, &session, Some(&reason)).await?)
            }),
            Self::Include(name) => name.with_session(async |store, session| {
                Ok(sessions::exclude(store, &session, None).await?)
            }),
            Self::Delete(name) => name.with_session(delete),
            Self::Attach {
                session_name,
                tracker,
                timing,
            } => session_name
                .with_session(async |store, session| tracker.attach(store, &session, timing).await),
            Self::Detach { session_name, file } => {
                session_name.with_session(async |store, session| {
                    detach(store, &session.facts.id, file.as_deref()).await
                })
            }
            Self::Import { rescues, location } => {
                location.with_store(false, async |store| import(store, &rescues).await)
            }
        }
    }
}

async fn list(store: &Store, study: &str) -> Result<()> {
    let study = store.named_study(study).await?;
    let mut rows = Vec::new();
    for CheckedSession {
        session,
        progress,
        flags,
    } in listing::checked(store, &study).await?
    {
        let facts = session.facts;
        rows.push([
            facts.id,
            facts.condition,
            u8::from(facts.simulated).to_string(),
            session.status.to_string(),
            progress,
            flags,
            u8::from(facts.pilot).to_string(),
            facts.excluded.unwrap_or_default(),
        ]);
    }
    print_csv(
        [
            "session",
            "condition",
            "simulated",
            "status",
            "progress",
            "flags",
            "pilot",
            "excluded",
        ],
        rows,
    )
}

async fn payments(store: &Store, name: &str) -> Result<()> {
    let study = store.named_study(name).await?;
    let mut people = listing::checked(store, &study).await?;
    people.retain(|person| person.session.facts.is_participant());
    let sessions = Vec::from_iter(people.iter().map(|person| &person.session));
    let completions = Completions::load(store, name, &sessions).await?;

    let mut rows = Vec::new();
    for CheckedSession {
        session, progress, ..
    } in people
    {
        let code = completions.code(&session).unwrap_or_default();
        rows.push([
            session.identity.participant.unwrap_or_default(),
            session.identity.submission.unwrap_or_default(),
            session.facts.id,
            session.status.to_string(),
            progress,
            code,
            session.facts.excluded.unwrap_or_default(),
        ]);
    }
    print(BYTE_ORDER_MARK)?;
    print_csv(
        [
            "participant_id",
            "submission_id",
            "session",
            "status",
            "progress",
            "code",
            "excluded",
        ],
        rows,
    )
}

async fn delete(store: &Store, session: Session) -> Result<()> {
    let id = session.facts.id.clone();
    let study = store.named_study(&session.study).await?;
    sessions::delete(store, session).await?;
    eprintln!("Deleted session {id}. Earlier exports and backups still hold it.");
    let lost = crate::services::studies::lost_from_published_model(store, &study).await?;
    if lost > 0 {
        eprintln!(
            "{lost} of the people whom the published model was trained on are now gone. Train and \
             publish again."
        );
    }
    Ok(())
}

async fn detach(store: &Store, id: &str, file: Option<&str>) -> Result<()> {
    let attached = gaze::files(&store.gaze(id).await?);
    let count = store.detach(id, file).await?;
    let names = Vec::from_iter(attached.iter().map(|file| &file.name));
    ensure!(
        count > 0,
        "nothing was detached; the files attached to {id} are {names:?}"
    );
    eprintln!("Detached the gaze of {count} recordings.");
    Ok(())
}

async fn import(store: &Store, rescues: &[PathBuf]) -> Result<()> {
    let appender = Appender::start(store.clone());
    for file in rescues {
        let file_name = || file.display().to_string();
        let upload = CheckedUpload::read(&files::read(file)?).with_context(file_name)?;
        let outcome = sessions::import(store, &appender, upload).await;
        print(
            outcome
                .map_err(anyhow::Error::from)
                .with_context(file_name)?
                + "\n",
        )?;
    }
    Ok(())
}
