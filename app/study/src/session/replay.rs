//! What a participant's screen showed at any moment, from their events.

use serde::{Deserialize, Serialize};
use tapsight_data::geometry::Point;
use tapsight_data::recording::Recording;

use super::event::{Event, Timed};
use super::history::Attempt;
use super::viewport::Viewport;
use crate::kinds::Scene;

/// A replay with more pointer moves than this keeps an evenly spaced selection of them. At 60 moves
/// a second, the limit is over half an hour of movement.
pub const MOST_MOVES: usize = 120_000;

/// A piece of a session that the dashboard plays in one go, such as a block of trials or a task.
pub struct Part<'a> {
    pub title: String,
    pub attempts: Vec<&'a Attempt<'a>>,
    /// The part's recording, if it has one that the attention model can read.
    pub recording: Option<&'a Recording>,
}

/// One attempt at a trial or a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    pub scene: Scene,
    pub viewport: Viewport,
    /// The attempt's events, with times counted from the start of the clip.
    pub events: Vec<Timed>,
}

/// The window and the pointer at one moment of a clip. Each kind draws the rest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PointerState {
    pub viewport: Viewport,
    pub pointer: Option<Point>,
    /// Where the pointer went down, for as long as it stays down.
    pub press: Option<Point>,
}

impl Clip {
    pub fn new(scene: Scene, attempt: &Attempt) -> Option<Self> {
        let start_ms = attempt.events.first()?.timed.t_ms;
        let stride = attempt.events.len().div_ceil(MOST_MOVES);
        let mut events = Vec::new();
        for (index, (t_ms, event)) in attempt.timed().enumerate() {
            if index.is_multiple_of(stride) || !matches!(event, Event::PointerMove { .. }) {
                events.push(event.clone().at((t_ms - start_ms).max(0.0)));
            }
        }
        Some(Self {
            scene,
            viewport: attempt.viewport?,
            events,
        })
    }

    pub fn duration_ms(&self) -> f64 {
        self.events
            .iter()
            .map(|timed| timed.t_ms)
            .fold(0.0, f64::max)
    }

    /// The events that have happened by `t_ms`.
    pub fn events_until(&self, t_ms: f64) -> impl Iterator<Item = &Event> {
        self.events
            .iter()
            .filter(move |timed| timed.t_ms <= t_ms)
            .map(|timed| &timed.event)
    }

    pub fn pointer_at(&self, t_ms: f64) -> PointerState {
        let mut state = PointerState {
            viewport: self.viewport,
            pointer: None,
            press: None,
        };
        for event in self.events_until(t_ms) {
            match *event {
                Event::Viewport(viewport) => state.viewport = viewport,
                Event::PointerMove { at } => state.pointer = Some(at),
                Event::PointerDown(contact) => {
                    state.pointer = Some(contact.at);
                    state.press = Some(contact.at);
                }
                Event::PointerUp(_) | Event::PointerCancel { .. } => state.press = None,
                _ => {}
            }
        }
        state
    }
}
