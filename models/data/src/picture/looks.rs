//! Reads the two tables of a picture folder.

use std::collections::BTreeMap;

use csv::StringRecord;

use super::viewing::PX_PER_DEGREE;
use crate::ReadError;
use crate::geometry::Point;
use crate::sheet::{self, Separators, Sheet};

/// The table with a row for each fixation. It is what makes a folder a picture folder.
pub const LOOKS_FILE: &str = "looks.csv";
/// The optional table with a row for each picture.
pub const PICTURES_FILE: &str = "pictures.csv";

/// One fixation on a picture, in the file's own pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Look {
    pub participant: String,
    pub at: Point,
    /// Whether it is not a real participant's.
    pub simulated: bool,
}

/// What `pictures.csv` says about one picture.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Details {
    pub site: Option<String>,
    pub px_per_degree: Option<f32>,
}

/// A column that a table has.
#[derive(Clone, Copy)]
struct Column {
    name: &'static str,
    index: usize,
}

impl Column {
    fn optional(sheet: &Sheet, name: &'static str) -> Result<Option<Self>, ReadError> {
        Ok(sheet.column(name)?.map(|index| Self { name, index }))
    }

    fn required(sheet: &Sheet, name: &'static str) -> Result<Self, ReadError> {
        Self::optional(sheet, name)?
            .ok_or_else(|| sheet.header_error(format!("the column {name} is missing")))
    }

    /// The cell's text, unless it is empty.
    fn text(self, row: &StringRecord) -> Option<&str> {
        Some(row.get(self.index)?.trim()).filter(|cell| !cell.is_empty())
    }

    fn name_in(self, line: u64, row: &StringRecord) -> Result<String, ReadError> {
        let text = self.text(row).ok_or_else(|| ReadError::Line {
            line,
            cause: format!("{} is empty", self.name),
        })?;
        Ok(sheet::unguard(text))
    }

    /// The cell's number, or `None` if the cell says that there is none.
    fn number(
        self,
        line: u64,
        row: &StringRecord,
        separators: &mut Separators,
    ) -> Result<Option<f32>, ReadError> {
        let Some(cell) = self.text(row).filter(|cell| !sheet::is_missing(cell)) else {
            return Ok(None);
        };
        separators.notice(line, self.index, cell);
        let number = sheet::number(cell).ok_or_else(|| ReadError::Line {
            line,
            cause: format!("{} is {cell:?}, which is not a number", self.name),
        })?;
        Ok(Some(number as f32))
    }
}

fn find_table<'a>(text: &'a str, columns: &[&str]) -> Result<Sheet<'a>, ReadError> {
    Sheet::find(text, columns).ok_or_else(|| {
        ReadError::File(format!(
            "expected a header with the columns {}",
            columns.join(", ")
        ))
    })
}

/// Reads `looks.csv`, and returns the looks at each picture by the name of its file. A row with no
/// position, which a tracker writes when it has lost the eye, is left out.
pub fn read_looks(text: &str) -> Result<BTreeMap<String, Vec<Look>>, ReadError> {
    let sheet = find_table(text, &["picture", "participant", "x", "y"])?;
    let picture = Column::required(&sheet, "picture")?;
    let participant = Column::required(&sheet, "participant")?;
    let x = Column::required(&sheet, "x")?;
    let y = Column::required(&sheet, "y")?;
    let simulated = Column::optional(&sheet, "simulated")?;
    let mut separators = Separators::default();
    let mut looks: BTreeMap<String, Vec<Look>> = BTreeMap::new();
    for row in sheet.rows() {
        let (line, row) = row?;
        let x = x.number(line, &row, &mut separators)?;
        let y = y.number(line, &row, &mut separators)?;
        let Some((x, y)) = x.zip(y) else { continue };
        let look = Look {
            participant: participant.name_in(line, &row)?,
            at: Point { x, y },
            simulated: simulated
                .and_then(|column| column.text(&row))
                .is_some_and(|cell| cell == "1" || cell.eq_ignore_ascii_case("true")),
        };
        let picture = picture.name_in(line, &row)?;
        looks.entry(picture).or_default().push(look);
    }
    separators.check()?;
    check_positions(&looks)?;
    Ok(looks)
}

