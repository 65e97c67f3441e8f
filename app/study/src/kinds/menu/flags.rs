//! The quality flags that only a menu study raises.

use super::event::MenuEvent;
use crate::session::event::Event;
use crate::session::flags::{Flag, Flags};

/// Raises any flag that an event implies for the trial in which it happened.
pub(super) fn notice_for_trial(event: &Event, flags: &mut Flags) {
    if *event == Event::Menu(MenuEvent::LabelCut) {
        flags.raise(Flag::LabelCut, "a label did not fit its row");
    }
    notice_changed_label(event, flags);
    flags.notice(event);
}

pub(super) fn notice_changed_label(event: &Event, flags: &mut Flags) {
    if *event == Event::Menu(MenuEvent::LabelChanged) {
        flags.raise(
            Flag::LabelChanged,
            "a label was changed in the browser, as by translation",
        );
    }
}
