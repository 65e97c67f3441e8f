//! A temporary folder for files that are still being written. They may hold people's data, so the
//! folder is removed no matter how the command ends.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

/// The start of a scratch folder's name. Only a power cut leaves such a folder behind, and the name
/// then tells the user what it is.
pub const PREFIX: &str = "tapsight-unfinished-";
/// When this environment variable is set, the executable runs as the watcher of the folder that the
/// variable names.
const WATCH_VARIABLE: &str = "TAPSIGHT_WATCH_SCRATCH";

/// A scratch folder and its watcher. The watcher is a separate process that removes the folder when
/// its standard input closes, which happens even if this process is killed.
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
            .env(WATCH_VARIABLE, folder.path())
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
        // `wait` first closes the watcher's standard input, which makes it remove the folder.
        self.watcher.wait().ok();
    }
}

/// If this process was started as a watcher, waits for standard input to close and then removes the
/// folder. Returns whether this process is a watcher.
pub fn watch_if_asked() -> bool {
    let Some(folder) = std::env::var_os(WATCH_VARIABLE) else {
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
