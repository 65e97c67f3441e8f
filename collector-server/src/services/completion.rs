//! The code and the return address that a finisher gets. The last page, the payment list and the
//! dashboard all ask here.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use tapsight_study::session::history::Status;
use tapsight_study::session::recruiter::{Exit, Recruiter};

use crate::store::{Session, Store};

/// The `[recruiter]` tables of a study's current revision, and of those that some sessions refer
/// to.
pub struct Completions {
    current: u32,
    recruiters: BTreeMap<u32, Recruiter>,
}

impl Completions {
    pub async fn load(store: &Store, study: &str, sessions: &[&Session]) -> Result<Self> {
        let study = store
            .study(study)
            .await?
            .context("a session's study is missing")?;
        let mut recruiters = BTreeMap::from([(study.revision, study.definition.shared.recruiter)]);
        let revisions = sessions.iter().flat_map(|it| {
            [
                it.facts.revision,
                it.exit_revision.unwrap_or(study.revision),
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

    /// A person who has been shown a code keeps it. Anyone else gets the current one, so that a
    /// correction reaches those who have begun, unless the study has moved to another service
    /// since.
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

    /// None unless the session is complete, and None for someone who was shown an empty code and no
    /// other since.
    pub fn code(&self, session: &Session) -> Option<String> {
        let saw_another = session
            .exit_revision
            .is_some_and(|shown| shown != self.revision_for(session));
        self.exit(session)
            .code
            .filter(|_| session.status == Status::Complete && !saw_another)
    }
}
