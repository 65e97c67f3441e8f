//! The answer that a study gives: how each condition did, how they differ, and what people said.
//! The dashboard and the report both show these findings.

pub mod conditions;
pub mod differences;
pub mod estimate;
mod method;
pub mod proportion;
pub mod questions;
pub(crate) mod sample;
pub mod task_difference;

use serde::Serialize;
use tapsight_data::card::Card;

use self::conditions::Condition;
use self::differences::Difference;
use self::questions::QuestionSummary;
use self::sample::Sample;
use crate::kinds::Kind;
use crate::kinds::findings::KindFindings;
use crate::session::digest::{Cohort, DigestedSession};
use crate::session::revisions::Revisions;

/// `docs/results.md` describes the fields, which `tapsight report --json` prints.
#[derive(Debug, Clone, Serialize)]
pub struct Findings {
    pub study: String,
    pub title: String,
    pub kind: Kind,
    /// How many people the findings rest on, and how many of those are not real participants.
    pub people: usize,
    pub simulated: usize,
    pub pilots: usize,
    /// How many sessions' logs have not been read yet.
    #[serde(skip)]
    pub unread: usize,
    /// False if the study's tasks last a set time, so that there are no times to compare.
    #[serde(skip)]
    pub measures_time: bool,
    #[serde(flatten)]
    pub own: KindFindings,
    pub conditions: Vec<Condition>,
    pub differences: Vec<Difference>,
    /// Says what it means that several pairs are compared, if they are.
    pub comparisons: Option<String>,
    /// A warning, if the predictions go beyond the data that the model was trained on.
    pub caution: Option<String>,
    pub questions: Vec<QuestionSummary>,
    pub method: String,
}

impl Findings {
    /// `card` describes the model that made the digests' predictions.
    pub fn of(
        sessions: &[DigestedSession],
        revisions: &Revisions,
        cohort: Cohort,
        card: Option<&Card>,
    ) -> Self {
        let sample = Sample::new(sessions, revisions, cohort);
        let differences = differences::of(&sample);
        let study = revisions.current();
        Self {
            study: study.name.clone(),
            title: study.shared.title.clone(),
            kind: study.kind(),
            people: sample.people.len(),
            simulated: sample.count(|person| person.session.facts.simulated),
            pilots: sample.count(|person| person.session.facts.pilot),
            unread: sample
                .sessions
                .iter()
                .filter(|session| session.is_kept() && session.digest.is_none())
                .count(),
            measures_time: sample.definition().own.get().measures_time(),
            own: KindFindings::of(&sample),
            conditions: conditions::of(&sample),
            comparisons: differences::note_on_several(&differences),
            caution: card.and_then(|card| {
                card.caution_for(sample.people.iter().flat_map(|person| &person.digest.cases))
            }),
            method: method::describe(&sample, &differences),
            differences,
            questions: questions::of(&sample),
        }
    }
}
