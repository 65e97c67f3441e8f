//! Keeps what is too large for local storage in IndexedDB: pictures, and a designer's own models.

use futures_util::future::{Either, select};
use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use js_sys::{Array, Promise};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{EventTarget, IdbDatabase, IdbObjectStore, IdbRequest, IdbTransactionMode};

/// The database's name. Its contents are a stored format, which later releases must still read.
const DATABASE: &str = "tapsight-studio-1";
const OBJECT_STORE: &str = "files";
/// Some browsers never answer a request to open a database, and the studio must start anyway.
const OPENING_MS: u32 = 3000;

/// Waits for the event called `success`, and returns `None` if an error comes first.
async fn succeeded(target: &EventTarget, success: &str) -> Option<()> {
    let promise = Promise::new(&mut |resolve, reject| {
        for (kind, callback) in [(success, &resolve), ("error", &reject), ("abort", &reject)] {
            target.add_event_listener_with_callback(kind, callback).ok();
        }
    });
    JsFuture::from(promise).await.ok().map(drop)
}

async fn open() -> Option<IdbDatabase> {
    let request = window()
        .indexed_db()
        .ok()??
        .open_with_u32(DATABASE, 1)
        .ok()?;
    let database = |request: &IdbRequest| request.result().ok()?.dyn_into::<IdbDatabase>().ok();
    let upgrading = request.clone();
    EventListener::once(&request, "upgradeneeded", move |_| {
        database(&upgrading).map(|opened| opened.create_object_store(OBJECT_STORE));
    })
    .forget();
    let opening = std::pin::pin!(succeeded(&request, "success"));
    match select(opening, TimeoutFuture::new(OPENING_MS)).await {
        Either::Left((Some(()), _)) => database(&request),
        _ => None,
    }
}

/// Makes one request in a transaction of its own, and returns its result once that is complete.
async fn transact(
    mode: IdbTransactionMode,
    make_request: &dyn Fn(&IdbObjectStore) -> Result<IdbRequest, JsValue>,
) -> Option<JsValue> {
    let database = open().await?;
    let transaction = database.transaction_with_str_and_mode(OBJECT_STORE, mode);
    // The connection closes once the transaction has ended.
    database.close();
    let transaction = transaction.ok()?;
    let request = make_request(&transaction.object_store(OBJECT_STORE).ok()?).ok()?;
    succeeded(&transaction, "complete").await?;
    request.result().ok()
}

pub async fn get(key: &str) -> Option<JsValue> {
    let value = transact(IdbTransactionMode::Readonly, &|store| {
        store.get(&key.into())
    })
    .await;
    value.filter(|value| !value.is_undefined())
}

/// Returns whether the value was stored.
pub async fn put(key: &str, value: &JsValue) -> bool {
    let put = |store: &IdbObjectStore| store.put_with_key(value, &key.into());
    transact(IdbTransactionMode::Readwrite, &put)
        .await
        .is_some()
}

pub async fn remove(key: &str) {
    transact(IdbTransactionMode::Readwrite, &|store| {
        store.delete(&key.into())
    })
    .await;
}

pub async fn keys() -> Vec<String> {
    let keys = transact(IdbTransactionMode::Readonly, &|store| store.get_all_keys()).await;
    let keys = keys.map_or_else(Array::new, JsCast::unchecked_into);
    keys.iter().filter_map(|key| key.as_string()).collect()
}
