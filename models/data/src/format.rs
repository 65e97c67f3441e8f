//! Format tags such as `recording/1`. Everything that Tapsight stores carries one.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::ReadError;

/// A kind of file and the newest version of it that this release reads.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    pub kind: &'static str,
    pub version: u32,
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.kind, self.version)
    }
}

impl Format {
    /// Accepts a tag of this kind whose version is no newer than this one.
    pub fn check(self, tag: &str) -> Result<(), ReadError> {
        let version = tag
            .strip_prefix(self.kind)
            .and_then(|rest| rest.strip_prefix('/')?.parse::<u32>().ok());
        match version {
            Some(version) if version > self.version => Err(ReadError::File(format!(
                "its format is {tag}, from a newer release; this one reads {self}, so upgrade \
                 Tapsight"
            ))),
            Some(1..) => Ok(()),
            _ => Err(ReadError::File(format!(
                "expected the format {self}, found {tag:?}"
            ))),
        }
    }

    /// Reads JSON that has a `format` field. The tag is checked first, because a wrong tag would
    /// explain any other error.
    pub fn read_json<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, ReadError> {
        #[derive(Deserialize)]
        struct Tagged {
            format: String,
        }
        let text = crate::text(bytes)?;
        let invalid = |error: serde_json::Error| {
            ReadError::File(format!("not a valid {} file: {error}", self.kind))
        };
        self.check(
            &serde_json::from_str::<Tagged>(text)
                .map_err(invalid)?
                .format,
        )?;
        serde_json::from_str(text).map_err(invalid)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_format_is_refused_by_name() {
        let format = Format {
            kind: "recording",
            version: 1,
        };
        assert!(format.check("recording/1").is_ok());
        let error = format
            .read_json::<u8>(br#"{"format":"recording/2"}"#)
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("recording/2") && error.contains("newer release"),
            "{error}"
        );
        assert!(
            format
                .check("model/1")
                .unwrap_err()
                .to_string()
                .contains("expected the format recording/1")
        );
    }
}
