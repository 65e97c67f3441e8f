//! Calls to the researcher's API.

use std::rc::Rc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gloo::file::Blob;
use gloo::file::futures::read_as_bytes;
use gloo::net::http::{Method, RequestBuilder};
use gloo::storage::{SessionStorage, Storage};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tapsight_study::api::problem::Problem;
use tapsight_study::api::research::StudyFile;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::route::Route;
use crate::ui::sentence;

const TOKEN_KEY: &str = "tapsight/token";
const WRONG_TOKEN: &str = "That is not this server's token.";
/// The pause between fetches of a watched value: the first while the server is busy changing it,
/// and the second otherwise.
const REFRESH_MS: [u32; 2] = [500, 3000];

/// Makes calls to the server with the researcher's token.
#[derive(Clone, Copy)]
pub struct Client {
    token: RwSignal<Option<String>>,
    /// Whether the last token given was wrong.
    refused: RwSignal<bool>,
    /// Counts the changes made from this page. After each one, every watched value is fetched
    /// again.
    changes: RwSignal<u32>,
}

/// A value on the server that is kept up to date, and the error of its latest fetch if that failed.
pub struct Watched<T: 'static> {
    pub value: RwSignal<Option<T>>,
    pub fault: RwSignal<Option<String>>,
}

/// Escapes text for use as one part of a URL.
pub fn encoded(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}

impl Client {
    /// Takes the token from a sign-in link and removes it from the address bar. Without such a
    /// link, it uses the token given earlier in this browser tab.
    pub fn new(route: Route) -> Self {
        let client = Self {
            token: RwSignal::new(SessionStorage::get(TOKEN_KEY).ok()),
            refused: RwSignal::new(false),
            changes: RwSignal::new(0),
        };
        let from_link = move || {
            if let ("token", token) = (route.fragment().0.as_str(), route.fragment().1) {
                route.clear_fragment();
                client.sign_in(&js_sys::decode_uri_component(&token).map_or(token, String::from));
            }
        };
        untrack(from_link);
        Effect::new(from_link);
        client
    }

    pub fn has_token(self) -> bool {
        self.token.read().is_some()
    }

    pub fn refusal(self) -> Option<String> {
        self.refused.get().then(|| WRONG_TOKEN.into())
    }

    pub fn sign_in(self, token: &str) {
        // Only printable ASCII can go into an HTTP header, so any other token is refused at once.
        let token = Some(token.trim().to_string()).filter(|token| {
            token
                .chars()
                .all(|character| character.is_ascii_graphic() || character == ' ')
        });
        self.refused.set(token.is_none());
        self.store_token(token);
    }

    pub fn sign_out(self) {
        self.store_token(None);
    }

    fn store_token(self, token: Option<String>) {
        SessionStorage::set(TOKEN_KEY, &token).ok();
        self.token.set(token);
    }

    /// Sends a request. Returns the text of the response, or an error message for the researcher.
    async fn exchange(self, method: Method, path: &str, body: JsValue) -> Result<String, String> {
        let token = self
            .token
            .get_untracked()
            .ok_or("This needs the researcher's token.")?;
        let request = RequestBuilder::new(&format!("../api/{path}"))
            .method(method.clone())
            .header("authorization", &format!("Bearer {token}"));
        let unreachable = |_| "The server does not answer.".to_string();
        let response = request
            .body(body)
            .map_err(unreachable)?
            .send()
            .await
            .map_err(unreachable)?;
        let text = response.text().await.map_err(unreachable)?;
        if response.headers().get("www-authenticate").is_some() {
            self.refused.set(true);
            self.sign_out();
            return Err(WRONG_TOKEN.into());
        }
        if !response.ok() {
            return Err(serde_json::from_str::<Problem>(&text).map_or(
                format!("The server answered {}.", response.status()),
                |problem| sentence(&problem.message),
            ));
        }
        if method != Method::GET {
            *self.changes.write() += 1;
        }
        Ok(text)
    }

    pub async fn call<T: DeserializeOwned>(
        self,
        method: Method,
        path: &str,
        body: JsValue,
    ) -> Result<T, String> {
        serde_json::from_str(&self.exchange(method, path, body).await?)
            .map_err(|_| "The server is of another release. Reload the page.".into())
    }

    pub async fn get<T: DeserializeOwned>(self, path: &str) -> Result<T, String> {
        self.call(Method::GET, path, JsValue::NULL).await
    }

    pub async fn post<T: DeserializeOwned>(
        self,
        path: &str,
        body: impl Serialize,
    ) -> Result<T, String> {
        self.call(
            Method::POST,
            path,
            serde_json::to_string(&body).unwrap_or_default().into(),
        )
        .await
    }

    /// Adds or revises a study, and returns its name. A new study starts closed, so that it can be
    /// piloted first. `pictures` are the files to send with it, by their names in its file.
    pub async fn add_study(
        self,
        mut study: StudyFile,
        pictures: Vec<(String, Blob)>,
    ) -> Result<String, String> {
        for (name, file) in pictures {
            let bytes = read_as_bytes(&file)
                .await
                .map_err(|cause| format!("{name}: {cause}"))?;
            study.pictures.insert(name, BASE64_STANDARD.encode(bytes));
        }
        self.post(
            "research/studies",
            StudyFile {
                closed: true,
                ..study
            },
        )
        .await
    }

    /// Fetches `path`, and does so again whenever the path changes or this page changes anything on
    /// the server. If `is_busy` is given, it also polls, and does so faster while `is_busy` is true
    /// of the latest value.
    pub fn watch<T: DeserializeOwned + PartialEq + Send + Sync>(
        self,
        path: impl Fn() -> String + 'static,
        is_busy: Option<fn(&T) -> bool>,
    ) -> Watched<T> {
        let value = RwSignal::new(None::<T>);
        let fault = RwSignal::new(None);
        // Each run of the effect starts a new loop of fetches. This number tells the older loops to
        // stop.
        let latest_turn = StoredValue::new(0);
        let path = Rc::new(path);
        let path_of_value = StoredValue::new(String::new());
        Effect::new(move || {
            self.changes.track();
            *latest_turn.write_value() += 1;
            let path = path();
            let own_turn = latest_turn.get_value();
            let is_wanted = move || latest_turn.try_get_value() == Some(own_turn);
            spawn_local(async move {
                while is_wanted() {
                    if !document().hidden() || value.read_untracked().is_none() {
                        let answer = self.get::<T>(&path).await;
                        if !is_wanted() {
                            return;
                        }
                        let message = answer.as_ref().err().cloned();
                        fault.maybe_update(|fault| std::mem::replace(fault, message) != *fault);
                        // If a fetch fails, the earlier value is kept only if it came from the same
                        // path.
                        if answer.is_ok() || *path_of_value.read_value() != path {
                            path_of_value.set_value(path.clone());
                            value.maybe_update(|value| {
                                std::mem::replace(value, answer.ok()) != *value
                            });
                        }
                    }
                    let Some(is_busy) = is_busy else { return };
                    let pause_ms = REFRESH_MS
                        [usize::from(!value.read_untracked().as_ref().is_some_and(is_busy))];
                    TimeoutFuture::new(pause_ms).await;
                }
            });
        });
        Watched { value, fault }
    }
}
