//! Large files, which the browser saves as they come. It cannot send the token for those, so it
//! asks for an address that is signed and soon expires.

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
use crate::http::app::{App, Reply};
use crate::refusal::{self, Refusal};
use crate::secrets::now_ms;

const VALID_MS: i64 = 60_000;
const CHUNK_BYTES: usize = 64 << 10;

fn address(study: &str, what: Download, until_ms: i64) -> String {
    format!("/api/downloads/{study}/{what}?until={until_ms}")
}

/// Answers with the address.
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

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Pass {
    until: i64,
    key: String,
}

pub async fn send(
    State(app): State<Arc<App>>,
    Path((name, what)): Path<(String, Download)>,
    Query(pass): Query<Pass>,
) -> Result<Response, Refusal> {
    if !app
        .access
        .signed(&address(&name, what, pass.until), &pass.key)
        || pass.until < now_ms()
    {
        return Err(refusal::needs_token().into());
    }
    let (command, kind, ending): (&[&str], _, _) = match what {
        Download::Data => (&["export", "--out", "-"], "application/zip", "zip"),
        Download::DataWithPilots => (
            &["export", "--out", "-", "--include-simulated"],
            "application/zip",
            "zip",
        ),
        Download::Payments => (&["session", "payments"], "text/csv; charset=utf-8", "csv"),
    };
    // A failure breaks the transfer off, so that no browser keeps half a file as a whole one.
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
        (header::CONTENT_TYPE, kind.into()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{name}-{what}.{ending}\""),
        ),
    ];
    Ok((headers, axum::body::Body::from_stream(chunks)).into_response())
}
