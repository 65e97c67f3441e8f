//! A question as a study file defines it. `docs/study-file.md` describes each key.

use serde::{Deserialize, Serialize};
use tapsight_data::{labels, named_enum};

use super::asking::{PlannedQuestion, write_number};
use crate::phrases::{Phrase, Phrases};

named_enum! {
    /// The ready-made questionnaires.
    pub enum Preset {
        /// The Task Load Index without its weighting (Hart 2006), whose score is the mean of six scales.
        NasaTlx = "nasa-tlx",
        /// The Single Ease Question (Sauro and Dumas 2009).
        Ease = "ease",
    }
}

/// The answer that passes an attention check.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a text, a number or a list of choices")]
pub enum Expected {
    Text(String),
    Number(f64),
    Choices(Vec<String>),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Question {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preset: Option<Preset>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// The answers to choose from.
    pub choices: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub multiple: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<[i32; 2]>,
    /// The distance between a scale's points, which is 1 unless it is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends: Option<[String; 2]>,
    pub required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<Expected>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
}

impl Question {
    /// An optional question with choices.
    pub(crate) fn new(id: &str, text: &str, choices: &[&str]) -> Self {
        Self {
            id: id.into(),
            text: text.into(),
            choices: choices.iter().map(|&choice| choice.into()).collect(),
            ..Self::default()
        }
    }

    /// What a person is asked: this question, or those of its preset.
    pub fn planned(&self, phrases: Phrases) -> Vec<PlannedQuestion> {
        let questions = match self.preset {
            Some(preset) => preset.questions(&self.id, phrases),
            None => vec![self.clone()],
        };
        questions.into_iter().map(Self::into_planned).collect()
    }

    fn into_planned(self) -> PlannedQuestion {
        let choices = match self.scale {
            Some([lowest, highest]) => {
                let points = (lowest..=highest).step_by(self.step.unwrap_or(1) as usize);
                points.map(|point| point.to_string()).collect()
            }
            None => self.choices.clone(),
        };
        let expect = self.expected_values().map(|mut values| {
            if self.multiple {
                values.sort_by_key(|value| choices.iter().position(|choice| choice == value));
                labels::join(values)
            } else {
                values.concat()
            }
        });
        PlannedQuestion {
            // Someone who skips a question that says "optional" has not failed to pay attention.
            required: self.required || expect.is_some(),
            id: self.id,
            text: self.text,
            choices,
            multiple: self.multiple,
            ends: self.scale.map(|_| self.ends.unwrap_or_default()),
            number: self.number,
            expect,
            score: self.score,
        }
    }

    /// The expected answer as text, or each choice that it must have.
    pub(super) fn expected_values(&self) -> Option<Vec<String>> {
        Some(match self.expect.clone()? {
            Expected::Text(text) if self.number.is_some() => {
                vec![text.trim().parse().map_or(text, write_number)]
            }
            Expected::Text(text) => vec![text],
            Expected::Number(number) => vec![write_number(number)],
            Expected::Choices(choices) => choices,
        })
    }
}

impl Preset {
    /// `id` is the name of the preset's score, or empty for the usual name.
    fn questions(self, id: &str, phrases: Phrases) -> Vec<Question> {
        let id_or = |usual: &str| if id.is_empty() { usual } else { id }.to_string();
        let rating = |id, text, scale, ends: [Phrase; 2]| Question {
            id,
            text: phrases.text(text),
            scale: Some(scale),
            ends: Some(ends.map(|end| phrases.text(end))),
            required: true,
            ..Question::default()
        };
        match self {
            Self::Ease => {
                let ends = [Phrase::EaseVeryDifficult, Phrase::EaseVeryEasy];
                vec![rating(id_or("ease"), Phrase::EaseQuestion, [1, 7], ends)]
            }
            Self::NasaTlx => {
                let score = id_or("tlx");
                let low_to_high = [Phrase::TlxVeryLow, Phrase::TlxVeryHigh];
                let parts = [
                    ("mental", Phrase::TlxMental, low_to_high),
                    ("physical", Phrase::TlxPhysical, low_to_high),
                    ("temporal", Phrase::TlxTemporal, low_to_high),
                    (
                        "performance",
                        Phrase::TlxPerformance,
                        [Phrase::TlxPerfect, Phrase::TlxFailure],
                    ),
                    ("effort", Phrase::TlxEffort, low_to_high),
                    ("frustration", Phrase::TlxFrustration, low_to_high),
                ];
                let question = |(name, text, ends)| Question {
                    step: Some(5),
                    score: Some(score.clone()),
                    ..rating(format!("{score}_{name}"), text, [0, 100], ends)
                };
                parts.into_iter().map(question).collect()
            }
        }
    }
}

/// Plans a list of questions.
pub fn planned(questions: &[Question], phrases: Phrases) -> Vec<PlannedQuestion> {
    questions
        .iter()
        .flat_map(|question| question.planned(phrases))
        .collect()
}
