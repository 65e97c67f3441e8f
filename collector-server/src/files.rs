//! Reading and writing users' files, with errors that name them.

use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::limits::FILE_BYTES;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let too_large = format!("a file may have at most {} GiB", FILE_BYTES >> 30);
        let (file, mut bytes) = (fs::File::open(path)?, Vec::new());
        ensure!(file.metadata()?.len() <= FILE_BYTES, too_large);
        // A pipe has no length to go by.
        ensure!(file.take(FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 <= FILE_BYTES, too_large);
        Ok(bytes)
    };
    read().with_context(|| path.display().to_string())
}

/// Reads a text file with `reader`.
pub fn parse<T, E: Into<anyhow::Error>>(path: &Path, reader: impl FnOnce(&str) -> Result<T, E>) -> Result<T> {
    let bytes = read(path)?;
    let parsed =
        tapsight_data::text(&bytes).map_err(anyhow::Error::from).and_then(|text| reader(text).map_err(Into::into));
    parsed.with_context(|| path.display().to_string())
}

pub fn create(path: &Path) -> Result<std::io::BufWriter<fs::File>> {
    let file = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::File::create(path));
    Ok(std::io::BufWriter::new(file.with_context(|| path.display().to_string())?))
}

/// Makes a folder that only its owner can enter, unless it exists.
pub fn private_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).with_context(|| path.display().to_string())
}
