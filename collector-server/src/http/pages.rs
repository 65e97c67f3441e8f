//! Serves the embedded pages and their files.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use tapsight_study::api::problem::{Problem, Reason};

use super::app::App;
use super::participant_page::Page;
use crate::embedded::Site;
use crate::kinds;
use crate::refusal::Refusal;

fn accepts(request: &HeaderMap, encoding: &str) -> bool {
    let accepted = request
        .get(header::ACCEPT_ENCODING)
        .and_then(|value| value.to_str().ok());
    accepted
        .unwrap_or("")
        .split(',')
        .any(|entry| entry.trim() == encoding)
}

/// Serves the participant's page for a study. The page is served even while the store is down,
/// because it keeps its events and retries.
pub async fn participant(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    request: HeaderMap,
) -> Response {
    let found =
        tokio::time::timeout(std::time::Duration::from_secs(2), app.store.study(&name)).await;
    let (status, page) = match found {
        Ok(Ok(Some(study))) => (StatusCode::OK, app.pages.current(&study)),
        Ok(Ok(None)) => (
            StatusCode::NOT_FOUND,
            Page::without_study(kinds::SMALLEST_PAGE),
        ),
        _ => (
            StatusCode::OK,
            app.pages
                .last(&name)
                .unwrap_or_else(|| Page::without_study(kinds::PAGE_FOR_ANY_KIND)),
        ),
    };
    if accepts(&request, "gzip") {
        (
            status,
            [(header::CONTENT_ENCODING, "gzip")],
            Html(page.gzipped.clone()),
        )
            .into_response()
    } else {
        (status, Html(page.html.clone())).into_response()
    }
}

/// Redirects `/s/name/` to `/s/name`, keeping the query. The address is relative, because the
/// server may be hosted under a sub-path.
pub async fn without_last_slash(uri: Uri) -> Redirect {
    let name = uri.path().trim_start_matches("/s/").trim_end_matches('/');
    Redirect::temporary(&format!(
        "../{name}{}",
        uri.query()
            .map_or(String::new(), |query| format!("?{query}"))
    ))
}

/// Serves an embedded file, compressed if the browser accepts that.
pub async fn file(uri: Uri, request: HeaderMap) -> Result<Response, Refusal> {
    let name = match uri.path().trim_start_matches('/') {
        "studio/attention" | "studio/menu" | "studio/studies" => "studio/index.html",
        name => name,
    };
    let text = |name| {
        request
            .get(name)
            .and_then(|value| value.to_str().ok())
            .unwrap_or("")
    };
    let Some(plain) = Site::get(name) else {
        return match text(header::ACCEPT).contains("text/html") {
            true => Ok((
                StatusCode::NOT_FOUND,
                Html(include_str!("../../../public/not-found.html")),
            )
                .into_response()),
            false => {
                Err(Problem::new(Reason::NotFound, "There is nothing at this address.").into())
            }
        };
    };
    let tag = format!("W/\"{}\"", hex::encode(&plain.metadata.sha256_hash()[..12]));
    // A script and its module must come from the same release, so the browser has to revalidate
    // each file on every visit.
    let cache = [
        (header::ETAG, tag.clone()),
        (header::CACHE_CONTROL, "no-cache".into()),
        (header::VARY, "accept-encoding".into()),
    ];
    if text(header::IF_NONE_MATCH).contains(&tag) {
        return Ok((StatusCode::NOT_MODIFIED, cache).into_response());
    }
    let mut encodings = [("br", "br"), ("gzip", "gz")]
        .into_iter()
        .filter(|&(encoding, _)| accepts(&request, encoding));
    let compressed = encodings
        .find_map(|(encoding, ending)| Some((encoding, Site::get(&format!("{name}.{ending}"))?)));
    let mut headers = HeaderMap::from_iter(
        HeaderValue::from_str(plain.metadata.mimetype()).map(|kind| (header::CONTENT_TYPE, kind)),
    );
    headers.extend(
        compressed
            .as_ref()
            .map(|(encoding, _)| (header::CONTENT_ENCODING, HeaderValue::from_static(encoding))),
    );
    Ok((
        cache,
        headers,
        compressed.map_or(plain, |(_, file)| file).data,
    )
        .into_response())
}
