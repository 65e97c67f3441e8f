//! The researcher's routes. Every route in this module's router needs the token. `docs/api.md`
//! describes each route.

pub mod downloads;
pub mod models;
mod sessions;
mod studies;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use super::app::App;
use crate::refusal::Refusal;

pub fn router(app: Arc<App>) -> Router<Arc<App>> {
    Router::new()
        .route("/api/overview", get(studies::overview))
        .route("/api/research/studies", post(studies::add))
        .route("/api/research/studies/{study}", get(studies::detail))
        .route(
            "/api/research/studies/{study}/closed",
            post(studies::set_closed),
        )
        .route("/api/research/studies/{study}/pilot", post(studies::pilot))
        .route(
            "/api/research/studies/{study}/figures",
            get(studies::figures),
        )
        .route(
            "/api/research/studies/{study}/findings",
            get(studies::findings),
        )
        .route(
            "/api/research/studies/{study}/sessions",
            get(sessions::list),
        )
        .route(
            "/api/research/studies/{study}/training",
            get(models::training)
                .post(models::train)
                .delete(models::cancel),
        )
        .route(
            "/api/research/studies/{study}/downloads/{what}",
            post(downloads::allow),
        )
        .route(
            "/api/research/sessions/{session}",
            get(sessions::replay).delete(sessions::delete),
        )
        .route(
            "/api/research/sessions/{session}/exclusion",
            post(sessions::exclude),
        )
        .route(
            "/api/research/sessions/{session}/link",
            post(sessions::link),
        )
        .route(
            "/api/research/sessions/{session}/gaze",
            post(sessions::attach).delete(sessions::detach),
        )
        .route("/api/research/rescues", post(sessions::import))
        .route("/api/research/publication", post(models::publish))
        .route_layer(middleware::from_fn_with_state(app, guard))
}

/// Refuses a request that lacks the researcher's token, before any of its body is read.
async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    match app.access.researcher(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(problem) => (
            [(header::WWW_AUTHENTICATE, "Bearer")],
            Refusal::from(problem),
        )
            .into_response(),
    }
}
