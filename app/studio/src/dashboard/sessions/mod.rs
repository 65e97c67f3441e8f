//! A study's sessions, and each session's page.

pub mod gaze;
pub mod list;
pub mod playback;
pub mod replay;
pub mod session;
