//! Computes one session's curves for the figures of Li et al., both as measured and as the menu
//! model predicts them for the same trials.

use anyhow::Result;
use tapsight_data::card::Case;
use tapsight_data::sequence::Trial;
use tapsight_predict::menu::MenuModel;
use tapsight_study::findings::estimate::mean;
use tapsight_study::kinds::menu::MenuMeasure;
use tapsight_study::kinds::menu::curves::{error_curve, time_curves, usual_input};
use tapsight_study::kinds::menu::results::MenuResults;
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
    // The model does not predict tree tests, whose time goes into thinking.
    for rows in menu_results
        .trials_by_menu()
        .filter(|rows| rows[0].planned.task.is_none())
    {
        let name = menu_results.name_of(rows[0].planned);
        let trials = menu_results.whole_trials(rows);
        let levels = menu_results.sequences(results.facts, rows);
        let sequences = Vec::from_iter(levels.iter().map(|level| level.sequence.trials.as_slice()));
        let mut predicted_ms = vec![0.0; rows.len()];
        for (level, times_ms) in levels.iter().zip(model.predict(&sequences)?) {
            for (&trial, time_ms) in level.trials.iter().zip(times_ms) {
                predicted_ms[trial] += time_ms;
            }
        }

        if let Some(outcome) = digest
            .outcomes
            .iter_mut()
            .find(|outcome| outcome.stimulus == name)
        {
            let timed = trials
                .iter()
                .zip(&predicted_ms)
                .filter(|(trial, _)| trial.time_ms.is_some());
            outcome.predicted_ms = mean(&Vec::from_iter(
                timed.map(|(_, &time_ms)| f64::from(time_ms)),
            ));
        }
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
        digest.cases.extend(
            sequences
                .iter()
                .map(|trials| Case::Menu(trials[0].menu.kind(input))),
        );
    }
    Ok(())
}
