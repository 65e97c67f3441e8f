//! The models that the studio predicts with: where each comes from, and asking it.

pub mod card;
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

type Files = Vec<(String, Vec<u8>)>;

#[derive(Clone, PartialEq)]
pub enum Origin {
    Shipped,
    /// By the researcher, under this ID.
    Published(String),
    Own(Arc<Files>),
}

/// A model on its way into one generation of the worker.
struct Load {
    origin: Origin,
    generation: u32,
    done: Shared<LocalBoxFuture<'static, Result<(), String>>>,
}

#[derive(Clone, Copy)]
pub struct Models {
    worker: Worker,
    /// None until the server, if there is one, has answered.
    published: RwSignal<Option<Vec<Publication>>>,
    /// What the user has chosen in place of the default.
    chosen: RwSignal<HashMap<Model, Origin>>,
    cards: RwSignal<HashMap<Model, Arc<Card>>>,
    loads: StoredValue<HashMap<Model, Load>, LocalStorage>,
    /// How many models' files are being fetched.
    fetching: RwSignal<u32>,
    retry: Trigger,
}

/// From beside the page, so that any static host will do.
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
        let (published, chosen, cards, fetching) = Default::default();
        Self {
            worker: Worker::new(),
            published,
            chosen,
            cards,
            loads: StoredValue::new_local(HashMap::new()),
            fetching,
            retry: Trigger::new(),
        }
    }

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
            .find(|it| it.kind.profile().model == model)?
            .model
            .clone()
    }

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

    /// It changes when the worker has lost the recordings that it was sent.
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

    async fn ask(self, request: Request) -> Reply {
        let model = request.model();
        loop {
            let origin = untrack(|| self.origin(model));
            let generation = self.generation();
            let serves = |load: &&Load| {
                load.origin == origin
                    && load.generation == generation
                    && !matches!(load.done.peek(), Some(Err(_)))
            };
            let known = self
                .loads
                .read_value()
                .get(&model)
                .filter(serves)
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

    /// Whenever a signal that `request` reads changes, asks again and gives the reply to `take`,
    /// with what the request was for. Only one request is out at a time; changes in the
    /// meantime become one request, so none queues up.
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

    fn follow_erased(self, request: Box<dyn Fn() -> Option<Asking>>) {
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
            let is_known = self.published.read().is_some();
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

/// A request, and what takes its reply.
type Asking = (Request, Box<dyn FnOnce(Reply)>);
