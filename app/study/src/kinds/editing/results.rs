//! What is derived from an editing session's log.

use super::flags::notice_long_paste;
use super::plan::Task;
use super::recordings::{TaskRecording, recordings, task_attempts};
use super::table;
use crate::kinds::Scene;
use crate::kinds::contract::OwnResults;
use crate::session::columns::Row;
use crate::session::facts::SessionFacts;
use crate::session::flags::Flags;
use crate::session::gaze::{GazeByRecording, TrackedTask};
use crate::session::history::History;
use crate::session::log::Log;
use crate::session::outcome::{Outcome, Try};
use crate::session::plan::Step;
use crate::session::replay::Part;

pub struct EditingResults<'a> {
    /// A recording of each attempt at each task, with any gaze that has been attached.
    pub tasks: Vec<TaskRecording<'a>>,
    /// The condition that the person was assigned to.
    condition: &'a str,
    /// The names of the planned editors, in the order in which each first comes.
    editors: Vec<&'a str>,
}

impl<'a> EditingResults<'a> {
    pub(crate) fn new(
        history: &History<'a>,
        facts: &'a SessionFacts,
        gaze: &GazeByRecording,
    ) -> Self {
        let mut tasks = recordings(history, &facts.id, !facts.is_participant());
        for task in &mut tasks {
            if let Some(attached) = gaze.get(&task.recording.id) {
                attached.add_to(&mut task.recording);
            }
        }
        let mut results = Self {
            tasks,
            condition: &facts.condition,
            editors: Vec::new(),
        };
        for task in history.plan.tasks() {
            let editor = results.editor_of(task);
            if !results.editors.contains(&editor) {
                results.editors.push(editor);
            }
        }
        results
    }

    /// The name of a task's editor, or that of the person's condition if the editor has none.
    fn editor_of(&self, task: &'a Task) -> &'a str {
        task.editor.as_deref().unwrap_or(self.condition)
    }

    /// The tasks whose recordings a model can read.
    pub fn possible_tasks(&self) -> impl Iterator<Item = &TaskRecording<'a>> {
        self.tasks.iter().filter(|task| task.is_possible())
    }
}

impl OwnResults for EditingResults<'_> {
    fn flag_session(&self, log: &Log, flags: &mut Flags) {
        for event in log.iter() {
            notice_long_paste(event, flags);
        }
    }

    fn flags_by_row(&self) -> Vec<&Flags> {
        self.tasks.iter().map(|task| &task.flags).collect()
    }

    fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for task in &self.tasks {
            let editor = self.editor_of(task.task);
            let order = 1 + self
                .editors
                .iter()
                .take_while(|&&earlier| earlier != editor)
                .count();
            rows.push(table::row(Some(task), editor, order));
        }
        rows
    }

    fn stimuli(&self) -> Vec<&str> {
        self.editors.clone()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        for &editor in &self.editors {
            let tasks = Vec::from_iter(
                self.tasks
                    .iter()
                    .filter(|task| self.editor_of(task.task) == editor),
            );
            let tries = tasks
                .iter()
                .filter(|task| task.is_usable())
                .map(|task| Try {
                    item: task.task.layout.application.name(),
                    time_ms: Some(task.recording.duration_ms),
                });
            if !tasks.is_empty() {
                outcomes.push(Outcome::new(editor, tries));
            }
        }
        outcomes
    }

    /// One part for each attempt at a task.
    fn replay_parts<'a>(&'a self, history: &'a History) -> Vec<Part<'a>> {
        let mut parts = Vec::new();
        for ((task, attempt, _), recorded) in task_attempts(history).zip(&self.tasks) {
            let cut_off = if attempt.ended { "" } else { ", cut off" };
            parts.push(Part {
                title: format!("Task {}: {}{cut_off}", task.number, task.layout.application),
                attempts: vec![attempt],
                recording: recorded.is_possible().then_some(&recorded.recording),
            });
        }
        parts
    }

    fn scene(&self, step: &Step) -> Option<Scene> {
        step.task().cloned().map(Scene::Editing)
    }

    fn tracked_tasks(&self) -> Vec<TrackedTask<'_>> {
        self.possible_tasks().map(TaskRecording::tracked).collect()
    }
}