fn check_positions(looks: &BTreeMap<String, Vec<Look>>) -> Result<(), ReadError> {
    let mut places = looks.values().flatten().map(|look| look.at);
    if looks.is_empty() {
        Err(ReadError::File("no row has a position".into()))
    } else if places.all(|at| at.x.max(at.y) < 2.0) {
        let cause = "x and y look like fractions of the picture; give them in its pixels";
        Err(ReadError::File(cause.into()))
    } else {
        Ok(())
    }
}

/// Reads `pictures.csv`, and returns each picture's details by the name of its file.
pub fn read_details(text: &str) -> Result<BTreeMap<String, Details>, ReadError> {
    let sheet = find_table(text, &["picture", "site", "px_per_degree"])?;
    let picture = Column::required(&sheet, "picture")?;
    let site = Column::optional(&sheet, "site")?;
    let scale = Column::optional(&sheet, "px_per_degree")?;
    let mut separators = Separators::default();
    let mut all = BTreeMap::new();
    for row in sheet.rows() {
        let (line, row) = row?;
        let refused = |cause| ReadError::Line { line, cause };
        let px_per_degree = match scale {
            Some(column) => column.number(line, &row, &mut separators)?,
            None => None,
        };
        if let Some(wrong) = px_per_degree.filter(|px| !PX_PER_DEGREE.contains(px)) {
            return Err(refused(format!(
                "px_per_degree is {wrong}; expected {} to {}",
                PX_PER_DEGREE.start(),
                PX_PER_DEGREE.end()
            )));
        }
        let details = Details {
            site: site.and_then(|column| Some(column.text(&row)?.to_lowercase())),
            px_per_degree,
        };
        let name = picture.name_in(line, &row)?;
        if all.get(&name).is_some_and(|earlier| *earlier != details) {
            return Err(refused(format!("{name} has another, different row")));
        }
        all.insert(name, details);
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_table_reads_the_same_however_a_spreadsheet_saved_it(
            rows in prop::collection::vec(("[a-c]\\.png", "p[0-9]", 20..20_000u16, 0..900u16), 1..9)
        ) {
            let mut clean = "picture,participant,start_ms,duration_ms,x,y\n".to_string();
            let mut saved = "Study 3\r\n\r\nY;X;Participant;Picture\r\n".to_string();
            for (picture, participant, tenths, y) in &rows {
                let x = format!("{}.{}", tenths / 10, tenths % 10);
                clean += &format!("{picture},{participant},0,200,{x},{y}\n");
                saved += &format!("{y};{};{participant}; {picture}\r\n;;;\r\n", x.replace('.', ","));
            }
            saved += "NA;NA;p1;a.png\r\n";
            let looks = read_looks(&clean).unwrap();
            prop_assert_eq!(looks.values().map(Vec::len).sum::<usize>(), rows.len());
            prop_assert_eq!(read_looks(&saved).unwrap(), looks);
        }
    }

    #[test]
    fn a_table_that_cannot_be_right_is_refused_with_its_cause() {
        let looks = |rows: &str| {
            let refusal = read_looks(&format!("picture,participant,x,y\n{rows}"));
            refusal.unwrap_err().to_string()
        };
        assert!(looks("a.png,p1,left,3").contains("line 2: x is \"left\""));
        assert!(looks("a.png,p1,0.4,0.9").contains("fractions"));
        assert!(looks(",p1,40,90").contains("picture is empty"));
        let details = |rows: &str| {
            let refusal = read_details(&format!("picture,site,px_per_degree\n{rows}"));
            refusal.unwrap_err().to_string()
        };
        assert!(details("a.png,shop,0").contains("expected 4 to 1000"));
        assert!(details("a.png,shop,26\na.png,news,26").contains("line 3"));
    }
}
