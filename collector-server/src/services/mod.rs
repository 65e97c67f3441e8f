//! The server's operations. When a command and a route do the same thing, both call the same
//! function here. Only simple look-ups and updates go straight from a command or a route to the
//! store.

pub mod admission;
pub mod completion;
pub mod digests;
pub mod export;
pub mod gaze;
pub mod jobs;
pub mod listing;
pub mod picture_copies;
pub mod pictures;
pub mod publishing;
pub mod results;
pub mod sessions;
pub mod studies;
pub mod training;
pub mod uploads;
