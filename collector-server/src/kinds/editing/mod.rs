//! The server's part of the editing study.

pub mod curves;

use anyhow::Result;
use tapsight_study::kinds::editing::results::EditingResults;

use super::examples::Examples;
use crate::services::export::sink::Sink;

/// The recordings that have gaze.
pub fn examples(own: EditingResults) -> Examples {
    let possible = own.tasks.into_iter().filter(|task| task.is_possible());
    let recordings = possible.map(|task| task.recording);
    Examples {
        recordings: recordings
            .filter(|recording| !recording.fixations.is_empty())
            .collect(),
        ..Examples::default()
    }
}

/// Returns how many tasks have impossible numbers, and so get no file.
pub fn export_recordings(own: &EditingResults, sink: &mut Sink) -> Result<usize> {
    for task in own.possible_tasks() {
        sink.compact_json(format!("recordings/{}.json", task.recording.id), task)?;
    }
    Ok(own.tasks.len() - own.possible_tasks().count())
}
