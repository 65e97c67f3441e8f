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
