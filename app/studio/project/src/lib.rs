//! A designer's work in the studio, with its file, its links and undo. This crate uses no DOM,
//! clock, network or database.

pub mod history;
pub mod menu;
pub mod open;
mod pair;
pub mod picture;
pub mod picture_study;
mod project;
pub mod screen;
mod study;

pub use self::pair::{Pair, Side};
pub use self::project::{DesignKind, FORMAT, Project};
