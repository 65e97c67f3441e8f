//! The facts about a kind of study that shared code asks for, so that it never names a kind.

use tapsight_data::model::Model;

use crate::phrases::Section;

#[derive(Debug, Clone, Copy)]
pub struct Profile {
    /// How a message refers to such a study, as in "a menu study".
    pub in_a_sentence: &'static str,
    /// What a condition shows, as in "menu". It also names that column in the exported tables.
    pub stimulus: &'static str,
    /// What a person is asked for in one trial or task, as in "item". None if the kind's own
    /// findings go into each task.
    pub item: Option<&'static str>,
    /// Whether the kind's defaults make a whole study, which a new store then begins with.
    pub has_preset: bool,
    /// Whether a trial or task can go wrong, so that there are errors to count.
    pub has_errors: bool,
    /// Says which trials or tasks count and how they are timed, for a report's method paragraph.
    pub timing: &'static str,
    /// The phrases that this kind's page needs, besides those of every page.
    pub phrases: Section,
    /// The model that predicts such a study's results, and that can be trained on them.
    pub model: Model,
    /// Whether a person whose phone is on its side is asked to turn it upright.
    pub needs_upright_phone: bool,
    /// Whether people type, so that the consent page must say what happens to their text.
    pub records_typing: bool,
    /// Whether an eye tracker's file can be attached to such a study's sessions.
    pub takes_gaze: bool,
    /// The stored `type` of each event that only this kind logs.
    pub event_types: &'static [&'static str],
    /// Those of its event types that its rules need in order to tell how far a session has come.
    pub progress_event_types: &'static [&'static str],
}
