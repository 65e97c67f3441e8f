//! Serves the pictures of studies, to their participants and to the researcher.

use std::sync::Arc;

use anyhow::Context;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tapsight_data::picture::file;

use super::access::Access;
use super::app::App;
use super::body::Body;
use crate::clock::now_ms;
use crate::refusal::{self, Refusal};
use crate::services::pictures;

const HOUR_MS: i64 = 3_600_000;

/// Sends a picture as the type that it was checked to be.
fn respond(copy: Vec<u8>, caching: &'static str) -> Result<Response, Refusal> {
    let media_type = file::media_type(&copy).context("a stored picture is damaged")?;
    Ok((
        [
            (header::CONTENT_TYPE, media_type),
            (header::CACHE_CONTROL, caching),
        ],
        copy,
    )
        .into_response())
}

pub async fn for_participant(State(app): State<Arc<App>>, body: Body) -> Result<Response, Refusal> {
    respond(
        pictures::for_participant(&app.store, &body.json()?).await?,
        "no-store",
    )
}

fn signed_text(until_ms: i64) -> String {
    format!("pictures until {until_ms}")
}

/// The query with which the dashboard's pictures are fetched, since an image cannot send the token. It
/// changes only once an hour, so that the browser can keep them.
pub fn signed_query(access: &Access) -> String {
    let until_ms = (now_ms() / HOUR_MS + 2) * HOUR_MS;
    format!(
        "until={until_ms}&key={}",
        access.sign(&signed_text(until_ms))
    )
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct SignedQuery {
    until: i64,
    key: String,
    width: usize,
}

pub async fn for_researcher(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(query): Query<SignedQuery>,
) -> Result<Response, Refusal> {
    if !app.access.signed(&signed_text(query.until), &query.key) || query.until < now_ms() {
        return Err(refusal::needs_token().into());
    }
    let copy = app.store.picture_copy(&id, query.width).await?;
    respond(
        copy.ok_or_else(pictures::unknown_picture)?,
        "private, max-age=3600",
    )
}
