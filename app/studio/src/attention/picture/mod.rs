//! The designer's own screenshot: opening it, predicting it, marking areas on it and exporting it.

mod areas;
pub mod controls;
pub mod export;
mod glance;
pub mod open;
pub mod shares;
pub mod stage;
mod surface;
