//! Computes one session's curves for the figures of Li et al., both as measured and as the menu
//! model predicts them for the same trials.

use anyhow::Result;
use tapsight_data::card::Case;
use tapsight_data::sequence::Trial;
use tapsight_predict::menu::MenuModel;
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
