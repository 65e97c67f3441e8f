//! What is derived from a picture session's log.

use tapsight_data::recording::{Recording, Screen};
use tapsight_data::tracks::{Fixation, MouseSample};

use super::rows::TaskRow;
use super::sighting::Sighting;
use super::table;
use crate::kinds::Scene;
use crate::kinds::contract::OwnResults;
use crate::kinds::digest::KindDigest;
use crate::session::columns::Row;
use crate::session::event::Event;
use crate::session::facts::SessionFacts;
use crate::session::flags::{Flag, Flags};
use crate::session::gaze::{Attached, GazeByRecording, TrackedTask};
use crate::session::history::{Attempt, History};
use crate::session::log::Log;
use crate::session::outcome::{Outcome, Try};
use crate::session::plan::Step;
use crate::session::replay::Part;

/// One task, with what an eye tracker needs of it and has added to it.
pub struct ShownTask<'a> {
    pub row: TaskRow<'a>,
    /// The task's number in the person's run, from 1.
    pub number: usize,
    /// It runs from the picture's first frame to its last.
    recording: Recording,
    /// The Unix time of the picture's first frame.
    wall_ms: Option<f64>,
    gaze: Option<Attached>,
}

impl ShownTask<'_> {
    /// The fixations that lie on the picture, in the file's own pixels.
    pub fn looks(&self) -> Vec<Fixation> {
        let task = self.row.task;
        let on_picture = |fixation: &Fixation| {
            let shown = self
                .row
                .place_at(fixation.start_ms + fixation.duration_ms / 2.0)?;
            let at = task.in_file(fixation.at, shown);
            let is_visible = self.recording.screen.area().contains(fixation.at)
                && task.image.area().contains(at);
            is_visible.then_some(Fixation { at, ..*fixation })
        };
        self.gaze
            .iter()
            .flat_map(|gaze| &gaze.fixations)
            .filter_map(on_picture)
            .collect()
    }

    /// The file's pixels in one degree of visual angle, if that was given with the tracker's file.
    pub fn px_per_degree(&self) -> Option<f32> {
        let scale = self.row.task.image.width as f32 / self.row.place_at(0.0)?.width;
        Some(self.gaze.as_ref()?.px_per_degree? * scale)
    }
}

pub struct PictureResults<'a> {
    pub tasks: Vec<ShownTask<'a>>,
    /// The names of the planned conditions, in order.
    conditions: Vec<&'a str>,
}

/// The presses in some attempts of one page load, with times that count from `zero_ms`. They are what
/// a tracker's clock is aligned by.
fn presses(attempts: &[&Attempt], load: u32, zero_ms: f64) -> Vec<MouseSample> {
    let events = attempts
        .iter()
        .filter(|attempt| attempt.load == load)
        .flat_map(|attempt| attempt.timed());
    let press = |(t_ms, event): (f64, &Event)| match event {
        Event::PointerDown(contact) => Some(MouseSample {
            t_ms: t_ms - zero_ms,
            at: contact.at,
        }),
        _ => None,
    };
    events.filter_map(press).collect()
}

impl<'a> PictureResults<'a> {
    pub(crate) fn new(history: &History<'a>, facts: &SessionFacts, gaze: &GazeByRecording) -> Self {
        let attempts = Vec::from_iter(history.counted().map(|(_, attempt)| attempt));
        let rows = history
            .counted()
            .enumerate()
            .filter_map(|(index, (step, attempt))| {
                Some((index, TaskRow::new(step.picture()?, attempt)?))
            });
        let mut rows = rows.peekable();
        let mut tasks = Vec::new();
        let mut first_unused = 0;
        while let Some((index, row)) = rows.next() {
            let attempt = attempts[index];
            let number = history.plan.steps[..=attempt.step]
                .iter()
                .filter_map(Step::picture)
                .count();
            let shown_ms = row.shown_ms.unwrap_or(0.0);
            let screen = row.viewport.map_or(Screen::new(1.0, 1.0), |window| {
                Screen::new(window.width, window.height)
            });
            let mut recording = Recording::new(
                format!("{}-task{number:02}", facts.id),
                facts.id.clone(),
                screen,
            );
            recording.duration_ms = row.exposure_ms.unwrap_or(0.0).max(0.0);
            // A task gets the presses on the screens before it, and the last task also gets the rest.
            let end = if rows.peek().is_some() {
                index + 1
            } else {
                attempts.len()
            };
            recording.clicks = presses(&attempts[first_unused..end], attempt.load, shown_ms);
            first_unused = end;
            tasks.push(ShownTask {
                row,
                number,
                wall_ms: attempt
                    .wall_ms_at(shown_ms)
                    .map(|zero_ms| zero_ms + shown_ms),
                gaze: gaze.get(&recording.id).cloned(),
                recording,
            });
        }
        let mut conditions =
            Vec::from_iter(history.plan.pictures().map(|task| task.condition.as_str()));
        conditions.dedup();
        Self { tasks, conditions }
    }
}

