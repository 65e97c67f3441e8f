//! Makes a recording of each task in a session.

use serde::Serialize;
use tapsight_data::recording::{Recording, Screen};

use super::event::EditingEvent;
use super::plan::Task;
use super::recorder::Recorder;
use crate::session::event::{Event, round_ms};
use crate::session::flags::{Flag, Flags};
use crate::session::gaze::TrackedTask;
use crate::session::history::{Attempt, History};
use crate::session::viewport::Viewport;

/// A recording with what the study knows about its task.
#[derive(Debug, Clone, Serialize)]
pub struct TaskRecording<'a> {
    #[serde(flatten)]
    pub recording: Recording,
    pub task: &'a Task,
    pub finished: bool,
    /// The Unix time at which the recording began, by the participant's clock.
    pub wall_ms: Option<f64>,
    pub viewport: Viewport,
    #[serde(skip)]
    pub flags: Flags,
    /// Each field's name and final text. This is empty unless the study keeps text.
    #[serde(skip)]
    pub texts: Vec<(&'a str, &'a str)>,
}

impl TaskRecording<'_> {
    /// Whether the recording is plausible enough for the models and for [`Recording::read`].
    pub fn is_possible(&self) -> bool {
        !self.flags.has(Flag::Impossible)
    }

    /// Whether the duration is that of one whole, undisturbed task.
    pub fn is_usable(&self) -> bool {
        let spoiling = [
            Flag::Interrupted,
            Flag::Slept,
            Flag::DraftRestored,
            Flag::Restarted,
            Flag::Empty,
            Flag::Idle,
            Flag::Impossible,
        ];
        self.finished && !spoiling.into_iter().any(|flag| self.flags.has(flag))
    }

    pub(crate) fn tracked(&self) -> TrackedTask<'_> {
        TrackedTask {
            number: self.task.number,
            recording: &self.recording,
            wall_ms: self.wall_ms,
            viewport: self.viewport,
        }
    }
}

/// Each attempt at a task that counts, with the window that it began in.
pub(super) fn task_attempts<'a, 'h>(
    history: &'h History<'a>,
) -> impl Iterator<Item = (&'a Task, &'h Attempt<'a>, Viewport)> {
    history
        .counted()
        .filter_map(|(step, attempt)| Some((step.task()?, attempt, attempt.viewport?)))
}

/// Returns a recording for each attempt at each task. A task that a reload cut in two has two
/// recordings.
pub(crate) fn recordings<'a>(
    history: &History<'a>,
    participant: &str,
    simulated: bool,
) -> Vec<TaskRecording<'a>> {
    let mut recordings: Vec<TaskRecording> = Vec::new();
    for (task, attempt, viewport) in task_attempts(history) {
        // A page may enter full screen just after its task begins, so use the window as it was at
        // the person's first input.
        let before_input = attempt.timed().take_while(|(_, event)| {
            !matches!(
                event,
                Event::PointerDown(_) | Event::Editing(EditingEvent::KeyDown { .. })
            )
        });
        let events_before_input = before_input.clone().count();
        let viewport = before_input.fold(viewport, |last, (_, event)| {
            if let Event::Viewport(new) = event {
                *new
            } else {
                last
            }
        });
        let part = 1 + recordings
            .iter()
            .rev()
            .take_while(|earlier| earlier.task.number == task.number)
            .count();
        let suffix = if part == 1 {
            String::new()
        } else {
            format!("-part{part}")
        };
        let id = format!("{participant}-task{:02}{suffix}", task.number);
        let start_ms = attempt.events[0].timed.t_ms;
        let empty = Recording::new(
            id,
            participant.into(),
            Screen::new(viewport.width, viewport.height),
        );
        let mut recorder = Recorder::new(Recording { simulated, ..empty }, start_ms);
        attempt
            .timed()
            .for_each(|(t_ms, event)| recorder.add(t_ms, event));
        let texts = attempt
            .events
            .iter()
            .filter_map(|stored| match &stored.timed.event {
                Event::Editing(EditingEvent::Text { field, text }) => {
                    Some((field.as_str(), text.as_str()))
                }
                _ => None,
            });
        let mut flags = super::flags::of_task(attempt, viewport, events_before_input, part);
        if let Err(cause) = recorder.recording.check_plausible() {
            flags.raise(Flag::Impossible, format!("no model can read it: {cause}"));
        }
        recordings.push(TaskRecording {
            recording: recorder.recording,
            task,
            finished: attempt.ended,
            wall_ms: attempt.wall_ms.map(|zero_ms| round_ms(zero_ms + start_ms)),
            viewport,
            flags,
            texts: texts.collect(),
        });
    }
    recordings
}

#[cfg(test)]
mod tests {
    use tapsight_data::group::{Group, GroupBox};

    use super::*;
    use crate::session::history::Status;
    use crate::simulate::fixtures::{log, page, plan};

    #[test]
    fn a_simulated_editing_session_gives_readable_marked_recordings() {
        let (study, plan) = plan("kind = 'editing'\nrounds = 1\ntasks_per_round = [2]", 3);
        let log = log(&page(&study, &plan, 1, 0), 1);
        let history = History::new(&plan, &log);
        let tasks = recordings(&history, "p", true);
        assert_eq!(
            (history.status(), tasks.len(), history.answers().len()),
            (Status::Complete, 2, 1)
        );
        let recording = Recording::read(&serde_json::to_vec(&tasks[1]).unwrap()).unwrap();
        assert!(recording.simulated && recording.id == "p-task02" && recording.keys.len() > 50);
        let boxes = Vec::from_iter(recording.boxes_at(0.0));
        let content = GroupBox::find(&boxes, Group::Content).unwrap();
        assert!(recording.caret.iter().any(|sample| {
            recording
                .caret_at(sample.t_ms)
                .is_some_and(|at| content.contains(at))
        }));
    }
}
