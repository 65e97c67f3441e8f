//! The bodies that the pages and the server exchange. `docs/api.md` has their routes.
//!
//! This module depends on the rest of the crate, and nothing in the crate depends on it.

pub mod participant;
pub mod problem;
pub mod research;
