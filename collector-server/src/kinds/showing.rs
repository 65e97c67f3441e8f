//! What a kind needs in order to show its own findings.

use maud::Markup;

use super::picture::predictions::PredictionCache;

/// Where findings will be shown.
#[derive(Clone, Copy)]
pub enum Showing<'a> {
    /// The answer must come at once, and the browser fetches pictures with `picture_query`.
    Dashboard {
        predictions: &'a PredictionCache,
        picture_query: &'a str,
    },
    /// The file must hold everything.
    Report,
}

/// A kind's own part of the results.
#[derive(Default)]
pub struct OwnSection {
    pub html: Markup,
    /// How many predictions are still missing from it.
    pub pending: usize,
}
