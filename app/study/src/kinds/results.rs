//! Dispatches to each kind's own results.

use super::contract::OwnResults;
use super::editing::results::EditingResults;
use super::menu::results::MenuResults;
use super::picture::results::PictureResults;
use super::{Kind, KindPlan, editing, menu, picture};
use crate::session::columns::Row;
use crate::session::facts::SessionFacts;
use crate::session::gaze::GazeByRecording;
use crate::session::history::History;

/// The part of a session's results that only one kind of study has.
pub enum KindResults<'a> {
    Menu(MenuResults<'a>),
    Editing(EditingResults<'a>),
    Picture(PictureResults<'a>),
}

impl<'a> KindResults<'a> {
    pub(crate) fn new(
        history: &History<'a>,
        facts: &'a SessionFacts,
        gaze: &GazeByRecording,
    ) -> Self {
        match &history.plan.own {
            KindPlan::Menu(plan) => Self::Menu(MenuResults::new(plan, history, facts)),
            KindPlan::Editing(_) => Self::Editing(EditingResults::new(history, facts, gaze)),
            KindPlan::Picture(_) => Self::Picture(PictureResults::new(history, facts, gaze)),
        }
    }

    pub fn get(&self) -> &dyn OwnResults {
        match self {
            Self::Menu(own) => own,
            Self::Editing(own) => own,
            Self::Picture(own) => own,
        }
    }
}

/// The name of a kind's exported table, and its own columns with empty values.
pub(crate) fn own_table(kind: Kind) -> OwnTable {
    match kind {
        Kind::Menu => OwnTable {
            name: "trials",
            header: menu::table::row(None),
        },
        Kind::Editing => OwnTable {
            name: "tasks",
            header: editing::table::row(None, "", 0),
        },
        Kind::Picture => OwnTable {
            name: "clicks",
            header: picture::table::row(None, 0),
        },
    }
}

/// The same for the extra table that some studies of a kind have.
pub(crate) fn extra_table(kind: Kind) -> OwnTable {
    match kind {
        Kind::Menu => OwnTable {
            name: "finds",
            header: menu::finds::row(None),
        },
        Kind::Editing | Kind::Picture => OwnTable {
            name: "",
            header: Row::new(),
        },
    }
}

pub(crate) struct OwnTable {
    pub name: &'static str,
    pub header: Row,
}
