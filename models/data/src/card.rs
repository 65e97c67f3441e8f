//! A model card: what a model rests on and how well it did on people that it had not seen.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::attention::Mode;
use crate::format::Format;
use crate::group::Group;
use crate::menu::MenuKind;
use crate::recording::Recording;

/// The card's tag stands for its whole model folder.
pub const FORMAT: Format = Format {
    kind: "model",
    version: 1,
};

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
    /// For an attention model, whether any person's screen was as narrow as a phone's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_phones: bool,
    /// For an attention model, whether any person had a moving mouse and a caret together.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_both_inputs: bool,
    /// The CRC-32 of each of the model's other files, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub checksums: BTreeMap<String, u32>,
    /// What the model gave for a known input when it was trained. A browser that gets anything
    /// else computes wrongly.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub probe: Vec<f32>,
    /// For a menu model, how far held-out people's times lay from its predictions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spread: Option<Spread>,
    /// A digest of each training sequence's times, by which an evaluation knows data that the
    /// model has seen.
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

/// What an attention map is predicted for, as far as it decides whether people stand behind the
/// map.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Situation {
    pub groups: BTreeSet<Group>,
    pub is_phone: bool,
    pub has_both_inputs: bool,
}

impl Situation {
    /// Ours: no desktop window in the shipped models' data is nearly this narrow.
    const PHONE_PX: f32 = 700.0;

    pub fn of(recording: &Recording, mode: Mode) -> Self {
        let reads_input = mode != Mode::Layout;
        let shown = recording
            .regions
            .iter()
            .filter(|region| reads_input || region.shown_at(0.0));
        Self {
            groups: shown.map(|region| region.group).collect(),
            is_phone: recording.screen.width < Self::PHONE_PX,
            has_both_inputs: reads_input && recording.has_both_inputs(),
        }
    }
}

/// Something that a model was asked about. The card says whether people's data covers it.
#[derive(Debug, Clone, PartialEq)]
pub enum Case {
    Menu(MenuKind),
    Attention(Situation),
}

impl Card {
    /// A sentence about those of `cases` that the model has no evidence for.
    pub fn caution_for<'a>(&self, cases: impl IntoIterator<Item = &'a Case>) -> Option<String> {
        let mut menus = Vec::new();
        let mut situations = Vec::new();
        for case in cases {
            match case {
                Case::Menu(kind) => menus.push(*kind),
                Case::Attention(situation) => situations.push(situation),
            }
        }
        self.attention_caution(situations)
            .or_else(|| self.caution(menus))
    }
    /// A sentence about what in `situations` an attention model has seen nobody's gaze on.
    pub fn attention_caution<'a>(
        &self,
        situations: impl IntoIterator<Item = &'a Situation>,
    ) -> Option<String> {
        let mut unseen = BTreeSet::new();
        for situation in situations {
            if !self
                .layouts
                .iter()
                .any(|layout| layout.is_superset(&situation.groups))
            {
                unseen.insert("on a screen with these groups together");
            }
            if situation.is_phone && !self.has_phones {
                unseen.insert("on a phone's screen");
            }
            if situation.has_both_inputs && !self.has_both_inputs {
                unseen.insert("with a pointer and a caret together");
            }
        }
        let unseen = Vec::from_iter(unseen).join(", or ");
        (!unseen.is_empty()).then(|| {
            format!("This is an extrapolation: the model has seen nobody's gaze {unseen}.")
        })
    }

    /// A sentence about those of `kinds` on which the model has seen nobody's times.
    pub fn caution(&self, kinds: impl IntoIterator<Item = MenuKind>) -> Option<String> {
        const NAMED: usize = 4;
        let list = |kinds: Vec<&MenuKind>| {
            let named: Vec<String> = kinds.iter().take(NAMED).map(ToString::to_string).collect();
            named.join(", ")
                + if kinds.len() > NAMED {
                    " and others"
                } else {
                    ""
                }
        };
        let outside: BTreeSet<MenuKind> = kinds
            .into_iter()
            .filter(|kind| !self.evidence.contains(kind))
            .collect();
        let seen = match self.evidence.as_slice() {
            _ if outside.is_empty() => return None,
            [] => "no times from people".into(),
            evidence => format!(
                "people's times only for {}",
                list(evidence.iter().collect())
            ),
        };
        Some(format!(
            "Times for {} are an extrapolation. The model has {seen}.",
            list(outside.iter().collect())
        ))
    }
}
