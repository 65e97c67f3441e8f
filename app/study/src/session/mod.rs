//! What every kind of study shares, from its definition to its results.
//!
//! A [`definition::Definition`] and a seed give a [`plan::Plan`]. A [`machine::Machine`] walks
//! through the plan and writes [`event::Event`]s. The [`results::Results`] are derived from those.

pub mod answers;
pub mod asking;
pub mod census;
pub mod checks;
pub mod columns;
pub mod definition;
pub mod device;
pub mod digest;
pub mod document;
pub mod event;
pub mod facts;
pub mod figures;
pub(crate) mod file;
pub mod flags;
pub mod gaze;
pub mod history;
pub mod image;
pub(crate) mod json;
pub mod log;
pub mod machine;
pub(crate) mod markdown;
pub mod order;
pub mod outcome;
pub mod outlook;
pub(crate) mod pace;
pub mod plan;
pub mod pointer;
pub mod question;
pub mod reaction;
pub mod recruiter;
pub mod replay;
pub mod results;
pub mod revisions;
pub mod settings;
pub mod tables;
pub mod viewport;
