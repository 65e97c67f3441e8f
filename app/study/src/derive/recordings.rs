//! Recordings, from the editor's events. The export and the studio's live preview both make theirs
//! here.

use std::collections::HashMap;

use serde::Serialize;
use tapsight_data::geometry::PageBox;
use tapsight_data::recording::{Recording, Region, Screen};

use super::flags::{Flag, Flags};
use super::{Attempt, History};
use crate::event::{Event, Viewport, round_ms};
use crate::layout::MIN_SCREEN_PX;
use crate::plan::{Step, Task};

pub struct Recorder {
    recording: Recording,
    start_ms: f64,
    /// Each box that is on the screen now, by name: its index among the regions.
    shown: HashMap<String, usize>,
    /// The latest time in each track. Input events can be stamped a little earlier than those
    /// handled before them.
    latest_ms: [f64; 5],
    has_input: bool,
}

impl Recorder {
    pub fn new(mut recording: Recording, start_ms: f64) -> Self {
        recording.focus.push((0.0, None));
        Self {
            recording,
            start_ms,
            shown: HashMap::new(),
            latest_ms: [0.0; 5],
            has_input: false,
        }
    }

    pub fn add(&mut self, page_ms: f64, event: &Event) {
        let t_ms = round_ms(page_ms - self.start_ms).max(0.0);
        let recording = &mut self.recording;
        recording.duration_ms = recording.duration_ms.max(t_ms);
        let mut in_order = |track: usize| {
            self.latest_ms[track] = self.latest_ms[track].max(t_ms);
            self.latest_ms[track]
        };
        match *event {
            Event::PointerMove { at } => recording.mouse.push((in_order(0), at.x, at.y)),
            Event::PointerDown(contact) => {
                recording
                    .clicks
                    .push((in_order(1), contact.at.x, contact.at.y))
            }
            Event::KeyDown { .. } => recording.keys.push(in_order(2)),
            Event::Caret { at } => {
                recording
                    .caret
                    .push((in_order(3), at.map(|at| at.x), at.map(|at| at.y)))
            }
            Event::Focus { group } => recording.focus.push((in_order(4), group)),
            Event::Region {
                ref name,
                group,
                area,
            } => {
                let earlier = self.shown.remove(name);
                if let Some(index) = earlier {
                    recording.regions[index].until_ms = Some(t_ms);
                }
                if let Some(area) = area {
                    // The boxes measured before any input have been there since the task's first
                    // frame.
                    let from_ms = (self.has_input || earlier.is_some()).then_some(t_ms);
                    self.shown.insert(name.clone(), recording.regions.len());
                    recording.regions.push(Region {
                        group,
                        area: PageBox::from_screen(area, 0.0),
                        from_ms,
                        until_ms: None,
                    });
                }
            }
            Event::Viewport(Viewport { width, height, .. }) => {
                recording.screen = Screen::new(
                    recording.screen.width.max(width),
                    recording.screen.height.max(height),
                );
            }
            _ => {}
        }
        self.has_input |= matches!(
            event,
            Event::PointerDown(_) | Event::KeyDown { .. } | Event::Action { .. }
        );
    }

    /// Hands over the tracks since the last call, for [`Recording::append`], as they stand at
    /// `page_ms`.
    pub fn take(&mut self, page_ms: f64) -> Recording {
        let Recording {
            id,
            participant,
            screen,
            regions,
            duration_ms,
            ..
        } = &self.recording;
        let duration_ms = duration_ms.max(round_ms(page_ms - self.start_ms));
        let next = Recording {
            regions: regions.clone(),
            duration_ms,
            ..Recording::new(id.clone(), participant.clone(), *screen)
        };
        Recording {
            duration_ms,
            ..std::mem::replace(&mut self.recording, next)
        }
    }
}

/// A recording with what the study knows about its task.
#[derive(Debug, Clone, Serialize)]
pub struct TaskRecording<'a> {
    #[serde(flatten)]
    pub recording: Recording,
    pub task: &'a Task,
    pub finished: bool,
    /// The Unix time of the recording's zero, by the participant's clock.
    pub wall_ms: Option<f64>,
    pub viewport: Viewport,
    #[serde(skip)]
    pub flags: Flags,
    /// Field and text, in a study that keeps text.
    #[serde(skip)]
    pub texts: Vec<(&'a str, &'a str)>,
}

impl TaskRecording<'_> {
    /// Whether the models and the recordings' reader take it.
    pub fn is_possible(&self) -> bool {
        !self.flags.has(Flag::Impossible)
    }
}

/// One for each attempt at each task. A task that a reload cut in two has two.
pub fn recordings<'a>(
    history: &'a History,
    participant: &str,
    simulated: bool,
) -> Vec<TaskRecording<'a>> {
    let mut recordings: Vec<TaskRecording> = Vec::new();
    for (step, attempt) in history.counted() {
        let (Step::Task(task), Some(viewport)) = (step, attempt.viewport) else {
            continue;
        };
        // A page may go into full screen just after its task begins, so the window counts as it was
        // at the first input.
        let settling = attempt.timed().take_while(|(_, event)| {
            !matches!(event, Event::PointerDown(_) | Event::KeyDown { .. })
        });
        let settled = settling.clone().count();
        let viewport = settling.fold(viewport, |last, (_, event)| {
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
                Event::Text { field, text } => Some((field.as_str(), text.as_str())),
                _ => None,
            });
        let mut flags = flags(attempt, viewport, settled, part);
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

/// Ours.
const IDLE_MS: f64 = 180_000.0;

fn flags(attempt: &Attempt, viewport: Viewport, settled: usize, part: usize) -> Flags {
    let mut flags = Flags::default();
    if !attempt.ended {
        flags.raise(Flag::Interrupted, "the page closed before the task ended");
    }
    let has_draft = attempt.time_of(&Event::DraftRestored).is_some();
    let has_written = attempt
        .timed()
        .any(|(_, event)| matches!(event, Event::Edit { kind, .. } if kind.starts_with("insert")));
    if attempt.ended && !has_draft && !has_written {
        let seconds = (attempt.events[attempt.events.len() - 1].timed.t_ms
            - attempt.events[0].timed.t_ms)
            / 1000.0;
        flags.raise(
            Flag::Empty,
            format!("it was finished after {seconds:.1} s with nothing written"),
        );
    }
    let longest_pause_ms = attempt
        .events
        .windows(2)
        .map(|pair| pair[1].timed.t_ms - pair[0].timed.t_ms)
        .fold(0.0, f64::max);
    if longest_pause_ms > IDLE_MS {
        flags.raise(
            Flag::Idle,
            format!(
                "nothing happened for {:.0} minutes",
                (longest_pause_ms / 60_000.0).min(1e9)
            ),
        );
    }
    flags.notice(&Event::Viewport(viewport));
    if has_draft {
        flags.raise(
            Flag::DraftRestored,
            "it goes on from an earlier page load's draft",
        );
    } else if part > 1 {
        flags.raise(Flag::Restarted, "the task began again without its draft");
    }
    if viewport.width < MIN_SCREEN_PX[0] || viewport.height < MIN_SCREEN_PX[1] {
        flags.raise(Flag::Scaled, "the editor was scaled down to fit the window");
    }
    for (index, (_, event)) in attempt.timed().enumerate() {
        match event {
            Event::Viewport(new) if index >= settled && *new != viewport && !new.pinched => {
                flags.raise(Flag::Resized, "the window changed its size or place")
            }
            _ => flags.notice(event),
        }
    }
    flags
}
