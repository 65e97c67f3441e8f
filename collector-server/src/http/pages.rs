//! Serves the embedded pages and their files.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use html_escape::encode_safe;
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::session::definition::Definition;

use super::app::App;
use crate::embedded::Site;
use crate::kinds;
use crate::refusal::Refusal;
use crate::store::Study;

/// Serves the participant's page for a study. The page is served even while the store is down,
/// because it keeps its events and retries.
pub async fn participant(State(app): State<Arc<App>>, Path(name): Path<String>) -> Response {
    let page = |folder: &str| {
        let file = Site::get(&format!("participant/{folder}/index.html"))
            .expect("the build embeds the page");
        String::from_utf8_lossy(&file.data).into_owned()
    };
    match tokio::time::timeout(std::time::Duration::from_secs(2), app.store.study(&name)).await {
        Ok(Ok(Some(Study { definition, .. }))) => {
            let folder = kinds::participant_page(definition.kind());
            Html(for_study(&page(folder), &definition)).into_response()
        }
        Ok(Ok(None)) => (StatusCode::NOT_FOUND, Html(page(kinds::SMALLEST_PAGE))).into_response(),
        _ => Html(page(kinds::PAGE_FOR_ANY_KIND)).into_response(),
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

/// Fills in the parts of the page that cannot wait for its WebAssembly module: the title, a preload
/// of the study's details, and a way to leave the study in case the module never runs.
fn for_study(page: &str, study: &Definition) -> String {
    let exit = study.shared.recruiter.wrong_device();
    let code = exit.code.map(|code| {
        format!(
            "<p>Return the study with the code <strong>{}</strong>.</p>",
            encode_safe(&code)
        )
    });
    let link = exit.url.map(|url| {
        format!(
            "<a class=\"button\" href=\"{}\">Leave the study</a>",
            encode_safe(&url)
        )
    });
    let head = format!(
        "<title>{}</title>\n<link rel=\"preload\" href=\"../api/studies/{}\" as=\"fetch\" \
         crossorigin>",
        encode_safe(&study.shared.title),
        study.name
    );
    page.replacen(
        "<!--wrong-device-->",
        &code.into_iter().chain(link).collect::<String>(),
        1,
    )
    .replacen("<title>Study</title>", &head, 1)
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
    let accepts = |encoding| {
        text(header::ACCEPT_ENCODING)
            .split(',')
            .any(|entry| entry.trim() == encoding)
    };
    let mut encodings = [("br", "br"), ("gzip", "gz")]
        .into_iter()
        .filter(|&(encoding, _)| accepts(encoding));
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
