//! What one session shows, step by step. The session stores its plan, so that a later change to a
//! planner cannot rewrite old data. This is a stored format.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::device::Needs;
use super::json;
use super::settings::Question;
use crate::kinds::editing::plan::EditingStep;
use crate::kinds::menu::plan::MenuStep;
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
}

/// The steps that any kind of study may have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SharedStep {
    Questions(Vec<Question>),
    Instructions(String),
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

    fn from_json(kind: Kind, json: &str) -> serde_json::Result<Self> {
        let own = match kind {
            Kind::Menu => serde_json::from_str(json).map(Self::Menu),
            Kind::Editing => serde_json::from_str(json).map(Self::Editing),
        };
        own.or_else(|_| serde_json::from_str(json).map(Self::Shared))
    }
}

impl Plan {
    pub fn kind(&self) -> Kind {
        self.own.kind()
    }

    fn from_json(json: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct SharedKeys {
            kind: Kind,
            needs: Needs,
            steps: Vec<Box<RawValue>>,
        }
        let shared: SharedKeys = serde_json::from_str(json)?;
        let own = match shared.kind {
            Kind::Menu => KindPlan::Menu(serde_json::from_str(json)?),
            Kind::Editing => KindPlan::Editing(serde_json::from_str(json)?),
        };
        let mut steps = Vec::new();
        for step in &shared.steps {
            steps.push(Step::from_json(shared.kind, step.get())?);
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
        json::read_whole(deserializer, Self::from_json)
    }
}
