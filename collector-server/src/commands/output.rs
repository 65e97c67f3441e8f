//! How commands print their results and their progress.

use std::io::Write;

use anyhow::Result;
use indicatif::ProgressBar;
use tapsight_data::card::Card;
use tapsight_data::sheet;

use crate::background::{self, ChildReport};

/// Unlike `print!`, it does not panic when the reader has gone.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    Ok(std::io::stdout().write_all(text.as_ref())?)
}

/// Prints rows as CSV, with every cell kept from running as a formula.
pub fn print_csv<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Result<()> {
    let guarded = |row: [String; N]| {
        row.iter()
            .map(|cell| sheet::guard(cell).into_owned())
            .collect()
    };
    print(sheet::write(
        [header.map(String::from)]
            .into_iter()
            .chain(rows)
            .map(guarded),
    ))
}

/// Runs `work` with a line of progress on a terminal. A message that ends in a line break stays on
/// the screen, and also goes into a log. A server's child reports to the server instead.
pub fn with_progress<T>(work: impl FnOnce(tapsight_train::Progress) -> T) -> T {
    if background::is_child() {
        return work(&|message| {
            let sent = ChildReport::Progress(message.trim_end().into()).send();
            // The server has gone, so nobody is waiting for the result.
            if sent.is_err() {
                std::process::exit(1);
            }
        });
    }
    let line = ProgressBar::new_spinner();
    let outcome = work(&|message| {
        if message.ends_with('\n') {
            line.suspend(|| eprint!("{message}"))
        } else {
            line.set_message(message)
        }
    });
    line.finish_and_clear();
    outcome
}

/// Prints a card's scores.
pub fn print_scores(card: &Card) -> Result<()> {
    for score in &card.scores {
        let simulated = card
            .sources
            .iter()
            .any(|source| source.name == score.source && source.simulated);
        let people = format!(
            "{} {}people",
            score.people,
            if simulated { "simulated " } else { "" }
        );
        let baselines: Vec<String> = score
            .baselines
            .iter()
            .map(|(name, value)| format!("{name} {value:.2}"))
            .collect();
        print(format!(
            "{}, {people}: {} {:.2} ({})\n",
            score.source,
            score.measure,
            score.model,
            baselines.join("; ")
        ))?;
    }
    print(format!("{}\n", card.scoring))
}

/// Adds to the trainer's error the command that mends it, if there is one.
pub fn with_advice(error: tapsight_train::Error) -> anyhow::Error {
    match error {
        tapsight_train::Error::NoGaze => anyhow::anyhow!(
            "{error}; attach an eye tracker's file with `tapsight session attach STUDY SESSION \
             FILE`, then export again"
        ),
        error => error.into(),
    }
}
