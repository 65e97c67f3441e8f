//! Lists a study's sessions for the dashboard, for `tapsight session list` and for the payment
//! list.

use anyhow::Result;
use serde::Deserialize;
use tapsight_study::api::research::{Filter, SESSIONS_ON_A_PAGE, SessionPage, SessionRow};
use tapsight_study::session::definition::Definition;
use tapsight_study::session::digest::{Digest, Summary};
use tapsight_study::session::history::Status;

use super::completion::Completions;
use super::digests::DigestCache;
use crate::store::{Session, Store, Study};

pub fn row(session: &Session, completions: &Completions, summary: Option<Summary>) -> SessionRow {
    let facts = session.facts.clone();
    SessionRow {
        id: facts.id,
        participant: session
            .identity
            .participant
            .clone()
            .filter(|_| !facts.pilot),
        code: completions.code(session),
        condition: facts.condition,
        status: session.status,
        simulated: facts.simulated,
        pilot: facts.pilot,
        excluded: facts.excluded,
        began_ms: session.began_ms,
        summary,
    }
}

/// Which sessions the dashboard asks for: a filter, a search text and a page number from 0.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Listing {
    pub only: Filter,
    /// Text to search for in the session's, participant's and submission's IDs and in the
    /// completion code.
    pub find: String,
    pub page: usize,
}

impl Listing {
    fn admits(&self, session: &Session, digest: Option<&Digest>) -> bool {
        match self.only {
            Filter::All => true,
            Filter::Participants => session.facts.is_participant(),
            Filter::Flagged => digest.is_some_and(|digest| !digest.summary.flags.is_empty()),
            Filter::Unfinished => session.status == Status::Unfinished,
            Filter::LeftOut => !session.facts.counts() || session.status == Status::Withdrawn,
        }
    }
}

/// Whether any of the session's IDs, or its completion code, contains the lower-case `text`.
fn mentions(session: &Session, completions: &Completions, text: &str) -> bool {
    let code = completions.code(session);
    let identity = &session.identity;
    let mut names = [&session.facts.id]
        .into_iter()
        .chain(&identity.participant)
        .chain(&identity.submission)
        .chain(&code);
    names.any(|name| name.to_lowercase().contains(text))
}

/// Returns one page of the dashboard's list. It uses the digests that are ready, and does not wait
/// for all the others.
pub async fn page(
    store: &Store,
    digests: &DigestCache,
    study: &Definition,
    listing: &Listing,
) -> Result<SessionPage> {
    let cached = digests.read(store, study).await?;
    let sessions = Vec::from_iter(cached.sessions.iter().map(|(session, _)| session));
    let completions = Completions::load(store, &study.name, &sessions).await?;
    let text = listing.find.trim().to_lowercase();
    let passing = Vec::from_iter(cached.sessions.iter().filter(|(session, digest)| {
        listing.admits(session, digest.as_deref()) && mentions(session, &completions, &text)
    }));

    let first = listing.page.saturating_mul(SESSIONS_ON_A_PAGE);
    let mut rows = Vec::new();
    for (session, digest) in passing.iter().skip(first).take(SESSIONS_ON_A_PAGE) {
        let summary = digest.as_ref().map(|digest| digest.summary.clone());
        rows.push(row(session, &completions, summary));
    }
    Ok(SessionPage {
        total: passing.len(),
        unread: cached
            .sessions
            .iter()
            .filter(|(_, digest)| digest.is_none())
            .count(),
        sessions: rows,
    })
}

/// A session whose whole log has been read.
pub struct CheckedSession {
    /// The session, with its status brought up to date from its log.
    pub session: Session,
    pub progress: String,
    /// The reasons for the flags that apply to the whole session.
    pub flags: String,
}

/// Returns every session of a study, oldest first. Unlike [`page`], this waits until every log has
/// been read.
pub async fn checked(store: &Store, study: &Study) -> Result<Vec<CheckedSession>> {
    let mut checked = Vec::new();
    for mut session in store.sessions(&study.definition.name).await? {
        let Some(loaded) = store.load(&session.facts).await? else {
            continue;
        };
        let results = loaded.results();
        // A complete session never goes back to unfinished, even while the events of a later page
        // load are still on their way.
        if results.status != Status::Unfinished {
            session.status = results.status;
        }
        checked.push(CheckedSession {
            session,
            progress: results.history.progress(),
            flags: results.flags.reasons(),
        });
    }
    Ok(checked)
}
