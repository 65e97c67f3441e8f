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

const VARIABLE: &str = "TAPSIGHT_BACKGROUND";
/// About a tenth of a busy core. The lowest priority would starve the work on a machine that is in
/// use.
#[cfg(unix)]
const NICENESS: i32 = 10;

/// Only Linux has a priority for each thread.
pub fn lower_thread() {
    #[cfg(target_os = "linux")]
    lower();
}

/// To be called before any other thread exists.
pub fn lower_process_if_asked() {
    if is_child() {
        lower();
    }
}

fn lower() {
    #[cfg(unix)]
    rustix::process::setpriority_process(None, NICENESS).ok();
}

/// Whether a server started this process, and reads its reports.
pub fn is_child() -> bool {
    std::env::var_os(VARIABLE).is_some()
}

/// What a child tells the server, as one line of JSON on its standard error.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChildReport {
    Progress(String),
    Failed(String),
}

impl ChildReport {
    /// Fails once the server has gone.
    pub fn send(&self) -> std::io::Result<()> {
        let line = serde_json::to_string(self)? + "\n";
        std::io::stderr().write_all(line.as_bytes())
    }
}

/// Starts commands on the server's own store.
#[derive(Clone)]
pub struct Launcher {
    pub program: PathBuf,
    pub data: PathBuf,
    pub database_url: Option<String>,
}

impl Launcher {
    /// The process is killed when the `Child` is dropped.
    pub fn start(&self, command: &[&str], study: &str) -> Result<Child> {
        let mut process = Command::new(&self.program);
        // A study's name may start with a hyphen.
        process
            .args(command)
            .arg("--data")
            .arg(&self.data)
            .args(["--", study]);
        process.env(VARIABLE, "1").envs(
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

/// Passes a child's progress on until it ends. If it failed, the error is the one that it reported.
pub async fn wait(mut child: Child, mut on_progress: impl FnMut(String)) -> Result<()> {
    let reports = child.stderr.take().context("its reports are piped")?;
    let mut lines = BufReader::new(reports).lines();
    let mut failure = None;
    while let Some(line) = lines.next_line().await? {
        match serde_json::from_str(&line) {
            Ok(ChildReport::Progress(doing)) => on_progress(doing),
            Ok(ChildReport::Failed(message)) => failure = Some(message),
            // Any other line is a remark for someone at a terminal.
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

/// For work that would hold up the other requests on its thread.
pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> anyhow::Result<T> {
    Ok(tokio::task::spawn_blocking(work).await?)
}
