//! Large downloads, which the browser streams to disk. A browser cannot send the token with such a
//! download, so the dashboard first asks for a signed address that soon expires.

use std::sync::Arc;

use anyhow::Context;
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tapsight_study::api::research::Download;
use tokio::io::AsyncReadExt;

use crate::background;
use crate::clock::now_ms;
use crate::http::app::{App, Reply};
use crate::refusal::{self, Refusal};

/// How long a signed address stays valid.
const VALID_MS: i64 = 60_000;
const CHUNK_BYTES: usize = 64 << 10;

fn address(study: &str, what: Download, until_ms: i64) -> String {
    format!("/api/downloads/{study}/{what}?until={until_ms}")
}

/// Responds with a signed address for the download.
pub async fn allow(
    State(app): State<Arc<App>>,
    Path((name, what)): Path<(String, Download)>,
) -> Reply<String> {
    let address = address(
        &app.study(&name).await?.definition.name,
        what,
        now_ms() + VALID_MS,
    );
    Ok(Json(format!("{address}&key={}", app.access.sign(&address))))
}

/// The query of a signed address.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct SignedQuery {
    /// When the address expires, in Unix milliseconds.
    until: i64,
    /// The signature of the rest of the address.
    key: String,
}

/// Checks the signed address, and streams the output of the command that produces the download.
pub async fn send(
    State(app): State<Arc<App>>,
    Path((name, what)): Path<(String, Download)>,
    Query(query): Query<SignedQuery>,
) -> Result<Response, Refusal> {
    if !app
        .access
        .signed(&address(&name, what, query.until), &query.key)
        || query.until < now_ms()
    {
        return Err(refusal::needs_token().into());
    }
    let (command, media_type, ending): (&[&str], _, _) = match what {
        Download::Data => (&["export", "--out", "-"], "application/zip", "zip"),
        Download::DataWithPilots => (
            &["export", "--out", "-", "--include-simulated"],
            "application/zip",
            "zip",
        ),
        Download::Payments => (&["session", "payments"], "text/csv; charset=utf-8", "csv"),
        Download::Report => (
            &["report", "--out", "-"],
            "text/html; charset=utf-8",
            "html",
        ),
        Download::RehearsalReport => (
            &["report", "--out", "-", "--only-simulated"],
            "text/html; charset=utf-8",
            "html",
        ),
    };
    // If the command fails, the transfer is aborted, so that the browser does not mistake a partial
    // file for a complete one.
    let chunks =
        futures_util::stream::try_unfold(app.launcher.start(command, &name)?, async |mut child| {
            let mut chunk = Vec::with_capacity(CHUNK_BYTES);
            match child
                .stdout
                .as_mut()
                .context("its output is piped")?
                .read_buf(&mut chunk)
                .await?
            {
                0 => background::wait(child, drop)
                    .await
                    .map(|()| None)
                    .inspect_err(|error| tracing::error!("a download failed: {error}")),
                _ => Ok(Some((chunk, child))),
            }
        });
    let headers = [
        (header::CONTENT_TYPE, media_type.into()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{name}-{what}.{ending}\""),
        ),
    ];
    Ok((headers, axum::body::Body::from_stream(chunks)).into_response())
}
