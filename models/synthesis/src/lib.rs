//! What Tapsight makes up from a seed: editors' layouts, menus' labels, and a simulated person.
//!
//! Both the studies and the trainer use these, so they sit below both. This crate knows no DOM,
//! clock, network or database.

pub mod layout;
pub mod person;
pub mod words;
