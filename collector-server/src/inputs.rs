//! Finds trial tables, recordings and models behind the paths on a command line.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tapsight_data::attention::Method;
use tapsight_data::menu::Sequence;
use tapsight_data::recording::Recording;
use tapsight_data::table::{self, Times};
use tapsight_predict::ModelFiles;
use tapsight_predict::attention::{self, AttentionModel};
use tapsight_predict::menu::{self, MenuModel};
use tapsight_train::Dataset;

use crate::commands::export;
use crate::{embedded, files};

/// Stands for the shipped model where a model's folder is expected.
const SHIPPED: &str = "shipped";

/// A file itself, an export's files whose path within it starts with `exported`, or a folder's files with one of `endings`.
fn find(input: &Path, endings: &[&str], exported: fn(&str) -> bool, what: &str) -> Result<Vec<PathBuf>> {
    if !input.is_dir() {
        return Ok(vec![input.into()]);
    }
    let mut found = Vec::new();
    let hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut entries = walkdir::WalkDir::new(input)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !hidden(entry));
    while let Some(entry) = entries.next() {
        let path = entry?.into_path();
        if let Some(manifest) = export::Manifest::read(&path)? {
            found.extend(
                manifest
                    .files
                    .keys()
                    .filter(|name| exported(name))
                    .map(|name| path.join(name))
                    .filter(|file| file.exists()),
            );
            entries.skip_current_dir();
        } else if path.is_file()
            && path.extension().is_some_and(|ending| endings.iter().any(|it| ending.eq_ignore_ascii_case(it)))
        {
            found.push(path);
        }
    }
    ensure!(!found.is_empty(), "{}: the folder holds no {what}", input.display());
    Ok(found)
}

pub fn table_files(input: &Path) -> Result<Vec<PathBuf>> {
    find(input, &["csv", "tsv"], |name| name.ends_with("_table-trials_data.csv"), "trial table")
}

/// A file given twice counts once.
fn all_files(inputs: &[PathBuf], find: impl Fn(&Path) -> Result<Vec<PathBuf>>) -> Result<Vec<PathBuf>> {
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for input in inputs {
        all.extend(
            find(input)?.into_iter().filter(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone()))),
        );
    }
    Ok(all)
}

/// A name for a model's card, which must not show where the data lies on this machine.
fn short_name(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let mut parts = path.iter().rev().map(|part| part.to_string_lossy());
    match (parts.next().unwrap_or_default(), parts.next()) {
        (last, Some(before)) if ["train", "test", "recordings"].contains(&&*last) => format!("{before}/{last}"),
        (last, _) => last.into_owned(),
    }
}

pub fn tables(inputs: &[PathBuf]) -> Result<Vec<Dataset<Sequence>>> {
    let mut datasets: Vec<Dataset<Sequence>> = Vec::new();
    for file in all_files(inputs, table_files)? {
        let items = files::parse(&file, |text| table::read(text, Times::Required).map(|table| table.sequences))?;
        let name = short_name(&file);
        let twins = datasets.iter().filter(|set| set.name.starts_with(&name)).count();
        datasets.push(Dataset { name: if twins == 0 { name } else { format!("{name} ({})", twins + 1) }, items });
    }
    Ok(datasets)
}

pub fn recording_files(inputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    all_files(inputs, |input| find(input, &["json"], |name| name.starts_with("recordings/"), "recording"))
}

pub fn recording(file: &Path) -> Result<Recording> {
    let mut recording = Recording::read(&files::read(file)?).with_context(|| file.display().to_string())?;
    if recording.participant.is_empty() {
        recording.participant.clone_from(&recording.id);
    }
    Ok(recording)
}

/// One dataset for each folder that holds any.
pub fn recordings(inputs: &[PathBuf]) -> Result<Vec<Dataset<Recording>>> {
    let mut datasets: Vec<Dataset<Recording>> = Vec::new();
    for file in recording_files(inputs)? {
        let name = short_name(std::path::absolute(&file)?.parent().unwrap_or(&file));
        match datasets.iter_mut().find(|set| set.name == name) {
            Some(set) => set.items.push(recording(&file)?),
            None => datasets.push(Dataset { name, items: vec![recording(&file)?] }),
        }
    }
    Ok(datasets)
}

/// Loads a model from those of `names` that are in `folder`, or the shipped one.
fn model<T>(
    folder: Option<&Path>,
    names: &[&'static str],
    load: impl FnOnce(ModelFiles) -> Result<T, tapsight_predict::Error>,
) -> Result<T> {
    let folder = folder.filter(|folder| *folder != Path::new(SHIPPED) || folder.exists());
    let mut model = ModelFiles::default();
    for &name in names {
        let bytes = match folder.map(|folder| folder.join(name)) {
            Some(file) => file.exists().then(|| files::read(&file)).transpose()?,
            None => embedded::shipped(name),
        };
        model.0.extend(bytes.map(|bytes| (name, bytes)));
    }
    load(model).with_context(|| folder.map_or("the shipped model".into(), |folder| folder.display().to_string()))
}

pub fn menu_model(folder: Option<&Path>) -> Result<(MenuModel, ModelFiles)> {
    model(folder, menu::FILES, |files| Ok((MenuModel::load(&files)?, files)))
}

/// The model of `method`, or the best one there is, and the files of every method that was looked for.
pub fn attention_model(folder: Option<&Path>, method: Option<Method>) -> Result<(AttentionModel, ModelFiles)> {
    let methods = method.map_or(Method::ALL.to_vec(), |method| vec![method]);
    model(folder, &Vec::from_iter(methods.iter().flat_map(|&method| attention::files(method)).copied()), |files| {
        let best = attention::methods(&files).first().copied().unwrap_or(methods[0]);
        Ok((AttentionModel::load(&files, best)?, files))
    })
}

/// Checks, before any training, that a model can be written to `folder` without harm to one from a newer release.
pub fn check_model_folder(folder: &Path, card: &str) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let card = folder.join(card);
    if card.exists() {
        tapsight_data::card::FORMAT
            .read_json::<serde::de::IgnoredAny>(&files::read(&card)?)
            .with_context(|| card.display().to_string())?;
    }
    Ok(())
}

/// Replaces the earlier model of these `names` in `folder`, if there is one.
pub fn save_model(model: &ModelFiles, names: &[&'static str], folder: &Path) -> Result<()> {
    for &name in names {
        let path = folder.join(name);
        match model.0.get(name) {
            Some(bytes) => {
                let mut file = files::create(&path)?;
                file.write_all(bytes).and_then(|()| file.flush()).with_context(|| path.display().to_string())?;
            }
            None if path.exists() => std::fs::remove_file(&path)?,
            None => {}
        }
    }
    Ok(())
}
