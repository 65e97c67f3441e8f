//! The picture study: a person clicks once in a picture of a design, or sees it for a set time.

pub mod areas;
mod check;
pub mod comparisons;
pub mod event;
pub mod findings;
pub mod machine;
pub(super) mod pace;
pub mod plan;
mod planner;
pub mod replay;
pub mod results;
pub mod rows;
pub mod settings;
pub mod sighting;
pub(crate) mod simulate;
mod steps;
pub(super) mod table;
#[cfg(test)]
mod tests;
pub(super) mod texts;

use tapsight_data::model::Model;

use self::event::PictureEvent;
use super::profile::Profile;
use crate::phrases::Section;

pub const PROFILE: Profile = Profile {
    in_a_sentence: "a picture study",
    stimulus: "picture",
    item: None,
    has_errors: false,
    has_preset: false,
    timing: "A picture was loaded before Start, and times ran from its first frame. Tasks with an interruption, a rotation, an unclean touch, an exposure that was off, or a click after more than 60 s do not count. A person's time in a condition is the mean of their clicks that hit a target, or of all their clicks where there was none. Shares of people have Wilson's 95% intervals, and their differences have Newcombe's.",
    phrases: Section::PicturePage,
    model: Model::Picture,
    needs_upright_phone: false,
    records_typing: false,
    takes_gaze: true,
    event_types: PictureEvent::TYPES,
    progress_event_types: &["picture_started"],
};