impl OwnResults for PictureResults<'_> {
    fn flag_session(&self, _: &Log, _: &mut Flags) {}

    fn flags_by_row(&self) -> Vec<&Flags> {
        self.tasks.iter().map(|shown| &shown.row.flags).collect()
    }

    fn rows(&self) -> Vec<Row> {
        let row = |shown: &ShownTask| {
            let earlier = self
                .conditions
                .iter()
                .take_while(|&&name| name != shown.row.task.condition);
            table::row(Some(&shown.row), 1 + earlier.count())
        };
        self.tasks.iter().map(row).collect()
    }

    fn stimuli(&self) -> Vec<&str> {
        self.conditions.clone()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        let outcome = |tasks: &[ShownTask]| {
            let usable = tasks
                .iter()
                .map(|shown| &shown.row)
                .filter(|row| row.is_usable());
            let tries = usable.filter_map(|row| {
                let time_ms = Some(row.click?.time_ms).filter(|_| row.is_hit() != Some(false));
                Some(Try {
                    item: &row.task.prompt,
                    time_ms,
                })
            });
            Outcome::new(&tasks[0].row.task.condition, tries)
        };
        self.tasks
            .chunk_by(|a, b| a.row.task.condition == b.row.task.condition)
            .map(outcome)
            .collect()
    }

    fn digest(&self) -> KindDigest {
        let sighting = |shown: &ShownTask| Sighting {
            condition: shown.row.task.condition.as_str().into(),
            number: shown.row.task.number,
            click: shown.row.click,
            looks: shown.looks(),
        };
        KindDigest::Picture(
            self.tasks
                .iter()
                .filter(|shown| shown.row.is_usable())
                .map(sighting)
                .collect(),
        )
    }

    fn lapses(&self) -> usize {
        self.tasks
            .iter()
            .filter(|shown| shown.row.flags.has(Flag::Lapse))
            .count()
    }

    /// One part for each task.
    fn replay_parts<'a>(&'a self, history: &'a History) -> Vec<Part<'a>> {
        let part = |(step, attempt): (&Step, &'a Attempt<'a>)| {
            let task = TaskRow::new(step.picture()?, attempt)?.task;
            Some(Part {
                title: format!("{}, task {}", task.condition, task.number),
                attempts: vec![attempt],
                recording: None,
            })
        };
        history.counted().filter_map(part).collect()
    }

    fn scene(&self, step: &Step) -> Option<Scene> {
        let task = step.picture()?;
        let shown = self.tasks.iter().find(|shown| shown.row.task == task)?;
        let fixations = shown
            .gaze
            .iter()
            .flat_map(|gaze| gaze.fixations.clone())
            .collect();
        Some(Scene::Picture {
            task: task.clone(),
            fixations,
        })
    }

    fn tracked_tasks(&self) -> Vec<TrackedTask<'_>> {
        let shown = self
            .tasks
            .iter()
            .filter(|shown| shown.row.shown_ms.is_some());
        let tracked = shown.filter_map(|shown| {
            Some(TrackedTask {
                number: shown.number,
                recording: &shown.recording,
                wall_ms: shown.wall_ms,
                viewport: shown.row.viewport?,
            })
        });
        tracked.collect()
    }
}
