//! The data that the models read, and the cards that describe them. This crate does not use the
//! DOM, the clock, the network or the database.

pub mod attention;
pub mod card;
pub mod format;
pub mod geometry;
pub mod group;
pub mod group_cell;
pub mod labels;
pub mod list;
pub mod menu;
pub mod model;
pub mod picture;
pub mod recording;
pub mod screen;
pub mod sequence;
pub mod sheet;
pub mod statistics;
pub mod table;
pub mod tracker;
pub mod tracks;

/// What is wrong with a user's file. The caller adds the file's name.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("line {line}: {cause}")]
    Line { line: u64, cause: String },
    #[error("{0}")]
    File(String),
}

const NOT_UTF8: &str = "this is not UTF-8 text; save the file as UTF-8";

/// Refuses text in which decoding has put a replacement character for bytes that it could not read.
pub fn check_decoded(text: &str) -> Result<(), ReadError> {
    match text.find(char::REPLACEMENT_CHARACTER) {
        Some(offset) => Err(ReadError::Line {
            line: line_at(text.as_bytes(), offset),
            cause: NOT_UTF8.into(),
        }),
        None => Ok(()),
    }
}

/// Decodes a file in one of Tapsight's own formats, which are all UTF-8, and drops any byte order
/// mark.
pub fn text(bytes: &[u8]) -> Result<&str, ReadError> {
    let text = str::from_utf8(bytes).map_err(|error| ReadError::Line {
        line: line_at(bytes, error.valid_up_to()),
        cause: NOT_UTF8.into(),
    })?;
    Ok(text.trim_start_matches('\u{feff}'))
}

/// The number of the line that holds the byte at `offset`, counted from 1.
pub fn line_at(bytes: &[u8], offset: usize) -> u64 {
    1 + bytes
        .iter()
        .take(offset)
        .filter(|&&byte| byte == b'\n')
        .count() as u64
}

/// Declares an enum whose variants have fixed names in files, on the command line and in the HTTP
/// API. The names are parsed in any letter case.
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$doc:meta])* $variant:ident = $text:literal),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$doc])* $variant),+ }

        impl $name {
            pub const ALL: [Self; [$($text),+].len()] = [$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(
                &self,
                serializer: S
            ) -> std::result::Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(
                deserializer: D
            ) -> std::result::Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                text.parse().map_err(|_| serde::de::Error::unknown_variant(&text, &[$($text),+]))
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> std::result::Result<Self, String> {
                let found =
                    Self::ALL.into_iter().find(|value| value.name().eq_ignore_ascii_case(text));
                found.ok_or_else(
                    || format!("expected one of {}, found {text:?}", [$($text),+].join(", "))
                )
            }
        }
    };
}
