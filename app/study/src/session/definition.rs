//! A study's definition: its name, the settings that every study has, and the settings of its kind.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use serde::{Deserialize, Deserializer, Serialize};

use super::device::Needs;
use super::json;
use super::plan::{Plan, SharedStep, Step};
use super::recruiter::Recruiter;
use super::settings::{Design, Question, SharedSettings};
use crate::kinds::Kind;
use crate::kinds::settings::KindSettings;

/// A definition is stored with every default filled in, so that a later release's defaults cannot
/// change an existing study.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Definition {
    pub name: String,
    #[serde(flatten)]
    pub shared: SharedSettings,
    #[serde(flatten)]
    pub own: KindSettings,
}

impl Definition {
    /// A kind's default study, named after the kind.
    pub fn preset(kind: Kind) -> Self {
        let (shared, own) = KindSettings::preset(kind);
        Self {
            name: kind.to_string(),
            shared,
            own,
        }
    }

    pub fn kind(&self) -> Kind {
        self.own.kind()
    }

    /// The names of the conditions among which people are divided.
    pub fn conditions(&self) -> Vec<String> {
        let names = self.own.get().stimulus_names();
        if self.shared.design == Design::Between && !names.is_empty() {
            names
        } else {
            vec!["all".into()]
        }
    }

    /// What a device needs in order to show every condition. If a device had to fit only some
    /// conditions, a person's condition would depend on their device.
    pub fn needs(&self) -> Needs {
        Needs {
            screens: self.shared.screens.clone(),
            ..self.own.get().needs()
        }
    }

    /// Plans one person's session. `condition` is one of [`Self::conditions`].
    pub fn plan(&self, condition: &str, seed: u64) -> Plan {
        let shared = &self.shared;
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (own, own_steps) = self.own.get().plan(shared.design, condition, &mut rng);
        let ask = |questions: &[Question]| {
            (!questions.is_empty()).then(|| Step::Shared(SharedStep::Questions(questions.to_vec())))
        };

        let mut steps = Vec::new();
        steps.extend(ask(&shared.questions));
        steps.push(Step::Shared(SharedStep::Instructions(
            shared.instructions.clone(),
        )));
        steps.extend(own_steps);
        steps.extend(ask(&shared.final_questions));
        Plan {
            own,
            needs: self.needs(),
            steps,
        }
    }

    /// Returns a copy that is safe to publish, without the recruiter's codes and return addresses.
    pub fn without_secrets(&self) -> Self {
        let mut public = self.clone();
        public.shared.recruiter = Recruiter {
            service: self.shared.recruiter.service,
            ..Recruiter::default()
        };
        public
    }

    fn from_json(json: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            name: String,
            kind: Kind,
        }
        let Head { name, kind } = serde_json::from_str(json)?;
        Ok(Self {
            name,
            shared: serde_json::from_str(json)?,
            own: KindSettings::read(kind, &mut serde_json::Deserializer::from_str(json))?,
        })
    }
}

impl<'de> Deserialize<'de> for Definition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::read_whole(deserializer, Self::from_json)
    }
}
