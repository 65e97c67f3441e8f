//! A model card: what a model rests on and how well it did on people that it had not seen.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::format::Format;
use crate::menu::{Input, Organisation};
use crate::recording::Group;

/// The card's tag stands for its whole model folder.
pub const FORMAT: Format = Format { kind: "model", version: 1 };

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub format: String,
    pub method: String,
    pub sources: Vec<Source>,
    /// How the scores were measured.
    pub scoring: String,
    pub scores: Vec<Score>,
    /// The kinds of menu on which people's times are in the training data.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<MenuKind>,
    /// For an attention model, each set of groups that a person's screen showed together.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub layouts: BTreeSet<BTreeSet<Group>>,
    /// What the model gave for a known input when it was trained. A browser that gets anything else computes wrongly.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub probe: Vec<f32>,
    /// For a menu model, how far held-out people's times lay from its predictions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spread: Option<Spread>,
    /// A digest of each training sequence's times, by which an evaluation knows data that the model has seen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seen: Vec<u32>,
    /// Limits and credits.
    pub notes: Vec<String>,
}

/// One body of training data. It names no participant.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub people: usize,
    /// Such as "1927 selections".
    pub amount: String,
    pub simulated: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub source: String,
    pub measure: String,
    pub people: usize,
    pub model: f64,
    pub baselines: Vec<(String, f64)>,
}

/// The 5th and 95th percentiles of observed over predicted time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// For one selection by one person.
    pub selection: [f32; 2],
    /// For the mean over people of one position in one block.
    pub mean: [f32; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MenuKind {
    pub organisation: Organisation,
    pub input: Input,
    pub length: usize,
}

impl std::fmt::Display for MenuKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} menus of {} by {}", self.organisation, self.length, self.input)
    }
}

impl Card {
    /// Whether people's gaze on a screen with all of `groups` is in an attention model.
    pub fn has_seen_together(&self, groups: &BTreeSet<Group>) -> bool {
        self.layouts.iter().any(|layout| layout.is_superset(groups))
    }

    /// A sentence about those of `kinds` on which the model has seen nobody's times.
    pub fn caution(&self, kinds: impl IntoIterator<Item = MenuKind>) -> Option<String> {
        const NAMED: usize = 4;
        let list = |kinds: Vec<&MenuKind>| {
            let named: Vec<String> = kinds.iter().take(NAMED).map(ToString::to_string).collect();
            named.join(", ") + if kinds.len() > NAMED { " and others" } else { "" }
        };
        let outside: BTreeSet<MenuKind> = kinds.into_iter().filter(|kind| !self.evidence.contains(kind)).collect();
        let seen = match self.evidence.as_slice() {
            _ if outside.is_empty() => return None,
            [] => "no times from people".into(),
            evidence => format!("people's times only for {}", list(evidence.iter().collect())),
        };
        Some(format!("Times for {} are an extrapolation. The model has {seen}.", list(outside.iter().collect())))
    }
}
