//! Reads exports from Gazepoint Analysis, which have times in seconds and positions from 0 to 1. A
//! fixation spans several rows, and its last valid row has its final duration and position.

use super::columns::{Reader, Table, Times, has};
use super::error::Error;
use super::filter::Sample;
use super::{ClickOrKey, Gaze, Options};
use crate::tracks::Fixation;

pub(super) const READER: Reader = Reader {
    recognises: |headings| has(headings, &["fpogx", "bpogx"]) && has(headings, &["fpogy", "bpogy"]),
    read,
};

fn read(table: Table, options: &Options) -> Result<Gaze, Error> {
    let screen = options.screen_for_fractions()?;
    let seconds = |name| Ok::<_, Error>(Times(table.required(name)?, 1000.0));
    // FPOG is the tracker's own fixation, BPOG its best estimate of the gaze in each sample, and C
    // the cursor.
    let [fpog_point, best_point, cursor] = ["fpog", "bpog", "c"]
        .map(|name| ["x", "y"].map(|axis| table.column(&[&format!("{name}{axis}")])));
    let [fpog_valid, best_valid, button] =
        ["fpogv", "bpogv", "cs"].map(|name| table.column(&[name]));
    let fpog = fpog_point[0]
        .map(|_| {
            Ok::<_, Error>((
                seconds("FPOGS")?,
                seconds("FPOGD")?,
                table.required("FPOGID")?,
            ))
        })
        .transpose()?;
    let clock = seconds("TIME")?;

    let mut gaze = Gaze::default();
    let mut samples = Vec::new();
    let mut last_id = None;
    table.for_each_row(&["medianame", "mediaid"], false, options, |row| {
        let t_ms = row.ms(clock)?;
        let is_valid = |column| Ok::<_, Error>(row.number(column)? != Some(0.0));
        samples.push(Sample {
            t_ms,
            at: if is_valid(best_valid)? {
                row.point(best_point, screen)?
            } else {
                None
            },
        });
        // The states 1 and 2 mean that the left or the right button went down.
        if row
            .number(button)?
            .is_some_and(|state| state == 1.0 || state == 2.0)
        {
            gaze.acts.push(ClickOrKey {
                t_ms,
                is_click: true,
                at: row.point(cursor, screen)?,
            });
        }
        if let (Some((start, duration, id)), true, Some(at)) =
            (fpog, is_valid(fpog_valid)?, row.point(fpog_point, screen)?)
        {
            let id = row.number(Some(id))?;
            if std::mem::replace(&mut last_id, id) == id {
                gaze.fixations.pop();
            }
            gaze.fixations.push(Fixation {
                start_ms: row.ms(start)?,
                duration_ms: row.ms(duration)?,
                at,
            });
        }
        Ok(())
    })?;
    Ok(gaze.or_filtered(&samples, options))
}
