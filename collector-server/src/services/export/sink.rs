//! Writes an export's files either into a folder or into a streamed ZIP archive.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use sha2::{Digest, Sha256};
use zip::ZipWriter;
use zip::write::{SimpleFileOptions, StreamWriter};

use super::hashing::Hashing;
use super::manifest::Manifest;
use crate::files;
use crate::scratch::Scratch;

enum Target {
    /// The files are written to `draft` and moved to `out` at the end, so that a failed export
    /// changes nothing.
    Folder {
        draft: Scratch,
        out: PathBuf,
    },
    Zip(Box<ZipWriter<StreamWriter<BufWriter<io::Stdout>>>>),
}

pub struct Sink {
    target: Target,
    /// The SHA-256 of each file written so far, by its path within the export.
    digests: BTreeMap<String, String>,
}

impl Sink {
    /// Starts an export into the folder `out` or, if `out` is `-`, into a ZIP archive on standard
    /// output.
    pub fn new(out: &Path) -> Result<Self> {
        let target = if out == Path::new("-") {
            Target::Zip(
                ZipWriter::new_stream(BufWriter::with_capacity(1 << 16, io::stdout())).into(),
            )
        } else {
            // Fail early if the folder holds an export that this release cannot read.
            Manifest::read(out)?;
            std::fs::create_dir_all(out).with_context(|| out.display().to_string())?;
            Target::Folder {
                draft: Scratch::new_in(out)?,
                out: out.into(),
            }
        };
        Ok(Self {
            target,
            digests: BTreeMap::new(),
        })
    }

    /// Creates an unnamed temporary file, for data that cannot be written to the export yet.
    pub fn scratch(&self) -> io::Result<std::fs::File> {
        match &self.target {
            Target::Folder { draft, .. } => tempfile::tempfile_in(draft.path()),
            Target::Zip(_) => tempfile::tempfile(),
        }
    }

    /// Adds a file to the export. `write` produces its contents.
    pub fn file(
        &mut self,
        name: String,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mut file;
        let inner: &mut dyn Write = match &mut self.target {
            Target::Folder { draft, .. } => {
                file = files::create(&draft.path().join(&name))?.into_inner()?;
                &mut file
            }
            Target::Zip(zip) => {
                zip.start_file(
                    &name,
                    SimpleFileOptions::default()
                        .compression_level(Some(2))
                        .large_file(name.ends_with(".csv")),
                )?;
                zip
            }
        };
        let mut out = BufWriter::with_capacity(1 << 16, Hashing(inner, Sha256::new()));
        write(&mut out)?;
        let Hashing(_, hasher) = out.into_inner().map_err(io::IntoInnerError::into_error)?;
        self.digests.insert(name, hex::encode(hasher.finalize()));
        Ok(())
    }

    pub fn compact_json(&mut self, name: String, value: &impl Serialize) -> Result<()> {
        self.file(name, |out| {
            serde_json::to_writer(&mut *out, value)?;
            Ok(writeln!(out)?)
        })
    }

    pub fn pretty_json(&mut self, name: String, value: &impl Serialize) -> Result<()> {
        self.file(name, |out| {
            serde_json::to_writer_pretty(&mut *out, value)?;
            Ok(writeln!(out)?)
        })
    }

    /// Writes the manifest, and then moves the files into place or ends the archive.
    pub fn finish(mut self) -> Result<()> {
        let manifest = Manifest::new(std::mem::take(&mut self.digests));
        self.file(Manifest::FILE.into(), |out| {
            Ok(serde_json::to_writer_pretty(out, &manifest)?)
        })?;
        match self.target {
            Target::Folder { draft, out } => manifest.publish(draft.path(), &out),
            Target::Zip(zip) => Ok(zip.finish()?.flush()?),
        }
    }
}
