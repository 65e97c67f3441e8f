//! The exported tables. Every row begins and ends with the same columns about its session.

use tapsight_data::{labels, sheet};

use super::answers::Answer;
use super::columns::{Columns, ORDER, Row, STIMULUS};
use super::definition::Definition;
use super::flags::Flags;
use super::results::Results;
use crate::kinds::Kind;
use crate::kinds::results::{extra_table, own_table};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Table {
    /// The trials or tasks of the study's kind.
    Own,
    /// A further table that only some studies of a kind have.
    Extra,
    Participants,
    Answers,
}

impl Table {
    pub const ALL: [Self; 4] = [Self::Own, Self::Extra, Self::Participants, Self::Answers];

    /// The tables of a study that has these revisions.
    pub fn of(revisions: &[Definition]) -> Vec<Self> {
        let has_extra = revisions
            .iter()
            .any(|study| study.own.get().has_extra_table());
        Self::ALL
            .into_iter()
            .filter(|&table| has_extra || table != Self::Extra)
            .collect()
    }

    pub fn name(self, kind: Kind) -> &'static str {
        match self {
            Self::Own => own_table(kind).name,
            Self::Extra => extra_table(kind).name,
            Self::Participants => "participants",
            Self::Answers => "answers",
        }
    }

    /// The table's columns, with empty values.
    pub fn header(self, kind: Kind) -> Row {
        let middle = match self {
            Self::Own => own_table(kind).header,
            Self::Extra => extra_table(kind).header,
            Self::Participants => participant_row(None),
            Self::Answers => answer_row(kind, None),
        };
        with_session(None, middle, &Flags::default())
    }

    /// The rows that one session adds to the table.
    pub fn rows(self, results: &Results) -> Vec<Row> {
        let session = Some(results);
        let no_flags = Flags::default();
        match self {
            Self::Participants => vec![with_session(
                session,
                participant_row(session),
                &results.all_flags(),
            )],
            _ if results.left_out.is_some() => Vec::new(),
            Self::Own => {
                let own = results.own.get();
                let flagged_rows = own.rows().into_iter().zip(own.flags_by_row());
                flagged_rows
                    .map(|(row, flags)| with_session(session, row, flags))
                    .collect()
            }
            Self::Extra => {
                let flagged_rows = results.own.get().extra_rows().into_iter();
                flagged_rows
                    .map(|(row, flags)| with_session(session, row, flags))
                    .collect()
            }
            Self::Answers => {
                let kind = results.history.plan.kind();
                let row = |answer| with_session(session, answer_row(kind, Some(answer)), &no_flags);
                results.history.answers().iter().map(row).collect()
            }
        }
    }
}

/// Puts the columns about the session around the `middle` of a row.
fn with_session(session: Option<&Results>, middle: Row, row_flags: &Flags) -> Row {
    let mut flags = session
        .map(|session| session.flags.clone())
        .unwrap_or_default();
    flags.0.extend(row_flags.0.clone());

    let start = Columns::of(session).with(
        "participant",
        "The session's ID. Only the payment list links it to a person.",
        |session| &session.facts.id,
    );
    let end = Columns::of(session)
        .text(
            "condition",
            "The condition that the person was assigned to.",
            |session| &session.facts.condition,
        )
        .with(
            "simulated",
            "1 if a program made this session, 0 if a person did.",
            |session| u8::from(session.facts.simulated),
        )
        .with(
            "pilot",
            "1 if the researcher was trying the study out.",
            |session| u8::from(session.facts.pilot),
        )
        .with(
            "status",
            "The session's: complete, unfinished or withdrawn.",
            |session| session.status,
        )
        .with(
            "flags",
            "Quality flags, joined by |: those of this row and its session, or for a participant those of all their rows.",
            |_| flags.names(),
        )
        .text("flag_reasons", "Why each flag was raised.", |_| {
            flags.reasons()
        });

    let mut row = start.into_row();
    row.extend(middle);
    row.extend(end.into_row());
    row
}

fn participant_row(session: Option<&Results>) -> Row {
    Columns::of(session)
        .with(
            "revision",
            "The revision of the study's definition that the session ran under.",
            |session| session.facts.revision,
        )
        .text(
            "left_out",
            "Why the session is in no other table. Empty if it is in them.",
            |session| session.left_out.as_deref().unwrap_or(""),
        )
        .text(
            "conditions_in_order",
            "The menus or editors that were planned for the person, in their order, joined by |.",
            |session| labels::join(session.own.get().stimuli()),
        )
        .with("seed", "The seed of the session's plan.", |session| {
            session.facts.seed
        })
        .with(
            "steps_planned",
            "The number of screens, trials and tasks in the plan.",
            |session| session.history.plan.steps.len(),
        )
        .with(
            "steps_stored",
            "How many of them are stored, from the first on, or were done before a withdrawal.",
            |session| session.history.next_step,
        )
        .with("page_loads", "How often the page was opened.", |session| {
            let log = session.history.log;
            let with_events = log.events.chunk_by(|a, b| a.load == b.load).count();
            if log.erased_after.is_some() {
                log.loads as usize
            } else {
                with_events
            }
        })
        .maybe("screen_width", "In CSS px.", |session| {
            Some(session.device?.screen[0])
        })
        .maybe("screen_height", "In CSS px.", |session| {
            Some(session.device?.screen[1])
        })
        .maybe(
            "viewport_width",
            "The visible width in CSS px.",
            |session| Some(session.device?.viewport[0]),
        )
        .maybe(
            "viewport_height",
            "The visible height in CSS px.",
            |session| Some(session.device?.viewport[1]),
        )
        .maybe("pixel_ratio", "Device pixels for each CSS px.", |session| {
            Some(session.device?.pixel_ratio)
        })
        .maybe(
            "touch_screen",
            "1 if the main pointer is a finger.",
            |session| Some(u8::from(session.device?.touch)),
        )
        .maybe(
            "timer_step_ms",
            "The smallest step of the browser's clock.",
            |session| Some(session.device?.timer_step_ms),
        )
        .maybe(
            "frame_rate_hz",
            "Frames a second, measured before the study.",
            |session| session.device?.frame_rate_hz,
        )
        .into_row()
}

fn answer_row(kind: Kind, answer: Option<&Answer>) -> Row {
    let profile = kind.profile();
    Columns::of(answer)
        .text(
            "question",
            "The ID of the question or the score in the study's definition.",
            |answer| answer.question,
        )
        .with(
            "answer",
            "The choice, several choices joined by |, or what was typed.",
            |answer| match answer.number {
                // A negative number is no formula, and must stay a number.
                Some(number) => number.to_string(),
                None => sheet::guard(&answer.text).into_owned(),
            },
        )
        .maybe(
            "value",
            "The answer to a scale or a question for a number, or the score.",
            |answer| answer.number,
        )
        .maybe(
            "passed",
            "For an attention check, 1 if the answer is the expected one.",
            |answer| answer.passed.map(u8::from),
        )
        .text(profile.stimulus, STIMULUS, |answer| {
            answer.after.map_or("", |after| &after.stimulus)
        })
        .maybe("order", ORDER, |answer| Some(answer.after?.order))
        .into_row()
}
