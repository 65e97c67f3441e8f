//! Long work that must not hold up participants' uploads. It runs at a low priority, and what can
//! be cancelled runs as a command of this executable in a process of its own.

use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Result, bail};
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
    if std::env::var_os(VARIABLE).is_some() {
        lower();
    }
}

fn lower() {
    #[cfg(unix)]
    rustix::process::setpriority_process(None, NICENESS).ok();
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

/// Waits for the end of a command whose standard output has been read. If it failed, the error is
/// its message.
pub async fn finish(child: Child) -> Result<()> {
    let output = child.wait_with_output().await?;
    match String::from_utf8_lossy(&output.stderr).split_once("error: ") {
        _ if output.status.success() => Ok(()),
        Some((_, message)) => bail!("{}", message.trim()),
        None => bail!("it ended with {}", output.status),
    }
}
