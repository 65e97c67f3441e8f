//! Caches a digest of each session, for the studies that are viewed in the dashboard.
//!
//! A log is read once, in the background, and again only when it has grown. So the dashboard
//! answers at once, however many sessions there are.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;
use tapsight_data::card::Card;
use tapsight_predict::loaded::LoadedModel;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::digest::{Cohort, Digest, DigestedSession};
use tapsight_study::session::facts::SessionFacts;
use tokio::runtime::Handle;

use crate::store::{Session, Store};
use crate::{background, kinds};

/// A request waits this long for logs to be read, and then answers with the digests that are ready.
const PATIENCE: Duration = Duration::from_millis(250);

struct CachedDigest {
    /// The session's [`Session::size`] when the digest was made.
    size: i64,
    digest: Arc<Digest>,
}

#[derive(Default)]
struct StudyCache {
    /// The ID of the published model that made the digests' predictions. None for the shipped one.
    model_id: Option<String>,
    card: Option<Arc<Card>>,
    by_session: HashMap<String, CachedDigest>,
    /// Held by the thread that is reading this study's logs.
    reading: Arc<tokio::sync::Mutex<()>>,
}

/// A session that has no digest, or has grown since its digest was made.
struct StaleSession {
    facts: SessionFacts,
    size: i64,
}

impl StudyCache {
    /// Forgets deleted sessions, and returns those whose logs need reading. Simulated sessions come
    /// last.
    fn find_stale(&mut self, sessions: &[Session]) -> Vec<StaleSession> {
        let stored: HashSet<&String> = sessions.iter().map(|session| &session.facts.id).collect();
        self.by_session.retain(|id, _| stored.contains(id));
        let mut stale = Vec::new();
        for Session { facts, size, .. } in sessions {
            if self
                .by_session
                .get(&facts.id)
                .is_none_or(|cached| cached.size != *size)
            {
                stale.push(StaleSession {
                    facts: facts.clone(),
                    size: *size,
                });
            }
        }
        stale.sort_by_key(|session| session.facts.simulated);
        stale
    }
}

/// The digests of every study, by the study's name.
#[derive(Clone, Default)]
pub struct DigestCache(Arc<Mutex<HashMap<String, StudyCache>>>);

/// A study's sessions, each with its digest if that is ready.
pub struct StudyDigests {
    /// The newest session comes first.
    pub sessions: Vec<(Session, Option<Arc<Digest>>)>,
    /// The card of the model that made the predictions.
    pub card: Option<Arc<Card>>,
}

/// Reads a session's log and makes its digest, with curves if there is a `model`. Returns None if the
/// session has been deleted. This blocks, so it must not run on one of the runtime's threads.
fn digest_session(
    runtime: &Handle,
    store: &Store,
    facts: &SessionFacts,
    model: Option<&mut LoadedModel>,
) -> Result<Option<Digest>> {
    let Some(loaded) = runtime.block_on(store.load(facts))? else {
        return Ok(None);
    };
    let results = loaded.results();
    let mut digest = Digest::new(&results);
    // If one session's curves cannot be computed, the other sessions must still show.
    if model.is_some_and(|model| kinds::add_curves(&mut digest, &results, model).is_err()) {
        digest.curves.clear();
    }
    Ok(Some(digest))
}

impl StudyDigests {
    /// Makes the digest of every session in a cohort, on all cores and without the cache.
    pub async fn read_all(store: &Store, study: &Definition, cohort: Cohort) -> Result<Self> {
        let mut sessions = store.sessions(&study.name).await?;
        sessions.retain(|session| cohort.has(&session.facts));
        sessions.reverse();
        let kind = study.kind();
        let model = kind.profile().model;
        let files = store
            .model_files(model, store.published(model).await?.as_deref())
            .await?;
        let card = Arc::new(LoadedModel::load(model, &files)?.card().clone());

        let store = store.clone();
        let runtime = Handle::current();
        let read = move || {
            let numbered = sessions.into_par_iter().enumerate();
            let digests = numbered.map_init(
                || LoadedModel::load(model, &files).ok(),
                |model, (number, session)| {
                    let model = model
                        .as_mut()
                        .filter(|_| number < kinds::sessions_in_report_charts(kind));
                    let digest = digest_session(&runtime, &store, &session.facts, model)?;
                    Ok(digest.map(|digest| (session, Some(Arc::new(digest)))))
                },
            );
            digests.filter_map(Result::transpose).collect::<Result<_>>()
        };
        Ok(Self {
            sessions: background::off_thread(read).await??,
            card: Some(card),
        })
    }
    pub fn digested(&self) -> Vec<DigestedSession<'_>> {
        let sessions = self.sessions.iter();
        sessions
            .map(|(session, digest)| DigestedSession {
                facts: &session.facts,
                status: session.status,
                has_gaze: session.has_gaze,
                digest: digest.as_deref(),
            })
            .collect()
    }
}

