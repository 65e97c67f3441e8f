//! The exported tables. Each column is declared once, with its description.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use tapsight_data::menu::{Sequence, Trial};
use tapsight_data::{labels, sheet};

use super::flags::{self, Flag, Flags};
use super::gaze::Attached;
use super::recordings::{TaskRecording, recordings};
use super::trials::{TrialRow, trials};
use super::{History, Status};
use crate::device::Device;
use crate::event::Event;
use crate::plan::PlannedMenu;

/// What the store knows of a session besides its log.
#[derive(Debug, Clone, Default)]
pub struct Facts {
    pub id: String,
    pub condition: String,
    pub revision: u32,
    pub seed: u64,
    pub simulated: bool,
    /// The researcher trying the study out.
    pub pilot: bool,
    /// The researcher's reason for leaving it out of the results.
    pub excluded: Option<String>,
    pub browsers: usize,
}

impl Facts {
    /// Whether it is neither simulated nor a pilot.
    pub fn is_participant(&self) -> bool {
        !self.simulated && !self.pilot
    }
    /// Whether it is a participant's, and not excluded.
    pub fn counts(&self) -> bool {
        self.is_participant() && self.excluded.is_none()
    }
}

/// Everything derived from one session.
pub struct Session<'a> {
    pub facts: &'a Facts,
    pub history: &'a History<'a>,
    pub status: Status,
    pub flags: Flags,
    pub trials: Vec<TrialRow>,
    pub recordings: Vec<TaskRecording<'a>>,
    pub device: Option<Device>,
    /// Why it has a row in the table of participants only.
    pub left_out: Option<String>,
}

impl<'a> Session<'a> {
    /// Of a person who withdrew, only that fact is left.
    pub fn new(facts: &'a Facts, history: &'a History<'a>) -> Self {
        let status = history.status();
        let mut session = Self {
            facts,
            history,
            status,
            flags: Flags::default(),
            trials: Vec::new(),
            recordings: Vec::new(),
            device: None,
            left_out: (status == Status::Withdrawn)
                .then(|| "The person withdrew.".into())
                .or(facts.excluded.clone()),
        };
        if status != Status::Withdrawn {
            session.trials = trials(history);
            session.recordings = recordings(history, &facts.id, facts.simulated || facts.pilot);
            session.flags = flags::of_session(history, &session.trials, facts.browsers);
            session.device = history.log.iter().find_map(|event| {
                if let Event::PageLoad { device, .. } = event {
                    Some(*device)
                } else {
                    None
                }
            });
        }
        session
    }

    /// Gives recordings their fixations, by ID.
    pub fn attach(&mut self, mut gaze: HashMap<String, Attached>) {
        for recording in self.recordings.iter_mut().map(|task| &mut task.recording) {
            if let Some(Attached {
                fixations,
                px_per_degree,
                ..
            }) = gaze.remove(&recording.id)
            {
                recording.fixations = fixations;
                recording.screen.px_per_degree =
                    px_per_degree.unwrap_or(recording.screen.px_per_degree);
            }
        }
    }

    /// The trials as the menu model reads them, one sequence for each menu.
    pub fn sequences(&self) -> Vec<Sequence> {
        let sequence = |rows: &[TrialRow]| {
            let menu = Arc::new(self.history.plan.menus[rows[0].planned.menu].menu.clone());
            let trial = |row: &TrialRow| Trial {
                menu: menu.clone(),
                input: row.input,
                target: row.planned.target,
                block: row.planned.block,
                time_ms: row
                    .time_ms()
                    .filter(|_| row.correct() && row.usable())
                    .map(|time_ms| time_ms as f32),
            };
            Sequence {
                participant: self.facts.id.clone(),
                simulated: self.facts.simulated || self.facts.pilot,
                trials: rows.iter().map(trial).collect(),
            }
        };
        self.trials
            .chunk_by(|a, b| a.planned.menu == b.planned.menu)
            .map(sequence)
            .collect()
    }

    /// How many trials took too long to count.
    pub fn lapses(&self) -> usize {
        self.trials
            .iter()
            .filter(|trial| trial.flags.has(Flag::Lapse))
            .count()
    }

