//! What a study's findings need to know of one person's task.

use tapsight_data::tracks::Fixation;

use super::rows::Click;

/// One usable task.
#[derive(Debug, Clone)]
pub struct Sighting {
    pub condition: Box<str>,
    /// The task's number within its condition, from 1.
    pub number: usize,
    pub click: Option<Click>,
    /// The fixations that lie on the picture, in the file's own pixels. Their times count from its
    /// first frame.
    pub looks: Vec<Fixation>,
}
