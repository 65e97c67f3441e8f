//! Finds the files that the paths on a command line stand for, and names them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tapsight_train::Dataset;

use crate::scratch;
use crate::services::export::manifest::Manifest;

/// Lists the files that `input` stands for. A file stands for itself, and a folder is searched
/// recursively.
///
/// In an export, this takes the files whose path within the export passes `is_wanted_in_export`.
/// Elsewhere it takes the files with one of `endings`.
pub fn search(
    input: &Path,
    endings: &[&str],
    is_wanted_in_export: fn(&str) -> bool,
) -> Result<Vec<PathBuf>> {
    if !input.is_dir() {
        return Ok(vec![input.into()]);
    }
    let mut found = Vec::new();
    let hidden = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with('.') || name.starts_with(scratch::PREFIX))
    };
    let mut entries = walkdir::WalkDir::new(input)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !hidden(entry));
    while let Some(entry) = entries.next() {
        let path = entry?.into_path();
        if let Some(manifest) = Manifest::read(&path)? {
            found.extend(manifest.whole_files(&path, is_wanted_in_export)?);
            entries.skip_current_dir();
        } else if path.is_file()
            && path
                .extension()
                .is_some_and(|ending| endings.iter().any(|end| ending.eq_ignore_ascii_case(end)))
        {
            found.push(path);
        }
    }
    Ok(found)
}

/// Like [`search`], but fails if nothing is found. `what` names the type of file for that error.
pub fn find(
    input: &Path,
    endings: &[&str],
    is_wanted_in_export: fn(&str) -> bool,
    what: &str,
) -> Result<Vec<PathBuf>> {
    let found = search(input, endings, is_wanted_in_export)?;
    ensure!(
        !found.is_empty(),
        "{}: the folder holds no {what}",
        input.display()
    );
    Ok(found)
}

/// Lists the files that `find` returns for all of `inputs`. A file that is found twice is listed
/// once.
pub fn all_files(
    inputs: &[PathBuf],
    find: impl Fn(&Path) -> Result<Vec<PathBuf>>,
) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    let mut seen = HashSet::new();
    for input in inputs {
        all.extend(
            find(input)?
                .into_iter()
                .filter(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone()))),
        );
    }
    Ok(all)
}

/// Names a file or folder for a model's card, without revealing where the user keeps the data. A
/// generic name such as `train` gets its parent folder's name in front.
pub fn short_name(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let mut parts = path.iter().rev().map(|part| part.to_string_lossy());
    match (parts.next().unwrap_or_default(), parts.next()) {
        (last, Some(before)) if ["train", "test", "recordings"].contains(&&*last) => {
            format!("{before}/{last}")
        }
        (last, _) => last.into_owned(),
    }
}

/// Returns `name`, with a number after it if any of `datasets` already has it.
pub fn unique_name<T>(name: String, datasets: &[Dataset<T>]) -> String {
    let is_namesake =
        |set: &&Dataset<T>| set.name == name || set.name.starts_with(&format!("{name} ("));
    match datasets.iter().filter(is_namesake).count() {
        0 => name,
        namesakes => format!("{name} ({})", namesakes + 1),
    }
}
