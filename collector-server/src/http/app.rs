//! The state that every request handler shares.

use std::net::SocketAddr;

use axum::Json;

use super::access::Access;
use super::participant_page::PageCache;
use crate::background::Launcher;
use crate::kinds::PredictionCache;
use crate::refusal::{self, Refusal};
use crate::services::digests::DigestCache;
use crate::services::jobs::Jobs;
use crate::store::{Appender, Session, Store, Study};

pub struct App {
    pub store: Store,
    pub appender: Appender,
    pub access: Access,
    /// The address that the server listens on.
    pub address: SocketAddr,
    pub launcher: Launcher,
    pub digests: DigestCache,
    pub predictions: PredictionCache,
    pub jobs: Jobs,
    pub pages: PageCache,
}

pub type Reply<T> = Result<Json<T>, Refusal>;

impl App {
    pub async fn session(&self, id: &str) -> Result<Session, Refusal> {
        Ok(self
            .store
            .session(id)
            .await?
            .ok_or_else(refusal::deleted_session)?)
    }
    pub async fn study(&self, name: &str) -> Result<Study, Refusal> {
        Ok(self
            .store
            .study(name)
            .await?
            .ok_or_else(refusal::unknown_study)?)
    }
}
