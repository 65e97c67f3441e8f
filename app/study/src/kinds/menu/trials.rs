//! Derives a menu study's trials, with their times and flags, from a session's log.

use std::collections::HashSet;

use tapsight_data::geometry::ScreenBox;
use tapsight_data::menu::Input;
use tapsight_data::sequence::lapse_limit_ms;
use tapsight_data::table::MIN_TIME_MS;

use super::event::MenuEvent;
use super::flags::{notice_changed_label, notice_for_trial};
use super::plan::{MenuPlan, Trial};
use crate::session::event::{Event, round_ms};
use crate::session::flags::{Flag, Flags};
use crate::session::history::{Attempt, History};
use crate::session::pointer::Contact;

/// A touch this soon after Start is a bounce of the finger, not a response to the menu. The limit
/// is our own choice, not the paper's.
const BOUNCE_MS: f64 = 120.0;
/// Phones treat a touch this long as a different gesture from a tap. The limit is our own choice,
/// not the paper's.
const LONG_PRESS_MS: f64 = 500.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Selection {
    /// The index of the selected item, from 0 at the top.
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
    pub shown_ms: Option<f64>,
    pub selection: Option<Selection>,
    /// The time from the end of the previous trial to this trial's Start.
    pub gap_ms: Option<f64>,
    pub start_area: Option<ScreenBox>,
    pub first_item: Option<ScreenBox>,
    pub flags: Flags,
}

impl TrialRow {
    /// The selection time, from the menu's first frame to the release on an item.
    pub fn time_ms(&self) -> Option<f64> {
        Some(round_ms(self.selection?.up_ms - self.shown_ms?)).filter(|time_ms| time_ms.is_finite())
    }

