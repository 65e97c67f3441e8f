//! The server's part of the menu study.

pub mod curves;
pub mod report;

use tapsight_study::kinds::menu::results::MenuResults;
use tapsight_study::session::facts::SessionFacts;

use super::examples::Examples;

/// Returns one sequence of trials for each level in which the person has at least one usable time.
pub fn examples(facts: &SessionFacts, menu: &MenuResults) -> Examples {
    let sequences = menu
        .trials_by_menu()
        .flat_map(|rows| menu.sequences(facts, rows))
        .map(|level| level.sequence);
    Examples {
        sequences: sequences
            .filter(|sequence| sequence.times_ms().next().is_some())
            .collect(),
        ..Examples::default()
    }
}
