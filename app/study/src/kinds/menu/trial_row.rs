//! What is known of one trial, and of each level that the person came to in it.

use tapsight_data::geometry::ScreenBox;
use tapsight_data::menu::Input;

use super::plan::Trial;
use crate::session::event::round_ms;
use crate::session::flags::{Flag, Flags};
use crate::session::pointer::Contact;

/// One stay in one level. A trial on a flat menu has just one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Visit {
    /// The item that opens the level. None for the top level.
    pub parent: Option<usize>,
    /// When the finger left Start, or the control that led here.
    pub start_ms: f64,
    pub shown_ms: Option<f64>,
    pub first_item: Option<ScreenBox>,
    pub visible_rows: Option<usize>,
    /// How far the level was scrolled in the end. None if it never was.
    pub scrolled_px: Option<i32>,
    /// None if the person went back, gave up or left.
    pub choice: Option<Selection>,
    pub(super) presses: usize,
}

impl Visit {
    /// The time from the level's first frame to the release on one of its items.
    pub fn time_ms(&self) -> Option<f64> {
        Some(round_ms(self.choice?.up_ms - self.shown_ms?)).filter(|time_ms| time_ms.is_finite())
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Selection {
    /// The index of the selected item in the whole menu.
    pub item: usize,
    pub down_ms: f64,
    pub up_ms: f64,
    /// The press that made the selection, or None if it was made by keyboard.
    pub contact: Option<Contact>,
}

/// A trial in which the person at least pressed Start.
#[derive(Debug, Clone, PartialEq)]
pub struct TrialRow {
    pub planned: Trial,
    /// The trial's number among those on its menu, from 1.
    pub number: usize,
    pub load: u32,
    pub input: Input,
    pub start_ms: f64,
    /// The levels that the person came to, in order. The first is the top level.
    pub visits: Vec<Visit>,
    /// The choice that ended the trial.
    pub selection: Option<Selection>,
    pub(super) is_correct: bool,
    pub gave_up_ms: Option<f64>,
    /// The time from the end of the previous trial to this trial's Start.
    pub gap_ms: Option<f64>,
    pub start_area: Option<ScreenBox>,
    pub flags: Flags,
}

impl TrialRow {
    /// When the person chose an item or gave up.
    pub(super) fn end_ms(&self) -> Option<f64> {
        self.selection
            .map(|selection| selection.up_ms)
            .or(self.gave_up_ms)
    }

    /// The time of the whole trial, from the menu's first frame to the release that ended it.
    pub fn time_ms(&self) -> Option<f64> {
        Some(round_ms(self.end_ms()? - self.visits[0].shown_ms?))
            .filter(|time_ms| time_ms.is_finite())
    }

    pub fn correct(&self) -> bool {
        self.is_correct
    }

    /// Whether the trial is free of the flags that make its time unreliable.
    pub fn usable(&self) -> bool {
        ![
            Flag::Interrupted,
            Flag::Rotated,
            Flag::Slept,
            Flag::UncleanTouch,
            Flag::Zoomed,
            Flag::Lapse,
        ]
        .into_iter()
        .any(|flag| self.flags.has(flag))
    }
}
