//! Computes one session's curves for the figures of Li et al., both as measured and as the menu
//! model predicts them for the same trials.

use anyhow::Result;
use tapsight_data::card::Case;
use tapsight_data::menu::{Input, Trial};
use tapsight_predict::menu::MenuModel;
use tapsight_study::kinds::Measure;
use tapsight_study::kinds::menu::MenuMeasure;
use tapsight_study::kinds::menu::results::MenuResults;
use tapsight_study::kinds::menu::trials::TrialRow;
use tapsight_study::session::digest::{Curve, Digest};
use tapsight_study::session::results::Results;

/// Adds the session's curves to its digest, along with the types of menu that the model was used
/// on.
pub fn add(
    digest: &mut Digest,
    results: &Results,
    menu_results: &MenuResults,
    model: &mut MenuModel,
) -> Result<()> {
    for rows in menu_results.trials_by_menu() {
        let planned = &menu_results.plan.menus[rows[0].planned.menu];
        // Menus stored by the first release have no name, so the condition's name is used.
        let name = if planned.name.is_empty() {
            &results.facts.condition
        } else {
            &planned.name
        };
        let trials = menu_results.sequence(results.facts, rows).trials;
        let predicted_ms = model.predict(&[&trials])?.remove(0);

        let by_block = |trial: &Trial| trial.block as usize - 1;
        let by_position = |trial: &Trial| trial.target;
        let mut curves = Vec::new();
        curves.extend(time_curves(
            MenuMeasure::TimeByBlock,
            name,
            &trials,
            &predicted_ms,
            by_block,
        ));
        curves.extend(time_curves(
            MenuMeasure::TimeByPosition,
            name,
            &trials,
            &predicted_ms,
            by_position,
        ));
        curves.push(error_curve(name, rows));

        let input = usual_input(&trials);
        digest.curves.extend(curves.into_iter().map(|curve| Curve {
            input: Some(input),
            ..curve
        }));
        digest.cases.push(Case::Menu(planned.menu.kind(input)));
    }
    Ok(())
}

/// Returns the measured and the predicted curve for the trials that have a usable time. `place`
/// says where a trial belongs on the figure's horizontal axis.
fn time_curves(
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
fn error_curve(name: &str, rows: &[TrialRow]) -> Curve {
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
fn usual_input(trials: &[Trial]) -> Input {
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
