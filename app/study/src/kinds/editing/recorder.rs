//! Turns the editor's events into a recording. The export and the studio's live preview both use
//! it.

use std::collections::HashMap;

use tapsight_data::geometry::PageBox;
use tapsight_data::recording::{Recording, Region, Screen};
use tapsight_data::tracks::{CaretSample, FocusSample, MouseSample};

use super::event::EditingEvent;
use crate::session::event::{Event, round_ms};
use crate::session::viewport::Viewport;

pub struct Recorder {
    pub(super) recording: Recording,
    start_ms: f64,
    /// Maps the name of each box that is on the screen now to its index in the recording's regions.
    shown: HashMap<String, usize>,
    latest_ms: LatestTimes,
    /// Whether the person has clicked, pressed a key or used a control yet.
    has_input: bool,
}

/// The latest time in each track. A browser can stamp an event a little earlier than the one that
/// it handled before, and a track's times must not go back.
#[derive(Default)]
struct LatestTimes {
    mouse: f64,
    clicks: f64,
    keys: f64,
    caret: f64,
    focus: f64,
}

impl Recorder {
    pub fn new(mut recording: Recording, start_ms: f64) -> Self {
        recording.focus.push(FocusSample {
            t_ms: 0.0,
            group: None,
        });
        Self {
            recording,
            start_ms,
            shown: HashMap::new(),
            latest_ms: LatestTimes::default(),
            has_input: false,
        }
    }

    /// Adds an event that happened at `page_ms` on the page's clock.
    pub fn add(&mut self, page_ms: f64, event: &Event) {
        let t_ms = round_ms(page_ms - self.start_ms).max(0.0);
        let recording = &mut self.recording;
        recording.duration_ms = recording.duration_ms.max(t_ms);
        let latest_ms = &mut self.latest_ms;
        let in_order = |latest_ms: &mut f64| {
            *latest_ms = latest_ms.max(t_ms);
            *latest_ms
        };
        match *event {
            Event::PointerMove { at } => recording.mouse.push(MouseSample {
                t_ms: in_order(&mut latest_ms.mouse),
                at,
            }),
            Event::PointerDown(contact) => recording.clicks.push(MouseSample {
                t_ms: in_order(&mut latest_ms.clicks),
                at: contact.at,
            }),
            Event::Editing(EditingEvent::KeyDown { .. }) => {
                recording.keys.push(in_order(&mut latest_ms.keys))
            }
            Event::Editing(EditingEvent::Caret { at }) => recording.caret.push(CaretSample {
                t_ms: in_order(&mut latest_ms.caret),
                at,
            }),
            Event::Editing(EditingEvent::Focus { group }) => recording.focus.push(FocusSample {
                t_ms: in_order(&mut latest_ms.focus),
                group,
            }),
            Event::Editing(EditingEvent::Region {
                ref name,
                group,
                area,
            }) => {
                let earlier = self.shown.remove(name);
                if let Some(index) = earlier {
                    recording.regions[index].until_ms = Some(t_ms);
                }
                if let Some(area) = area {
                    // The boxes measured before any input have been there since the task's first
                    // frame.
                    let from_ms = (self.has_input || earlier.is_some()).then_some(t_ms);
                    self.shown.insert(name.clone(), recording.regions.len());
                    recording.regions.push(Region {
                        group,
                        area: PageBox::from_screen(area, 0.0),
                        from_ms,
                        until_ms: None,
                    });
                }
            }
            Event::Viewport(Viewport { width, height, .. }) => {
                recording.screen = Screen::new(
                    recording.screen.width.max(width),
                    recording.screen.height.max(height),
                );
            }
            _ => {}
        }
        self.has_input |= matches!(
            event,
            Event::PointerDown(_)
                | Event::Editing(EditingEvent::KeyDown { .. })
                | Event::Editing(EditingEvent::Action { .. })
        );
    }

    /// Returns what has been recorded since the last call, with its duration extended to `page_ms`.
    /// The result can be passed to [`Recording::append`].
    pub fn take(&mut self, page_ms: f64) -> Recording {
        let Recording {
            id,
            participant,
            screen,
            regions,
            duration_ms,
            ..
        } = &self.recording;
        let duration_ms = duration_ms.max(round_ms(page_ms - self.start_ms));
        let next = Recording {
            regions: regions.clone(),
            duration_ms,
            ..Recording::new(id.clone(), participant.clone(), *screen)
        };
        Recording {
            duration_ms,
            ..std::mem::replace(&mut self.recording, next)
        }
    }
}
