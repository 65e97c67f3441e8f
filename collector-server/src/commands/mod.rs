//! The command line. Results go to standard output, progress and messages to standard error.

mod evaluate;
mod export;
mod gaze;
mod list;
mod location;
mod method;
mod output;
mod predict;
mod report;
mod serve;
mod session;
mod simulate;
mod study;
mod suggest;
mod train;

use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use self::location::StoreLocation;
use self::output::print;
use crate::secrets;
use crate::store::Store;

/// Measure and predict how people use interfaces. Without a command, it serves.
#[derive(Parser)]
#[command(
    name = "tapsight",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Example: tapsight --data my-lab"
)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the studies and the studio
    #[command(after_help = "Example: tapsight serve --listen 0.0.0.0:8080")]
    Serve(serve::Serve),
    /// Print the researcher's token
    #[command(after_help = "Example: export TAPSIGHT_TOKEN=$(tapsight token)")]
    Token(StoreLocation),
    /// Add, list, open or close studies, or print the phrases that they show
    #[command(subcommand, after_help = "Example: tapsight study list")]
    Study(study::Study),
    /// List, resume, exclude, delete or import sessions, or attach and detach eye trackers' files
    #[command(subcommand, after_help = "Example: tapsight session list menu")]
    Session(session::Command),
    /// Pilot a study with simulated participants, over the real API
    #[command(
        after_help = "Example: tapsight simulate menu --url http://127.0.0.1:8080 --participants \
                      20"
    )]
    Simulate(simulate::Simulate),
    /// Write a study's tables, recordings and events
    #[command(after_help = "Example: tapsight export menu --out menu-data")]
    Export(export::Export),
    /// Write a study's results as one HTML file, with charts and a method paragraph
    #[command(after_help = "Example: tapsight report menu --out menu.html")]
    Report(report::Report),
    /// Write the whole store to one file, also while the server runs
    #[command(after_help = "Example: tapsight backup monday.db")]
    Backup {
        /// A file that does not exist yet
        file: PathBuf,
        #[command(flatten)]
        location: StoreLocation,
    },
    /// Fill a new store from a backup
    #[command(after_help = "Example: tapsight restore monday.db --data restored")]
    Restore {
        /// A file that `tapsight backup` wrote
        file: PathBuf,
        #[command(flatten)]
        location: StoreLocation,
    },
    /// Fit a model, and write it as ONNX with its card
    #[command(
        subcommand,
        after_help = "Example: tapsight train menu menu-data --out my-model"
    )]
    Train(train::Train),
    /// Score a model beside its baselines
    #[command(subcommand, after_help = "Example: tapsight evaluate menu menu-data")]
    Evaluate(evaluate::Evaluate),
    /// Run a model
    #[command(subcommand, after_help = "Example: tapsight predict menu labels.txt")]
    Predict(predict::Predict),
    /// Find a better design with a model
    #[command(subcommand, after_help = "Example: tapsight suggest menu usage.csv")]
    Suggest(suggest::Suggest),
    /// Print the fixations in an eye tracker's export as CSV, in the display's pixels
    #[command(after_help = "Example: tapsight fixations all_gaze.csv --screen 1920x1080")]
    Fixations(gaze::TrackerFile),
    /// Print the terms of the shipped models, word vectors and icons
    #[command(after_help = "Example: tapsight notices")]
    Notices,
    /// Print a script that completes commands and options in a shell
    #[command(after_help = "Example: tapsight completions bash > \
                            ~/.local/share/bash-completion/completions/tapsight")]
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    pub fn run(self) -> Result<()> {
        match self.command.unwrap_or(Command::Serve(self.serve)) {
            Command::Serve(serve) => serve.run(),
            Command::Token(location) => print(format!("{}\n", secrets::token(&location.data)?)),
            Command::Study(study) => study.run(),
            Command::Session(session) => session.run(),
            Command::Simulate(simulate) => simulate.run(),
            Command::Export(export) => export.run(),
            Command::Report(report) => report.run(),
            Command::Backup { file, location } => location.with_store(false, async |store| {
                store
                    .back_up(&file)
                    .await
                    .inspect(|()| eprintln!("Wrote {}.", file.display()))
            }),
            Command::Restore { file, location } => {
                let restore =
                    Store::restore(&file, &location.data, location.database_url.as_deref());
                tokio::runtime::Runtime::new()?.block_on(restore)?;
                eprintln!("Restored {}.", file.display());
                Ok(())
            }
            Command::Fixations(file) => file.print_fixations(),
            Command::Notices => print(include_str!("../../../NOTICES.txt")),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "tapsight", &mut script);
                print(script)
            }
            Command::Train(train) => train.run(),
            Command::Evaluate(evaluate) => evaluate.run(),
            Command::Predict(predict) => predict.run(),
            Command::Suggest(suggest) => suggest.run(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_that_parses() {
        let mut commands = vec![Cli::command()];
        while let Some(command) = commands.pop() {
            let help = command
                .get_after_help()
                .unwrap_or_else(|| panic!("{command} has no example"))
                .to_string();
            let line = help[help.find("tapsight ").unwrap()..]
                .split(['>', ')', '\n'])
                .next()
                .unwrap();
            let words = line.split('\'').enumerate().flat_map(|(index, part)| {
                if index % 2 == 1 {
                    vec![part]
                } else {
                    part.split_whitespace().collect()
                }
            });
            assert!(Cli::try_parse_from(words).is_ok(), "{help}");
            commands.extend(command.get_subcommands().cloned());
        }
    }
}
