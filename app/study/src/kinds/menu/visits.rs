//! Reads one attempt at a trial: the levels that the person came to, and what they chose in each.

use std::collections::HashSet;

use tapsight_data::menu::Input;
use tapsight_data::table::MIN_TIME_MS;

use super::event::MenuEvent;
use super::flags::{notice_changed_label, notice_for_trial};
use super::plan::{PlannedMenu, Trial};
use super::trial_row::{Selection, TrialRow, Visit};
use crate::session::event::Event;
use crate::session::flags::{Flag, Flags};
use crate::session::history::Attempt;
use crate::session::pointer::Contact;

/// A touch this soon after Start is a bounce of the finger, not a response to the menu. The limit
/// is our own choice, not the paper's.
const BOUNCE_MS: f64 = 120.0;

/// Phones treat a touch this long as a different gesture from a tap. The limit is our own choice,
/// not the paper's.
const LONG_PRESS_MS: f64 = 500.0;

impl Visit {
    /// What was wrong with the touch that made the choice, if anything.
    fn uncleanness(&self, input: Input, is_still_touched: bool) -> Option<&'static str> {
        let choice = self.choice?;
        if is_still_touched
            || (self.presses > 1 && self.scrolled_px.is_none() && self.visible_rows.is_none())
        {
            Some("more than one touch")
        } else if choice.down_ms - self.start_ms < BOUNCE_MS || self.time_ms() < Some(MIN_TIME_MS) {
            Some("too soon after Start")
        } else if input == Input::Touch && choice.up_ms - choice.down_ms > LONG_PRESS_MS {
            Some("a long press")
        } else {
            None
        }
    }
}

/// Makes the row of one attempt, or returns None if Start was never pressed. The caller fills in
/// `number` and `gap_ms`.
pub(super) fn row(planned: Trial, on: &PlannedMenu, attempt: &Attempt) -> Option<TrialRow> {
    let start_ms = attempt.time_of(MenuEvent::Started)?;
    let mut row = TrialRow {
        planned,
        number: 0,
        load: attempt.load,
        input: Input::Mouse,
        start_ms,
        visits: Vec::new(),
        selection: None,
        is_correct: false,
        gave_up_ms: None,
        gap_ms: None,
        start_area: None,
        flags: Flags::default(),
    };
    if attempt.is_second_exposure {
        row.flags.raise(
            Flag::SecondExposure,
            "the person had begun this trial before, in another page load",
        );
    }

    let mut visit = Visit {
        start_ms,
        ..Visit::default()
    };
    let mut started = false;
    let mut last_press = None;
    let mut touching = HashSet::new();
    let mut viewport = attempt.viewport;
    let mut uncleanness = None;
    for (t_ms, event) in attempt.timed() {
        let choice = |item, down_ms| Selection {
            item,
            down_ms,
            up_ms: t_ms,
            contact: last_press,
        };
        match *event {
            Event::Menu(MenuEvent::StartPlaced { area }) => row.start_area = Some(area),
            Event::Menu(MenuEvent::MenuShown) => visit.shown_ms = visit.shown_ms.or(Some(t_ms)),
            Event::Menu(MenuEvent::MenuPlaced {
                first_item,
                visible_rows,
            }) => {
                visit.first_item = Some(first_item);
                visit.visible_rows = visible_rows.filter(|&rows| rows > 0);
            }
            Event::Menu(MenuEvent::MenuScrolled { top_px }) => visit.scrolled_px = Some(top_px),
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
                visit.presses += usize::from(started);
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
            Event::Menu(MenuEvent::Entered {
                parent,
                down_ms,
                input,
            }) if parent < Some(on.menu.items.len()) => {
                let opened = parent.filter(|&item| on.menu.parent_of(item) == visit.parent);
                visit.choice = opened.map(|item| choice(item, down_ms));
                uncleanness = uncleanness.or(visit.uncleanness(input, !touching.is_empty()));
                row.visits.push(std::mem::replace(
                    &mut visit,
                    Visit {
                        parent,
                        start_ms: t_ms,
                        ..Visit::default()
                    },
                ));
            }
            Event::Menu(MenuEvent::Selected {
                item,
                down_ms,
                input,
            }) => {
                visit.choice = Some(choice(item, down_ms));
                uncleanness = uncleanness.or(visit.uncleanness(input, !touching.is_empty()));
                row.selection = visit.choice;
                row.is_correct = on.answers(&planned).contains(&item);
                row.input = input;
                break;
            }
            Event::Menu(MenuEvent::GaveUp) => {
                row.gave_up_ms = Some(t_ms);
                break;
            }
            Event::Viewport(new) if new.sideways => {
                row.flags.raise(Flag::Rotated, "the phone was turned")
            }
            _ if started => notice_for_trial(event, &mut row.flags),
            _ => notice_changed_label(event, &mut row.flags),
        }
    }
    row.visits.push(visit);

    if row.time_ms().is_none() {
        row.flags
            .raise(Flag::Interrupted, "the page closed before a selection");
    } else if let Some(reason) = uncleanness.filter(|_| planned.task.is_none()) {
        row.flags.raise(Flag::UncleanTouch, reason);
    }
    Some(row)
}
