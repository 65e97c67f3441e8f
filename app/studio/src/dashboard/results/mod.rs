//! A study's figures and downloads.

pub mod downloads;
pub mod figures;
pub mod series;
pub mod timeline;
