//! `tapsight session`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use tapsight_data::sheet::BYTE_ORDER_MARK;
use tapsight_study::derive::{Status, tables};

use super::gaze::{Timing, TrackerFile};
use super::study::Named;
use super::{Place, print, print_csv};
use crate::collect::Parcel;
use crate::completion::Completions;
use crate::store::{Appender, Session, Store};
use crate::{files, research};

#[derive(Subcommand)]
pub enum Command {
    /// Print each session's status, missing events and flags as CSV
    #[command(after_help = "Example: tapsight session list menu")]
    List(Named),
    /// Print the payment list as CSV, with the recruiters' IDs that no export has
    #[command(after_help = "Example: tapsight session payments menu > payments.csv")]
    Payments(Named),
    /// Print the path of a link that resumes a session in any browser
    #[command(after_help = "Example: tapsight session link menu P01")]
    Link(Whose),
    /// Leave a session out of the results, and free its place
    #[command(
        after_help = "Example: tapsight session exclude menu P01 --reason 'Took a phone call'"
    )]
    Exclude {
        #[command(flatten)]
        whose: Whose,
        /// It goes into the export
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    /// Count an excluded session again
    #[command(after_help = "Example: tapsight session include menu P01")]
    Include(Whose),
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
        #[command(flatten)]
        timing: Timing,
    },
    /// Take attached gaze away from a session again
    #[command(after_help = "Example: tapsight session detach editing P01 --file P01-export.tsv")]
    Detach {
        #[command(flatten)]
        whose: Whose,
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
    fn exclude(&self, reason: Option<&str>) -> Result<()> {
        self.named.place.with_store(false, async |store| {
            Ok(research::exclude(store, &self.find(store).await?, reason).await?)
        })
    }

    async fn find(&self, store: &Store) -> Result<Session> {
        let study = &self.named.study;
        let who = &self.who;
        store.named_study(study).await?;
        let mut sessions = store.sessions(study).await?;
        // Anyone can put another's session ID in their own link, so a session's ID comes first.
        let by_id = sessions.iter().position(|session| session.facts.id == *who);
        let ids = || {
            sessions
                .iter()
                .map(|session| session.identity.participant.as_deref())
        };
        let exactly = || ids().position(|id| id == Some(who));
        let in_any_case = || ids().position(|id| id.is_some_and(|id| id.eq_ignore_ascii_case(who)));
        let found = by_id.or_else(exactly).or_else(in_any_case);
        Ok(sessions.swap_remove(
            found.with_context(|| {
                format!("the study {study} has no session or participant {who:?}")
            })?,
        ))
    }
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::List(named) => named.place.with_store(false, async |store| {
                let rows = summaries(store, &named.study).await?.into_iter().map(
                    |(Session { facts, status, .. }, [progress, flags])| {
                        let [simulated, pilot] =
                            [facts.simulated, facts.pilot].map(|it| u8::from(it).to_string());
                        [
                            facts.id,
                            facts.condition,
                            simulated,
                            status.to_string(),
                            progress,
                            flags,
                            pilot,
                            facts.excluded.unwrap_or_default(),
                        ]
                    },
                );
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
            }),
            Self::Payments(named) => named.place.with_store(false, async |store| {
                let mut people = summaries(store, &named.study).await?;
                people.retain(|(session, _)| session.facts.is_participant());
                let sessions = Vec::from_iter(people.iter().map(|(session, _)| session));
                let completions = Completions::load(store, &named.study, &sessions).await?;
                print(BYTE_ORDER_MARK)?;
                let rows = people.into_iter().map(|(session, [progress, _])| {
                    let code = completions.code(&session).unwrap_or_default();
                    let Session {
                        facts,
                        identity,
                        status,
                        ..
                    } = session;
                    [
                        identity.participant.unwrap_or_default(),
                        identity.submission.unwrap_or_default(),
                        facts.id,
                        status.to_string(),
                        progress,
                        code,
                        facts.excluded.unwrap_or_default(),
                    ]
                });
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
            }),
            Self::Link(whose) => whose.named.place.with_store(false, async |store| {
                print(research::resume_link(store, &whose.find(store).await?).await? + "\n")
            }),
            Self::Exclude { whose, reason } => whose.exclude(Some(&reason)),
            Self::Include(whose) => whose.exclude(None),
            Self::Delete(whose) => whose.named.place.with_store(false, async |store| {
                let session = whose.find(store).await?;
                store.delete(&session).await?;
                eprintln!(
                    "Deleted session {}. Earlier exports and backups still hold it.",
                    session.facts.id
                );
                let lost = store
                    .lost_from_published(store.named_study(&session.study).await?.definition.kind)
                    .await?;
                if lost > 0 {
                    eprintln!(
                        "{lost} of the people whom the published model was trained on are now \
                         gone. Train and publish again."
                    );
                }
                Ok(())
            }),
            Self::Attach {
                whose,
                tracker,
                timing,
            } => whose.named.place.with_store(false, async |store| {
                tracker
                    .attach(store, &whose.find(store).await?, timing)
                    .await
            }),
            Self::Detach { whose, file } => whose.named.place.with_store(false, async |store| {
                let id = whose.find(store).await?.facts.id;
                let attached = research::gaze::files(&store.gaze(&id).await?);
                let count = store.detach(&id, file.as_deref()).await?;
                let names = Vec::from_iter(attached.iter().map(|file| &file.name));
                ensure!(
                    count > 0,
                    "nothing was detached; the files attached to {id} are {names:?}"
                );
                eprintln!("Detached the gaze of {count} recordings.");
                Ok(())
            }),
            Self::Import { rescues, place } => place.with_store(false, async |store| {
                let appender = Appender::start(store.clone());
                for file in rescues {
                    let bytes = files::read(&file)?;
                    let import = async {
                        anyhow::Ok(research::import(store, &appender, Parcel::read(&bytes)?).await?)
                    };
                    print(import.await.with_context(|| file.display().to_string())? + "\n")?;
                }
                Ok(())
            }),
        }
    }
}

/// Each session with its progress and flags, and with the status that its log gives it.
async fn summaries(store: &Store, study: &str) -> Result<Vec<(Session, [String; 2])>> {
    store.named_study(study).await?;
    let mut summaries = Vec::new();
    for session in store.sessions(study).await? {
        if let Some(log) = store.log(&session.facts.id).await? {
            let history = log.history();
            let derived = tables::Session::new(&session.facts, &history);
            let summary = [history.progress(), derived.flags.reasons()];
            // A code that was earned stays earned, also while a later page load's events are on
            // their way.
            let status = if derived.status == Status::Unfinished {
                session.status
            } else {
                derived.status
            };
            summaries.push((Session { status, ..session }, summary));
        }
    }
    Ok(summaries)
}
