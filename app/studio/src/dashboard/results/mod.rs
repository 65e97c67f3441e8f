//! A study's findings, figures and downloads.

pub mod downloads;
pub mod figures;
pub mod findings;
pub mod series;
pub mod timeline;
