//! Keeps unacknowledged events in IndexedDB, so that they outlive the page. The page never waits
//! for IndexedDB during a task.

use js_sys::{Array, Function, Promise, Reflect};
use leptos::prelude::window;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tapsight_study::api::participant::Ticket;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbObjectStore, IdbTransactionMode};

use crate::net::{json, within};

/// The database's name. Its contents are a stored format, which later releases must still read.
const DATABASE: &str = "tapsight-outbox-1";
const OBJECT_STORE: &str = "chunks";
/// An operation that takes longer than this counts as failed.
const TIMEOUT_MS: u32 = 4000;

/// One batch of events that is ready to send. Its key sorts by session, page load and event number.
#[derive(Clone, Serialize, Deserialize)]
pub struct UploadBatch {
    pub key: String,
    pub ticket: Ticket,
    #[serde(rename = "batch")]
    pub json: Box<RawValue>,
}

/// The browser's copy of the unsent events. If the database could not be opened, every operation
/// fails and the study runs from memory.
#[derive(Clone)]
pub struct UnsentEvents(Option<IdbDatabase>);

/// Starts listening to `target` at once. The future resolves to Some when the event called
/// `success` fires, and to None after an error or a timeout.
fn outcome(
    target: &web_sys::EventTarget,
    success: &str,
) -> impl Future<Output = Option<()>> + use<> {
    let promise = Promise::new(&mut |resolve, reject| {
        for (kind, callback) in [(success, &resolve), ("error", &reject), ("abort", &reject)] {
            target.add_event_listener_with_callback(kind, callback).ok();
        }
    });
    let future = JsFuture::from(promise);
    async move { within(TIMEOUT_MS, future).await?.ok().map(drop) }
}

impl UnsentEvents {
    pub async fn open() -> Self {
        let open = async {
            let request = window()
                .indexed_db()
                .ok()??
                .open_with_u32(DATABASE, 1)
                .ok()?;
            let database = {
                let request = request.clone();
                move || request.result().ok()?.dyn_into::<IdbDatabase>().ok()
            };
            let upgrading = database.clone();
            gloo::events::EventListener::once(&request, "upgradeneeded", move |_| {
                drop(upgrading().map(|opened| opened.create_object_store(OBJECT_STORE)))
            })
            .forget();
            outcome(&request, "success").await?;
            database()
        };
        Self(open.await)
    }

    fn store(&self, mode: IdbTransactionMode) -> Option<IdbObjectStore> {
        self.0
            .as_ref()?
            .transaction_with_str_and_mode(OBJECT_STORE, mode)
            .ok()?
            .object_store(OBJECT_STORE)
            .ok()
    }

    /// Begins to write at once, since the page may be closing. Resolves to whether the batch was
    /// kept.
    pub fn put(&self, batch: &UploadBatch) -> impl Future<Output = bool> + use<> {
        let written = self.store(IdbTransactionMode::Readwrite).and_then(|store| {
            store
                .put_with_key(&json(batch).into(), &batch.key.as_str().into())
                .ok()?;
            let transaction = store.transaction();
            let written = outcome(&transaction, "complete");
            // Commit at once if the browser has `commit`. Other browsers commit by themselves.
            let commit = Reflect::get(&transaction, &"commit".into())
                .and_then(JsValue::dyn_into::<Function>);
            commit.and_then(|commit| commit.call0(&transaction)).ok();
            Some(written)
        });
        async move { async { written?.await }.await.is_some() }
    }

    /// Removes acknowledged batches. If that fails, they are sent again later, which is harmless.
    pub fn remove(&self, batches: &[UploadBatch]) {
        if let Some(store) = self.store(IdbTransactionMode::Readwrite) {
            batches
                .iter()
                .for_each(|batch| drop(store.delete(&batch.key.as_str().into())));
        }
    }

    /// Returns the stored batches in the order of their keys. Any that cannot be read now are left
    /// for a later page load.
    pub async fn batches(&self) -> Vec<UploadBatch> {
        let read = async {
            let request = self.store(IdbTransactionMode::Readonly)?.get_all().ok()?;
            outcome(&request, "success").await?;
            Some(
                Array::from(&request.result().ok()?)
                    .iter()
                    .filter_map(|text| serde_json::from_str(&text.as_string()?).ok())
                    .collect(),
            )
        };
        read.await.unwrap_or_default()
    }
}
