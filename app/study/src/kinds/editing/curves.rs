//! One session's part in those figures of Xu et al. that need no model.

use super::{EditingMeasure, REALISM_QUESTION};
use crate::kinds::Measure;
use crate::session::digest::Curve;
use crate::session::history::History;

/// Turns the person's realism rating, from 1 to 5, into a curve that is 100 at that rating and 0 at
/// the others. The mean over people is then the percentage who gave each rating.
pub fn realism_curve(history: &History) -> Option<Curve> {
    let answers = history.answers();
    let answer = answers
        .iter()
        .rfind(|answer| answer.question == REALISM_QUESTION)?;
    let rating: usize = answer
        .text
        .parse()
        .ok()
        .filter(|rating| (1..=5).contains(rating))?;
    let percentages = (0..5).map(|place| (place, 100.0 * f32::from(place + 1 == rating)));
    Some(Curve::new(
        Measure::Editing(EditingMeasure::Realism),
        "",
        percentages,
    ))
}
