//! Reads the trial tables and recordings that the paths on a command line refer to.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tapsight_data::picture;
use tapsight_data::recording::Recording;
use tapsight_data::sequence::{LAPSE_RULE, Sequence};
use tapsight_data::table::{self, Times};
use tapsight_train::{Dataset, in_parallel};

use crate::elements::ElementFinder;

use crate::files;
use crate::paths::{all_files, find, short_name, unique_name};
use crate::services::export::manifest::Manifest;

pub fn table_files(input: &Path) -> Result<Vec<PathBuf>> {
    find(
        input,
        &["csv", "tsv"],
        |name| name.ends_with("_table-trials_data.csv"),
        "trial table",
    )
}

/// Reads each trial table as one dataset.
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
        let name = unique_name(short_name(&file), &datasets);
        datasets.push(Dataset { name, items });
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
    let has_ending = |ending: &&str| {
        file.extension()
            .is_some_and(|own| own.eq_ignore_ascii_case(ending))
    };
    ensure!(
        !picture::file::ENDINGS.iter().any(has_ending),
        "{}: expected a recording. A picture is predicted without --mode, and is trained on or \
         scored in a folder with looks.csv",
        file.display()
    );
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

/// Reads recordings, and groups them into datasets by the name of their folder. The picture model in
/// `model_folder`, or else the shipped one, finds the elements in their pictures.
pub fn recordings(
    inputs: &[PathBuf],
    model_folder: Option<&Path>,
) -> Result<Vec<Dataset<Recording>>> {
    let files = recording_files(inputs)?;
    let read = |finder: &mut ElementFinder, file: &PathBuf| {
        let mut recording = recording(file)?;
        if let Some(recording) = &mut recording {
            finder.complete(recording, file)?;
        }
        anyhow::Ok(recording)
    };
    let all = in_parallel(&files, || Ok(ElementFinder::new(model_folder)), read)?;
    let mut datasets: Vec<Dataset<Recording>> = Vec::new();
    for (file, recording) in files.iter().zip(all) {
        let name = short_name(std::path::absolute(file)?.parent().unwrap_or(file));
        let Some(recording) = recording else { continue };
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
