//! A summary of the answers to each question.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use tapsight_data::labels;

use super::estimate::{ByPerson, Estimate};
use super::sample::Sample;
use crate::session::answers::score_ids;
use crate::session::asking::PlannedQuestion;
use crate::session::digest::ShortAnswer;
use crate::session::question::planned;
use crate::session::settings::SharedSettings;
use crate::words::listed;

/// How many typed answers are quoted for each question and condition.
const QUOTES: usize = 10;
/// With more conditions than this, their ratings are not compared pair by pair.
const MOST_COMPARED: usize = 4;

/// The answers to one question, by the index of the condition that they are about.
type Given<'a> = BTreeMap<Option<usize>, ByPerson<&'a ShortAnswer>>;

/// The difference between two conditions' mean answers to one question.
#[derive(Debug, Clone, Serialize)]
pub struct RatingDifference {
    pub a: String,
    pub b: String,
    /// `b` less `a`.
    pub difference: Estimate,
}

fn differences(sample: &Sample, given: &Given) -> Vec<RatingDifference> {
    let mut rated = Vec::new();
    for (group, answers) in given.iter().filter(|_| given.len() <= MOST_COMPARED) {
        let numbers = ByPerson::from_iter(
            answers
                .iter()
                .filter_map(|(&person, answer)| Some((person, answer.number?))),
        );
        rated.extend(
            group
                .filter(|_| !numbers.is_empty())
                .map(|group| (&sample.groups[group], numbers)),
        );
    }
    let mut differences = Vec::new();
    for (index, (a, in_a)) in rated.iter().enumerate() {
        for (b, in_b) in &rated[index + 1..] {
            let (difference, _) = Estimate::between(in_a, in_b, sample.are_paired(a, b));
            differences.push(RatingDifference {
                a: a.name.clone(),
                b: b.name.clone(),
                difference,
            });
        }
    }
    differences
}

#[derive(Debug, Clone, Serialize)]
pub struct QuestionSummary {
    pub id: String,
    pub text: String,
    /// The choices, or the points of a scale.
    pub choices: Vec<String>,
    /// The labels of a scale's ends.
    pub ends: Option<[String; 2]>,
    /// Whether the answers are numbers, and so have a mean.
    pub numeric: bool,
    /// One entry for each condition that the question followed, or else one for the whole study.
    pub answers: Vec<Answers>,
    pub differences: Vec<RatingDifference>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Answers {
    pub condition: Option<String>,
    pub people: usize,
    /// How many people gave each choice.
    pub counts: Vec<usize>,
    pub mean: Estimate,
    /// How many people passed, if the question is an attention check.
    pub passed: Option<usize>,
    /// Some typed answers. They may name a person, so they are never part of a report.
    #[serde(skip)]
    pub quotes: Vec<String>,
}

/// Every question of a revision in the order asked. A score is a question for a number, and comes
/// after the other questions on its screen.
fn asked_in(study: &SharedSettings) -> Vec<PlannedQuestion> {
    let mut all = Vec::new();
    for (_, list) in study.question_lists() {
        let questions = planned(list, study.phrases());
        all.extend_from_slice(&questions);
        for score in score_ids(&questions) {
            let parts = questions
                .iter()
                .filter(|part| part.score.as_deref() == Some(score));
            all.push(PlannedQuestion {
                id: score.into(),
                text: format!(
                    "Score: the mean of {}",
                    listed(parts.map(|part| part.id.clone()), "and")
                ),
                number: Some([f64::MIN, f64::MAX]),
                ..PlannedQuestion::default()
            });
        }
    }
    // Whether a question may be skipped does not change what its answers mean.
    all.iter_mut()
        .for_each(|question| question.required = false);
    all
}

fn summarise(
    question: &PlannedQuestion,
    condition: Option<String>,
    answers: &[&ShortAnswer],
) -> Answers {
    let mut counts = vec![0; question.choices.len()];
    for answer in answers {
        let chosen = if question.multiple {
            labels::split(&answer.text)
        } else {
            vec![answer.text.to_string()]
        };
        for (count, choice) in counts.iter_mut().zip(&question.choices) {
            *count += usize::from(chosen.contains(choice));
        }
    }
    let is_typed_text = question.choices.is_empty() && !question.is_numeric();
    let quotes = answers.iter().filter(|_| is_typed_text).take(QUOTES);
    Answers {
        condition,
        people: answers.len(),
        counts,
        mean: Estimate::of_mean(&Vec::from_iter(
            answers.iter().filter_map(|answer| answer.number),
        )),
        passed: question.expect.as_ref().map(|_| {
            answers
                .iter()
                .filter(|answer| answer.passed == Some(true))
                .count()
        }),
        quotes: quotes.map(|answer| answer.text.to_string()).collect(),
    }
}

/// A question that a revision has changed is summarised once for each of its forms.
pub(super) fn of(sample: &Sample) -> Vec<QuestionSummary> {
    let mut questions: Vec<PlannedQuestion> = Vec::new();
    // For each revision, the index in `questions` of each of its IDs.
    let mut indices: HashMap<u32, HashMap<String, usize>> = HashMap::new();
    for revision in sample.revisions_used().into_iter().rev() {
        for question in asked_in(&sample.revisions.0[&revision].shared) {
            let index = questions
                .iter()
                .position(|known| *known == question)
                .unwrap_or(questions.len());
            indices
                .entry(revision)
                .or_default()
                .insert(question.id.clone(), index);
            if index == questions.len() {
                questions.push(question);
            }
        }
    }

    let mut given = vec![Given::new(); questions.len()];
    for (number, person) in sample.people.iter().enumerate() {
        let by_id = indices.get(&person.session.facts.revision);
        for answer in &person.digest.answers {
            if let Some(&index) = by_id.and_then(|by_id| by_id.get(&*answer.question)) {
                let group = answer
                    .stimulus
                    .as_ref()
                    .and_then(|stimulus| sample.group_of(person, stimulus));
                given[index]
                    .entry(group)
                    .or_default()
                    .insert(number, answer);
            }
        }
    }

    let mut summaries = Vec::new();
    for (question, by_group) in questions.into_iter().zip(given) {
        let differences = differences(sample, &by_group);
        let mut answers = Vec::new();
        for (group, given) in by_group {
            answers.push(summarise(
                &question,
                group.map(|group| sample.groups[group].name.clone()),
                &Vec::from_iter(given.into_values()),
            ));
        }
        summaries.push(QuestionSummary {
            numeric: question.is_numeric(),
            id: question.id,
            text: question.text,
            choices: question.choices,
            ends: question.ends,
            answers,
            differences,
        });
    }
    summaries
}
