//! The settings that every kind of study has. `docs/study-file.md` describes each key.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tapsight_data::named_enum;

use super::order::Order;
use super::question::Question;
use super::recruiter::Recruiter;
use crate::phrases::Phrases;

named_enum! {
    /// Whether a person does one condition or all of them.
    pub enum Design { Between = "between", Within = "within" }
}

named_enum! {
    /// How the consent text and the instructions are read.
    pub enum TextFormat { Plain = "plain", Markdown = "markdown" }
}

/// The values in `Default` are those of a stored study that lacks a key. A study file has its own
/// defaults for the texts, the questions, `text_format` and `order`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SharedSettings {
    /// A language tag, such as `de` or `de-AT`.
    pub language: String,
    pub title: String,
    pub consent: String,
    pub instructions: String,
    pub text_format: TextFormat,
    pub questions: Vec<Question>,
    pub condition_questions: Vec<Question>,
    pub final_questions: Vec<Question>,
    /// How many people should finish in each condition.
    pub target: Option<u32>,
    /// How long an unfinished session keeps its place after the server last heard from it.
    pub slot_minutes: f64,
    /// The screen sizes that are admitted. An empty list admits any size.
    pub screens: Vec<[f32; 2]>,
    pub recruiter: Recruiter,
    pub design: Design,
    pub order: Order,
    /// Phrases that replace the language's own, by key.
    pub texts: BTreeMap<String, String>,
}

impl Default for SharedSettings {
    fn default() -> Self {
        Self {
            language: "en".into(),
            title: String::new(),
            consent: String::new(),
            instructions: String::new(),
            questions: Vec::new(),
            text_format: TextFormat::Plain,
            condition_questions: Vec::new(),
            final_questions: Vec::new(),
            target: None,
            slot_minutes: 30.0,
            screens: Vec::new(),
            recruiter: Recruiter::default(),
            design: Design::Between,
            order: Order::Random,
            texts: BTreeMap::new(),
        }
    }
}

impl SharedSettings {
    pub fn phrases(&self) -> Phrases<'_> {
        Phrases::new(&self.language, &self.texts)
    }

    /// Each list of questions with its key, in the order in which they are asked.
    pub fn question_lists(&self) -> [(&'static str, &[Question]); 3] {
        [
            ("questions", &self.questions),
            ("condition_questions", &self.condition_questions),
            ("final_questions", &self.final_questions),
        ]
    }
}

/// Returns the keys that a struct of settings has when it is serialized.
pub(crate) fn keys_of(settings: &impl Serialize) -> Vec<String> {
    match serde_json::to_value(settings) {
        Ok(serde_json::Value::Object(object)) => object.into_iter().map(|(key, _)| key).collect(),
        _ => Vec::new(),
    }
}
