//! A model card, which says what a model was trained on and how well it did on people that it had
//! not seen.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::attention::Mode;
use crate::format::Format;
use crate::group::Group;
use crate::menu::MenuKind;
use crate::picture::viewing::{Device, Page};
use crate::recording::Recording;

/// The card's format tag, which is also the version of the whole model folder.
pub const FORMAT: Format = Format {
    kind: "model",
    version: 1,
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub format: String,
    pub method: String,
    pub sources: Vec<Source>,
    /// How the scores were measured.
    pub scoring: String,
    pub scores: Vec<Score>,
    /// The kinds of menu for which the training data has real people's times.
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
    /// The model's output for a known input, recorded when it was trained. If a device gets another
    /// output, either the files are damaged or the device computes wrongly.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub probe: Vec<f32>,
    /// For a menu model, how far held-out people's times lay from its predictions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spread: Option<Spread>,
    /// For a picture model, how far people's share of an area lay from its prediction.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share_error: Option<ShareError>,
    /// A hash of the times in each sequence or recording that the model was trained on. An
    /// evaluation uses these to recognise data that the model has already seen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seen: Vec<u32>,
    /// Sentences that state the model's limits and credit its data.
    pub notes: Vec<String>,
}

/// One body of training data. It names no participant.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub people: usize,
    /// How much data there is, such as "1927 selections".
    pub amount: String,
    pub simulated: bool,
}

/// The model's score by one measure on one source of data.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub source: String,
    pub measure: String,
    pub people: usize,
    pub model: f64,
    /// The name and score of each predictor that the model is compared with.
    pub baselines: Vec<(String, f64)>,
}

/// The 5th and 95th percentiles of the ratio of observed to predicted time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// For one selection by one person.
    pub selection: [f32; 2],
    /// For the mean over people of one position in one block.
    pub mean: [f32; 2],
}

/// The error in an area's share of attention, on pictures that the model had not seen. It is
/// measured on the scale of [`stretched`], where it is about the same for small and large areas. Nine
/// in ten errors are smaller than this.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ShareError(pub f32);

/// A share on a scale that is stretched near 0 and near 1, where errors cannot be as large.
fn stretched(share: f32) -> f32 {
    share.cbrt() - (1.0 - share).cbrt()
}

/// The inverse of [`stretched`], by bisection.
fn unstretched(value: f32) -> f32 {
    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..24 {
        let middle = (low + high) / 2.0;
        if stretched(middle) < value {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

impl ShareError {
    /// The range in which people's share is likely to lie, if the model predicts `share`.
    pub fn range(self, share: f32) -> [f32; 2] {
        [-self.0, self.0].map(|error| unstretched(stretched(share) + error))
    }

    /// How far apart two shares are, on the scale of this error.
    pub fn distance(a: f32, b: f32) -> f32 {
        (stretched(a) - stretched(b)).abs()
    }

    /// Whether two predicted shares differ by more than the error.
    pub fn tells_apart(self, a: f32, b: f32) -> bool {
        Self::distance(a, b) > self.0
    }
}

/// The facts about a recording that decide whether an attention model was trained on anything like
/// it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Situation {
    pub groups: BTreeSet<Group>,
    pub is_phone: bool,
    pub has_both_inputs: bool,
}

impl Situation {
    /// A screen narrower than this counts as a phone's. We chose the limit so that no desktop
    /// window in the shipped models' data comes near it.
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

/// The warning that a model has no gaze data from the `unseen` circumstances, if there are any.
fn extrapolation<'a>(unseen: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let unseen = Vec::from_iter(unseen).join(", or ");
    (!unseen.is_empty())
        .then(|| format!("This is an extrapolation: the model has seen nobody's gaze {unseen}."))
}

impl Card {
    /// Returns a warning if the model's training data does not cover all of `cases`.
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
    /// Returns a warning that names whatever about a picture the picture model has no gaze data
    /// for.
    pub fn picture_caution(&self, device: Device, page: Page) -> Option<String> {
        let unseen = [
            (device == Device::Phone && !self.has_phones).then_some("on a phone's screen"),
            (device == Device::Tablet).then_some("on a tablet"),
            page.is_long().then_some("below a page's first screen"),
        ];
        extrapolation(unseen.into_iter().flatten())
    }

    /// Returns a warning that names whatever in `situations` the attention model has no real gaze
    /// data for.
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
        extrapolation(unseen)
    }

    /// Returns a warning that names those of `kinds` for which the menu model has no real people's
    /// times.
    pub fn caution(&self, kinds: impl IntoIterator<Item = MenuKind>) -> Option<String> {
        const MAX_NAMED: usize = 4;
        let list = |kinds: Vec<&MenuKind>| {
            let named: Vec<String> = kinds
                .iter()
                .take(MAX_NAMED)
                .map(ToString::to_string)
                .collect();
            named.join(", ")
                + if kinds.len() > MAX_NAMED {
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
