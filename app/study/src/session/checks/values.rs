//! The checks of single values, which the shared settings and every kind use.

use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;

/// What is wrong with a setting.
#[derive(Debug)]
pub struct Fault {
    /// The keys and list indices that lead to the setting, joined by dots, as in `menus.0.items`.
    pub path: String,
    pub cause: String,
}

impl Fault {
    pub fn new(path: impl Display, cause: impl Display) -> Self {
        Self {
            path: path.to_string(),
            cause: cause.to_string(),
        }
    }
}

pub fn require(holds: bool, path: impl Display, cause: impl Display) -> Result<(), Fault> {
    if holds {
        Ok(())
    } else {
        Err(Fault::new(path, cause))
    }
}

pub fn within<T: PartialOrd + Display>(
    path: impl Display,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Fault> {
    require(
        range.contains(&value),
        path,
        format_args!(
            "expected {} to {}, found {value}",
            range.start(),
            range.end()
        ),
    )
}

pub fn distinct<T: Eq + Hash + Debug + Clone>(
    path: impl Display,
    values: impl IntoIterator<Item = T>,
) -> Result<(), Fault> {
    let mut seen = HashSet::new();
    match values.into_iter().find(|value| !seen.insert(value.clone())) {
        Some(again) => Err(Fault::new(path, format!("has {again:?} twice"))),
        None => Ok(()),
    }
}

/// Checks a list of options to choose from, which must be neither empty nor have duplicates.
pub fn choice<T: Eq + Hash + Debug>(path: &str, values: &[T]) -> Result<(), Fault> {
    require(!values.is_empty(), path, "is empty")?;
    distinct(path, values)
}

pub fn condition_name(path: impl Display, name: &str) -> Result<(), Fault> {
    require(
        !name.is_empty() && !name.contains(char::is_control),
        path,
        "expected a name",
    )
}

pub fn study_name(name: &str) -> Result<(), Fault> {
    let fits_a_link = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let is_valid =
        name.len() <= 64 && name.chars().all(fits_a_link) && name.contains(char::is_alphanumeric);
    require(
        is_valid,
        "name",
        "expected up to 64 letters, digits, - and _",
    )
}
