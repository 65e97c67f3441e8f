//! What a plan holds for an editing study. This is a stored format.

use serde::{Deserialize, Serialize};
use tapsight_synthesis::layout::{Layout, Theme};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// The task's number, counted from 1 across all rounds.
    pub number: usize,
    pub round: usize,
    /// The layout's place in the study's pool, from 1.
    pub layout_number: usize,
    pub layout: Layout,
    pub theme: Theme,
    /// The name of the fixed editor, if the task has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub editor: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EditingStep {
    /// What to write in the task that follows.
    Hint(String),
    Task(Task),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct EditingPlan {
    pub full_screen: bool,
    pub keep_text: bool,
}
