//! A folder for files that are not whole yet. They may hold people's data, so it goes however the
//! command ends.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

/// Only a power cut leaves such a folder behind, and then its name says what it is.
pub const PREFIX: &str = "tapsight-unfinished-";
/// Makes this executable the watcher of the folder that it names.
const VARIABLE: &str = "TAPSIGHT_WATCH_SCRATCH";

/// A process of its own removes the folder once its input closes, which also happens when this one
/// is killed.
pub struct Scratch {
    folder: tempfile::TempDir,
    watcher: Child,
}

impl Scratch {
    pub fn new_in(parent: &Path) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder
            .prefix(PREFIX)
            .tempdir_in(parent)
            .with_context(|| parent.display().to_string())?;
        let mut watcher = Command::new(std::env::current_exe()?);
        watcher
            .env(VARIABLE, folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // Ctrl-C goes to a whole group of processes, and must not stop the watcher.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut watcher, 0);
        Ok(Self {
            watcher: watcher.spawn()?,
            folder,
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes the watcher's input.
        self.watcher.wait().ok();
    }
}

/// Does the watcher's work, if this process was started as one. Gives whether it was.
pub fn watch_if_asked() -> bool {
    let Some(folder) = std::env::var_os(VARIABLE) else {
        return false;
    };
    std::io::stdin().read_to_end(&mut Vec::new()).ok();
    if Path::new(&folder)
        .file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
    {
        std::fs::remove_dir_all(folder).ok();
    }
    true
}
