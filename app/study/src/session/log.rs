//! A session's stored events, in order.

use std::ops::Range;

use super::event::{Event, Timed};

/// An event with its key within the session, which is its page load and its number.
#[derive(Debug, Clone, PartialEq)]
pub struct Stored {
    pub load: u32,
    pub number: u32,
    /// How many stored events directly after this one were skipped. Only a reader that needs just
    /// the session's progress skips any.
    pub unread: u32,
    pub timed: Timed,
}

impl Stored {
    pub fn new(load: u32, number: u32, timed: Timed) -> Self {
        Self {
            load,
            number,
            unread: 0,
            timed,
        }
    }

    /// The number that the next event has if none is missing.
    pub fn next_number(&self) -> u32 {
        self.number + self.unread + 1
    }
}

pub struct Log {
    /// The events, sorted by page load and then by number.
    pub events: Vec<Stored>,
    /// Events that arrived with the key of an earlier event, but with different content.
    pub conflicts: Vec<Stored>,
    /// The number of the latest page load, which may have no events yet.
    pub loads: u32,
    /// If the person withdrew and their events were erased, how many steps they had done.
    pub erased_after: Option<usize>,
}

/// A range of missing events. They must exist, since a later event of their page load is stored.
#[derive(Debug, Clone, PartialEq)]
pub struct Gap {
    pub load: u32,
    pub numbers: Range<u32>,
}

impl std::fmt::Display for Gap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "events {} to {} of page load {}",
            self.numbers.start,
            self.numbers.end - 1,
            self.load
        )
    }
}

impl Log {
    /// If several `events` have the same key, the first counts and the others become conflicts.
    pub fn new(mut events: Vec<Stored>, loads: u32) -> Self {
        // Sorting allocates memory even if the events are already in order.
        if !events.is_sorted_by_key(|event| (event.load, event.number)) {
            events.sort_by_key(|event| (event.load, event.number));
        }
        let mut previous = None;
        let repeats = |event: &mut Stored| {
            previous.replace((event.load, event.number)) == Some((event.load, event.number))
        };
        let conflicts = events.extract_if(.., repeats).collect();
        Self {
            events,
            conflicts,
            loads,
            erased_after: None,
        }
    }

    pub fn gaps(&self) -> Vec<Gap> {
        // The page load and the number of the event that should come next.
        let mut expected = (0, 0);
        let mut gaps = Vec::new();
        for stored @ &Stored { load, number, .. } in &self.events {
            let first_missing = if load == expected.0 { expected.1 } else { 0 };
            gaps.extend((number > first_missing).then_some(Gap {
                load,
                numbers: first_missing..number,
            }));
            expected = (load, stored.next_number());
        }
        gaps
    }

    /// Describes the first 20 gaps, or returns None if there are none.
    pub fn missing(&self) -> Option<String> {
        let gaps: Vec<String> = self
            .gaps()
            .iter()
            .take(20)
            .map(ToString::to_string)
            .collect();
        (!gaps.is_empty()).then(|| gaps.join(", "))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Event> + Clone {
        self.events.iter().map(|stored| &stored.timed.event)
    }
}
