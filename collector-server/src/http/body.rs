//! Reads a request's body within the limits of size and time.

use axum::extract::{FromRequest, Request};
use axum::http::header;
use futures_util::StreamExt;
use hyper::body::Body as _;
use serde::de::DeserializeOwned;
use tapsight_study::api::problem::{Problem, Reason};
use tokio::time::{Instant, timeout_at};

use crate::limits::{BODY_BYTES, RESEARCHERS_BODY_BYTES, SILENCE, WHOLE_BODY};
use crate::refusal::Refusal;

/// A request's body of at most `LIMIT` bytes. Any content type is accepted, because a page that
/// uploads with `sendBeacon` cannot freely choose one.
pub struct Body<const LIMIT: usize = BODY_BYTES>(pub Vec<u8>);

/// A body with a higher limit, for routes that only the researcher can use.
pub type LargeBody = Body<RESEARCHERS_BODY_BYTES>;

impl<const LIMIT: usize> Body<LIMIT> {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        serde_json::from_slice(&self.0).map_err(|error| {
            Problem::new(Reason::Invalid, format!("The body is not valid: {error}"))
        })
    }
}

impl<S: Sync, const LIMIT: usize> FromRequest<S> for Body<LIMIT> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Result<Self, Refusal> {
        let too_large = || {
            Problem::new(
                Reason::TooLarge,
                format!("A body may have at most {} MiB.", LIMIT >> 20),
            )
            .into()
        };
        let too_slow = || Problem::new(Reason::TooSlow, "The body did not arrive in time.");
        // Compressed bodies are refused, because decompressing one could exceed the limit.
        if request
            .headers()
            .get(header::CONTENT_ENCODING)
            .is_some_and(|encoding| encoding != "identity")
        {
            return Err(Problem::new(Reason::Invalid, "Send the body without compression.").into());
        }
        if request.body().size_hint().lower() > LIMIT as u64 {
            return Err(too_large());
        }
        let mut chunks = request.into_body().into_data_stream();
        let mut bytes = Vec::new();
        let deadline = Instant::now() + WHOLE_BODY * (LIMIT / BODY_BYTES) as u32;
        while let Some(chunk) = timeout_at(deadline.min(Instant::now() + SILENCE), chunks.next())
            .await
            .map_err(|_| too_slow())?
        {
            bytes.extend_from_slice(&chunk.map_err(|_| too_slow())?);
            if bytes.len() > LIMIT {
                return Err(too_large());
            }
        }
        bytes.shrink_to_fit();
        Ok(Self(bytes))
    }
}
