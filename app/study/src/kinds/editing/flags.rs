//! The quality flags that only an editing study raises.

use tapsight_synthesis::layout::MIN_SCREEN_PX;

use super::event::EditingEvent;
use crate::session::event::Event;
use crate::session::flags::{Flag, Flags};
use crate::session::history::Attempt;
use crate::session::viewport::Viewport;

/// A task is flagged as idle after a pause longer than this. The limit is our own choice, not the
/// paper's.
const IDLE_MS: f64 = 180_000.0;

const LONG_PASTE_CHARACTERS: usize = 100;

pub(super) fn notice_long_paste(event: &Event, flags: &mut Flags) {
    if let Event::Editing(EditingEvent::Edit { kind, length }) = event
        && kind.contains("Paste")
        && *length >= LONG_PASTE_CHARACTERS
    {
        flags.raise(
            Flag::Pasted,
            format!("{length} characters were pasted at once"),
        );
    }
}

/// Returns the flags of one attempt at a task. `part` numbers the task's attempts from 1.
/// `viewport` is the window at the person's first input, and `settled` is the number of events
/// before that input.
pub(super) fn of_task(attempt: &Attempt, viewport: Viewport, settled: usize, part: usize) -> Flags {
    let mut flags = Flags::default();
    if !attempt.ended {
        flags.raise(Flag::Interrupted, "the page closed before the task ended");
    }
    let has_draft = attempt.time_of(EditingEvent::DraftRestored).is_some();
    let has_written = attempt
        .timed()
        .any(|(_, event)| matches!(event, Event::Editing(EditingEvent::Edit { kind, .. }) if kind.starts_with("insert")));
    if attempt.ended && !has_draft && !has_written {
        let seconds = (attempt.events[attempt.events.len() - 1].timed.t_ms
            - attempt.events[0].timed.t_ms)
            / 1000.0;
        flags.raise(
            Flag::Empty,
            format!("it was finished after {seconds:.1} s with nothing written"),
        );
    }
    let longest_pause_ms = attempt
        .events
        .windows(2)
        .map(|pair| pair[1].timed.t_ms - pair[0].timed.t_ms)
        .fold(0.0, f64::max);
    if longest_pause_ms > IDLE_MS {
        flags.raise(
            Flag::Idle,
            format!(
                "nothing happened for {:.0} minutes",
                (longest_pause_ms / 60_000.0).min(1e9)
            ),
        );
    }
    flags.notice(&Event::Viewport(viewport));
    if has_draft {
        flags.raise(
            Flag::DraftRestored,
            "it goes on from an earlier page load's draft",
        );
    } else if part > 1 {
        flags.raise(Flag::Restarted, "the task began again without its draft");
    }
    if viewport.width < MIN_SCREEN_PX[0] || viewport.height < MIN_SCREEN_PX[1] {
        flags.raise(Flag::Scaled, "the editor was scaled down to fit the window");
    }
    for (index, (_, event)) in attempt.timed().enumerate() {
        match event {
            Event::Viewport(new) if index >= settled && *new != viewport && !new.pinched => {
                flags.raise(Flag::Resized, "the window changed its size or place")
            }
            _ => flags.notice(event),
        }
        notice_long_paste(event, &mut flags);
    }
    flags
}
