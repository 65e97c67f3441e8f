//! Long work that must not hold up participants' uploads.
//!
//! It runs at a low priority. Work that can be cancelled, such as training or an export, runs as a
//! command of this executable in a child process, which reports back in lines of JSON.

use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, bail};

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

/// This environment variable is set in the child processes that a server starts.
const CHILD_VARIABLE: &str = "TAPSIGHT_BACKGROUND";
/// At this niceness, the work gets about a tenth of a busy core. The lowest priority would starve
/// it on a machine that is in use.
#[cfg(unix)]
const NICENESS: i32 = 10;

/// Lowers the calling thread's priority. This does nothing except on Linux, because other systems
/// have no such priority for each thread.
pub fn lower_thread() {
    #[cfg(target_os = "linux")]
    lower();
}

/// Lowers this process's priority if a server started it. Call this before any other thread exists,
/// because on Linux it affects only the calling thread and the threads that it starts later.
pub fn lower_process_if_asked() {
    if is_child() {
        lower();
    }
}

fn lower() {
    #[cfg(unix)]
    rustix::process::setpriority_process(None, NICENESS).ok();
}

/// Whether this process was started by a server, which then reads its reports.
pub fn is_child() -> bool {
    std::env::var_os(CHILD_VARIABLE).is_some()
}

/// What a child tells the server, as one line of JSON on its standard error.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChildReport {
    Progress(String),
    Failed(String),
}

impl ChildReport {
    /// Writes the report to standard error. This fails if the server has exited.
    pub fn send(&self) -> std::io::Result<()> {
        let line = serde_json::to_string(self)? + "\n";
        std::io::stderr().write_all(line.as_bytes())
    }
}

/// Starts commands in child processes that use the same store as the server.
#[derive(Clone)]
pub struct Launcher {
    pub program: PathBuf,
    pub data: PathBuf,
    pub database_url: Option<String>,
}

impl Launcher {
    /// Starts `command` on the named study. The process is killed when the `Child` is dropped.
    pub fn start(&self, command: &[&str], study: &str) -> Result<Child> {
        let mut process = Command::new(&self.program);
        // A study's name may start with a hyphen, so it goes after `--`.
        process
            .args(command)
            .arg("--data")
            .arg(&self.data)
            .args(["--", study]);
        process.env(CHILD_VARIABLE, "1").envs(
            self.database_url
                .iter()
                .map(|url| ("TAPSIGHT_DATABASE_URL", url)),
        );
        Ok(process
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?)
    }
}

/// Waits for a child to end, and passes its progress messages to `on_progress`. If the child fails,
/// returns the error that it reported.
pub async fn wait(mut child: Child, mut on_progress: impl FnMut(String)) -> Result<()> {
    let reports = child.stderr.take().context("its reports are piped")?;
    let mut lines = BufReader::new(reports).lines();
    let mut failure = None;
    while let Some(line) = lines.next_line().await? {
        match serde_json::from_str(&line) {
            Ok(ChildReport::Progress(message)) => on_progress(message),
            Ok(ChildReport::Failed(message)) => failure = Some(message),
            // Any other line is a message meant for a person at a terminal.
            Err(_) => {}
        }
    }
    let status = child.wait().await?;
    match failure {
        _ if status.success() => Ok(()),
        Some(message) => bail!(message),
        None => bail!("it ended with {status}"),
    }
}

/// Runs `work` on a thread for blocking tasks, so that it does not hold up other requests.
pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> anyhow::Result<T> {
    Ok(tokio::task::spawn_blocking(work).await?)
}