    pub fn rows(&self, table: Table) -> Vec<Row> {
        match table {
            Table::Participants => vec![participant_row(Some(self))],
            _ if self.left_out.is_some() => Vec::new(),
            Table::Trials => self
                .trials
                .iter()
                .map(|trial| trial_row(Some((self, trial))))
                .collect(),
            Table::Tasks => self
                .recordings
                .iter()
                .map(|task| task_row(Some((self, task))))
                .collect(),
            Table::Answers => self
                .history
                .answers()
                .map(|answer| answer_row(Some((self, answer))))
                .collect(),
        }
    }

    /// A row's own flags and its session's.
    fn flags_with(&self, own: &Flags) -> Flags {
        let mut all = self.flags.clone();
        all.0.extend(own.0.clone());
        all
    }
}

tapsight_data::named_enum! {
    pub enum Table { Trials = "trials", Tasks = "tasks", Participants = "participants", Answers = "answers" }
}

impl Table {
    /// The table's columns, with empty values.
    pub fn header(self) -> Row {
        match self {
            Self::Trials => trial_row(None),
            Self::Tasks => task_row(None),
            Self::Participants => participant_row(None),
            Self::Answers => answer_row(None),
        }
    }
}

pub struct Cell {
    pub column: &'static str,
    pub description: &'static str,
    pub value: String,
}

pub type Row = Vec<Cell>;

/// Builds a row from its source or, without one, a header.
struct Columns<S> {
    source: Option<S>,
    row: Row,
}

impl<S: Copy> Columns<S> {
    fn maybe<V: Display>(
        mut self,
        column: &'static str,
        description: &'static str,
        value: impl Fn(S) -> Option<V>,
    ) -> Self {
        let value = self
            .source
            .and_then(value)
            .map_or(String::new(), |value| value.to_string());
        self.row.push(Cell {
            column,
            description,
            value,
        });
        self
    }

    fn with<V: Display>(
        self,
        column: &'static str,
        description: &'static str,
        value: impl Fn(S) -> V,
    ) -> Self {
        self.maybe(column, description, |source| Some(value(source)))
    }

    /// For text that a researcher or a participant wrote.
    fn text<V: AsRef<str>>(
        self,
        column: &'static str,
        description: &'static str,
        value: impl Fn(S) -> V,
    ) -> Self {
        self.with(column, description, |source| {
            sheet::guard(value(source).as_ref()).into_owned()
        })
    }
}

type Of<'a, T> = (&'a Session<'a>, T);

impl<'a, T: Copy> Columns<Of<'a, T>> {
    fn start(source: Option<Of<'a, T>>) -> Self {
        let columns = Self {
            source,
            row: Vec::new(),
        };
        columns.with(
            "participant",
            "The session's ID. Only the payment list links it to a person.",
            |(s, _)| &s.facts.id,
        )
    }

    fn end(self, own: impl Fn(T) -> Flags) -> Row {
        self.text(
            "condition",
            "The condition that the person was assigned to.",
            |(s, _)| &s.facts.condition,
        )
        .with(
            "simulated",
            "1 if a program made this session, 0 if a person did.",
            |(s, _)| u8::from(s.facts.simulated),
        )
        .with(
            "pilot",
            "1 if the researcher was trying the study out.",
            |(s, _)| u8::from(s.facts.pilot),
        )
        .with(
            "status",
            "The session's: complete, unfinished or withdrawn.",
            |(s, _)| s.status,
        )
        .with(
            "flags",
            "Quality flags of this row and its session, joined by |.",
            |(s, it)| s.flags_with(&own(it)).names(),
        )
        .text("flag_reasons", "Why each flag was raised.", |(s, it)| {
            s.flags_with(&own(it)).reasons()
        })
        .row
    }
}

