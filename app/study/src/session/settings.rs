//! The settings that every kind of study has. `docs/study-file.md` describes each key.

use serde::{Deserialize, Serialize};
use tapsight_data::named_enum;

use super::recruiter::Recruiter;

named_enum! {
    /// Whether a person does one condition or all of them.
    pub enum Design { Between = "between", Within = "within" }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub id: String,
    pub text: String,
    /// The answers to choose from. If there are none, the person types an answer.
    #[serde(default)]
    pub choices: Vec<String>,
    #[serde(default)]
    pub required: bool,
}

impl Question {
    /// An optional question with choices.
    pub(crate) fn new(id: &str, text: &str, choices: &[&str]) -> Self {
        let choices = choices.iter().map(|&choice| choice.into()).collect();
        Self {
            id: id.into(),
            text: text.into(),
            choices,
            required: false,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SharedSettings {
    pub title: String,
    pub consent: String,
    pub instructions: String,
    pub questions: Vec<Question>,
    pub final_questions: Vec<Question>,
    /// How many people should finish in each condition.
    pub target: Option<u32>,
    /// How long an unfinished session keeps its place after the server last heard from it.
    pub slot_minutes: f64,
    /// The screen sizes that are admitted. An empty list admits any size.
    pub screens: Vec<[f32; 2]>,
    pub recruiter: Recruiter,
    pub design: Design,
}

impl Default for SharedSettings {
    fn default() -> Self {
        Self {
            title: String::new(),
            consent: String::new(),
            instructions: String::new(),
            questions: Vec::new(),
            final_questions: Vec::new(),
            target: None,
            slot_minutes: 30.0,
            screens: Vec::new(),
            recruiter: Recruiter::default(),
            design: Design::Between,
        }
    }
}

/// Returns the keys that a struct of settings has when it is serialized.
pub(crate) fn keys_of(settings: &impl Serialize) -> Vec<String> {
    match serde_json::to_value(settings) {
        Ok(serde_json::Value::Object(object)) => object.into_iter().map(|(key, _)| key).collect(),
        _ => Vec::new(),
    }
}
