//! Attaches an eye tracker's file to a session, and says which files are attached.

use std::collections::{BTreeMap, HashMap};

use anyhow::Context;
use tapsight_data::tracker::Gaze;
use tapsight_study::api::{Problem, Reason};
use tapsight_study::derive::gaze::{Attached, Hints, align};
use tapsight_study::derive::tables;
use tapsight_study::research::GazeFile;

use crate::refusal::Refusal;
use crate::store::{Session, Store};

fn count_line(recording: &str, fixations: usize) -> String {
    format!("{recording}: {fixations} fixations from this file\n")
}

/// Whether the `new` gaze lasts under a tenth as long as the `earlier`, as when the next round's
/// file began a moment early.
fn barely_touches(new: &Attached, earlier: &Attached) -> bool {
    let [new_ms, earlier_ms] = [new, earlier].map(|gaze| {
        gaze.fixations
            .iter()
            .map(|fixation| fixation.1)
            .sum::<f64>()
    });
    10.0 * new_ms < earlier_ms
}

/// Lines the `gaze` of the file called `name` up with a session and stores it, and says how well
/// that went.
pub async fn attach(
    store: &Store,
    session: &Session,
    name: &str,
    gaze: Gaze,
    hints: Hints,
) -> Result<String, Refusal> {
    let invalid = |cause: String| Problem::new(Reason::Invalid, cause);
    if !gaze.recordings.is_empty() {
        let cause = format!(
            "it holds several recordings; pass --recording with one of {:?}",
            gaze.recordings
        );
        return Err(invalid(cause).into());
    }
    let log = store
        .log(&session.facts.id)
        .await?
        .context("the session has been deleted")?;
    let facts = session.facts.clone();
    let line_up = move || {
        let history = log.history();
        let mut derived = tables::Session::new(&facts, &history);
        derived.recordings.retain(|task| task.is_possible());
        let screen = derived.device.map_or([1.0; 2], |device| device.screen);
        let tasks = Vec::from_iter(
            derived
                .recordings
                .iter()
                .map(|task| task.recording.id.clone()),
        );
        align(&gaze, &derived.recordings, screen, hints).map(|alignment| (alignment, tasks))
    };
    let (mut alignment, tasks) = tokio::task::spawn_blocking(line_up)
        .await
        .context("aligning")?
        .map_err(|cause| invalid(cause.to_string()))?;
    let earlier = store.gaze(&session.facts.id).await?;
    alignment.recordings.retain(|(id, new)| {
        earlier
            .get(id)
            .is_none_or(|earlier| !barely_touches(new, earlier))
    });
    let mut report = alignment.report();
    for (_, attached) in &mut alignment.recordings {
        attached.file = name.into();
        attached.report = report.clone();
    }
    store
        .attach(&session.facts.id, &alignment.recordings)
        .await?;
    for task in tasks {
        let attached = alignment.recordings.iter().find(|(id, _)| *id == task);
        report += &count_line(&task, attached.map_or(0, |(_, it)| it.fixations.len()));
        if let Some(earlier) = earlier.get(&task) {
            let fate = if attached.is_some() {
                "are replaced"
            } else {
                "stay"
            };
            report += &format!(
                "  The {} from {:?} {fate}.\n",
                earlier.fixations.len(),
                earlier.file
            );
        }
    }
    Ok(report)
}

/// The files that a session's gaze, given by recording, has come from.
pub fn files(gaze: &HashMap<String, Attached>) -> Vec<GazeFile> {
    let mut reports: BTreeMap<&str, String> = BTreeMap::new();
    for (recording, attached) in BTreeMap::from_iter(gaze) {
        let report = reports.entry(&attached.file).or_default();
        // Two files of one name have a report each.
        if !report.contains(&attached.report) {
            *report += &attached.report;
        }
        *report += &count_line(recording, attached.fixations.len());
    }
    reports
        .into_iter()
        .map(|(name, report)| GazeFile {
            name: name.into(),
            report,
        })
        .collect()
}
