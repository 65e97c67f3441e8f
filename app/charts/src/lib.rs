//! Line charts, drawn with plotters. The studio draws them on a canvas, and a report as SVG.

mod draw;
mod line;
pub mod study;

pub use self::draw::draw;
pub use self::line::Line;
