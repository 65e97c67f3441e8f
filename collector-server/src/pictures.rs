//! Reads the pictures and the picture folders that the paths on a command line refer to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tapsight_data::picture::file::{self, MAX_FILE_BYTES};
use tapsight_data::picture::looks::{self, Details, LOOKS_FILE, Look, PICTURES_FILE};
use tapsight_data::picture::viewing::Viewing;
use tapsight_predict::picture::decode::Decoded;
use tapsight_train::Dataset;
use tapsight_train::picture::shown::Shown;

use crate::{files, paths};

/// Training keeps about a megabyte for each screen of a picture.
const MAX_PICTURES: usize = 10_000;

fn read(path: &Path) -> Result<Vec<u8>> {
    let too_large = format!(
        "a picture's file may have at most {} MB",
        MAX_FILE_BYTES / 1_000_000
    );
    files::read_at_most(path, MAX_FILE_BYTES as u64, &too_large)
}

pub fn decode(path: &Path) -> Result<Decoded> {
    Decoded::read(&read(path)?).with_context(|| path.display().to_string())
}

/// The files that `inputs` name, and the pictures in the folders that they name.
pub fn picture_files(inputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let what = "picture in PNG, JPEG or WebP format (for recordings, give --mode)";
    paths::all_files(inputs, |input| {
        paths::find(input, &file::ENDINGS, |_| false, what)
    })
}

/// A folder's files, which can be looked up in any letter case.
struct Listing {
    folder: PathBuf,
    by_lower_case: BTreeMap<String, PathBuf>,
}

impl Listing {
    fn new(folder: &Path) -> Self {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let named = entries.map(|entry| {
            (
                entry.file_name().to_string_lossy().to_lowercase(),
                entry.path(),
            )
        });
        Self {
            folder: folder.into(),
            by_lower_case: named.collect(),
        }
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        let exact = Some(self.folder.join(name)).filter(|path| path.is_file());
        exact.or_else(|| self.by_lower_case.get(&name.to_lowercase()).cloned())
    }

    /// What the folder's `pictures.csv` says about each file. It is empty if there is no such table.
    /// A row for a file that is gone says nothing.
    fn details(&self) -> Result<BTreeMap<PathBuf, Details>> {
        let Some(table) = self.find(PICTURES_FILE) else {
            return Ok(BTreeMap::new());
        };
        let mut by_file = BTreeMap::new();
        for (name, details) in files::parse(&table, looks::read_details)? {
            by_file.extend(self.find(&name).map(|file| (file, details)));
        }
        Ok(by_file)
    }

    /// The picture that a row of `table` names.
    fn named_in(&self, table: &Path, name: &str) -> Result<PathBuf> {
        let missing = || format!("{}: the folder has no picture {name:?}", table.display());
        self.find(name).with_context(missing)
    }
}

/// Reads the picture that the file `beside` calls `name`.
pub fn read_beside(beside: &Path, name: &str) -> Result<Vec<u8>> {
    let listing = Listing::new(std::path::absolute(beside)?.parent().unwrap_or(beside));
    read(
        &listing
            .find(name)
            .with_context(|| format!("there is no picture {name:?} beside this file"))?,
    )
}

/// The pixels in one degree that a `pictures.csv` beside each of `files` gives for it, if any does.
pub fn stated_px_per_degree(files: &[PathBuf]) -> Result<Vec<Option<f32>>> {
    let mut by_folder = BTreeMap::new();
    let mut stated = Vec::new();
    for file in files {
        let file = std::path::absolute(file)?;
        let folder = file.parent().unwrap_or(&file).to_path_buf();
        if !by_folder.contains_key(&folder) {
            by_folder.insert(folder.clone(), Listing::new(&folder).details()?);
        }
        stated.push(
            by_folder[&folder]
                .get(&file)
                .and_then(|details| details.px_per_degree),
        );
    }
    Ok(stated)
}

/// The tables of looks in a folder and the folders within it.
fn looks_files(input: &Path) -> Result<Vec<PathBuf>> {
    let mut tables = paths::search(input, &["csv"], |name| name == LOOKS_FILE)?;
    tables.retain(|table| {
        table
            .file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case(LOOKS_FILE))
    });
    Ok(tables)
}

/// Whether `inputs` are picture folders rather than recordings. A mix of both is refused.
pub fn are_picture_folders(inputs: &[PathBuf]) -> Result<bool> {
    let (folders, others): (Vec<_>, Vec<_>) = inputs.iter().partition(|input| {
        looks_files(input).map_or(input.join(LOOKS_FILE).exists(), |tables| !tables.is_empty())
    });
    if let (Some(folder), Some(other)) = (folders.first(), others.first()) {
        bail!(
            "{} is a picture folder and {} has no {LOOKS_FILE}; give them in separate commands",
            folder.display(),
            other.display()
        );
    }
    Ok(others.is_empty())
}

fn shown(path: &Path, details: Details, mut looks: Vec<Look>) -> Result<Shown> {
    let name = path.display().to_string();
    let bytes = read(path)?;
    let size = Decoded::upright_size(&bytes).with_context(|| name.clone())?;
    let viewing = Viewing::guess(size);
    let mut page = viewing.page(size);
    page.screen.px_per_degree = details.px_per_degree.unwrap_or(page.screen.px_per_degree);
    looks.retain(|look| page.whole().area().contains(look.at));
    Ok(Shown {
        site: details.site.unwrap_or_else(|| name.clone()),
        name,
        file: bytes.into(),
        device: viewing.device,
        page,
        looks,
    })
}

/// Reads the pictures that a table of looks names.
fn folder_of(table: &Path) -> Result<Vec<Shown>> {
    let listing = Listing::new(std::path::absolute(table)?.parent().unwrap_or(table));
    let mut details = listing.details()?;
    let mut by_file: BTreeMap<PathBuf, Vec<Look>> = BTreeMap::new();
    for (name, looks) in files::parse(table, looks::read_looks)? {
        by_file
            .entry(listing.named_in(table, &name)?)
            .or_default()
            .extend(looks);
    }
    let name = table.display();
    ensure!(
        by_file.len() <= MAX_PICTURES,
        "{name}: a folder may have at most {MAX_PICTURES} pictures"
    );
    let all: usize = by_file.values().map(Vec::len).sum();
    let mut pictures = Vec::new();
    for (path, looks) in by_file {
        pictures.push(shown(
            &path,
            details.remove(&path).unwrap_or_default(),
            looks,
        )?);
    }
    pictures.retain(|picture| !picture.looks.is_empty());
    let kept: usize = pictures.iter().map(|picture| picture.looks.len()).sum();
    ensure!(
        2 * kept > all,
        "{name}: only {kept} of {all} fixations lie on their picture; give x and y in the \
         picture's own pixels"
    );
    if kept < all {
        eprintln!(
            "{name}: {} of {all} fixations lie off their picture, and are left out.",
            all - kept
        );
    }
    Ok(pictures)
}

/// Reads each input as one dataset, which has the pictures of every picture folder within it.
pub fn folders(inputs: &[PathBuf]) -> Result<Vec<Dataset<Shown>>> {
    let mut datasets: Vec<Dataset<Shown>> = Vec::new();
    for input in inputs {
        let tables = looks_files(input)?;
        ensure!(
            !tables.is_empty(),
            "{}: expected a picture folder, which has pictures and {LOOKS_FILE}",
            input.display()
        );
        let mut items = Vec::new();
        for table in tables {
            items.extend(folder_of(&table)?);
        }
        let name = paths::unique_name(paths::short_name(input), &datasets);
        datasets.push(Dataset { name, items });
    }
    Ok(datasets)
}
