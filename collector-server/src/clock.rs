//! The server's clock.

use std::time::SystemTime;

/// The current Unix time in milliseconds.
pub fn now_ms() -> i64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |since| since.as_millis() as i64)
}
