//! The list of an export's files. It lets a new export replace an earlier one without touching any
//! other file, and lets a reader check that the files are unchanged.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tapsight_data::format::Format;

use super::hashing::Hashing;
use crate::files;

const FORMAT: Format = Format {
    kind: "export",
    version: 1,
};

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format: String,
    /// Each file's path within the export, and its SHA-256.
    pub files: BTreeMap<String, String>,
}

fn digest(path: &Path) -> Result<String> {
    let mut hashing = Hashing(std::io::sink(), Sha256::new());
    std::io::copy(&mut fs::File::open(path)?, &mut hashing)?;
    Ok(hex::encode(hashing.1.finalize()))
}

impl Manifest {
    pub const FILE: &str = "tapsight-export.json";

    pub fn new(files: BTreeMap<String, String>) -> Self {
        Self {
            format: FORMAT.to_string(),
            files,
        }
    }

    /// Reads the manifest in `folder`, or returns None if the folder is not an export.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(Self::FILE);
        if !path.is_file() {
            return Ok(None);
        }
        let manifest: Self = FORMAT
            .read_json(&files::read(&path)?)
            .with_context(|| path.display().to_string())?;
        let inside = |name: &String| {
            Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        };
        ensure!(
            manifest.files.keys().all(inside),
            "{}: it lists a file outside its folder",
            path.display()
        );
        Ok(Some(manifest))
    }

    /// Returns the paths of the `wanted` files of the export in `folder`. It fails if any of them
    /// is missing or has changed since it was exported.
    pub fn whole_files(
        &self,
        folder: &Path,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<PathBuf>> {
        const ADVICE: &str =
            "export again or, to read the files as they are, name them in place of their export";
        let mut paths = Vec::new();
        for (name, recorded) in self.files.iter().filter(|(name, _)| wanted(name)) {
            let path = folder.join(name);
            ensure!(
                path.exists(),
                "{}: the export is not whole, since this file is missing; {ADVICE}",
                path.display()
            );
            let is_whole = digest(&path).with_context(|| path.display().to_string())? == *recorded;
            ensure!(
                is_whole,
                "{}: the file has been cut short or changed since its export; {ADVICE}",
                path.display()
            );
            paths.push(path);
        }
        Ok(paths)
    }

    /// Moves the manifest and its files from `draft` to `out`, replacing any earlier export there.
    /// If that would destroy a file that somebody has edited or added, it fails before changing
    /// anything.
    pub fn publish(&self, draft: &Path, out: &Path) -> Result<()> {
        let earlier = Self::read(out)?
            .map(|manifest| manifest.files)
            .unwrap_or_default();
        let mut replaced: Vec<&String> = earlier
            .keys()
            .chain(self.files.keys())
            .filter(|name| out.join(name).exists())
            .collect();
        replaced.sort_unstable();
        replaced.dedup();
        for &name in &replaced {
            let path = out.join(name);
            let untouched = earlier.get(name)
                == Some(&digest(&path).with_context(|| path.display().to_string())?);
            ensure!(
                untouched,
                "{}: an export did not leave this file so; move it, or export to a new folder",
                path.display()
            );
        }
        replaced
            .into_iter()
            .try_for_each(|name| fs::remove_file(out.join(name)))?;
        for name in [Self::FILE]
            .into_iter()
            .chain(self.files.keys().map(String::as_str))
        {
            let path = out.join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(draft.join(name), path)?;
        }
        Ok(())
    }
}
