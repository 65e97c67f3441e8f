//! The editing study of Xu et al. 2016: a person writes short texts in synthesized editors.

pub mod curves;
pub mod event;
mod flags;
pub(super) mod pace;
pub mod plan;
mod planner;
pub mod recorder;
pub mod recordings;
pub mod replay;
pub mod results;
pub mod settings;
pub(crate) mod simulate;
mod steps;
pub(super) mod table;
pub(super) mod texts;

use tapsight_data::attention::Method;
use tapsight_data::model::Model;
use tapsight_data::named_enum;

use self::event::EditingEvent;
use super::profile::Profile;
use crate::phrases::Section;

pub const PROFILE: Profile = Profile {
    in_a_sentence: "an editing study",
    stimulus: "editor",
    item: Some("application"),
    has_preset: true,
    has_errors: false,
    timing: "A task was timed from the editor's opening to the press on its main button. Tasks with an interruption, a reload, a long idle spell or nothing written do not count. A person's time in a condition is the mean of their other tasks.",
    phrases: Section::EditingPage,
    model: Model::Attention(Method::Mixture),
    needs_upright_phone: false,
    records_typing: true,
    takes_gaze: true,
    event_types: EditingEvent::TYPES,
    progress_event_types: &[],
};

/// The ID of the final question on how realistic the editors were.
pub const REALISM_QUESTION: &str = "realism";

named_enum! {
    /// The figures of an editing study.
    pub enum EditingMeasure {
        /// The percentage of tasks with the focus in a group, by tenth of the task (Xu et al.,
        /// Figure 7). Its prediction is the group's share of attention.
        Dwell = "dwell",
        /// The correlation of gaze with an input, horizontally and vertically (Xu et al., Table 1).
        Correlation = "correlation",
        /// How many milliseconds an input lags behind the gaze, horizontally and vertically.
        Lag = "lag",
        /// The percentage of people who gave each rating.
        Realism = "realism",
    }
}
