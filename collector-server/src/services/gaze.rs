//! Attaches an eye tracker's file to a session, and lists the files that are attached.

use std::collections::BTreeMap;

use anyhow::Context;
use tapsight_data::tracker::{self, Gaze, Missing};
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::api::research::GazeFile;
use tapsight_study::session::gaze::{Attached, GazeByRecording, Hints, Remedy, Unsupported, align};

use crate::background::off_thread;
use crate::refusal::Refusal;
use crate::store::{Session, Store};

/// Reads an eye tracker's file. An error names the option that would fix it, by the name that both
/// the command line and the dashboard use.
pub fn read_tracker_file(bytes: &[u8], options: &tracker::Options) -> Result<Gaze, Problem> {
    // Invalid bytes can be ignored here. They do no harm in a name or a message, and a number that
    // contains one is refused anyway.
    let (text, _) = crate::files::decode(bytes);
    tracker::read(&text, options).map_err(|error| match error {
        tracker::Error::Missing(missing) => ask_for(&missing),
        tracker::Error::Read(error) => Problem::new(Reason::Invalid, error.to_string()),
    })
}

/// Builds the error that tells the user which option supplies the missing information.
fn ask_for(missing: &Missing) -> Problem {
    let advice = match missing {
        Missing::Screen => "pass the screen's size, as --screen 1920x1080".into(),
        Missing::Eye => "pass --eye left or --eye right".into(),
        Missing::TimeUnit { .. } => {
            "pass --time-unit s, ms, us or ns, or end its name in one".into()
        }
        Missing::Recording(names) => format!("pass --recording with one of {names:?}"),
    };
    Problem::new(Reason::Invalid, format!("{missing}; {advice}"))
}

/// Builds the error for a file that could not be aligned, with advice on what to try.
fn explain(Unsupported { cause, remedy }: Unsupported) -> Problem {
    let advice = match remedy {
        None => "",
        Some(Remedy::FirstTask) => "; if it begins with a later task, pass --first-task",
        Some(Remedy::StartMessageOrOffset) => {
            "; check that it is this session's, or pass --start-message or --offset-ms"
        }
        Some(Remedy::Offset) => "; check that it is this session's, or pass --offset-ms",
        Some(Remedy::Screen) => "; check --screen",
    };
    Problem::new(Reason::Invalid, cause + advice)
}

fn count_line(recording: &str, fixations: usize) -> String {
    format!("{recording}: {fixations} fixations from this file\n")
}

/// Whether the `new` gaze lasts less than a tenth as long as the `earlier` gaze of the same
/// recording. That happens when the next round's file began a moment early, and it must not replace
/// the earlier gaze.
fn barely_touches(new: &Attached, earlier: &Attached) -> bool {
    let [new_ms, earlier_ms] = [new, earlier].map(|gaze| {
        gaze.fixations
            .iter()
            .map(|fixation| fixation.duration_ms)
            .sum::<f64>()
    });
    10.0 * new_ms < earlier_ms
}

/// Aligns the `gaze` from the file called `name` with a session's tasks, and stores it. Returns a
/// report on the alignment.
pub async fn attach(
    store: &Store,
    session: &Session,
    name: &str,
    gaze: Gaze,
    hints: Hints,
) -> Result<String, Refusal> {
    if !gaze.recordings.is_empty() {
        return Err(ask_for(&Missing::Recording(gaze.recordings)).into());
    }
    let loaded = store
        .load(&session.facts)
        .await?
        .context("the session has been deleted")?;
    let line_up = move || {
        let results = loaded.results();
        let tasks = results.own.get().tracked_tasks();
        let screen = results.device.map_or([1.0; 2], |device| device.screen);
        let ids = Vec::from_iter(tasks.iter().map(|task| task.recording.id.clone()));
        align(&gaze, &tasks, screen, hints).map(|alignment| (alignment, ids))
    };
    let (mut alignment, tasks) = off_thread(line_up).await?.map_err(explain)?;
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
        report += &count_line(&task, attached.map_or(0, |(_, new)| new.fixations.len()));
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

/// Lists the files that a session's gaze came from, each with its report.
pub fn files(gaze: &GazeByRecording) -> Vec<GazeFile> {
    let mut reports: BTreeMap<&str, String> = BTreeMap::new();
    for (recording, attached) in BTreeMap::from_iter(gaze) {
        let report = reports.entry(&attached.file).or_default();
        // Two different files may have had the same name, and then both reports are shown.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ambiguous_file_gets_a_message_that_says_what_to_pass() {
        for (text, message) in [
            (
                "start,duration,x,y\n1,0.2,300,400",
                "start has no unit; pass --time-unit",
            ),
            ("start_s,end_s,x,y\n1,1.2,0.5,0.25", "--screen 1920x1080"),
            (
                "EFIX L 1 9 8 1.0 2.0 5\nEFIX R 1 9 8 1.0 2.0 5",
                "--eye left",
            ),
            (
                "recording,start_ms,duration_ms,x,y\nA,1,200,30,40\nB,1,200,30,40",
                r#"it holds several recordings; pass --recording with one of ["A", "B"]"#,
            ),
        ] {
            let problem =
                read_tracker_file(text.as_bytes(), &tracker::Options::default()).unwrap_err();
            assert!(problem.message.contains(message), "{problem}");
        }
    }

    #[test]
    fn a_file_that_does_not_line_up_gets_the_option_that_could_help() {
        for (remedy, option) in [
            (Remedy::FirstTask, "--first-task"),
            (Remedy::StartMessageOrOffset, "--offset-ms"),
        ] {
            let problem = explain(Unsupported {
                cause: "it is off".into(),
                remedy: Some(remedy),
            });
            assert!(problem.message.contains(option), "{problem}");
        }
    }
}
