//! Reading and writing users' files, with errors that name them.

use std::borrow::Cow;
use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::limits::FILE_BYTES;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let too_large = format!("a file may have at most {} GiB", FILE_BYTES >> 30);
        let file = fs::File::open(path)?;
        let mut bytes = Vec::new();
        ensure!(file.metadata()?.len() <= FILE_BYTES, too_large);
        // A pipe has no length to go by.
        ensure!(
            file.take(FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 <= FILE_BYTES,
            too_large
        );
        Ok(bytes)
    };
    read().with_context(|| path.display().to_string())
}

/// UTF-8, or what a byte-order mark says. Also gives whether any bytes were unreadable, and so have
/// been replaced.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    (text, has_errors)
}

/// Reads a text file with `reader`.
pub fn parse<T, E: Into<anyhow::Error>>(
    path: &Path,
    reader: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T> {
    let bytes = read(path)?;
    let (text, has_errors) = decode(&bytes);
    if has_errors {
        tapsight_data::check_decoded(&text).with_context(|| path.display().to_string())?;
    }
    reader(&text)
        .map_err(Into::into)
        .with_context(|| path.display().to_string())
}

/// Makes an empty file that only its owner can read, unless it exists.
pub fn create_private(path: &Path) -> Result<()> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if !path.exists() => Err(error).with_context(|| path.display().to_string()),
        _ => Ok(()),
    }
}

/// Makes a file that everyone can read its owner's alone. One that is shared with a group only
/// stays so.
pub fn hide_from_others(path: &Path) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        if path
            .metadata()
            .is_ok_and(|file| file.permissions().mode() & 0o004 != 0)
        {
            // Only the owner can change it.
            fs::set_permissions(path, fs::Permissions::from_mode(0o600)).ok();
        }
    }
}

pub fn create(path: &Path) -> Result<std::io::BufWriter<fs::File>> {
    let file = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::File::create(path));
    Ok(std::io::BufWriter::new(
        file.with_context(|| path.display().to_string())?,
    ))
}

/// Makes a folder that only its owner can enter, unless it exists.
pub fn private_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(path)
        .with_context(|| path.display().to_string())
}
