//! The input to a method of training, and helpers that both methods use.

use std::collections::BTreeSet;

use tapsight_data::group::Group;
use tapsight_data::recording::Recording;
use tapsight_predict::ModelFiles;

use crate::Progress;

/// Everything that a method of training needs.
pub struct Job<'a> {
    pub recordings: &'a [&'a Recording],
    /// Whether a recording's person is left out of the fit that the card's scores come from.
    pub held_out: &'a (dyn Fn(&Recording) -> bool + Sync),
    /// The model to fine-tune, if any.
    pub start: Option<&'a ModelFiles>,
    pub seed: u64,
    pub progress: Progress<'a>,
}

pub fn groups_in<'a>(recordings: impl Iterator<Item = &'a Recording>) -> BTreeSet<Group> {
    recordings
        .flat_map(|recording| &recording.regions)
        .map(|region| region.group)
        .collect()
}

/// Pairs each group that is not in `seen` with the most closely related group that is, so that it
/// can borrow that group's weights. This is our own rule, not the paper's.
pub fn kin(seen: &BTreeSet<Group>) -> impl Iterator<Item = (Group, Group)> {
    use Group::{Content, Finish, Image, Other, Profile, Settings, Text, Title, Window};
    Group::ALL
        .into_iter()
        .filter(|group| !seen.contains(group))
        .filter_map(|group| {
            let kin: &[Group] = match group {
                Title | Content | Window => &[Content, Title, Text],
                Text => &[Content, Other],
                Profile | Image => &[Image, Other],
                _ => &[Settings, Finish, Other],
            };
            Some((group, *kin.iter().find(|kin| seen.contains(kin))?))
        })
}
