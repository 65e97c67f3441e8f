//! Everything that is derived from a session's log: its progress, trials, recordings and flags.

pub mod flags;
pub mod gaze;
mod log;
pub mod recordings;
pub mod replay;
pub mod tables;
pub mod trials;

pub use self::log::{Attempt, Gap, History, Log, Status, Stored};

#[cfg(test)]
mod tests;
