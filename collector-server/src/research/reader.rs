//! Keeps a digest of each session of the studies that are being looked at. A log is read once, in
//! the background, and again only when it has grown. So the dashboard answers at once, however many
//! sessions there are.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use tapsight_data::card::Card;
use tapsight_study::definition::Definition;
use tapsight_study::derive::tables;
use tokio::runtime::Handle;

use super::digest::{Digest, Predictor};
use crate::background;
use crate::store::{Session, Store};

/// A request waits this long for logs to be read, and then answers with what there is.
const PATIENCE: Duration = Duration::from_millis(250);

#[derive(Default)]
struct Shelf {
    /// The published model that the digests' predictions are from, and its card.
    model: Option<String>,
    card: Option<Arc<Card>>,
    /// By session, each with the size of what it was made from.
    digests: HashMap<String, (i64, Arc<Digest>)>,
    /// Held by the thread that is reading.
    reading: Arc<tokio::sync::Mutex<()>>,
}

#[derive(Clone, Default)]
pub struct Reader(Arc<Mutex<HashMap<String, Shelf>>>);

pub struct Reading {
    /// The newest first.
    pub sessions: Vec<(Session, Option<Arc<Digest>>)>,
    pub card: Option<Arc<Card>>,
}

impl Reading {
    pub fn unread(&self) -> usize {
        self.sessions
            .iter()
            .filter(|(_, digest)| digest.is_none())
            .count()
    }
}

impl Reader {
    fn shelves(&self) -> MutexGuard<'_, HashMap<String, Shelf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn read(&self, store: &Store, study: &Definition) -> Result<Reading> {
        let mut sessions = store.sessions(&study.name).await?;
        let model = store.published(study.kind).await?;
        sessions.reverse();
        let (reading, mut stale) = {
            let mut shelves = self.shelves();
            let shelf = shelves.entry(study.name.clone()).or_default();
            if shelf.model != model {
                *shelf = Shelf {
                    model: model.clone(),
                    ..Shelf::default()
                };
            }
            let stored: HashSet<&String> =
                sessions.iter().map(|session| &session.facts.id).collect();
            shelf.digests.retain(|id, _| stored.contains(id));
            let is_stale = |session: &&Session| {
                shelf
                    .digests
                    .get(&session.facts.id)
                    .is_none_or(|(size, _)| *size != session.size)
            };
            (
                shelf.reading.clone(),
                Vec::from_iter(
                    sessions
                        .iter()
                        .filter(is_stale)
                        .map(|session| (session.facts.clone(), session.size)),
                ),
            )
        };
        if let Some(turn) = reading
            .clone()
            .try_lock_owned()
            .ok()
            .filter(|_| !stale.is_empty())
        {
            stale.sort_by_key(|(facts, _)| facts.simulated);
            let reader = self.clone();
            let store = store.clone();
            let study = study.clone();
            let runtime = Handle::current();
            std::thread::spawn(move || {
                background::lower_thread();
                if let Err(error) = reader.digest(&runtime, &store, &study, model, stale) {
                    tracing::error!("the sessions of {} could not be read: {error}", study.name);
                }
                drop(turn);
            });
        }
        tokio::time::timeout(PATIENCE, reading.lock()).await.ok();

        let shelves = self.shelves();
        let shelf = &shelves[&study.name];
        let with_digest = |session: Session| {
            let digest = shelf
                .digests
                .get(&session.facts.id)
                .map(|(_, digest)| digest.clone());
            (session, digest)
        };
        Ok(Reading {
            sessions: sessions.into_iter().map(with_digest).collect(),
            card: shelf.card.clone(),
        })
    }

    /// The queries run on the runtime's own threads, so that no connection waits on this one or
    /// takes on its priority.
    fn digest(
        &self,
        runtime: &Handle,
        store: &Store,
        study: &Definition,
        model: Option<String>,
        stale: Vec<(tables::Facts, i64)>,
    ) -> Result<()> {
        let own = store.clone();
        let kind = study.kind;
        let id = model.clone();
        let mut predictor = Predictor::load(
            kind,
            &runtime.block_on(
                runtime.spawn(async move { own.model_files(kind, id.as_deref()).await }),
            )??,
        )?;
        let card = Arc::new(predictor.card().clone());
        for (facts, size) in stale {
            let own = store.clone();
            let id = facts.id.clone();
            let gaze = runtime.block_on(runtime.spawn(async move { own.gaze(&id).await }))??;
            let Some(log) = runtime.block_on(store.log(&facts.id))? else {
                continue;
            };
            let history = log.history();
            let mut session = tables::Session::new(&facts, &history);
            session.attach(gaze);
            // One session's odd numbers must not hide all the others.
            let digest = Digest::new(&session, &mut predictor)
                .unwrap_or_else(|_| Digest::without_figures(&session));
            let mut shelves = self.shelves();
            let Some(shelf) = shelves
                .get_mut(&study.name)
                .filter(|shelf| shelf.model == model)
            else {
                break;
            };
            shelf.card = Some(card.clone());
            shelf
                .digests
                .insert(facts.id.clone(), (size, Arc::new(digest)));
        }
        Ok(())
    }
}
