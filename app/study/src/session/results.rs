//! Everything that is derived from one session.

use super::device::Device;
use super::event::Event;
use super::facts::SessionFacts;
use super::flags::{self, Flag, Flags};
use super::gaze::GazeByRecording;
use super::history::{History, Status};
use super::log::Log;
use super::plan::Plan;
use crate::kinds::results::KindResults;

/// All that is stored of one session.
pub struct StoredSession {
    pub facts: SessionFacts,
    pub plan: Plan,
    pub log: Log,
    pub gaze: GazeByRecording,
}

pub struct Results<'a> {
    pub facts: &'a SessionFacts,
    pub history: History<'a>,
    pub status: Status,
    /// The flags of the session as a whole. Each trial or task has its own as well.
    pub flags: Flags,
    pub device: Option<Device>,
    /// Why the session is left out of every table but the table of participants, if it is.
    pub left_out: Option<String>,
    pub own: KindResults<'a>,
}

impl Results<'_> {
    /// The flags of the session and of all its trials or tasks, each with its first reason.
    pub fn all_flags(&self) -> Flags {
        let mut flags = self.flags.clone();
        let rows = self.own.get().flags_by_row();
        for (index, row) in rows.iter().enumerate() {
            // The last trial or task of an unfinished session may still be in progress, so it does
            // not count as interrupted.
            let may_be_going_on = self.status == Status::Unfinished && index + 1 == rows.len();
            for (&flag, reason) in &row.0 {
                if !(may_be_going_on && flag == Flag::Interrupted) {
                    flags.raise(flag, reason);
                }
            }
        }
        flags
    }
}

impl StoredSession {
    /// Derives the session's results. Those of a person who withdrew are empty, even if their
    /// events have not been erased yet.
    pub fn results(&self) -> Results<'_> {
        let facts = &self.facts;
        let mut history = History::new(&self.plan, &self.log);
        let status = history.status();
        if status == Status::Withdrawn {
            history.attempts.clear();
            let own = KindResults::new(&history, facts, &self.gaze);
            return Results {
                facts,
                history,
                status,
                flags: Flags::default(),
                device: None,
                left_out: Some("The person withdrew.".into()),
                own,
            };
        }

        let own = KindResults::new(&history, facts, &self.gaze);
        let mut flags = flags::of_session(&history, facts.browsers);
        own.get().flag_session(&self.log, &mut flags);
        let device = self.log.iter().find_map(|event| match event {
            Event::PageLoad { device, .. } => Some(*device),
            _ => None,
        });
        Results {
            facts,
            history,
            status,
            flags,
            device,
            left_out: facts.excluded.clone(),
            own,
        }
    }
}
