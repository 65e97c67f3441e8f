//! The revisions of a study, and which of them show a stimulus alike.

use std::collections::BTreeMap;

use super::definition::Definition;

/// A study's current revision and those that its sessions ran under, by number.
pub struct Revisions(pub BTreeMap<u32, Definition>);

impl Revisions {
    pub fn current(&self) -> &Definition {
        self.0
            .values()
            .next_back()
            .expect("every study has a current revision")
    }
}

/// Tells apart stimuli that share a name but were changed by a revision. A stimulus's *form* is the
/// first revision that shows it in the same way.
pub(crate) struct Forms<'a> {
    revisions: &'a Revisions,
    known: BTreeMap<u32, BTreeMap<String, Option<u32>>>,
}

impl<'a> Forms<'a> {
    pub fn new(revisions: &'a Revisions) -> Self {
        Self {
            revisions,
            known: BTreeMap::new(),
        }
    }

    /// Returns None if the revision has no stimulus of this name.
    pub fn of(&mut self, revision: u32, name: &str) -> Option<u32> {
        let known = self.known.entry(revision).or_default();
        if let Some(&form) = known.get(name) {
            return form;
        }
        let all = &self.revisions.0;
        let first = all
            .iter()
            .find(|(_, other)| other.has_same_stimulus(&all[&revision], name));
        let form = first.map(|(&number, _)| number);
        known.insert(name.into(), form);
        form
    }
}
