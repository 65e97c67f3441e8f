//! A study, from its file to its tables. Knows no DOM, clock, network or database.
//!
//! A [`definition::Definition`] and a seed give a [`plan::Plan`]. A [`machine::Machine`] walks
//! through the plan and writes [`event::Event`]s. Everything else is derived from those, in
//! [`derive`].

pub mod api;
pub mod definition;
pub mod derive;
pub mod device;
pub mod event;
pub mod layout;
pub mod machine;
pub mod plan;
pub mod recruiter;
pub mod research;
pub mod simulate;
