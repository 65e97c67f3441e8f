//! The list of an export's files. By it, a new export replaces an earlier one and touches nothing else.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tapsight_data::format::Format;

use crate::files;

const FORMAT: Format = Format { kind: "export", version: 1 };
const FILE: &str = "tapsight-export.json";

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format: String,
    /// Each file's path within the export, and its SHA-256.
    pub files: BTreeMap<String, String>,
}

fn digest(path: &Path) -> Result<String> {
    let (mut file, mut hasher, mut buffer) = (fs::File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(hex::encode(hasher.finalize()))
}

impl Manifest {
    /// None where the folder is not an export.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        if !path.is_file() {
            return Ok(None);
        }
        let manifest: Self = FORMAT.read_json(&files::read(&path)?).with_context(|| path.display().to_string())?;
        let inside = |name: &String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(manifest.files.keys().all(inside), "{}: it lists a file outside its folder", path.display());
        Ok(Some(manifest))
    }

    /// Moves the files `names` from `draft` to `out`, in place of an earlier export there.
    /// It stops before any change if that would lose a file that somebody edited or added.
    pub fn publish(draft: &Path, names: Vec<String>, out: &Path) -> Result<()> {
        let earlier = Self::read(out)?.map(|manifest| manifest.files).unwrap_or_default();
        let mut replaced: Vec<&String> = earlier.keys().chain(&names).filter(|name| out.join(name).exists()).collect();
        replaced.sort_unstable();
        replaced.dedup();
        for &name in &replaced {
            let path = out.join(name);
            let untouched = earlier.get(name) == Some(&digest(&path).with_context(|| path.display().to_string())?);
            ensure!(
                untouched,
                "{}: an export did not leave this file so; move it, or export to a new folder",
                path.display()
            );
        }
        let files = names.iter().map(|name| Ok((name.clone(), digest(&draft.join(name))?))).collect::<Result<_>>()?;
        fs::write(draft.join(FILE), serde_json::to_vec_pretty(&Self { format: FORMAT.to_string(), files })?)?;
        replaced.into_iter().try_for_each(|name| fs::remove_file(out.join(name)))?;
        for name in [FILE].into_iter().chain(names.iter().map(String::as_str)) {
            let path = out.join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(draft.join(name), path)?;
        }
        Ok(())
    }
}
