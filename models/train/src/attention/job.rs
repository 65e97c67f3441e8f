//! What each method of training is given, and what the methods share.

use std::collections::BTreeSet;

use tapsight_data::group::Group;
use tapsight_data::recording::Recording;
use tapsight_predict::ModelFiles;

use crate::Progress;

/// What a method is given.
pub struct Job<'a> {
    pub recordings: &'a [&'a Recording],
    pub held_out: &'a (dyn Fn(&Recording) -> bool + Sync),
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

/// Ours: each group that is not among the `seen`, with the first of its kin that is, whose weights
/// it takes.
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
