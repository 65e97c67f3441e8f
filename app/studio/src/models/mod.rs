//! The models that the studio predicts with: where each one comes from, and how requests reach it.

pub mod card;
mod choice;
pub mod picker;
pub mod status;
mod worker;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared, try_join_all};
use gloo::net::http;
use leptos::prelude::*;
use tapsight_data::card::{Card, FORMAT};
use tapsight_data::model::Model;
use tapsight_protocol::Request;
use tapsight_study::api::research::Publication;
use wasm_bindgen_futures::spawn_local;

pub use self::worker::Reply;
use self::worker::Worker;

/// A model's files, each as its name and its bytes.
type Files = Vec<(String, Vec<u8>)>;

/// Where a model's files come from.
#[derive(Clone, PartialEq)]
pub enum Origin {
    Shipped,
    /// Published by the researcher, under this ID.
    Published(String),
    /// Opened from the user's own disk.
    Own(Arc<Files>),
}

/// The loading of a model into one generation of the worker. Every request for that model awaits
/// `done`.
struct Load {
    origin: Origin,
    generation: u32,
    done: Shared<LocalBoxFuture<'static, Result<(), String>>>,
}

#[derive(Clone, Copy)]
pub struct Models {
    worker: Worker,
    /// The models that the researcher has published. It is `None` until the first attempt to fetch
    /// that list has ended.
    published: RwSignal<Option<Vec<Publication>>>,
    /// What the user has chosen in place of the default.
    chosen: RwSignal<HashMap<Model, Origin>>,
    /// Whether the choices of an earlier visit have been read.
    are_choices_restored: RwSignal<bool>,
    cards: RwSignal<HashMap<Model, Arc<Card>>>,
    loads: StoredValue<HashMap<Model, Load>, LocalStorage>,
    /// How many models' files are being fetched.
    fetching: RwSignal<u32>,
    /// Sends every followed request again, when the user presses "Try again".
    retry: Trigger,
}

/// Fetches a model's files from a folder beside the page, so that any static host can serve them.
async fn fetch(model: Model, folder: &str) -> Result<Files, String> {
    let file = async |name: &str| {
        let missing =
            || format!("The model's file {name} could not be loaded. Check the connection.");
        let response = http::Request::get(&format!("{folder}/{name}"))
            .send()
            .await
            .ok()
            .filter(http::Response::ok);
        Ok((
            name.to_string(),
            response
                .ok_or_else(missing)?
                .binary()
                .await
                .map_err(|_| missing())?,
        ))
    };
    try_join_all(model.files().into_iter().map(file)).await
}

impl Models {
    pub fn new() -> Self {
        let models = Self {
            worker: Worker::new(),
            are_choices_restored: RwSignal::new(false),
            published: Default::default(),
            chosen: Default::default(),
            cards: Default::default(),
            loads: StoredValue::new_local(HashMap::new()),
            fetching: Default::default(),
            retry: Trigger::new(),
        };
        models.restore_choices();
        models
    }

    /// Fetches the list of published models. If that fails, as it does on a static host, the list
    /// stays as it was or becomes empty.
    pub fn look_for_published(self) {
        spawn_local(async move {
            let found = async {
                http::Request::get("published/index.json")
                    .send()
                    .await
                    .ok()?
                    .json()
                    .await
                    .ok()
            }
            .await;
            let found = found
                .or_else(|| self.published.get_untracked())
                .or(Some(Vec::new()));
            self.published
                .maybe_update(|known| std::mem::replace(known, found) != *known);
        });
    }

    fn published(self, model: Model) -> Option<String> {
        self.published
            .read()
            .iter()
            .flatten()
            .find(|publication| publication.kind.profile().model == model)?
            .model
            .clone()
    }

    /// Where the model in use comes from. The user's choice comes first, then the published model,
    /// and then the shipped one.
    fn origin(self, model: Model) -> Origin {
        let published = self.published(model).map(Origin::Published);
        self.chosen
            .read()
            .get(&model)
            .cloned()
            .or(published)
            .unwrap_or(Origin::Shipped)
    }