impl DigestCache {
    fn studies(&self) -> MutexGuard<'_, HashMap<String, StudyCache>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the study's sessions with their digests. Missing and outdated digests are made in
    /// the background, and this waits for them for at most [`PATIENCE`].
    pub async fn read(&self, store: &Store, study: &Definition) -> Result<StudyDigests> {
        let mut sessions = store.sessions(&study.name).await?;
        sessions.reverse();
        let model_id = store.published(study.kind().profile().model).await?;
        let reading = self.start_reading(store, study, model_id, &sessions);
        tokio::time::timeout(PATIENCE, reading.lock()).await.ok();

        let studies = self.studies();
        let cache = &studies[&study.name];
        let with_digest = |session: Session| {
            let cached = cache.by_session.get(&session.facts.id);
            (session, cached.map(|cached| cached.digest.clone()))
        };
        Ok(StudyDigests {
            sessions: sessions.into_iter().map(with_digest).collect(),
            card: cache.card.clone(),
        })
    }

    /// Starts a thread that digests the stale sessions, unless one is at work already. Returns the
    /// lock that this thread holds until it is done.
    fn start_reading(
        &self,
        store: &Store,
        study: &Definition,
        model_id: Option<String>,
        sessions: &[Session],
    ) -> Arc<tokio::sync::Mutex<()>> {
        let mut studies = self.studies();
        let cache = studies.entry(study.name.clone()).or_default();
        if cache.model_id != model_id {
            *cache = StudyCache {
                model_id: model_id.clone(),
                ..StudyCache::default()
            };
        }
        let stale = cache.find_stale(sessions);
        if !stale.is_empty()
            && let Ok(reading_guard) = cache.reading.clone().try_lock_owned()
        {
            let digests = self.clone();
            let store = store.clone();
            let study = study.clone();
            let runtime = Handle::current();
            std::thread::spawn(move || {
                background::lower_thread();
                if let Err(error) = digests.digest(&runtime, &store, &study, model_id, stale) {
                    tracing::error!("the sessions of {} could not be read: {error}", study.name);
                }
                drop(reading_guard);
            });
        }
        cache.reading.clone()
    }

    /// Makes and caches the digests of the `stale` sessions. The queries run on the runtime's own
    /// threads, so that no connection waits for this thread or inherits its low priority.
    fn digest(
        &self,
        runtime: &Handle,
        store: &Store,
        study: &Definition,
        model_id: Option<String>,
        stale: Vec<StaleSession>,
    ) -> Result<()> {
        let model = study.kind().profile().model;
        let read_files = {
            let store = store.clone();
            let id = model_id.clone();
            async move { store.model_files(model, id.as_deref()).await }
        };
        let files = runtime.block_on(runtime.spawn(read_files))??;
        let mut model = LoadedModel::load(model, &files)?;
        let card = Arc::new(model.card().clone());

        for StaleSession { facts, size } in stale {
            let Some(digest) = digest_session(runtime, store, &facts, Some(&mut model))? else {
                continue;
            };

            let mut studies = self.studies();
            let cache = studies.get_mut(&study.name);
            // If another model has been published in the meantime, this work is out of date.
            let Some(cache) = cache.filter(|cache| cache.model_id == model_id) else {
                break;
            };
            cache.card = Some(card.clone());
            cache.by_session.insert(
                facts.id,
                CachedDigest {
                    size,
                    digest: Arc::new(digest),
                },
            );
        }
        Ok(())
    }
}
