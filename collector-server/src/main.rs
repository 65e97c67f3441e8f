//! The `tapsight` executable: HTTP API, store and command line.

mod background;
mod clock;
mod commands;
mod elements;
mod embedded;
mod files;
mod http;
mod inputs;
mod kinds;
mod limits;
mod model_folders;
mod paths;
mod pictures;
mod refusal;
mod report;
mod scratch;
mod secrets;
mod services;
mod store;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use crate::background::ChildReport;

fn main() -> ExitCode {
    if scratch::watch_if_asked() {
        return ExitCode::SUCCESS;
    }
    background::lower_process_if_asked();
    let Err(error) = commands::Cli::parse().run() else {
        return ExitCode::SUCCESS;
    };
    // A broken pipe is not a failure: a reader such as `head` has read all that it wanted.
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    // Some errors already end with the text of their cause, which must not be printed twice.
    let mut message = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !message.ends_with(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    if background::is_child() {
        ChildReport::Failed(message).send().ok();
    } else {
        eprintln!("error: {message}");
    }
    ExitCode::FAILURE
}
