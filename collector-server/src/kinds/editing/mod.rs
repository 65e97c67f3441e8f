//! The server's part of the editing study.

pub mod curves;

use anyhow::Result;
use tapsight_study::kinds::editing::results::EditingResults;

use super::examples::Examples;
use crate::services::export::sink::Sink;

/// Returns the session's recordings that have gaze, except those with impossible numbers.
pub fn examples(editing: EditingResults) -> Examples {
    let possible = editing.tasks.into_iter().filter(|task| task.is_possible());
    let recordings = possible.map(|task| task.recording);
    Examples {
        recordings: recordings
            .filter(|recording| !recording.fixations.is_empty())
            .collect(),
        ..Examples::default()
    }
}

/// Writes each task's recording into the export. Returns how many tasks were left out because their
/// numbers are impossible.
pub fn export_recordings(editing: &EditingResults, sink: &mut Sink) -> Result<usize> {
    for task in editing.possible_tasks() {
        sink.compact_json(format!("recordings/{}.json", task.recording.id), task)?;
    }
    Ok(editing.tasks.len() - editing.possible_tasks().count())
}
