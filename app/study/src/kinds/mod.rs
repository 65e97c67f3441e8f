//! One folder for each kind of study, and the enums that choose among them.
//!
//! `docs/extending.md` has the recipe for adding a kind.

pub mod contract;
pub mod digest;
pub mod editing;
pub mod findings;
pub mod menu;
pub mod picture;
pub mod profile;
pub mod results;
pub mod rules;
pub mod settings;

use serde::{Deserialize, Serialize};
use tapsight_data::named_enum;
use tapsight_data::tracks::Fixation;

use self::editing::plan::{EditingPlan, Task};
use self::menu::plan::{MenuPlan, PlannedMenu};
use self::picture::plan::PicturePlan;
use self::profile::Profile;

named_enum! {
    pub enum Kind { Menu = "menu", Editing = "editing", Picture = "picture" }
}

impl Kind {
    pub fn profile(self) -> Profile {
        match self {
            Self::Menu => menu::PROFILE,
            Self::Editing => editing::PROFILE,
            Self::Picture => picture::PROFILE,
        }
    }

    /// The kinds of which a new store has one study each.
    pub fn with_presets() -> impl Iterator<Item = Self> {
        Self::ALL
            .into_iter()
            .filter(|kind| kind.profile().has_preset)
    }
}

/// The part of a plan that only one kind of study has.
#[derive(Debug, Clone, PartialEq)]
pub enum KindPlan {
    Menu(MenuPlan),
    Editing(EditingPlan),
    Picture(PicturePlan),
}

impl KindPlan {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Menu(_) => Kind::Menu,
            Self::Editing(_) => Kind::Editing,
            Self::Picture(_) => Kind::Picture,
        }
    }

    pub fn wants_full_screen(&self) -> bool {
        match self {
            Self::Menu(_) => false,
            Self::Editing(own) => own.full_screen,
            Self::Picture(own) => own.full_screen,
        }
    }
}

/// What was on the screen during one clip of a replay.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Scene {
    #[serde(rename = "trial")]
    Menu {
        menu: PlannedMenu,
        target: usize,
        task: Option<usize>,
    },
    #[serde(rename = "task")]
    Editing(Task),
    /// The fixations are in the viewport, and their times count from the picture's first frame.
    #[serde(rename = "picture")]
    Picture {
        task: picture::plan::Task,
        fixations: Vec<Fixation>,
    },
}

/// What a line in one of a study's figures shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Measure {
    Menu(menu::MenuMeasure),
    Editing(editing::EditingMeasure),
}

impl std::fmt::Display for Measure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// Serializes as one flat object, with `kind` followed by the keys of both structs.
///
/// In the released formats, a menu study and an editing study also have each other's keys, at their
/// defaults. A new kind has only its own keys, and passes `()` as `second`.
#[derive(Serialize)]
pub(crate) struct StoredKeys<A, B> {
    pub kind: Kind,
    #[serde(flatten)]
    pub first: A,
    #[serde(flatten)]
    pub second: B,
}

impl Serialize for KindPlan {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kind = self.kind();
        match self {
            Self::Menu(own) => StoredKeys {
                kind,
                first: own,
                second: EditingPlan::default(),
            }
            .serialize(serializer),
            Self::Editing(own) => StoredKeys {
                kind,
                first: MenuPlan::default(),
                second: own,
            }
            .serialize(serializer),
            Self::Picture(own) => StoredKeys {
                kind,
                first: own,
                second: (),
            }
            .serialize(serializer),
        }
    }
}
