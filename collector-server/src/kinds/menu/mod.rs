//! The server's part of the menu study.

pub mod curves;

use tapsight_study::kinds::menu::results::MenuResults;
use tapsight_study::session::facts::SessionFacts;

use super::examples::Examples;

/// One sequence for each menu on which the person has a time that counts.
pub fn examples(facts: &SessionFacts, own: &MenuResults) -> Examples {
    let sequences = own.trials_by_menu().map(|rows| own.sequence(facts, rows));
    Examples {
        sequences: sequences
            .filter(|sequence| sequence.times_ms().next().is_some())
            .collect(),
        ..Examples::default()
    }
}
