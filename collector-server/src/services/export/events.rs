//! Writes a session's raw events as JSON lines.

use std::collections::HashSet;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;
use tapsight_study::session::event::{self, Timed};
use tapsight_study::session::history::History;
use tapsight_study::session::log::Stored;

/// Writes a first line with the format and the plan, and then one line for each event.
pub fn write_events(out: &mut dyn Write, id: &str, history: &History) -> Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        load: u32,
        number: u32,
        #[serde(flatten)]
        timed: &'a Timed,
        /// Why the results ignore this event, if they do.
        #[serde(skip_serializing_if = "Option::is_none")]
        set_aside: Option<&'a str>,
    }
    writeln!(
        out,
        "{}",
        json!({ "format": event::FORMAT.to_string(), "participant": id, "plan": history.plan })
    )?;
    let key = |stored: &Stored| (stored.load, stored.number);
    let superseded: HashSet<_> = history
        .attempts
        .iter()
        .filter(|attempt| attempt.superseded)
        .flat_map(|attempt| attempt.events)
        .map(key)
        .collect();
    let events = history.log.events.iter().map(|stored| {
        (
            stored,
            superseded.contains(&key(stored)).then_some("superseded"),
        )
    });
    for (stored, set_aside) in events.chain(
        history
            .log
            .conflicts
            .iter()
            .map(|stored| (stored, Some("conflict"))),
    ) {
        serde_json::to_writer(
            &mut *out,
            &Line {
                load: stored.load,
                number: stored.number,
                timed: &stored.timed,
                set_aside,
            },
        )?;
        writeln!(out)?;
    }
    Ok(())
}