fn trial_row<'a>(source: Option<Of<'a, &'a TrialRow>>) -> Row {
    let planned =
        |(s, t): Of<'a, &'a TrialRow>| -> &'a PlannedMenu { &s.history.plan.menus[t.planned.menu] };
    let contact = |(_, t): Of<&TrialRow>| t.selection?.contact;
    Columns::start(source)
        .with(
            "sequence",
            "The menu's place among those that the person used, from 1.",
            |(_, t)| t.planned.menu + 1,
        )
        .with(
            "trial",
            "The trial's number within its sequence, from 1.",
            |(_, t)| t.number,
        )
        .with(
            "block",
            "The block within the sequence, from 1.",
            |(_, t)| t.planned.block,
        )
        .with(
            "organisation",
            "unordered, alphabetical or semantic.",
            |it| planned(it).menu.organisation,
        )
        .with("input", "touch or mouse.", |(_, t)| t.input)
        .with("menu_length", "The number of items.", |it| {
            planned(it).menu.labels.len()
        })
        .text(
            "items",
            r"The labels, top first, joined by |. A | or \ in a label has a \ before it.",
            |it| labels::join(&planned(it).menu.labels),
        )
        .with(
            "target_position",
            "The target's place, from 1 at the top.",
            |(_, t)| t.planned.target + 1,
        )
        .maybe(
            "time_ms",
            "The selection time: up_ms minus shown_ms.",
            |(_, t)| t.time_ms(),
        )
        .with("correct", "1 if the target was selected.", |(_, t)| {
            u8::from(t.correct())
        })
        .with(
            "usable",
            "0 after an interruption, rotation, sleep, unclean touch, zoom or lapse in this trial.",
            |(_, t)| u8::from(t.usable()),
        )
        .with(
            "page_load",
            "The page load, from 1, on whose clock this row's times are.",
            |(_, t)| t.load,
        )
        .with("start_ms", "When the finger left Start.", |(_, t)| {
            t.start_ms
        })
        .maybe("shown_ms", "The menu's first frame.", |(_, t)| t.shown_ms)
        .maybe(
            "down_ms",
            "When the finger landed on the chosen item.",
            |(_, t)| Some(t.selection?.down_ms),
        )
        .maybe(
            "up_ms",
            "When the finger left the chosen item.",
            |(_, t)| Some(t.selection?.up_ms),
        )
        .maybe(
            "selected_position",
            "The chosen item's place, from 1 at the top.",
            |(_, t)| Some(t.selection?.item.saturating_add(1)),
        )
        .maybe(
            "gap_ms",
            "From the end of the trial before to this one's Start; by the wall clock across page \
             loads.",
            |(_, t)| t.gap_ms,
        )
        .maybe(
            "touch_x",
            "Where the finger landed, in CSS px from the viewport's left.",
            |it| Some(contact(it)?.at.x),
        )
        .maybe(
            "touch_y",
            "Where the finger landed, in CSS px from the viewport's top.",
            |it| Some(contact(it)?.at.y),
        )
        .maybe(
            "touch_width",
            "The width of the touch in CSS px, as the browser reports it.",
            |it| Some(contact(it)?.width),
        )
        .maybe(
            "touch_height",
            "The height of the touch in CSS px, as the browser reports it.",
            |it| Some(contact(it)?.height),
        )
        .maybe(
            "start_x",
            "The centre of Start, in CSS px from the viewport's left.",
            |(_, t)| Some(t.start_area?.centre().x),
        )
        .maybe(
            "start_y",
            "The centre of Start, in CSS px from the viewport's top.",
            |(_, t)| Some(t.start_area?.centre().y),
        )
        .maybe("menu_x", "The menu's left edge in CSS px.", |(_, t)| {
            Some(t.first_item?.x)
        })
        .maybe("menu_y", "The menu's top edge in CSS px.", |(_, t)| {
            Some(t.first_item?.y)
        })
        .maybe("menu_width", "The menu's width in CSS px.", |(_, t)| {
            Some(t.first_item?.width)
        })
        .maybe(
            "row_height",
            "The height of an item in CSS px, as measured.",
            |(_, t)| Some(t.first_item?.height),
        )
        .end(|trial| trial.flags.clone())
}

