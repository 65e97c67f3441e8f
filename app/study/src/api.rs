//! The messages between a participant's page and the server.

use serde::{Deserialize, Serialize};
use tapsight_data::named_enum;

use crate::definition::Kind;
use crate::device::{Device, Needs};
use crate::event::{self, Timed};
use crate::plan::Plan;
use crate::recruiter::{Exit, Identity, Service};

/// What anyone with a study's link may see: `GET /api/studies/{name}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    /// Of the study's definition.
    pub revision: u32,
    pub kind: Kind,
    pub title: String,
    pub consent: String,
    pub keep_text: bool,
    pub needs: Needs,
    pub service: Service,
    pub no_consent: Exit,
    pub wrong_device: Exit,
    /// Why the study takes nobody new.
    pub unavailable: Option<Problem>,
}

/// Begins a page load: `POST /api/studies/{name}/sessions`. Sending it twice changes nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Open {
    /// Made by the browser at consent: 32 hexadecimal digits.
    pub secret: String,
    /// Made for this page load, so that a repeated request is not taken for another tab.
    pub nonce: String,
    /// The revision whose consent text was agreed to. Without it, only a session that exists is
    /// opened.
    pub consent: Option<u32>,
    pub identity: Identity,
    /// Made by each browser for itself, so that a change of browser is noticed.
    pub browser: String,
    pub device: Device,
    /// Marks the session as simulated and gives its seed. It needs the researcher's token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub simulated_seed: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub session: String,
    /// This page load's number, from 1. It is 0 if the session is over, and then the page logs
    /// nothing.
    pub load: u32,
    pub plan: Plan,
    /// The first step that is not stored yet.
    pub step: usize,
    pub withdrawn: bool,
}

/// A participant's credential. `POST /api/finish` takes it and answers with an [`Exit`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    pub session: String,
    pub secret: String,
}

/// The body of `POST /api/events`, and a rescue file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Upload<B = Batch> {
    pub format: String,
    pub ticket: Ticket,
    pub batches: Vec<B>,
}

impl<B> Upload<B> {
    pub fn new(ticket: Ticket, batches: Vec<B>) -> Self {
        Self {
            format: event::FORMAT.to_string(),
            ticket,
            batches,
        }
    }
}

/// Events of one page load, numbered from `first` on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub load: u32,
    pub first: u32,
    pub events: Vec<Timed>,
}

/// Every event of the upload is on disk.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// A page with a lower number has been superseded.
    pub latest_load: u32,
}

named_enum! {
    pub enum Reason {
        Invalid = "invalid",
        Unauthorized = "unauthorized",
        NotFound = "not_found",
        BadLink = "bad_link",
        WrongDevice = "wrong_device",
        InUse = "in_use",
        TakenPart = "taken_part",
        Revised = "revised",
        Full = "full",
        Closed = "closed",
        Incomplete = "incomplete",
        TooLarge = "too_large",
        TooSlow = "too_slow",
        TooMany = "too_many",
        Unavailable = "unavailable",
    }
}

impl Reason {
    /// Whether the same request may succeed later.
    pub fn is_passing(self) -> bool {
        matches!(self, Self::TooSlow | Self::TooMany | Self::Unavailable)
    }
}

/// The body of every refusal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub reason: Reason,
    pub message: String,
}

impl Problem {
    pub fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self {
            reason,
            message: message.into(),
        }
    }
}
