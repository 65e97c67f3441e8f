//! A builder for the rows of exported tables. Each column's name, description and value are
//! declared in one place.

use std::fmt::Display;

use tapsight_data::sheet;

// The descriptions of columns that several tables have.
pub(crate) const STIMULUS: &str = "The name of the condition that the row belongs to, if any.";
pub(crate) const ORDER: &str = "That condition's place in the person's run, from 1.";

pub struct Cell {
    pub column: &'static str,
    pub description: &'static str,
    pub value: String,
}

pub type Row = Vec<Cell>;

/// Builds a row from a source, such as a trial. Without a source it builds the header, whose values
/// are empty.
pub(crate) struct Columns<S> {
    source: Option<S>,
    row: Row,
}

impl<S: Copy> Columns<S> {
    pub fn of(source: Option<S>) -> Self {
        Self {
            source,
            row: Vec::new(),
        }
    }

    /// Adds a column that may be empty.
    pub fn maybe<V: Display>(
        mut self,
        column: &'static str,
        description: &'static str,
        value: impl Fn(S) -> Option<V>,
    ) -> Self {
        let value = self
            .source
            .and_then(value)
            .map_or(String::new(), |value| value.to_string());
        self.row.push(Cell {
            column,
            description,
            value,
        });
        self
    }

    /// Adds a column that always has a value.
    pub fn with<V: Display>(
        self,
        column: &'static str,
        description: &'static str,
        value: impl Fn(S) -> V,
    ) -> Self {
        self.maybe(column, description, |source| Some(value(source)))
    }

    /// Adds a column of text that a researcher or a participant wrote, and keeps a spreadsheet from
    /// running it as a formula.
    pub fn text<V: AsRef<str>>(
        self,
        column: &'static str,
        description: &'static str,
        value: impl Fn(S) -> V,
    ) -> Self {
        self.with(column, description, |source| {
            sheet::guard(value(source).as_ref()).into_owned()
        })
    }

    pub fn into_row(self) -> Row {
        self.row
    }
}
