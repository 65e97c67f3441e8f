//! Reads and writes users' files, with errors that name the file.

use std::borrow::Cow;
use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::limits::FILE_BYTES;

/// Reads a whole file, and refuses one that is larger than [`FILE_BYTES`].
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let too_large = format!("a file may have at most {} GiB", FILE_BYTES >> 30);
    read_at_most(path, FILE_BYTES, &too_large)
}

/// Reads a whole file. If it has more than `limit` bytes, the error is `too_large`.
pub fn read_at_most(path: &Path, limit: u64, too_large: &str) -> Result<Vec<u8>> {
    let read = || {
        let file = fs::File::open(path)?;
        let mut bytes = Vec::new();
        ensure!(file.metadata()?.len() <= limit, "{too_large}");
        // A pipe reports no length, so the limit is also enforced while reading.
        let length = file.take(limit + 1).read_to_end(&mut bytes)?;
        ensure!(length as u64 <= limit, "{too_large}");
        Ok(bytes)
    };
    read().with_context(|| path.display().to_string())
}

/// Decodes text as UTF-8, unless a byte-order mark names another encoding. Also returns whether any
/// bytes were invalid and had to be replaced.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    (text, has_errors)
}

/// Reads a text file and parses it with `reader`.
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

/// Creates an empty file that only its owner can read. An existing file is left as it is.
pub fn create_private(path: &Path) -> Result<()> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if !path.exists() => Err(error).with_context(|| path.display().to_string()),
        _ => Ok(()),
    }
}

/// If everyone can read the file, restricts it to its owner. A file that is shared only with a
/// group keeps its permissions.
pub fn hide_from_others(path: &Path) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        if path
            .metadata()
            .is_ok_and(|file| file.permissions().mode() & 0o004 != 0)
        {
            // Only the file's owner can change its permissions, so a failure is ignored.
            fs::set_permissions(path, fs::Permissions::from_mode(0o600)).ok();
        }
    }
}

/// Creates or truncates a file, and first creates any missing folders above it.
pub fn create(path: &Path) -> Result<std::io::BufWriter<fs::File>> {
    let file = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::File::create(path));
    Ok(std::io::BufWriter::new(
        file.with_context(|| path.display().to_string())?,
    ))
}

/// Creates a folder that only its owner can enter. An existing folder is left as it is.
pub fn private_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(path)
        .with_context(|| path.display().to_string())
}
