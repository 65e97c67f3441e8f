//! The list of studies, and each study's overview, links and file.

pub mod attachments;
pub mod draft;
pub mod file;
pub mod form;
pub mod links;
pub mod list;
mod opening;
pub mod overview;
pub mod preview;
pub mod preview_screen;
mod source;
pub mod template;