    pub fn card(self, model: Model) -> Option<Arc<Card>> {
        self.cards.read().get(&model).cloned()
    }

    /// A number that changes whenever the worker stops, and so loses the recordings that it was
    /// sent.
    pub fn generation(self) -> u32 {
        self.worker.generation.get_value()
    }

    async fn load(self, model: Model, origin: Origin) -> Result<(), String> {
        self.worker.start();
        *self.fetching.write() += 1;
        let files = match &origin {
            Origin::Shipped => fetch(model, "shipped").await,
            Origin::Published(id) => fetch(model, &format!("published/{id}")).await,
            Origin::Own(files) => Ok(files.to_vec()),
        };
        *self.fetching.write() -= 1;
        if untrack(|| self.origin(model)) == origin {
            let files = files?;
            let card = files
                .iter()
                .find(|file| file.0 == model.card_file())
                .and_then(|file| FORMAT.read_json(&file.1).ok());
            self.worker.send(&Request::Load(model, files)).await?;
            self.cards
                .write()
                .extend(card.map(|card| (model, Arc::new(card))));
        }
        Ok(())
    }

    /// Sends a request to the worker, after loading the model that it needs if necessary.
    pub async fn ask(self, request: Request) -> Reply {
        let model = request.model();
        loop {
            let origin = untrack(|| self.origin(model));
            let generation = self.generation();
            let is_usable = |load: &&Load| {
                load.origin == origin
                    && load.generation == generation
                    && !matches!(load.done.peek(), Some(Err(_)))
            };
            let known = self
                .loads
                .read_value()
                .get(&model)
                .filter(is_usable)
                .map(|load| load.done.clone());
            let done =
                known.unwrap_or_else(|| self.load(model, origin.clone()).boxed_local().shared());
            self.loads.write_value().insert(
                model,
                Load {
                    origin: origin.clone(),
                    generation,
                    done: done.clone(),
                },
            );
            let loaded = done.await;
            // Another model may have been chosen in the meantime.
            if untrack(|| self.origin(model)) == origin {
                loaded?;
                return self.worker.send(&request).await;
            }
        }
    }

    /// Keeps a prediction up to date. Whenever a signal that `request` reads changes, this sends
    /// the request that it returns. `take` receives the reply, together with the value that was
    /// returned beside the request.
    ///
    /// Only one request is out at a time. Changes in the meantime become a single next request, so
    /// no queue builds up.
    pub fn follow<T: 'static>(
        self,
        request: impl Fn() -> Option<(Request, T)> + 'static,
        take: impl Fn(Reply, T) + 'static,
    ) {
        let take = Rc::new(take);
        self.follow_erased(Box::new(move || {
            let (request, purpose) = request()?;
            let take = take.clone();
            Some((request, Box::new(move |reply| take(reply, purpose))))
        }));
    }

    /// The body of `follow`. It is not generic, so the download has only one copy of it.
    fn follow_erased(self, request: Box<dyn Fn() -> Option<PendingRequest>>) {
        let changed = Trigger::new();
        let stale = StoredValue::new(false);
        let busy = StoredValue::new(false);
        self.worker.start();
        Effect::new(move || {
            changed.track();
            if busy.get_value() {
                return stale.set_value(true);
            }
            self.retry.track();
            self.chosen.track();
            let is_known = self.published.read().is_some() && self.are_choices_restored.get();
            let Some((request, take)) = is_known.then(&request).flatten() else {
                return;
            };
            busy.set_value(true);
            spawn_local(async move {
                let reply = self.ask(request).await;
                // The page may have been left in the meantime.
                if busy.try_set_value(false).is_none() {
                    take(reply);
                    if stale.try_update_value(std::mem::take) == Some(true) {
                        changed.notify();
                    }
                }
            });
        });
    }
}

/// A request, and the function that takes its reply.
type PendingRequest = (Request, Box<dyn FnOnce(Reply)>);
