//! The picture study's exported table, with one row for each task.

use tapsight_data::labels;

use super::rows::TaskRow;
use crate::session::columns::{Columns, ORDER, Row, STIMULUS};

fn clicked_areas(row: &TaskRow) -> String {
    let areas = row.task.areas.iter();
    let clicked = areas.filter(|area| row.click.is_some_and(|click| area.place.contains(click.at)));
    labels::join(clicked.map(|area| &area.name))
}

/// Returns the row of one task, or the header if `source` is None. `order` is the place of the task's
/// condition.
pub fn row(source: Option<&TaskRow>, order: usize) -> Row {
    Columns::of(source)
        .text("picture", STIMULUS, |row| &row.task.condition)
        .with("order", ORDER, |_| order)
        .with("task", "The task's number within its condition, from 1.", |row| row.task.number)
        .text("file", "The picture's file, as the study file names it.", |row| &row.task.file)
        .with("sha256", "That file's SHA-256, by which pictures.csv lists it.", |row| &row.task.image.id)
        .text("prompt", "What the person was asked.", |row| &row.task.prompt)
        .maybe("x", "Where the person pressed, in the file's pixels from its left.", |row| Some(row.click?.at.x))
        .maybe("y", "Where the person pressed, in the file's pixels from its top.", |row| Some(row.click?.at.y))
        .maybe("time_ms", "From the picture's first frame to the click's release.", |row| Some(row.click?.time_ms))
        .maybe("hit", "1 if the click lies in a target. Empty if there is no target or no click.", |row| row.is_hit().map(u8::from))
        .with("usable", "0 after an interruption, rotation, sleep, unclean touch, lapse, second exposure or exposure that was off.", |row| u8::from(row.is_usable()))
        .text("areas", "The names of the areas that the click lies in, joined by |.", clicked_areas)
        .maybe("input", "touch or mouse.", |row| Some(row.click?.input))
        .maybe("seconds", "How long the picture was meant to show, if it was only looked at.", |row| row.task.seconds)
        .maybe("exposure_ms", "How long the picture showed, from its first frame until it was hidden or clicked.", |row| row.exposure_ms)
        .maybe("shown_width", "The picture's width on the person's screen, in CSS px.", |row| Some(row.place_at(0.0)?.width))
        .into_row()
}
