//! A study's definition: its name, the settings that every study has, and the settings of its kind.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Deserializer, Serialize};

use super::device::Needs;
use super::order::{ONLY_CONDITION, Order, balanced_square};
use super::plan::{Plan, SharedStep, Step};
use super::question::{self, Question};
use super::recruiter::Recruiter;
use super::settings::{Design, SharedSettings, TextFormat};
use super::{json, markdown};
use crate::kinds::Kind;
use crate::kinds::settings::KindSettings;
use crate::phrases::Phrases;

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
        Self::preset_in(kind, Phrases::of_language("en"))
    }

    /// A kind's default study, with its texts and questions taken from `phrases`.
    pub(super) fn preset_in(kind: Kind, phrases: Phrases) -> Self {
        let (shared, own) = KindSettings::preset(kind, phrases);
        Self {
            name: kind.to_string(),
            shared: SharedSettings {
                text_format: TextFormat::Markdown,
                ..shared
            },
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
            vec![ONLY_CONDITION.into()]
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

    /// The orders of stimuli among which people are divided: the rows of the study's Latin square.
    /// The list is empty if the study has no such square.
    pub fn square(&self) -> Vec<Vec<String>> {
        if self.shared.design != Design::Within || self.shared.order != Order::Latin {
            return Vec::new();
        }
        let names = self.own.get().stimulus_names();
        let named = |row: Vec<usize>| row.into_iter().map(|index| names[index].clone()).collect();
        balanced_square(names.len())
            .into_iter()
            .map(named)
            .collect()
    }

    /// Whether two revisions of a study both have a stimulus of this name, and show it alike.
    pub(crate) fn has_same_stimulus(&self, other: &Self, name: &str) -> bool {
        let own = self.own.get().stimulus(name, self.shared.phrases());
        own.is_some() && own == other.own.get().stimulus(name, other.shared.phrases())
    }

    /// Plans one person's session. `condition` is one of [`Self::conditions`]. If the study has a
    /// square, the seed picks the row.
    pub fn plan(&self, condition: &str, seed: u64) -> Plan {
        let mut stimuli = self.own.get().stimulus_names();
        let mut square = self.square();
        if !square.is_empty() {
            stimuli = square.swap_remove((seed % square.len() as u64) as usize);
        } else if self.shared.design == Design::Between {
            stimuli.retain(|name| name == condition);
        } else if self.shared.order == Order::Random {
            stimuli.shuffle(&mut ChaCha8Rng::seed_from_u64(!seed));
        }
        self.plan_in_order(&stimuli, seed)
    }

    /// Plans a session that shows these stimuli, in this order.
    pub fn plan_in_order(&self, stimuli: &[String], seed: u64) -> Plan {
        let shared = &self.shared;
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (own, own_steps) = self.own.get().plan(shared, stimuli, &mut rng);
        let ask = |questions: &[Question]| {
            let planned = question::planned(questions, shared.phrases());
            (!planned.is_empty()).then_some(Step::Shared(SharedStep::Questions(planned)))
        };
        let instructions = match self.formatted(&shared.instructions) {
            Some(html) => SharedStep::FormattedInstructions(html),
            None => SharedStep::Instructions(shared.instructions.clone()),
        };

        let mut steps = Vec::new();
        steps.extend(ask(&shared.questions));
        steps.push(Step::Shared(instructions));
        steps.extend(own_steps);
        steps.extend(ask(&shared.final_questions));
        Plan {
            own,
            needs: self.needs(),
            steps,
        }
    }

    /// One of the study's texts as HTML, or None if the study's texts are plain.
    pub(crate) fn formatted(&self, text: &str) -> Option<String> {
        (self.shared.text_format == TextFormat::Markdown).then(|| markdown::to_html(text))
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
