//! The list of studies, and each study's overview, links and file.

pub mod draft;
pub mod file;
pub mod links;
pub mod list;
pub mod overview;
pub mod template;
