//! A tracker's table, whose headings have a name and often a unit.

use std::cell::RefCell;

use csv::StringRecord;

use super::error::{Error, Missing};
use super::gaze::Gaze;
use super::{Options, TimeUnit};
use crate::ReadError;
use crate::geometry::Point;
use crate::sheet::{self, Separators, Sheet};

/// A column's heading, split into a name and a unit in lower case. For example,
/// `Gaze point X [DACS px]` becomes `gazepointx` and `dacspx`, and `start_ms` becomes `start` and
/// `ms`.
pub struct Heading {
    pub name: String,
    pub unit: String,
}

impl Heading {
    fn new(cell: &str) -> Self {
        let cell = cell.trim().to_lowercase().replace(['µ', 'μ'], "u");
        let suffixed = || {
            cell.rsplit_once(['_', ' '])
                .filter(|(_, unit)| ["s", "ms", "us", "ns", "px", "norm"].contains(unit))
        };
        let (name, unit) = cell
            .split_once(['[', '('])
            .or_else(suffixed)
            .unwrap_or((&cell, ""));
        let [name, unit] =
            [name, unit].map(|text| text.chars().filter(char::is_ascii_alphanumeric).collect());
        Self { name, unit }
    }
}

/// Whether any heading has one of `names`.
pub fn has(headings: &[Heading], names: &[&str]) -> bool {
    headings
        .iter()
        .any(|heading| names.contains(&heading.name.as_str()))
}

pub struct Table<'a> {
    sheet: Sheet<'a>,
    pub headings: Vec<Heading>,
    separators: RefCell<Separators>,
}

/// The index of a column of times, and the length of its unit in milliseconds.
#[derive(Clone, Copy)]
pub struct Times(pub usize, pub f64);

impl<'a> Table<'a> {
    pub fn find(text: &'a str, recognises: fn(&[Heading]) -> bool) -> Option<Self> {
        let headings = |row: &StringRecord| row.iter().map(Heading::new).collect::<Vec<_>>();
        let sheet =
            Sheet::find_by(text, |row| recognises(&headings(row)))?.quoted_like_its_header();
        Some(Self {
            headings: headings(&sheet.header),
            sheet,
            separators: RefCell::default(),
        })
    }

    /// Tries `names` in order, and returns the first column that has the name and whose unit passes
    /// the test `unit`.
    pub fn column_in(&self, names: &[&str], unit: impl Fn(&str) -> bool) -> Option<usize> {
        names.iter().find_map(|name| {
            self.headings
                .iter()
                .position(|heading| heading.name == *name && unit(&heading.unit))
        })
    }

    pub fn column(&self, names: &[&str]) -> Option<usize> {
        self.column_in(names, |_| true)
    }

    pub fn required(&self, name: &str) -> Result<usize, Error> {
        self.column(&[&name.to_lowercase()])
            .ok_or_else(|| self.fault(format!("the column {name} is missing")))
    }

    pub fn fault(&self, cause: String) -> Error {
        self.sheet.header_error(cause).into()
    }

