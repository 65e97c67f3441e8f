//! Why a tracker's file could not be read.

use crate::ReadError;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Missing(#[from] Missing),
}

impl Error {
    pub(super) fn in_file(cause: String) -> Self {
        ReadError::File(cause).into()
    }
}

/// An option that must be given because the file is ambiguous without it. The caller tells the user
/// how to give it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Missing {
    #[error("its positions run from 0 to 1")]
    Screen,
    #[error("it has both eyes")]
    Eye,
    #[error("line {line}: {column} has no unit")]
    TimeUnit { line: u64, column: String },
    /// Holds the names of the recordings to choose from.
    #[error("it holds several recordings")]
    Recording(Vec<String>),
}
