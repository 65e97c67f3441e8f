//! A session's answers to questions, with the scores and attention checks that follow from them.

use std::borrow::Cow;

use super::asking::{AskedAfter, PlannedQuestion, write_number};
use super::event::Event;
use super::history::{Attempt, History};
use super::plan::{SharedStep, Step};

/// One answer, or one score that is computed from several.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer<'a> {
    /// The ID of the question or the score.
    pub question: &'a str,
    pub text: Cow<'a, str>,
    /// The answer as a number, if the question asks for one.
    pub number: Option<f64>,
    pub after: Option<&'a AskedAfter>,
    /// Whether the answer passes, if the question is an attention check.
    pub passed: Option<bool>,
}

/// The answer as a number, if the question asks for one and allows this one.
fn number_in(answer: &str, question: &PlannedQuestion) -> Option<f64> {
    let number = answer.parse().ok()?;
    let is_allowed = match question.number {
        Some([lowest, highest]) => (lowest..=highest).contains(&number),
        None => question.is_numeric() && question.choices.iter().any(|point| point == answer),
    };
    is_allowed.then_some(number)
}

/// The IDs of the scores that these questions go into, each once.
pub(crate) fn score_ids(questions: &[PlannedQuestion]) -> Vec<&str> {
    let mut ids = Vec::new();
    for id in questions
        .iter()
        .filter_map(|question| question.score.as_deref())
    {
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
    ids
}

/// The mean of a score's answers, or None if one of them is missing.
fn mean_of(score: &str, questions: &[PlannedQuestion], answers: &[Answer]) -> Option<f64> {
    let parts = questions
        .iter()
        .filter(|question| question.score.as_deref() == Some(score));
    let number = |part: &PlannedQuestion| {
        answers
            .iter()
            .rfind(|answer| answer.question == part.id)?
            .number
    };
    let numbers: Vec<f64> = parts.map(number).collect::<Option<_>>()?;
    Some(numbers.iter().sum::<f64>() / numbers.len() as f64)
}

/// The answers on one screen of questions, followed by its scores.
fn on_screen<'a>(step: &'a Step, attempt: &Attempt<'a>) -> Vec<Answer<'a>> {
    let questions = step.questions();
    let after = match step {
        Step::Shared(SharedStep::ConditionQuestions(after, _)) => Some(after),
        _ => None,
    };
    let mut answers = Vec::new();
    for stored in attempt.events {
        if let Event::Answer {
            question: id,
            value,
        } = &stored.timed.event
        {
            let question = questions.iter().find(|question| question.id == *id);
            answers.push(Answer {
                question: id,
                text: value.into(),
                number: question.and_then(|question| number_in(value, question)),
                after,
                passed: question.and_then(|question| question.passes(value)),
            });
        }
    }
    // The page does not let a person skip a check, but a script could.
    for check in questions
        .iter()
        .filter(|question| question.expect.is_some())
    {
        if answers.iter().all(|answer| answer.question != check.id) {
            answers.push(Answer {
                question: &check.id,
                text: "".into(),
                number: None,
                after,
                passed: Some(false),
            });
        }
    }
    for score in score_ids(questions) {
        if let Some(mean) = mean_of(score, questions, &answers) {
            answers.push(Answer {
                question: score,
                text: write_number(mean).into(),
                number: Some(mean),
                after,
                passed: None,
            });
        }
    }
    answers
}

impl<'a> History<'a> {
    /// The answers and scores of every screen that the person finished, in the order asked.
    pub fn answers(&self) -> Vec<Answer<'a>> {
        let finished = self
            .counted()
            .filter(|(step, attempt)| attempt.ended && !step.questions().is_empty());
        finished
            .flat_map(|(step, attempt)| on_screen(step, attempt))
            .collect()
    }
}
