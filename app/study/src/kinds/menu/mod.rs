//! The menu study of Li et al. 2018: a person finds a named item in a menu, many times over.
//! A tree test asks for items in the researcher's own words.

mod check;
pub mod curves;
pub mod event;
pub mod findings;
pub mod finds;
mod flags;
pub mod machine;
pub mod pace;
pub mod plan;
mod planner;
mod procedure;
pub mod replay;
pub mod results;
mod scripted;
mod selections;
pub mod settings;
pub(crate) mod simulate;
mod sources;
mod steps;
pub(super) mod table;

use tapsight_data::model::Model;
use tapsight_data::named_enum;

use self::event::MenuEvent;
use super::profile::Profile;
use crate::phrases::Section;

#[cfg(test)]
mod tests;
pub(super) mod texts;
pub mod trial_row;
mod trials;
mod visits;

pub const PROFILE: Profile = Profile {
    in_a_sentence: "a menu study",
    stimulus: "menu",
    item: Some("item"),
    has_preset: true,
    has_errors: true,
    timing: "A selection was timed from the menu's first frame to the release on an item. Practice does not count, and nor do trials with an interruption, a rotation, zooming or an unclean touch. A person's time in a condition is the mean of their correct, usable trials, and their error rate is the share of their usable trials that were wrong.",
    phrases: Section::MenuPage,
    model: Model::Menu,
    needs_upright_phone: true,
    records_typing: false,
    takes_gaze: false,
    event_types: MenuEvent::TYPES,
    progress_event_types: MenuEvent::PROGRESS_TYPES,
};

named_enum! {
    /// The figures of a menu study.
    pub enum MenuMeasure {
        /// The selection time in milliseconds, by block (Li et al., Figure 5).
        TimeByBlock = "time-by-block",
        /// The selection time in milliseconds, by the target's position.
        TimeByPosition = "time-by-position",
        /// The percentage of wrong selections, by block.
        Errors = "errors",
    }
}
