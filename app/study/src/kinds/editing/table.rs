//! The editing study's exported table, with one row for each attempt at a task.

use tapsight_data::labels;

use super::recordings::TaskRecording;
use crate::session::columns::{Columns, ORDER, Row, STIMULUS};

/// Returns the row of one attempt at a task, or the header if `source` is None. `editor` is the name
/// of the task's editor, and `order` is that editor's place in the person's run.
pub fn row(source: Option<&TaskRecording>, editor: &str, order: usize) -> Row {
    let places = |task: &TaskRecording| {
        task.task
            .layout
            .placed
            .iter()
            .map(|(area, group)| format!("{group} {area}"))
            .collect::<Vec<_>>()
            .join("|")
    };
    let texts = |task: &TaskRecording| {
        labels::join(
            task.texts
                .iter()
                .map(|(field, text)| format!("{field}: {text}")),
        )
    };
    Columns::of(source)
        .maybe(
            "recording",
            "The name of the task's file under recordings/. Empty for an impossible one.",
            |row| row.is_possible().then_some(&row.recording.id),
        )
        .with("task", "The task's number, from 1.", |row| row.task.number)
        .with("round", "The round, from 1.", |row| row.task.round)
        .with("application", "Which of the eight applications.", |row| {
            row.task.layout.application
        })
        .with(
            "layout",
            "The layout's number in the study's pool.",
            |row| row.task.layout_number,
        )
        .with("places", "Where G3 to G7 stood, joined by |.", |row| {
            places(row)
        })
        .with("theme", "blue, green, red or yellow.", |row| row.task.theme)
        .with(
            "finished",
            "1 if the person pressed the main button in this recording.",
            |row| u8::from(row.finished),
        )
        .with("duration_ms", "The recording's length.", |row| {
            row.recording.duration_ms
        })
        .with("clicks", "The number of clicks.", |row| {
            row.recording.clicks.len()
        })
        .with("keys", "The number of key presses.", |row| {
            row.recording.keys.len()
        })
        .with(
            "fixations",
            "The number of fixations attached from an eye tracker.",
            |row| row.recording.fixations.len(),
        )
        .text(
            "text",
            "What was written, by field, joined by |. Empty unless the study keeps text.",
            texts,
        )
        .text("editor", STIMULUS, |_| editor)
        .with("order", ORDER, |_| order)
        .with(
            "usable",
            "1 if the task was finished in one go, with something written and no long pause.",
            |row| u8::from(row.is_usable()),
        )
        .into_row()
}