fn task_row<'a>(source: Option<Of<'a, &'a TaskRecording<'a>>>) -> Row {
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
            &task
                .texts
                .iter()
                .map(|(field, text)| format!("{field}: {text}"))
                .collect::<Vec<_>>(),
        )
    };
    Columns::start(source)
        .maybe(
            "recording",
            "The name of the task's file under recordings/. Empty for an impossible one.",
            |(_, t)| t.is_possible().then_some(&t.recording.id),
        )
        .with("task", "The task's number, from 1.", |(_, t)| t.task.number)
        .with("round", "The round, from 1.", |(_, t)| t.task.round)
        .with(
            "application",
            "Which of the eight applications.",
            |(_, t)| t.task.layout.application,
        )
        .with(
            "layout",
            "The layout's number in the study's pool.",
            |(_, t)| t.task.layout_number,
        )
        .with("places", "Where G3 to G7 stood, joined by |.", |(_, t)| {
            places(t)
        })
        .with("theme", "blue, green, red or yellow.", |(_, t)| {
            t.task.theme
        })
        .with(
            "finished",
            "1 if the person pressed the main button in this recording.",
            |(_, t)| u8::from(t.finished),
        )
        .with("duration_ms", "The recording's length.", |(_, t)| {
            t.recording.duration_ms
        })
        .with("clicks", "The number of clicks.", |(_, t)| {
            t.recording.clicks.len()
        })
        .with("keys", "The number of key presses.", |(_, t)| {
            t.recording.keys.len()
        })
        .with(
            "fixations",
            "The number of fixations attached from an eye tracker.",
            |(_, t)| t.recording.fixations.len(),
        )
        .text(
            "text",
            "What was written, by field, joined by |. Empty unless the study keeps text.",
            |(_, t)| texts(t),
        )
        .end(|task| task.flags.clone())
}

fn participant_row<'a>(source: Option<&'a Session<'a>>) -> Row {
    let device = |(s, ()): Of<()>| s.device;
    Columns::start(source.map(|session| (session, ())))
        .with(
            "revision",
            "The revision of the study's definition that the session ran under.",
            |(s, ())| s.facts.revision,
        )
        .text(
            "left_out",
            "Why the session is in no other table. Empty if it is in them.",
            |(s, ())| s.left_out.as_deref().unwrap_or(""),
        )
        .with("seed", "The seed of the session's plan.", |(s, ())| {
            s.facts.seed
        })
        .with(
            "steps_planned",
            "The number of screens, trials and tasks in the plan.",
            |(s, ())| s.history.plan.steps.len(),
        )
        .with(
            "steps_stored",
            "How many of them are stored, from the first on, or were done before a withdrawal.",
            |(s, ())| s.history.next_step,
        )
        .with("page_loads", "How often the page was opened.", |(s, ())| {
            let log = s.history.log;
            let with_events = log.events.chunk_by(|a, b| a.load == b.load).count();
            if log.erased_after.is_some() {
                log.loads as usize
            } else {
                with_events
            }
        })
        .maybe("screen_width", "In CSS px.", |it| {
            Some(device(it)?.screen[0])
        })
        .maybe("screen_height", "In CSS px.", |it| {
            Some(device(it)?.screen[1])
        })
        .maybe("viewport_width", "The visible width in CSS px.", |it| {
            Some(device(it)?.viewport[0])
        })
        .maybe("viewport_height", "The visible height in CSS px.", |it| {
            Some(device(it)?.viewport[1])
        })
        .maybe("pixel_ratio", "Device pixels for each CSS px.", |it| {
            Some(device(it)?.pixel_ratio)
        })
        .maybe("touch_screen", "1 if the main pointer is a finger.", |it| {
            Some(u8::from(device(it)?.touch))
        })
        .maybe(
            "timer_step_ms",
            "The smallest step of the browser's clock.",
            |it| Some(device(it)?.timer_step_ms),
        )
        .maybe(
            "frame_rate_hz",
            "Frames a second, measured before the study.",
            |it| device(it)?.frame_rate_hz,
        )
        .end(|()| Flags::default())
}

fn answer_row<'a>(source: Option<Of<'a, (&'a str, &'a str)>>) -> Row {
    Columns::start(source)
        .text(
            "question",
            "The question's ID in the study's definition.",
            |(_, (question, _))| question,
        )
        .text(
            "answer",
            "The choice, or what was typed.",
            |(_, (_, answer))| answer,
        )
        .end(|_| Flags::default())
}
