//! Pictures of screens: their files, how they are viewed, and where people looked in them.

pub mod element;
pub mod file;
pub mod looks;
pub mod viewing;

use crate::named_enum;

named_enum! {
    /// The methods that predict attention from a picture alone.
    pub enum PictureMethod {
        /// Our own network.
        Pixels = "pixels",
        /// Graph-based visual saliency (Harel, Koch and Perona 2006).
        Gbvs = "gbvs",
        /// Saliency from region covariances (Erdem and Erdem 2013).
        Covsal = "covsal",
    }
}

/// The name of the only mode that a picture has: a newcomer's first five seconds.
pub const GLANCE: &str = "glance";

/// A width and a height in whole pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}
