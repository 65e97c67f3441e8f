//! A study, from its file to its tables. This crate knows no DOM, clock, network or database.
//!
//! [`session`] has what every study shares, and [`kinds`] has a folder for each kind of study.

pub mod api;
pub mod kinds;
pub mod session;
pub mod simulate;
