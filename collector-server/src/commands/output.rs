//! How commands print their results and their progress.

use std::io::Write;

use anyhow::Result;
use indicatif::ProgressBar;
use tapsight_data::card::Card;
use tapsight_data::sheet;
use tapsight_study::words::counted;

use crate::background::{self, ChildReport};

/// Writes to standard output. Unlike `print!`, this does not panic if the pipe has been closed.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    Ok(std::io::stdout().write_all(text.as_ref())?)
}

/// Prints rows as CSV, with cells escaped so that a spreadsheet does not run them as formulas.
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

/// Runs `work`, and shows its progress messages on one line of the terminal. A message that ends in
/// a line break stays on the screen, and is printed even if standard error is not a terminal. A
/// process that a server started sends its messages to the server instead.
pub fn with_progress<T>(work: impl FnOnce(tapsight_train::Progress) -> T) -> T {
    if background::is_child() {
        return work(&|message| {
            let sent = ChildReport::Progress(message.trim_end().into()).send();
            // The server has exited, so nobody is waiting for the result.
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

/// Prints the scores on a model's card, each beside its baselines.
pub fn print_scores(card: &Card) -> Result<()> {
    for score in &card.scores {
        let simulated = card
            .sources
            .iter()
            .any(|source| source.name == score.source && source.simulated);
        let people = match simulated {
            true => counted(score.people, "simulated person", "simulated people"),
            false => counted(score.people, "person", "people"),
        };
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

/// Extends a training error with the command that would fix it, if there is one.
pub fn with_advice(error: tapsight_train::Error) -> anyhow::Error {
    match error {
        tapsight_train::Error::NoGaze => anyhow::anyhow!(
            "{error}; attach an eye tracker's file with `tapsight session attach STUDY SESSION \
             FILE`, then export again"
        ),
        error => error.into(),
    }
}
