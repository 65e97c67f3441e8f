//! What one session shows, step by step. The session stores its plan, so that a later change to a
//! planner cannot rewrite old data. This is a stored format.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::asking::{AskedAfter, PlannedQuestion};
use super::device::Needs;
use super::json;
use super::question;
use super::settings::SharedSettings;
use crate::kinds::editing::plan::EditingStep;
use crate::kinds::menu::plan::MenuStep;
use crate::kinds::picture::plan::PictureStep;
use crate::kinds::{Kind, KindPlan};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Plan {
    #[serde(flatten)]
    pub own: KindPlan,
    /// What a device needs in order to run or resume this session.
    pub needs: Needs,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Step {
    Shared(SharedStep),
    Menu(MenuStep),
    Editing(EditingStep),
    Picture(PictureStep),
}

/// The steps that any kind of study may have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SharedStep {
    Questions(Vec<PlannedQuestion>),
    /// Questions about the condition that has just ended.
    ConditionQuestions(AskedAfter, Vec<PlannedQuestion>),
    /// Instructions in plain text.
    Instructions(String),
    /// Instructions in HTML, which the server made from Markdown.
    FormattedInstructions(String),
    /// A pause. Its Continue button is enabled after `seconds`.
    Break {
        title: String,
        text: String,
        seconds: u32,
    },
}

impl Step {
    pub(crate) fn pause(title: impl Into<String>, text: impl Into<String>, seconds: u32) -> Self {
        Self::Shared(SharedStep::Break {
            title: title.into(),
            text: text.into(),
            seconds,
        })
    }

    /// The step that follows a condition, if the study asks anything then. `order` is the condition's
    /// place in the person's run, from 1.
    pub(crate) fn after_condition(
        study: &SharedSettings,
        stimulus: &str,
        order: usize,
    ) -> Option<Self> {
        let questions = question::planned(&study.condition_questions, study.phrases());
        let after = AskedAfter {
            stimulus: stimulus.into(),
            order,
        };
        (!questions.is_empty()).then_some(Self::Shared(SharedStep::ConditionQuestions(
            after, questions,
        )))
    }

    /// The questions that the step asks, if any.
    pub fn questions(&self) -> &[PlannedQuestion] {
        match self {
            Self::Shared(
                SharedStep::Questions(questions) | SharedStep::ConditionQuestions(_, questions),
            ) => questions,
            _ => &[],
        }
    }
}

/// Reads the JSON of a plan's parts that only one kind has: its own keys, and each of its steps.
pub struct OwnReader {
    plan: fn(&str) -> serde_json::Result<KindPlan>,
    step: fn(&str) -> serde_json::Result<Step>,
}

impl OwnReader {
    /// A page that calls this with one fixed kind leaves out the code for reading the others.
    #[inline(always)]
    pub const fn of(kind: Kind) -> Self {
        match kind {
            Kind::Menu => Self {
                plan: |json| serde_json::from_str(json).map(KindPlan::Menu),
                step: |json| serde_json::from_str(json).map(Step::Menu),
            },
            Kind::Editing => Self {
                plan: |json| serde_json::from_str(json).map(KindPlan::Editing),
                step: |json| serde_json::from_str(json).map(Step::Editing),
            },
            Kind::Picture => Self {
                plan: |json| serde_json::from_str(json).map(KindPlan::Picture),
                step: |json| serde_json::from_str(json).map(Step::Picture),
            },
        }
    }
}

impl Plan {
    pub fn kind(&self) -> Kind {
        self.own.kind()
    }

    /// Removes the right answers, so that a script in the browser cannot read them.
    pub fn hide_expected_answers(&mut self) {
        for step in &mut self.steps {
            match step {
                Step::Shared(
                    SharedStep::Questions(questions) | SharedStep::ConditionQuestions(_, questions),
                ) => {
                    questions
                        .iter_mut()
                        .for_each(|question| question.expect = None);
                }
                Step::Picture(PictureStep::Picture(task)) => task.areas.clear(),
                Step::Shared(_) | Step::Menu(_) | Step::Editing(_) => {}
            }
        }
    }

    /// `reader_for` is usually [`OwnReader::of`].
    pub fn from_json(json: &str, reader_for: fn(Kind) -> OwnReader) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct SharedKeys {
            kind: Kind,
            needs: Needs,
            steps: Vec<Box<RawValue>>,
        }
        let shared: SharedKeys = serde_json::from_str(json)?;
        let reader = reader_for(shared.kind);
        let own = (reader.plan)(json)?;
        let mut steps = Vec::new();
        for step in &shared.steps {
            let as_shared = |_| serde_json::from_str(step.get()).map(Step::Shared);
            steps.push((reader.step)(step.get()).or_else(as_shared)?);
        }
        Ok(Self {
            own,
            needs: shared.needs,
            steps,
        })
    }
}

impl<'de> Deserialize<'de> for Plan {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::read_whole(deserializer, |json| Self::from_json(json, OwnReader::of))
    }
}
