//! Decides which completion code and return address a person gets on finishing. The participant's
//! last screen, the payment list and the dashboard all get them from here.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use tapsight_study::session::history::Status;
use tapsight_study::session::recruiter::{Exit, Recruiter};

use crate::store::{Session, Store};

/// The `[recruiter]` settings of a study's current revision, and of the earlier revisions that the
/// given sessions refer to.
pub struct Completions {
    /// The study's current revision.
    current: u32,
    recruiters: BTreeMap<u32, Recruiter>,
}

impl Completions {
    /// Loads the settings that `sessions` need. The other methods accept only these sessions.
    pub async fn load(store: &Store, study: &str, sessions: &[&Session]) -> Result<Self> {
        let study = store
            .study(study)
            .await?
            .context("a session's study is missing")?;
        let mut recruiters = BTreeMap::from([(study.revision, study.definition.shared.recruiter)]);
        let revisions = sessions.iter().flat_map(|session| {
            [
                session.facts.revision,
                session.exit_revision.unwrap_or(study.revision),
            ]
        });
        for revision in Vec::from_iter(revisions) {
            if let std::collections::btree_map::Entry::Vacant(entry) = recruiters.entry(revision) {
                entry.insert(
                    store
                        .definition(&study.definition.name, revision)
                        .await?
                        .shared
                        .recruiter,
                );
            }
        }
        Ok(Self {
            current: study.revision,
            recruiters,
        })
    }

    /// Returns the revision whose completion code applies to the session.
    ///
    /// A person who has been shown a code keeps it, unless it was empty. Anyone else gets the
    /// current revision's code, so that a correction reaches people who have already begun. But if
    /// the study has since moved to another recruiting service, they get the code of the revision
    /// that they began under.
    pub fn revision_for(&self, session: &Session) -> u32 {
        let has_empty_code = |revision: &u32| {
            self.recruiters[revision]
                .completion_code
                .as_ref()
                .is_some_and(|code| code.trim().is_empty())
        };
        let began_under = session.facts.revision;
        let has_same_service =
            self.recruiters[&began_under].service == self.recruiters[&self.current].service;
        let shown = session
            .exit_revision
            .filter(|revision| !has_empty_code(revision));
        shown.unwrap_or(if has_same_service {
            self.current
        } else {
            began_under
        })
    }

    pub fn exit(&self, session: &Session) -> Exit {
        self.recruiters[&self.revision_for(session)]
            .completion(&session.code, session.identity.participant.as_deref())
    }

    /// Returns the session's completion code, or None if the session is not complete. It is also
    /// None for someone who was shown an empty code and has not been shown another since.
    pub fn code(&self, session: &Session) -> Option<String> {
        let saw_another = session
            .exit_revision
            .is_some_and(|shown| shown != self.revision_for(session));
        self.exit(session)
            .code
            .filter(|_| session.status == Status::Complete && !saw_another)
    }
}
