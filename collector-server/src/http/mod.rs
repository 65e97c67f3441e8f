//! The HTTP interface: the pages, and the API behind them.

mod access;
mod api;
mod app;
mod body;
pub mod listen;
mod pages;
mod participant_page;
mod pictures;
mod research;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use tapsight_study::api::problem::{Problem, Reason};

use self::access::Access;
use self::app::App;
use self::participant_page::PageCache;
use crate::background::Launcher;
use crate::refusal::{self, Refusal};
use crate::services::digests::DigestCache;
use crate::services::jobs::Jobs;
use crate::store::{Appender, Store};

pub fn router(
    store: Store,
    token: &str,
    trusted_proxies: Vec<IpAddr>,
    address: SocketAddr,
    launcher: Launcher,
) -> Router {
    let appender = Appender::start(store.clone());
    let access = Access::new(token, trusted_proxies);
    let app = Arc::new(App {
        store,
        appender,
        access,
        address,
        launcher,
        digests: DigestCache::default(),
        predictions: Default::default(),
        jobs: Jobs::default(),
        pages: PageCache::default(),
    });
    Router::new()
        .route("/", get(async || Redirect::temporary("studio/attention")))
        .route(
            "/studio",
            get(async || Redirect::temporary("studio/attention")),
        )
        .route("/studio/", get(async || Redirect::temporary("attention")))
        .route("/healthz", get(api::health))
        .route("/s/{study}", get(pages::participant))
        .route("/s/{study}/", get(pages::without_last_slash))
        .route("/api/studies/{study}", get(api::welcome))
        .route("/api/studies/{study}/sessions", post(api::open))
        .route("/api/events", post(api::events))
        .route("/api/picture", post(pictures::for_participant))
        .route("/api/pictures/{id}", get(pictures::for_researcher))
        .route("/api/finish", post(api::finish))
        .route(
            "/studio/published/index.json",
            get(research::models::published),
        )
        .route(
            "/studio/published/{model}/{file}",
            get(research::models::published_file),
        )
        .route(
            "/api/downloads/{study}/{what}",
            get(research::downloads::send),
        )
        .merge(research::router(app.clone()))
        .fallback(get(pages::file))
        .layer(middleware::from_fn(add_security_headers))
        .with_state(app)
}

/// Builds the content security policy, with extra sources for scripts. Inline styles are allowed
/// because the editor keeps its formatting in `style` attributes.
macro_rules! policy {
    ($scripts:literal) => {
        concat!(
            "default-src 'none'; script-src 'self' ",
            $scripts,
            "; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; connect-src 'self'; \
             worker-src 'self'; ",
            "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        )
    };
}

/// Adds the security headers to every response, and forbids caching unless the handler has set its
/// own rule.
async fn add_security_headers(request: Request, next: Next) -> Response {
    // Safari 15 runs WebAssembly only under 'unsafe-eval'.
    let for_phones = request.uri().path().starts_with("/s/");
    let policy = if for_phones {
        policy!("'wasm-unsafe-eval' 'unsafe-eval'")
    } else {
        policy!("'wasm-unsafe-eval'")
    };
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    for (name, value) in [
        ("content-security-policy", policy),
        ("x-content-type-options", "nosniff"),
        ("x-frame-options", "DENY"),
        ("referrer-policy", "no-referrer"),
        (
            "permissions-policy",
            "camera=(), microphone=(), geolocation=()",
        ),
        // These two headers isolate the page, and browsers then also give it their most precise
        // clock.
        ("cross-origin-opener-policy", "same-origin"),
        ("cross-origin-embedder-policy", "require-corp"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    headers
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-store"));
    response
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let problem: Problem = match self {
            Self::Problem(problem) => problem,
            Self::Failure(error) => {
                tracing::error!("a request failed: {error}");
                refusal::unavailable()
            }
        };
        let status = match problem.reason {
            Reason::Invalid | Reason::BadLink => StatusCode::BAD_REQUEST,
            Reason::Unauthorized => StatusCode::UNAUTHORIZED,
            Reason::WrongDevice | Reason::Full | Reason::Closed => StatusCode::FORBIDDEN,
            Reason::NotFound => StatusCode::NOT_FOUND,
            Reason::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Reason::InUse | Reason::TakenPart | Reason::Revised | Reason::Incomplete => {
                StatusCode::CONFLICT
            }
            Reason::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Reason::TooMany => StatusCode::TOO_MANY_REQUESTS,
            Reason::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        };
        (status, Json(problem)).into_response()
    }
}
