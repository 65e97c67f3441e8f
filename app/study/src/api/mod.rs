//! The request and response bodies that the pages and the server exchange. `docs/api.md` lists
//! their routes.
//!
//! This module depends on the rest of the crate, and nothing in the crate depends on it.

pub mod participant;
pub mod problem;
pub mod research;
