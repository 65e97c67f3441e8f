//! The people whom findings rest on, sorted into conditions.

use std::collections::{BTreeMap, BTreeSet};

use crate::session::definition::Definition;
use crate::session::digest::{Cohort, Digest, DigestedSession};
use crate::session::outcome::Outcome;
use crate::session::revisions::{Forms, Revisions};
use crate::session::settings::Design;

pub(crate) struct Person<'a> {
    pub session: DigestedSession<'a>,
    pub digest: &'a Digest,
}

/// One condition, in one form.
pub(crate) struct Group<'a> {
    /// The stimulus's name, followed by its revision if it has several forms.
    pub name: String,
    pub stimulus: String,
    /// The revisions that show the stimulus in this form.
    revisions: BTreeSet<u32>,
    /// Each person's outcome, by their index in the sample.
    pub outcomes: BTreeMap<usize, &'a Outcome>,
}

pub(crate) struct Sample<'a> {
    pub revisions: &'a Revisions,
    /// Every session of the cohort, even those that are excluded or withdrawn.
    pub sessions: Vec<DigestedSession<'a>>,
    /// The kept sessions that have a trial, a task or an answer.
    pub people: Vec<Person<'a>>,
    /// The current conditions in the study's order, and then those that a revision has removed.
    pub groups: Vec<Group<'a>>,
}

impl<'a> Sample<'a> {
    pub fn new(all: &[DigestedSession<'a>], revisions: &'a Revisions, cohort: Cohort) -> Self {
        let sessions = Vec::from_iter(
            all.iter()
                .copied()
                .filter(|session| cohort.has(session.facts)),
        );
        let person = |&session: &DigestedSession<'a>| {
            let digest = session.digest.filter(|_| session.is_kept())?;
            let has_data = !digest.outcomes.is_empty() || !digest.answers.is_empty();
            has_data.then_some(Person { session, digest })
        };
        let people = Vec::from_iter(sessions.iter().filter_map(person));
        let groups = groups(&people, revisions);
        Self {
            revisions,
            sessions,
            people,
            groups,
        }
    }

    pub fn count(&self, is_counted: impl Fn(&Person) -> bool) -> usize {
        self.people
            .iter()
            .filter(|person| is_counted(person))
            .count()
    }

    /// The numbers of the revisions that the people ran under.
    pub fn revisions_used(&self) -> BTreeSet<u32> {
        self.people
            .iter()
            .map(|person| person.session.facts.revision)
            .collect()
    }

    /// The latest revision that anyone ran under, or else the current one.
    pub fn definition(&self) -> &'a Definition {
        let latest = self.revisions_used().pop_last();
        latest.map_or(self.revisions.current(), |revision| {
            &self.revisions.0[&revision]
        })
    }

    /// The latest revision that shows a group's stimulus as its people saw it.
    pub fn definition_of(&self, group: &Group) -> &'a Definition {
        let current = self.revisions.current();
        let used = group
            .revisions
            .last()
            .map_or(current, |revision| &self.revisions.0[revision]);
        if current.has_same_stimulus(used, &group.stimulus) {
            current
        } else {
            used
        }
    }

    /// The index of the group in which a person met a stimulus.
    pub fn group_of(&self, person: &Person, stimulus: &str) -> Option<usize> {
        let revision = person.session.facts.revision;
        self.groups
            .iter()
            .position(|group| group.stimulus == stimulus && group.revisions.contains(&revision))
    }

    /// Whether the same people were meant to do both conditions.
    pub fn are_paired(&self, a: &Group, b: &Group) -> bool {
        let is_within = |revision: &u32| self.revisions.0[revision].shared.design == Design::Within;
        if a.revisions.is_empty() || b.revisions.is_empty() {
            return self.definition().shared.design == Design::Within;
        }
        a.revisions.intersection(&b.revisions).any(is_within)
    }
}

fn groups<'a>(people: &[Person<'a>], revisions: &Revisions) -> Vec<Group<'a>> {
    let empty = |stimulus: &str| Group {
        name: stimulus.into(),
        stimulus: stimulus.into(),
        revisions: BTreeSet::new(),
        outcomes: BTreeMap::new(),
    };
    let mut forms = Forms::new(revisions);
    let mut by_stimulus: BTreeMap<&str, BTreeMap<Option<u32>, Group>> = BTreeMap::new();
    for (index, person) in people.iter().enumerate() {
        let revision = person.session.facts.revision;
        for outcome in &person.digest.outcomes {
            let stimulus = &outcome.stimulus;
            let by_form = by_stimulus.entry(stimulus).or_default();
            let group = by_form
                .entry(forms.of(revision, stimulus))
                .or_insert_with(|| empty(stimulus));
            group.revisions.insert(revision);
            group.outcomes.insert(index, outcome);
        }
    }

    let named = |by_form: BTreeMap<Option<u32>, Group<'a>>| {
        let has_several = by_form.len() > 1;
        by_form.into_iter().map(move |(form, mut group)| {
            if let Some(revision) = form.filter(|_| has_several) {
                group.name += &format!(", revision {revision}");
            }
            group
        })
    };
    let mut groups = Vec::new();
    for stimulus in revisions.current().own.get().stimulus_names() {
        match by_stimulus.remove(stimulus.as_str()) {
            Some(by_form) => groups.extend(named(by_form)),
            None => groups.push(empty(&stimulus)),
        }
    }
    groups.extend(by_stimulus.into_values().flat_map(named));
    groups
}
