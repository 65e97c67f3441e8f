//! One session's part in the figures of Li et al. The server supplies the model's predictions.

use tapsight_data::menu::Input;
use tapsight_data::sequence::Trial;

use super::MenuMeasure;
use super::trial_row::TrialRow;
use crate::kinds::Measure;
use crate::session::digest::Curve;

/// Returns the measured and the predicted curve for the trials that have a usable time. `place`
/// says where a trial belongs on the figure's horizontal axis.
pub fn time_curves(
    measure: MenuMeasure,
    name: &str,
    trials: &[Trial],
    predicted_ms: &[f32],
    place: impl Fn(&Trial) -> usize,
) -> [Curve; 2] {
    let measure = Measure::Menu(measure);
    let measured = trials
        .iter()
        .filter_map(|trial| Some((place(trial), trial.time_ms?)));
    let predicted = trials
        .iter()
        .zip(predicted_ms)
        .filter(|(trial, _)| trial.time_ms.is_some())
        .map(|(trial, &time_ms)| (place(trial), time_ms));
    [
        Curve::new(measure, name, measured),
        Curve::new(measure, name, predicted).into_prediction(),
    ]
}

/// The percentage of wrong selections in each block.
pub fn error_curve(name: &str, rows: &[TrialRow]) -> Curve {
    let percent_wrong = |row: &TrialRow| {
        (
            row.planned.block as usize - 1,
            100.0 * f32::from(!row.correct()),
        )
    };
    let usable = rows.iter().filter(|row| row.usable());
    Curve::new(
        Measure::Menu(MenuMeasure::Errors),
        name,
        usable.map(percent_wrong),
    )
}

/// The input that was used for most of the trials. A tie counts as touch.
pub fn usual_input(trials: &[Trial]) -> Input {
    let touches = trials
        .iter()
        .filter(|trial| trial.input == Input::Touch)
        .count();
    if 2 * touches >= trials.len() {
        Input::Touch
    } else {
        Input::Mouse
    }
}