    /// Treats `column` as times in the unit that its heading states, or in `otherwise` if it states
    /// none.
    pub fn times(&self, column: usize, otherwise: Option<TimeUnit>) -> Result<Times, Error> {
        let unit = match self.headings[column].unit.as_str() {
            "" => otherwise,
            "sec" | "secs" | "seconds" => Some(TimeUnit::Seconds),
            "msec" | "millis" | "milliseconds" => Some(TimeUnit::Milliseconds),
            "usec" | "microseconds" => Some(TimeUnit::Microseconds),
            stated => stated.parse().ok(),
        };
        let unknown = || Missing::TimeUnit {
            line: self.sheet.header_line,
            column: self.sheet.header[column].trim().into(),
        };
        Ok(Times(column, unit.ok_or_else(unknown)?.ms()))
    }

    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'_>, Error>> {
        self.sheet.rows().map(|row| {
            let (line, cells) = row?;
            Ok(Row {
                line,
                cells,
                header: &self.sheet.header,
                separators: &self.separators,
            })
        })
    }

    /// Calls `take` with each row of the recording that `options` names, or of the file's only
    /// recording. The `naming` columns tell recordings apart.
    ///
    /// If `one_clock` is set, several recordings may be read together, and their names are then
    /// returned. Otherwise the returned list is empty.
    pub fn for_each_row(
        &self,
        naming: &[&str],
        one_clock: bool,
        options: &Options,
        mut take: impl FnMut(&Row) -> Result<(), Error>,
    ) -> Result<Vec<String>, Error> {
        let naming: Vec<usize> = naming
            .iter()
            .filter_map(|name| self.column(&[name]))
            .collect();
        let mut found: Vec<String> = Vec::new();
        let mut chosen: Vec<String> = Vec::new();
        for row in self.rows() {
            let row = row?;
            let parts: Vec<&str> = naming
                .iter()
                .map(|&column| row.text(Some(column)))
                .collect();
            let name = parts.join("/");
            let wanted = options
                .recording
                .as_deref()
                .is_none_or(|wanted| wanted == name || parts.contains(&wanted));
            for names in [Some(&mut found), wanted.then_some(&mut chosen)]
                .into_iter()
                .flatten()
            {
                if names.len() < 20 && !names.contains(&name) {
                    names.push(name.clone());
                }
            }
            if wanted && (one_clock || chosen.len() == 1) {
                take(&row)?;
            }
        }
        self.separators.borrow().check()?;
        match chosen.len() {
            0 if !found.is_empty() => Err(Error::in_file(format!(
                "it has no such recording; it has {found:?}"
            ))),
            2.. if !one_clock => Err(Missing::Recording(chosen).into()),
            2.. => Ok(chosen),
            _ => Ok(Vec::new()),
        }
    }
}

pub struct Row<'a> {
    pub line: u64,
    cells: StringRecord,
    header: &'a StringRecord,
    separators: &'a RefCell<Separators>,
}

impl Row<'_> {
    pub fn text(&self, column: Option<usize>) -> &str {
        column
            .and_then(|column| self.cells.get(column))
            .map_or("", str::trim)
    }

    pub fn fault(&self, cause: impl Into<String>) -> Error {
        Error::from(ReadError::Line {
            line: self.line,
            cause: cause.into(),
        })
    }

    /// Parses a cell. Returns `None` if it is empty or holds a tracker's sign for a lost value.
    pub fn number(&self, column: Option<usize>) -> Result<Option<f64>, Error> {
        match (self.text(column), column) {
            (cell, Some(column))
                if !(matches!(cell, "" | "." | "-") || sheet::is_missing(cell)) =>
            {
                self.separators.borrow_mut().notice(self.line, column, cell);
                let number = sheet::number(cell).filter(|number| number.abs() < 1e30);
                number.map(Some).ok_or_else(|| {
                    self.fault(format!(
                        "{} is {cell:?}, which is not a number",
                        self.header[column].trim()
                    ))
                })
            }
            _ => Ok(None),
        }
    }

    pub fn ms(&self, Times(column, unit_ms): Times) -> Result<f64, Error> {
        let number = self.number(Some(column))?;
        Ok(unit_ms
            * number
                .ok_or_else(|| self.fault(format!("{} is empty", self.header[column].trim())))?)
    }

    /// Reads a point from two columns, and multiplies its x by `across` and its y by `down`.
    pub fn point(
        &self,
        [x, y]: [Option<usize>; 2],
        [across, down]: [f32; 2],
    ) -> Result<Option<Point>, Error> {
        Ok(self.number(x)?.zip(self.number(y)?).map(|(x, y)| Point {
            x: x as f32 * across,
            y: y as f32 * down,
        }))
    }
}

/// Recognises and reads one family of trackers' tables.
pub struct Reader {
    pub recognises: fn(&[Heading]) -> bool,
    pub read: fn(Table, &Options) -> Result<Gaze, Error>,
}
