//! How the server says that it refuses a request.

use serde::{Deserialize, Serialize};
use tapsight_data::named_enum;

named_enum! {
    pub enum Reason {
        Invalid = "invalid",
        Unauthorized = "unauthorized",
        NotFound = "not_found",
        BadLink = "bad_link",
        WrongDevice = "wrong_device",
        /// The participant's ID, the study's name or the job is already taken.
        InUse = "in_use",
        /// The person has already completed the study.
        TakenPart = "taken_part",
        /// The study has changed since the client last saw it.
        Revised = "revised",
        Full = "full",
        Closed = "closed",
        /// The completion code was requested before the whole session was stored.
        Incomplete = "incomplete",
        TooLarge = "too_large",
        TooSlow = "too_slow",
        /// The client has begun too many sessions in a short time.
        TooMany = "too_many",
        Unavailable = "unavailable",
    }
}

impl Reason {
    /// Whether the problem is temporary, so that the same request may succeed later.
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
