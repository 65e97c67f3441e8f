//! Where an export's files go: into a folder, or into a ZIP archive as it streams.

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
    /// The files wait in the draft, so that an export that fails changes nothing.
    Folder {
        draft: Scratch,
        out: PathBuf,
    },
    Zip(Box<ZipWriter<StreamWriter<BufWriter<io::Stdout>>>>),
}

pub struct Sink {
    target: Target,
    digests: BTreeMap<String, String>,
}

impl Sink {
    /// `-` stands for a ZIP archive on standard output.
    pub fn new(out: &Path) -> Result<Self> {
        let target = if out == Path::new("-") {
            Target::Zip(
                ZipWriter::new_stream(BufWriter::with_capacity(1 << 16, io::stdout())).into(),
            )
        } else {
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

    /// A file with no name, for what has to wait its turn.
    pub fn scratch(&self) -> io::Result<std::fs::File> {
        match &self.target {
            Target::Folder { draft, .. } => tempfile::tempfile_in(draft.path()),
            Target::Zip(_) => tempfile::tempfile(),
        }
    }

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
