//! What a kind's rules tell the state machine.

use super::event::Event;

/// The progress of a step that has a Start button.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Phase {
    /// The person has not pressed Start yet.
    #[default]
    Prompt,
    /// Start was pressed at `started_ms`, and the stimulus's first frame is due.
    Revealing { started_ms: f64 },
    /// The stimulus is on the screen.
    Open,
    /// The person went to the level inside `parent`, or back to the top level, at `entered_ms`.
    InLevel {
        parent: Option<usize>,
        entered_ms: f64,
    },
}

/// What follows from one event.
#[derive(Debug, Default)]
pub(crate) struct Reaction {
    /// An outcome to log after the event, such as a selection.
    pub outcome: Option<Event>,
    pub next: Next,
}

/// Which step the machine goes to after an event.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Next {
    #[default]
    Stay,
    /// Begin the same step again.
    Repeat,
    Advance,
}

impl Reaction {
    /// The rule for a step that ends when its button is pressed.
    pub fn to_continue(event: &Event) -> Self {
        let next = if matches!(event, Event::Continue) {
            Next::Advance
        } else {
            Next::Stay
        };
        Self {
            outcome: None,
            next,
        }
    }
}
