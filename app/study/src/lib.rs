//! Defines studies, plans their sessions, and derives results from each session's events. This
//! crate never uses the DOM, the clock, the network or the database.
//!
//! [`session`] has what every study shares, and [`kinds`] has a folder for each kind of study.
//! Throughout the crate, `own` names the part of a value that belongs to one kind of study, as
//! opposed to the `shared` part.

pub mod api;
pub mod findings;
pub mod kinds;
pub mod phrases;
pub mod session;
pub mod simulate;
pub mod words;
