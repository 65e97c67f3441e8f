//! The server's part of the menu study.

pub mod curves;

use tapsight_study::kinds::menu::results::MenuResults;
use tapsight_study::session::facts::SessionFacts;

use super::examples::Examples;

/// Returns one sequence of trials for each menu on which the person has at least one usable time.
pub fn examples(facts: &SessionFacts, menu: &MenuResults) -> Examples {
    let sequences = menu.trials_by_menu().map(|rows| menu.sequence(facts, rows));
    Examples {
        sequences: sequences
            .filter(|sequence| sequence.times_ms().next().is_some())
            .collect(),
        ..Examples::default()
    }
}
