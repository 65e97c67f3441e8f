//! Reads the trial tables, recordings and models that the paths on a command line refer to, and
//! saves trained models.

use std::collections::HashSet;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tapsight_data::recording::Recording;
use tapsight_data::sequence::{LAPSE_RULE, Sequence};
use tapsight_data::table::{self, Times};
use tapsight_train::Dataset;

use crate::services::export::manifest::Manifest;
use crate::{files, scratch};

/// Lists the files that `input` stands for. A file stands for itself, and a folder is searched
/// recursively.
///
/// In an export, this takes the files whose path within the export passes `is_wanted_in_export`.
/// Elsewhere it takes the files with one of `endings`. `what` names the type of file for the error
/// that none was found.
fn find(
    input: &Path,
    endings: &[&str],
    is_wanted_in_export: fn(&str) -> bool,
    what: &str,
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
    ensure!(
        !found.is_empty(),
        "{}: the folder holds no {what}",
        input.display()
    );
    Ok(found)
}

pub fn table_files(input: &Path) -> Result<Vec<PathBuf>> {
    find(
        input,
        &["csv", "tsv"],
        |name| name.ends_with("_table-trials_data.csv"),
        "trial table",
    )
}

/// Lists the files that `find` returns for all of `inputs`. A file that is found twice is listed
/// once.
fn all_files(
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
fn short_name(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let mut parts = path.iter().rev().map(|part| part.to_string_lossy());
    match (parts.next().unwrap_or_default(), parts.next()) {
        (last, Some(before)) if ["train", "test", "recordings"].contains(&&*last) => {
            format!("{before}/{last}")
        }
        (last, _) => last.into_owned(),
    }
}

/// Reads each trial table as one dataset. Tables with the same name get a number after it.
pub fn tables(inputs: &[PathBuf]) -> Result<Vec<Dataset<Sequence>>> {
    let mut datasets: Vec<Dataset<Sequence>> = Vec::new();
    for file in all_files(inputs, table_files)? {
        let (items, lapses) = files::parse(&file, |text| {
            table::read(text, Times::Required).map(|table| (table.sequences, table.lapses))
        })?;
        if lapses > 0 {
            let (subject, times) = match lapses {
                1 => ("trial is a lapse", "its time is"),
                _ => ("trials are lapses", "their times are"),
            };
            eprintln!(
                "{}: {lapses} {subject} ({LAPSE_RULE}), and {times} not used.",
                file.display()
            );
        }
        let name = short_name(&file);
        let namesakes = datasets
            .iter()
            .filter(|set| set.name.starts_with(&name))
            .count();
        datasets.push(Dataset {
            name: if namesakes == 0 {
                name
            } else {
                format!("{name} ({})", namesakes + 1)
            },
            items,
        });
    }
    Ok(datasets)
}

pub fn recording_files(inputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    all_files(inputs, |input| {
        find(
            input,
            &["json"],
            |name| name.starts_with("recordings/"),
            "recording",
        )
    })
}

/// Whether the file is in an export, and is unchanged since the export wrote it.
fn is_as_exported(file: &Path) -> bool {
    let Some(folder) = file.ancestors().nth(2) else {
        return false;
    };
    let Ok(Some(manifest)) = Manifest::read(folder) else {
        return false;
    };
    manifest
        .whole_files(folder, |name| folder.join(name) == file)
        .is_ok_and(|files| !files.is_empty())
}

/// Reads a recording. If an export wrote it and it is unreadable or has impossible numbers, prints
/// a warning and returns None, so that the export's other recordings can still be used.
pub fn recording(file: &Path) -> Result<Option<Recording>> {
    let read = files::parse(file, |text| Recording::read(text.as_bytes()));
    let is_impossible = !read
        .as_ref()
        .is_ok_and(|recording| recording.check_plausible().is_ok());
    if is_impossible && is_as_exported(file) {
        eprintln!(
            "{} has impossible numbers, and is left out.",
            file.display()
        );
        return Ok(None);
    }
    let mut recording = read?;
    if recording.participant.is_empty() {
        recording.participant.clone_from(&recording.id);
    }
    Ok(Some(recording))
}

/// Reads recordings, and groups them into datasets by the name of their folder.
pub fn recordings(inputs: &[PathBuf]) -> Result<Vec<Dataset<Recording>>> {
    let mut datasets: Vec<Dataset<Recording>> = Vec::new();
    for file in recording_files(inputs)? {
        let name = short_name(std::path::absolute(&file)?.parent().unwrap_or(&file));
        let Some(recording) = recording(&file)? else {
            continue;
        };
        match datasets.iter_mut().find(|set| set.name == name) {
            Some(set) => set.items.push(recording),
            None => datasets.push(Dataset {
                name,
                items: vec![recording],
            }),
        }
    }
    Ok(datasets)
}
