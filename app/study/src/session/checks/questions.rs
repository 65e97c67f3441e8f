//! Refuses questions that cannot be asked, answered or told apart.

use std::collections::HashMap;

use super::values::{Fault, distinct, require, within};
use crate::session::asking::PlannedQuestion;
use crate::session::question::Question;
use crate::session::settings::SharedSettings;

const MOST_POINTS: i64 = 21;
const LARGEST_NUMBER: f64 = 1e12;

/// What has taken an ID.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Question,
    /// A score of the list of questions with this key.
    Score(&'static str),
}

pub(super) fn check(settings: &SharedSettings) -> Result<(), Fault> {
    let mut owners = HashMap::new();
    for (key, questions) in settings.question_lists() {
        within(key, questions.len(), 0..=200)?;
        for (index, question) in questions.iter().enumerate() {
            let path = format!("{key}.{index}");
            check_keys(question, &path)?;
            for planned in question.planned(settings.phrases()) {
                check_expected(question, &planned, &path)?;
                let is_new =
                    !planned.id.is_empty() && owners.insert(planned.id, Owner::Question).is_none();
                require(
                    is_new,
                    format_args!("{path}.id"),
                    "must differ from every other question's, and not be empty",
                )?;
                if let Some(score) = planned.score {
                    let is_free = !score.is_empty()
                        && *owners.entry(score).or_insert(Owner::Score(key)) == Owner::Score(key);
                    require(
                        is_free,
                        format_args!("{path}.score"),
                        "must differ from every question's id, and from the scores of other screens",
                    )?;
                }
            }
        }
    }
    Ok(())
}

fn check_keys(question: &Question, path: &str) -> Result<(), Fault> {
    let require_at =
        |holds, key: &str, cause: &str| require(holds, format_args!("{path}.{key}"), cause);
    if question.preset.is_some() {
        let bare = Question {
            preset: question.preset,
            id: question.id.clone(),
            required: question.required,
            ..Question::default()
        };
        return require_at(
            *question == bare,
            "preset",
            "takes no key but id; reword it under [texts]",
        );
    }
    require_at(!question.text.trim().is_empty(), "text", "is empty")?;
    distinct(format_args!("{path}.choices"), &question.choices)?;

    let has_choices = !question.choices.is_empty();
    let is_scale = question.scale.is_some();
    let is_number = question.number.is_some();
    require_at(
        !(is_scale && (has_choices || is_number)),
        "scale",
        "cannot stand beside choices or number",
    )?;
    require_at(
        !(is_number && has_choices),
        "number",
        "cannot stand beside choices",
    )?;
    require_at(
        has_choices || !question.multiple,
        "multiple",
        "needs choices",
    )?;
    require_at(is_scale || question.ends.is_none(), "ends", "needs a scale")?;
    require_at(is_scale || question.step.is_none(), "step", "needs a scale")?;
    require_at(
        is_scale || is_number || question.score.is_none(),
        "score",
        "needs a scale or a number",
    )?;
    if let Some([lowest, highest]) = question.number {
        let is_range = -LARGEST_NUMBER <= lowest && lowest < highest && highest <= LARGEST_NUMBER;
        require_at(
            is_range,
            "number",
            "expected the lowest number and then a higher one, of up to 12 digits",
        )?;
    }
    if let Some([lowest, highest]) = question.scale {
        let span = i64::from(highest) - i64::from(lowest);
        let step = i64::from(question.step.unwrap_or(1));
        require_at(
            span > 0,
            "scale",
            "expected the lowest point and then a higher one",
        )?;
        require_at(
            step > 0 && span % step == 0,
            "step",
            "must lead from the lowest point to the highest",
        )?;
        let points = span / step + 1;
        require_at(
            points <= MOST_POINTS,
            "scale",
            &format!(
                "has {points} points, and at most {MOST_POINTS} fit a phone; set a larger step"
            ),
        )?;
    }
    Ok(())
}

/// Refuses an attention check that nobody could pass.
fn check_expected(question: &Question, planned: &PlannedQuestion, path: &str) -> Result<(), Fault> {
    let Some(values) = question.expected_values() else {
        return Ok(());
    };
    let path = format!("{path}.expect");
    require(
        values.len() == 1 || (planned.multiple && !values.is_empty()),
        &path,
        "expected one answer",
    )?;
    distinct(&path, &values)?;
    for value in &values {
        let is_possible = match planned.number {
            Some([lowest, highest]) => value
                .parse()
                .is_ok_and(|number| (lowest..=highest).contains(&number)),
            None if planned.choices.is_empty() => !value.trim().is_empty(),
            None => planned.choices.contains(value),
        };
        require(
            is_possible,
            &path,
            format_args!("nobody can answer {value:?} to this question"),
        )?;
    }
    Ok(())
}
