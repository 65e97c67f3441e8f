//! What a trial showed at any moment of a replay.

use tapsight_data::geometry::{Point, ScreenBox};

use super::event::MenuEvent;
use crate::session::event::Event;
use crate::session::replay::Clip;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct TrialView {
    pub start: Option<ScreenBox>,
    /// The menu's first row, once the menu is open.
    pub first_item: Option<ScreenBox>,
    /// The presses on the current screen. The list is cleared when the menu replaces the prompt.
    pub taps: Vec<Point>,
    pub selected: Option<usize>,
    /// The item whose level is open, and how far that level is scrolled.
    pub parent: Option<usize>,
    pub scrolled_px: i32,
}

impl TrialView {
    pub fn at(clip: &Clip, t_ms: f64) -> Self {
        let mut view = Self::default();
        for event in clip.events_until(t_ms) {
            match *event {
                Event::PointerDown(contact) => view.taps.push(contact.at),
                Event::Menu(MenuEvent::StartPlaced { area }) => view.start = Some(area),
                Event::Menu(MenuEvent::MenuPlaced { first_item, .. }) => {
                    view.scrolled_px = 0;
                    view.first_item = Some(first_item);
                    view.taps.clear();
                }
                Event::Menu(MenuEvent::Selected { item, .. }) => view.selected = Some(item),
                Event::Menu(MenuEvent::Entered { parent, .. }) => view.parent = parent,
                Event::Menu(MenuEvent::MenuScrolled { top_px }) => view.scrolled_px = top_px,
                _ => {}
            }
        }
        view
    }
}
