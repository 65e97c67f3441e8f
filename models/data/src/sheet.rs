//! Reads CSV in the many forms that people save it in, and writes CSV that spreadsheets open
//! safely.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use csv::StringRecord;

use crate::ReadError;

/// The header is looked for in this many rows, since titles may stand above it.
pub(crate) const MAX_PREAMBLE: usize = 50;

/// At the start of a CSV file, this mark tells Excel that the file is UTF-8.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A table whose header has been found.
pub struct Sheet<'a> {
    /// The cells of the header, as written.
    pub header: StringRecord,
    text: &'a str,
    separator: u8,
    has_quotes: bool,
    pub header_line: u64,
}

impl<'a> Sheet<'a> {
    /// Finds the header, which is the first row that names at least two of the `known` columns.
    /// This also settles which separator the file uses.
    pub fn find(text: &'a str, known: &[&str]) -> Option<Self> {
        let names_columns = |row: &StringRecord| {
            row.iter()
                .filter(|cell| known.iter().any(|name| is_named(cell, name)))
                .count()
                >= 2
        };
        Self::find_by(text, names_columns)
    }

    /// Like [`Self::find`], but the header is the first row that passes `is_header`.
    pub fn find_by(text: &'a str, is_header: impl Fn(&StringRecord) -> bool) -> Option<Self> {
        [b',', b';', b'\t', b'|'].into_iter().find_map(|separator| {
            let mut top = rows(text, separator, true)
                .take(MAX_PREAMBLE)
                .map_while(Result::ok);
            let (header_line, header) = top.find(|(_, row)| is_header(row))?;
            Some(Self {
                header,
                text,
                separator,
                has_quotes: true,
                header_line,
            })
        })
    }

    /// Decides from the header whether the file uses quoting, which suits files that a program
    /// wrote. A program that separates cells by tabs and does not quote its header quotes nothing,
    /// so a quote in its file is an ordinary character.
    pub fn quoted_like_its_header(self) -> Self {
        let header = self
            .text
            .lines()
            .nth(self.header_line as usize - 1)
            .unwrap_or("");
        Self {
            has_quotes: self.separator != b'\t' || header.contains('"'),
            ..self
        }
    }

    /// The index of the column called `name`, ignoring letter case and spacing.
    pub fn column(&self, name: &str) -> Result<Option<usize>, ReadError> {
        let mut found = self
            .header
            .iter()
            .enumerate()
            .filter(|(_, cell)| is_named(cell, name));
        match (found.next(), found.next()) {
            (_, Some(_)) => Err(self.header_error(format!("the column {name} appears twice"))),
            (first, None) => Ok(first.map(|(index, _)| index)),
        }
    }

    pub fn header_error(&self, cause: String) -> ReadError {
        ReadError::Line {
            line: self.header_line,
            cause,
        }
    }

    /// The rows below the header, each with its line number. Empty rows and repeats of the header
    /// are left out.
    pub fn rows(&self) -> impl Iterator<Item = Result<(u64, StringRecord), ReadError>> {
        let below_header = rows(self.text, self.separator, self.has_quotes)
            .filter(|row| !matches!(row, Ok((line, row)) if *line <= self.header_line || *row == self.header));
        below_header.map(|row| {
            let (line, row) = row?;
            if row
                .iter()
                .skip(self.header.len())
                .any(|cell| !cell.trim().is_empty())
            {
                let found = row.len();
                let expected = self.header.len();
                let cause = format!(
                    "{found} cells under {expected} columns; quote a cell that holds the separator"
                );
                return Err(ReadError::Line { line, cause });
            }
            check_quotes(line, &row, self.separator, self.header.len())?;
            Ok((line, row))
        })
    }
}

/// Refuses a row in which an unclosed quote has swallowed the following rows into one cell.
pub(crate) fn check_quotes(
    line: u64,
    row: &StringRecord,
    separator: u8,
    columns: usize,
) -> Result<(), ReadError> {
    let holds_rows = |cell: &str| {
        cell.contains(['\n', '\r'])
            && cell.bytes().filter(|&byte| byte == separator).count() + 1 >= columns
    };
    if row.iter().any(holds_rows) {
        return Err(ReadError::Line {
            line,
            cause: "a quote opens here and is not closed on its line".into(),
        });
    }
    Ok(())
}

