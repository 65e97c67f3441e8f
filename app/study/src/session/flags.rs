//! Quality flags, which mark data that may be unreliable. Each flag comes with a reason, and none
//! rejects a person. `docs/data.md` says what each one means.

use std::collections::BTreeMap;

use tapsight_data::named_enum;

use super::event::Event;
use super::history::History;

// A device is flagged if its clock is coarser, or its frame rate lower, than these limits. Both are
// our own choice, not the papers'.
const COARSE_TIMER_MS: f64 = 5.0;
const LOW_FRAME_RATE_HZ: f64 = 45.0;

named_enum! {
    pub enum Flag {
        Interrupted = "interrupted",
        Rotated = "rotated",
        Slept = "slept",
        UncleanTouch = "unclean_touch",
        Zoomed = "zoomed",
        Lapse = "lapse",
        ExposureOff = "exposure_off",
        Keyboard = "keyboard",
        SecondExposure = "second_exposure",
        Repeated = "repeated",
        Resized = "resized",
        Scaled = "scaled",
        DraftRestored = "draft_restored",
        Restarted = "restarted",
        Pasted = "pasted",
        Empty = "empty",
        Idle = "idle",
        Impossible = "impossible",
        LabelChanged = "label_changed",
        LabelCut = "label_cut",
        ForcedColours = "forced_colours",
        Resumed = "resumed",
        OtherBrowser = "other_browser",
        StorageFailed = "storage_failed",
        CoarseTimer = "coarse_timer",
        LowFrameRate = "low_frame_rate",
        Scripted = "scripted",
        FailedCheck = "failed_check",
        MissingEvents = "missing_events",
        Conflict = "conflict",
        Superseded = "superseded",
    }
}

/// Flags with their reasons.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Flags(pub BTreeMap<Flag, String>);

impl Flags {
    /// Sets a flag. If it is already set, it keeps its first reason.
    pub fn raise(&mut self, flag: Flag, reason: impl Into<String>) {
        self.0.entry(flag).or_insert_with(|| reason.into());
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.0.contains_key(&flag)
    }

    pub fn names(&self) -> String {
        self.0
            .keys()
            .map(|flag| flag.name())
            .collect::<Vec<_>>()
            .join("|")
    }

    pub fn reasons(&self) -> String {
        self.0
            .iter()
            .map(|(flag, reason)| format!("{flag}: {reason}"))
            .collect::<Vec<_>>()
            .join("; ")
    }

    /// Raises any flag that a shared event implies for the trial or task in which it happened.
    pub(crate) fn notice(&mut self, event: &Event) {
        match event {
            Event::Visibility { hidden: true } => {
                self.raise(Flag::Interrupted, "the page was hidden")
            }
            Event::ClockJump { jump_ms, .. } => {
                self.raise(
                    Flag::Slept,
                    format!(
                        "the device slept or its clock jumped, by {:.0} s",
                        jump_ms / 1000.0
                    ),
                );
            }
            Event::Viewport(viewport) if viewport.pinched => {
                self.raise(Flag::Zoomed, "the page was zoomed by a pinch")
            }
            _ => self.notice_for_session(event),
        }
    }

    /// Raises any flag that an event implies for the whole session.
    fn notice_for_session(&mut self, event: &Event) {
        match event {
            Event::ColoursForced => self.raise(
                Flag::ForcedColours,
                "the browser replaced the study's colours",
            ),
            Event::StorageFailed => self.raise(
                Flag::StorageFailed,
                "the browser's storage failed; events were sent from memory",
            ),
            _ => {}
        }
    }
}

/// Returns the flags that any kind of session can have. `browsers` is the number of different
/// browsers that the session ran in.
pub fn of_session(history: &History, browsers: usize) -> Flags {
    let mut flags = Flags::default();
    let log = history.log;
    // The Unix time of the previous page load's last event, and the length of each absence after
    // which the person went on working.
    let mut last_wall_ms: Option<f64> = None;
    let mut away_s = Vec::new();
    for load_events in log.events.chunk_by(|a, b| a.load == b.load) {
        if let Event::PageLoad { wall_ms, device } = load_events[0].timed.event {
            let began_a_step = history
                .attempts
                .iter()
                .any(|attempt| attempt.load == load_events[0].load);
            away_s.extend(
                last_wall_ms
                    .filter(|_| began_a_step)
                    .map(|last| format!("{:.0} s", (wall_ms - last).max(0.0) / 1000.0)),
            );
            let zero_ms = load_events
                .iter()
                .rev()
                .find_map(|stored| stored.timed.event.wall_ms());
            last_wall_ms =
                zero_ms.map(|zero_ms| zero_ms + load_events[load_events.len() - 1].timed.t_ms);
            if device.timer_step_ms > COARSE_TIMER_MS {
                flags.raise(
                    Flag::CoarseTimer,
                    format!("the clock moves in steps of {} ms", device.timer_step_ms),
                );
            }
            if let Some(rate) = device
                .frame_rate_hz
                .filter(|&rate| rate < LOW_FRAME_RATE_HZ)
            {
                flags.raise(Flag::LowFrameRate, format!("{rate:.0} frames a second"));
            }
        }
    }
    if !away_s.is_empty() {
        flags.raise(
            Flag::Resumed,
            format!("the page was loaded again, after {}", away_s.join(", ")),
        );
    }
    if browsers > 1 {
        flags.raise(
            Flag::OtherBrowser,
            format!("the session was opened in {browsers} browsers"),
        );
    }
    log.iter().for_each(|event| flags.notice_for_session(event));
    let failed = history
        .answers()
        .into_iter()
        .filter(|answer| answer.passed == Some(false));
    let failed_ids = Vec::from_iter(failed.map(|answer| answer.question));
    if !failed_ids.is_empty() {
        flags.raise(
            Flag::FailedCheck,
            format!(
                "a wrong answer to the attention check {}",
                failed_ids.join(", ")
            ),
        );
    }
    if let Some(ranges) = log.missing() {
        flags.raise(Flag::MissingEvents, ranges);
    }
    if !log.conflicts.is_empty() {
        flags.raise(
            Flag::Conflict,
            format!(
                "{} events came again with other content",
                log.conflicts.len()
            ),
        );
    }
    let superseded = history
        .attempts
        .iter()
        .filter(|attempt| attempt.superseded)
        .count();
    if superseded > 0 {
        flags.raise(
            Flag::Superseded,
            format!(
                "{superseded} steps were shown in two page loads, and the first complete attempt \
                 counts"
            ),
        );
    }
    flags
}