    pub fn correct(&self) -> bool {
        self.selection
            .is_some_and(|selection| selection.item == self.planned.target)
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

/// Returns every trial except the practice trials, in the order planned.
pub(super) fn trials(plan: &MenuPlan, history: &History) -> Vec<TrialRow> {
    // A trial keeps its planned number even if earlier trials are missing. Each repeated trial adds
    // one to the numbers after it.
    let mut counts = vec![0; plan.menus.len()];
    let planned_numbers: Vec<usize> = (history.plan.steps.iter())
        .map(|step| match step.trial() {
            Some(trial) => {
                counts[trial.menu] += 1;
                counts[trial.menu]
            }
            None => 0,
        })
        .collect();
    let mut repeats = vec![0; counts.len()];
    let mut rows = Vec::new();
    // The previous trial's attempt, and the time at which that trial ended.
    let mut previous: Option<(&Attempt, f64)> = None;
    for (step, attempt) in history.counted() {
        let Some(planned) = step.trial() else {
            continue;
        };
        let Some(mut row) = row(planned, attempt).filter(|_| !planned.is_practice()) else {
            continue;
        };
        if let Some((earlier, end_ms)) = previous {
            // A page's clock stops while the device sleeps, and restarts from zero after a reload.
            // The wall clock tells how much time the page's clock has missed.
            let unseen_ms = attempt
                .wall_ms_at(row.start_ms)
                .zip(earlier.wall_ms_at(end_ms))
                .map(|(now, then)| now - then);
            let unseen_ms = if earlier.load == attempt.load {
                Some(unseen_ms.unwrap_or(0.0).max(0.0))
            } else {
                unseen_ms
            };
            let gap_ms = unseen_ms.map(|unseen_ms| round_ms(unseen_ms + row.start_ms - end_ms));
            // Two devices' clocks may disagree by more than the gap, which is then unknown.
            row.gap_ms = gap_ms.filter(|gap_ms| (0.0..f64::INFINITY).contains(gap_ms));
            if earlier.load != attempt.load {
                row.flags.raise(
                    Flag::Resumed,
                    "the first trial after the page was loaded again",
                );
            }
            if earlier.step == attempt.step {
                repeats[planned.menu] += 1;
                row.flags
                    .raise(Flag::Repeated, "it repeats a wrong selection");
            }
        }
        row.number = planned_numbers[attempt.step] + repeats[planned.menu];
        previous = Some((
            attempt,
            row.selection
                .map_or(row.start_ms, |selection| selection.up_ms),
        ));
        rows.push(row);
    }
    rows.chunk_by_mut(|a, b| a.planned.menu == b.planned.menu)
        .for_each(flag_lapses);
    rows
}

/// Flags the trials on one menu that took so long that the person was probably distracted.
fn flag_lapses(sequence: &mut [TrialRow]) {
    let limit_ms = lapse_limit_ms(sequence.iter().filter_map(TrialRow::time_ms).collect());
    for row in sequence
        .iter_mut()
        .filter(|row| row.time_ms() > Some(limit_ms))
    {
        row.flags.raise(
            Flag::Lapse,
            format!("the selection took over {:.0} s", limit_ms / 1000.0),
        );
    }
}

/// Makes the row of one attempt, or returns None if Start was never pressed. The caller fills in
/// `number` and `gap_ms`.
fn row(planned: Trial, attempt: &Attempt) -> Option<TrialRow> {
    let mut row = TrialRow {
        planned,
        number: 0,
        load: attempt.load,
        input: Input::Mouse,
        start_ms: attempt.time_of(MenuEvent::Started)?,
        shown_ms: attempt.time_of(MenuEvent::MenuShown),
        selection: None,
        gap_ms: None,
        start_area: None,
        first_item: None,
        flags: Flags::default(),
    };
    let mut started = false;
    let mut presses = 0;
    let mut last_press = None;
    let mut touching = HashSet::new();
    let mut viewport = attempt.viewport;
    if attempt.is_second_exposure {
        row.flags.raise(
            Flag::SecondExposure,
            "the person had begun this trial before, in another page load",
        );
    }
    for (t_ms, event) in attempt.timed() {
        match *event {
            Event::Menu(MenuEvent::StartPlaced { area }) => row.start_area = Some(area),
            Event::Menu(MenuEvent::MenuPlaced { first_item }) => row.first_item = Some(first_item),
            Event::Viewport(new) if !started => viewport = Some(new),
            Event::Menu(MenuEvent::Started) => {
                started = true;
                last_press = None;
                viewport
                    .into_iter()
                    .for_each(|viewport| row.flags.notice(&Event::Viewport(viewport)));
            }
            Event::PointerDown(contact) => {
                touching.insert(contact.id);
                presses += usize::from(started);
                last_press = Some(contact);
                row.input = contact.kind.input();
            }
            Event::PointerUp(Contact { id, .. }) | Event::PointerCancel { id } => {
                touching.remove(&id);
            }
            Event::Menu(MenuEvent::Activate { .. }) if started => {
                row.flags
                    .raise(Flag::Keyboard, "the item was chosen without a pointer");
                last_press = None;
            }
            Event::Menu(MenuEvent::Selected {
                item,
                down_ms,
                input,
            }) => {
                row.selection = Some(Selection {
                    item,
                    down_ms,
                    up_ms: t_ms,
                    contact: last_press,
                });
                row.input = input;
                break;
            }
            Event::Viewport(new) if new.sideways => {
                row.flags.raise(Flag::Rotated, "the phone was turned")
            }
            _ if started => notice_for_trial(event, &mut row.flags),
            _ => notice_changed_label(event, &mut row.flags),
        }
    }

    let (Some(selection), Some(time_ms)) = (row.selection, row.time_ms()) else {
        row.flags
            .raise(Flag::Interrupted, "the page closed before a selection");
        return Some(row);
    };
    let unclean = [
        (presses > 1 || !touching.is_empty(), "more than one touch"),
        (
            selection.down_ms - row.start_ms < BOUNCE_MS || time_ms < MIN_TIME_MS,
            "too soon after Start",
        ),
        (
            row.input == Input::Touch && selection.up_ms - selection.down_ms > LONG_PRESS_MS,
            "a long press",
        ),
    ];
    if let Some((_, reason)) = unclean.into_iter().find(|(holds, _)| *holds) {
        row.flags.raise(Flag::UncleanTouch, reason);
    }
    Some(row)
}
