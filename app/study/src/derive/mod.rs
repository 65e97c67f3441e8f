//! Everything that is derived from a session's log: its progress, trials, recordings and flags.

pub mod flags;
pub mod gaze;
mod history;
mod log;
mod placement;
pub mod recordings;
pub mod replay;
pub mod tables;
pub mod trials;

pub use self::history::{Attempt, History, Status};
pub use self::log::{Gap, Log, Stored};

#[cfg(test)]
mod tests;
