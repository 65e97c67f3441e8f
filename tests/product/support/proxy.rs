//! A proxy on loopback that misbehaves as told.

use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, Uri};
use axum::response::{IntoResponse, Response};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{api, pause};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    None,
    DropRequest,
    DropReply,
    /// The server gets the request twice, the second time after this many ms.
    Repeat(u64),
    Delay(u64),
}

#[derive(Clone)]
pub struct Exchange {
    pub path: String,
    pub request: Bytes,
    pub reply: Bytes,
    pub fault: Fault,
}

type Rule = Box<dyn FnMut(&str, &str, &mut ChaCha8Rng) -> Fault + Send>;

pub struct Shared {
    pub servers: Vec<String>,
    pub exchanges: Vec<Exchange>,
    rule: Rule,
    rng: ChaCha8Rng,
}

#[derive(Clone)]
pub struct Proxy {
    pub url: String,
    pub shared: Arc<Mutex<Shared>>,
}

impl Proxy {
    pub async fn start(server: &str) -> Self {
        let rule = Box::new(|_: &str, _: &str, _: &mut ChaCha8Rng| Fault::None);
        let shared = Shared {
            servers: vec![server.into()],
            exchanges: Vec::new(),
            rule,
            rng: ChaCha8Rng::seed_from_u64(7),
        };
        let proxy = Self {
            url: String::new(),
            shared: Arc::new(Mutex::new(shared)),
        };
        Self {
            url: super::host(proxy.router()).await,
            ..proxy
        }
    }

    /// A service that passes every request through this proxy.
    pub fn router(&self) -> axum::Router {
        axum::Router::new()
            .fallback(forward)
            .layer(DefaultBodyLimit::disable())
            .with_state(self.clone())
    }

    /// Sets the rule that chooses a fault for each request, given the request's path and body.
    pub fn rule(&self, rule: impl FnMut(&str, &str, &mut ChaCha8Rng) -> Fault + Send + 'static) {
        self.shared.lock().unwrap().rule = Box::new(rule);
    }

    /// Drops every upload of events if `dropping` is set. All other requests get through.
    pub fn drop_uploads(&self, dropping: bool) {
        self.rule(move |path, _, _| {
            if dropping && path == "/api/events" {
                Fault::DropRequest
            } else {
                Fault::None
            }
        });
    }

    pub fn link(&self, rest: &str) -> String {
        format!("{}/s/{rest}", self.url)
    }

    pub fn exchanges(&self) -> Vec<Exchange> {
        self.shared.lock().unwrap().exchanges.clone()
    }
}

async fn forward(
    State(proxy): State<Proxy>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let (fault, [first, second]) = {
        let Shared {
            servers, rule, rng, ..
        } = &mut *proxy.shared.lock().unwrap();
        let fault = rule(uri.path(), &String::from_utf8_lossy(&body), rng);
        let mut request = || {
            let server = &servers[rng.random_range(0..servers.len())];
            api::client()
                .request(method.clone(), format!("{server}{uri}"))
                .headers(headers.clone())
                .body(body.clone())
        };
        (fault, [request(), request()])
    };
    match fault {
        Fault::Delay(ms) => pause(ms).await,
        Fault::Repeat(ms) => drop(tokio::spawn(async move {
            pause(ms).await;
            second.send().await
        })),
        _ => {}
    }
    let answer = async {
        let response = first.send().await.ok()?;
        // The body is passed on whole, even if it came in chunks.
        let mut headers = response.headers().clone();
        headers.remove("transfer-encoding");
        Some((response.status(), headers, response.bytes().await.ok()?))
    };
    let answer = if fault == Fault::DropRequest {
        None
    } else {
        answer.await
    }
    .filter(|_| fault != Fault::DropReply);
    let reply = answer
        .as_ref()
        .map(|answer| answer.2.clone())
        .unwrap_or_default();
    proxy.shared.lock().unwrap().exchanges.push(Exchange {
        path: uri.path().into(),
        request: body,
        reply,
        fault,
    });
    // A body that fails closes the connection without an answer.
    let cut = || {
        Body::from_stream(futures_util::stream::once(async {
            Err::<Bytes, _>(std::io::Error::other("dropped"))
        }))
        .into_response()
    };
    answer.map_or_else(cut, IntoResponse::into_response)
}