/// Every row that is not blank, with its line number.
pub(crate) fn rows(
    text: &str,
    separator: u8,
    has_quotes: bool,
) -> impl Iterator<Item = Result<(u64, StringRecord), ReadError>> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(separator)
        .quoting(has_quotes)
        .has_headers(false)
        .flexible(true);
    let reader = builder.from_reader(text.as_bytes());
    let mut offset = 0;
    let mut line = 1;
    let numbered = reader.into_records().map(move |row| {
        let row = row.map_err(|error| ReadError::File(error.to_string()))?;
        // The position that the `csv` crate reports lies before any line breaks that precede the
        // row, so those are skipped here.
        let bytes = text.as_bytes();
        let before = row
            .position()
            .map_or(offset, |position| position.byte() as usize);
        let start = before
            + bytes[before..]
                .iter()
                .take_while(|byte| matches!(byte, b'\r' | b'\n'))
                .count();
        let ends_line = |&at: &usize| {
            bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
        };
        line += (offset..start).filter(ends_line).count() as u64;
        offset = start;
        Ok((line, row))
    });
    numbered
        .filter(|row| !matches!(row, Ok((_, row)) if row.iter().all(|cell| cell.trim().is_empty())))
}

/// Compares only letters and digits, in any case. A z matches an s, so that "Organization" is
/// accepted too.
fn is_named(cell: &str, name: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let kept = text.chars().filter(|character| character.is_alphanumeric());
        kept.map(|character| character.to_ascii_lowercase())
            .map(|letter| if letter == 'z' { 's' } else { letter })
    }
    letters(cell).eq(letters(name))
}

/// Whether the cell has one of the words that R, pandas and spreadsheets write for no value.
pub fn is_missing(cell: &str) -> bool {
    ["NA", "N/A", "#N/A", "NaN", "null", "None"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(cell))
}

/// Parses a number with a decimal point or a decimal comma. If the cell has both, the first is
/// taken as the thousands separator.
pub fn number(cell: &str) -> Option<f64> {
    let plain = cell.parse().ok().or_else(|| {
        let grouping = match (cell.rfind(','), cell.rfind('.')) {
            (Some(comma), Some(point)) if comma < point => ',',
            (Some(_), Some(_)) => '.',
            _ => ' ',
        };
        cell.replace([grouping, ' ', '\u{a0}', '\u{202f}'], "")
            .replace(',', ".")
            .parse()
            .ok()
    });
    plain.filter(|value: &f64| value.is_finite())
}

/// Watches a table for ambiguous numbers such as `1,400`, which [`number`] reads as 1.4 but which
/// may mean 1400.
#[derive(Default)]
pub struct Separators {
    /// For the point and then the comma, whether it has appeared where it can only be a decimal
    /// separator.
    is_decimal: [bool; 2],
    /// For the point and then the comma, the first cell in each column where it could be a
    /// thousands separator, with the cell's line number.
    doubtful: [BTreeMap<usize, (u64, String)>; 2],
    columns_with_whole_numbers: BTreeSet<usize>,
}

impl Separators {
    /// Notes which separator a numeric cell uses, for [`Self::check`].
    pub fn notice(&mut self, line: u64, column: usize, cell: &str) {
        let digits = cell.trim_start_matches('-');
        let Some(at) = digits.rfind(['.', ',']) else {
            self.columns_with_whole_numbers.insert(column);
            return;
        };
        let separator = usize::from(digits[at..].starts_with(','));
        if (1..=3).contains(&at) && digits.len() == at + 4 && !digits.starts_with('0') {
            self.doubtful[separator]
                .entry(column)
                .or_insert_with(|| (line, cell.into()));
        } else {
            self.is_decimal[separator] = true;
        }
    }

    /// Fails if a number may have a thousands separator. Numbers that all have three decimals are
    /// accepted as decimals. They are in doubt only if the table also uses the other separator for
    /// decimals, or if their column also has whole numbers.
    pub fn check(&self) -> Result<(), ReadError> {
        for separator in (0..2).filter(|&separator| !self.is_decimal[separator]) {
            let in_doubt = |column: &usize| {
                self.is_decimal[1 - separator] || self.columns_with_whole_numbers.contains(column)
            };
            if let Some((_, (line, cell))) = self.doubtful[separator]
                .iter()
                .find(|(column, _)| in_doubt(column))
            {
                return Err(ReadError::Line {
                    line: *line,
                    cause: format!(
                        "{cell} may have a thousands separator; save the file without them"
                    ),
                });
            }
        }
        Ok(())
    }
}

