//! What the server does. A command and a route that do the same thing both call one function here,
//! and only these functions and the commands' own set-up call the store.

pub mod admission;
pub mod completion;
pub mod digests;
pub mod export;
pub mod gaze;
pub mod jobs;
pub mod listing;
pub mod publishing;
pub mod sessions;
pub mod studies;
pub mod training;
pub mod uploads;
