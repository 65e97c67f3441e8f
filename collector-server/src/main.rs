//! The `tapsight` executable: HTTP API, store and command line.

mod admission;
mod background;
mod collect;
mod commands;
mod completion;
mod embedded;
mod files;
mod http;
mod inputs;
mod limits;
mod refusal;
mod research;
mod scratch;
mod secrets;
mod store;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    if scratch::watch_if_asked() {
        return ExitCode::SUCCESS;
    }
    background::lower_process_if_asked();
    let Err(error) = commands::Cli::parse().run() else {
        return ExitCode::SUCCESS;
    };
    // A reader such as `head` has all that it wanted.
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    // Some errors repeat their cause in their own text.
    let mut message = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !message.ends_with(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    eprintln!("error: {message}");
    ExitCode::FAILURE
}
