//! Dispatches to each kind's own findings.

use serde::Serialize;

use super::Kind;
use super::menu::findings::{self as menu, TreeFindings};
use super::picture::comparisons::{self, PictureFindings};
use crate::findings::sample::Sample;

/// The part of a study's findings that only one kind of study has.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum KindFindings {
    Nothing {},
    TreeTest(TreeFindings),
    Picture(PictureFindings),
}

impl KindFindings {
    pub(crate) fn of(sample: &Sample) -> Self {
        match sample.definition().kind() {
            Kind::Menu => menu::of(sample).map_or(Self::Nothing {}, Self::TreeTest),
            Kind::Editing => Self::Nothing {},
            Kind::Picture => Self::Picture(comparisons::of(sample)),
        }
    }
}
