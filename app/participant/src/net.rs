//! Requests to the server.

use std::pin::pin;

use futures_util::future::{Either, select};
use gloo::timers::callback::Timeout;
use gloo::timers::future::TimeoutFuture;
use js_sys::Promise;
use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tapsight_stimuli::phrases::phrase;
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::phrases::Phrase;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Blob, RequestInit, Response};

use crate::language;

/// A request times out after this long, plus a millisecond for every four bytes of its body.
const TIMEOUT_MS: u32 = 10_000;
const FIRST_PAUSE_MS: f64 = 400.0;
const LONGEST_PAUSE_MS: f64 = 8000.0;

/// The address of an API route. It is relative to `/s/<study>`, so that the server can be hosted
/// under a sub-path.
pub fn address(path: &str) -> String {
    format!("../api/{path}")
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Sends a POST request if there is a body, and otherwise a GET request.
pub async fn call<T: DeserializeOwned>(path: &str, body: Option<&str>) -> Result<T, Problem> {
    let limit_ms = TIMEOUT_MS + body.map_or(0, str::len) as u32 / 4;
    let text = exchange(path, body, limit_ms, Response::text).await?;
    text.as_string()
        .and_then(|text| serde_json::from_str(&text).ok())
        .ok_or_else(unreachable)
}

/// Posts a request whose answer is a picture's file. Each failure doubles the time allowed, since a
/// large file may need it on a slow network.
pub async fn file(path: &str, body: &str, failures: u32) -> Result<Blob, Problem> {
    let file = exchange(
        path,
        Some(body),
        TIMEOUT_MS << (1 + failures.min(5)),
        Response::blob,
    )
    .await?;
    Some(file.unchecked_into::<Blob>())
        .filter(|file| file.type_().starts_with("image/"))
        .ok_or_else(unreachable)
}

/// Any answer that is not Tapsight's own, such as a proxy's error page, counts as this temporary problem.
fn unreachable() -> Problem {
    Problem::new(Reason::Unavailable, phrase(Phrase::ServerUnreachable))
}

/// Sends a request, and takes the body of a successful response with `read`.
async fn exchange(
    path: &str,
    body: Option<&str>,
    limit_ms: u32,
    read: fn(&Response) -> Result<Promise, JsValue>,
) -> Result<JsValue, Problem> {
    let answer = async {
        let request = RequestInit::new();
        let abort = AbortController::new().ok()?;
        request.set_signal(Some(&abort.signal()));
        if let Some(body) = body {
            request.set_method("POST");
            request.set_body(&body.into());
        }
        let _limit = Timeout::new(limit_ms, move || abort.abort());
        let response = JsFuture::from(window().fetch_with_str_and_init(&address(path), &request));
        let response: Response = response.await.ok()?.unchecked_into();
        let content = if response.ok() {
            read(&response)
        } else {
            response.text()
        };
        let content = JsFuture::from(content.ok()?).await.ok()?;
        if response.ok() {
            return Some(Ok(content));
        }
        let problem = serde_json::from_str(&content.as_string()?).ok()?;
        Some(Err(language::translated(problem)))
    };
    answer.await.unwrap_or_else(|| Err(unreachable()))
}

/// Waits before a retry, for longer after more failures, but stops waiting if the browser comes
/// back online. The pause is partly random, so that many pages do not all retry at once.
pub async fn back_off(failures: u32) {
    let pause_ms = (FIRST_PAUSE_MS * f64::from(1 << failures.min(8))).min(LONGEST_PAUSE_MS)
        * (0.5 + js_sys::Math::random() / 2.0);
    let (sender, online) = futures_channel::oneshot::channel();
    let _listener = gloo::events::EventListener::once(&window(), "online", move |_| {
        sender.send(()).unwrap_or(())
    });
    within(pause_ms as u32, online).await;
}

/// Retries until the server accepts the request or refuses it permanently. `report` is called with
/// each temporary problem.
pub async fn call_until_answered<T: DeserializeOwned>(
    path: &str,
    body: Option<&str>,
    report: impl Fn(Problem),
) -> Result<T, Problem> {
    let mut failures = 0;
    loop {
        match call(path, body).await {
            Err(problem) if problem.reason.is_passing() => report(problem),
            outcome => return outcome,
        }
        back_off(failures).await;
        failures += 1;
    }
}

/// Returns the result of `future`, or None if it takes longer than `limit_ms`.
pub async fn within<T>(limit_ms: u32, future: impl Future<Output = T>) -> Option<T> {
    match select(pin!(future), TimeoutFuture::new(limit_ms)).await {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    }
}