/// The characters at which a spreadsheet may begin a new cell despite our quotes, if it takes `;`
/// or a tab for the separator.
const CELL_ENDS: [char; 4] = [';', '\t', '\n', '\r'];

fn starts_a_formula(text: &str) -> bool {
    text.trim_start_matches('\'')
        .starts_with(['=', '+', '-', '@'])
}

/// Puts `'` before each part of the text that a spreadsheet would run as a formula.
pub fn guard(text: &str) -> Cow<'_, str> {
    let mut parts = text.split_inclusive(CELL_ENDS);
    if !parts.clone().any(starts_a_formula) {
        return text.into();
    }
    let mut guarded = String::new();
    for part in &mut parts {
        guarded.extend(starts_a_formula(part).then_some('\''));
        guarded += part;
    }
    guarded.into()
}

/// Returns a user's cell unchanged, except that anything a spreadsheet would run as a formula is
/// guarded.
pub fn as_text(cell: &str) -> String {
    if number(cell).is_some() {
        cell.into()
    } else {
        guard(&unguard(cell)).into_owned()
    }
}

/// Writes one row of CSV. A cell is quoted if it contains any separator that a spreadsheet might
/// use, which the `csv` crate cannot be told to do.
pub fn write_row(
    out: &mut impl Write,
    cells: impl IntoIterator<Item = impl AsRef<str>>,
) -> io::Result<()> {
    for (index, cell) in cells.into_iter().enumerate() {
        let cell = cell.as_ref();
        if index > 0 {
            out.write_all(b",")?;
        }
        if cell
            .contains(|character| matches!(character, ',' | '"') || CELL_ENDS.contains(&character))
        {
            write!(out, "\"{}\"", cell.replace('"', "\"\""))?;
        } else {
            out.write_all(cell.as_bytes())?;
        }
    }
    out.write_all(b"\n")
}

/// Returns the rows as the bytes of a CSV file.
pub fn write(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut csv = Vec::new();
    for row in rows {
        write_row(&mut csv, row).expect("writing to memory cannot fail");
    }
    csv
}

/// The inverse of [`guard`].
pub fn unguard(cell: &str) -> String {
    let parts = cell.split_inclusive(CELL_ENDS);
    parts
        .map(|part| {
            part.strip_prefix('\'')
                .filter(|rest| starts_a_formula(rest))
                .unwrap_or(part)
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbers_are_read_in_either_convention() {
        for cell in [
            "1234.5", "1234,5", "1,234.5", "1.234,5", "1 234,5", "1.2345e3",
        ] {
            assert_eq!(number(cell), Some(1234.5), "{cell}");
        }
        for cell in ["", "NaN", "inf", "12 ms"] {
            assert_eq!(number(cell), None, "{cell}");
        }
    }

    #[test]
    fn rows_know_their_line_whatever_ends_it() {
        for end in ["\n", "\r\n", "\r"] {
            let text = ["Title", "", "a;b", "1;2", "", ";", "3;4"].join(end);
            let sheet = Sheet::find(&text, &["a", "b"]).unwrap();
            assert_eq!(
                sheet.rows().map(|row| row.unwrap().0).collect::<Vec<_>>(),
                [4, 7],
                "{end:?}"
            );
        }
    }

    #[test]
    fn a_quote_that_swallows_rows_is_named_by_line() {
        let sheet = Sheet::find("a,b\n1,2\n3,\"x\n5,6\n7,8", &["a", "b"]).unwrap();
        assert!(
            sheet
                .rows()
                .last()
                .unwrap()
                .unwrap_err()
                .to_string()
                .starts_with("line 3: a quote opens here")
        );
    }

    #[test]
    fn a_formula_after_a_semicolon_is_quoted_and_guarded() {
        assert_eq!(
            write([vec!["x".into(), guard("a;=1+1;b").into()]]),
            b"x,\"a;'=1+1;b\"\n"
        );
    }

    proptest! {
        #[test]
        fn guarded_text_is_no_formula_and_comes_back(text in "['=+@a1;,\"\t\n-]{0,8}") {
            let csv = write([vec!["first".into(), guard(&text).into()]]);
            let row = csv::Reader::from_reader(csv.as_slice()).headers().unwrap().clone();
            prop_assert!(
                row[1].split(CELL_ENDS).all(|part| !part.starts_with(['=', '+', '-', '@']))
            );
            prop_assert_eq!(unguard(&row[1]), text);
        }
    }
}
