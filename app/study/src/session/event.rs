//! What a page logs. This is a stored format: add variants and optional fields, and never change
//! those that exist.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tapsight_data::format::Format;
use tapsight_data::geometry::Point;

use super::device::Device;
use super::json;
use super::pointer::Contact;
use super::viewport::Viewport;
use crate::kinds::Kind;
use crate::kinds::editing::event::EditingEvent;
use crate::kinds::menu::event::MenuEvent;
use crate::kinds::picture::event::PictureEvent;

pub const FORMAT: Format = Format {
    kind: "events",
    version: 1,
};

/// An event, and when it happened on its page load's clock.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Timed {
    pub t_ms: f64,
    #[serde(flatten)]
    pub event: Event,
}

/// The events that every study logs, and one variant for each kind's own.
///
/// Positions are CSS pixels from the top left of the viewport.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
// With `remote = "Self"`, serde derives plain functions instead of trait impls. The impls below
// call those functions for the shared variants, and store a kind's own event as if it were a
// variant of this enum.
#[serde(remote = "Self", tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// The first event of every page load. `wall_ms` is the Unix time at which the page's clock
    /// read zero.
    PageLoad {
        wall_ms: f64,
        device: Device,
    },
    /// Logged at each page load, and whenever the window changes.
    Viewport(Viewport),
    Visibility {
        hidden: bool,
    },
    /// The wall clock moved relative to the page's clock, or the page stopped running for a while.
    /// Either the device slept or its time was changed.
    ClockJump {
        wall_ms: f64,
        jump_ms: f64,
    },
    /// The browser could not keep a copy of the unsent events.
    StorageFailed,
    /// The browser replaced the stimulus's colours with its own, and offered no way to prevent
    /// that.
    ColoursForced,

    StepStart {
        step: usize,
    },
    StepEnd {
        step: usize,
    },
    /// The person pressed the button that ends a step other than a trial.
    Continue,
    Answer {
        question: String,
        value: String,
    },
    Finished,
    Withdrew,

    PointerMove {
        at: Point,
    },
    PointerDown(Contact),
    PointerUp(Contact),
    PointerCancel {
        id: i32,
    },
    #[serde(skip)]
    Menu(MenuEvent),
    #[serde(skip)]
    Editing(EditingEvent),
    #[serde(skip)]
    Picture(PictureEvent),
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Menu(own) => own.serialize(serializer),
            Self::Editing(own) => own.serialize(serializer),
            Self::Picture(own) => own.serialize(serializer),
            // These are listed, so that the compiler asks for a new kind's arm above.
            Self::PageLoad { .. }
            | Self::Viewport(_)
            | Self::Visibility { .. }
            | Self::ClockJump { .. }
            | Self::StorageFailed
            | Self::ColoursForced
            | Self::StepStart { .. }
            | Self::StepEnd { .. }
            | Self::Continue
            | Self::Answer { .. }
            | Self::Finished
            | Self::Withdrew
            | Self::PointerMove { .. }
            | Self::PointerDown(_)
            | Self::PointerUp(_)
            | Self::PointerCancel { .. } => Self::serialize(self, serializer),
        }
    }
}

/// The time and the `type` of an event.
#[derive(Deserialize)]
#[serde(expecting = "an event")]
struct Head<'a> {
    t_ms: f64,
    #[serde(borrow, rename = "type")]
    name: Cow<'a, str>,
}

impl<'a> Head<'a> {
    /// Finds the text of the time and the `type` without parsing, in an event that begins with those
    /// two. Every event that Tapsight writes does.
    fn split(json: &str) -> Option<(&str, &str)> {
        let (time, rest) = json.strip_prefix(r#"{"t_ms":"#)?.split_once(',')?;
        let (name, _) = rest.strip_prefix(r#""type":""#)?.split_once('"')?;
        // A name with an escape in it needs the parser.
        (!name.contains('\\')).then_some((time, name))
    }

    fn read(json: &'a str) -> serde_json::Result<Self> {
        match Self::split(json) {
            Some((time, name)) => Ok(Self {
                t_ms: serde_json::from_str(time)?,
                name: name.into(),
            }),
            None => serde_json::from_str(json),
        }
    }
}

impl Timed {
    /// Reads one event. This is quicker than going through its `Deserialize`.
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        let Head { t_ms, name } = Head::read(json)?;
        let logs_it = |kind: &Kind| kind.profile().event_types.contains(&&*name);
        let event = match Kind::ALL.into_iter().find(logs_it) {
            Some(Kind::Menu) => Event::Menu(serde_json::from_str(json)?),
            Some(Kind::Editing) => Event::Editing(serde_json::from_str(json)?),
            Some(Kind::Picture) => Event::Picture(serde_json::from_str(json)?),
            None => {
                let shared = Event::deserialize(&mut serde_json::Deserializer::from_str(json));
                // serde would go on to list the shared types as if there were no others.
                shared.map_err(|error| json::shortened(&error, ", expected one of `page_load`"))?
            }
        };
        Ok(Self { t_ms, event })
    }
}

impl<'de> Deserialize<'de> for Timed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::read_whole(deserializer, Self::from_json)
    }
}

impl From<MenuEvent> for Event {
    fn from(event: MenuEvent) -> Self {
        Self::Menu(event)
    }
}

impl From<EditingEvent> for Event {
    fn from(event: EditingEvent) -> Self {
        Self::Editing(event)
    }
}

impl From<PictureEvent> for Event {
    fn from(event: PictureEvent) -> Self {
        Self::Picture(event)
    }
}

impl Event {
    /// The Unix time at which the page's clock read zero, if this event states it.
    pub fn wall_ms(&self) -> Option<f64> {
        if let Self::PageLoad { wall_ms, .. } | Self::ClockJump { wall_ms, .. } = self {
            Some(*wall_ms)
        } else {
            None
        }
    }

    /// Whether the page uploads this event at once, because a reload right after it must not lose
    /// it.
    pub fn is_urgent(&self) -> bool {
        match self {
            Self::StepStart { .. } | Self::Finished | Self::Withdrew => true,
            Self::Menu(own) => matches!(own, MenuEvent::MenuShown),
            Self::Editing(own) => matches!(own, EditingEvent::DraftRestored),
            Self::Picture(own) => {
                matches!(own, PictureEvent::Started | PictureEvent::Clicked { .. })
            }
            _ => false,
        }
    }

    /// Whether an event, given in its stored form, can affect how far its session has come. A
    /// reader that needs only the progress does not parse the others.
    pub fn bears_on_progress(stored: &str) -> bool {
        const SHARED: &[&str] = &[
            "page_load",
            "clock_jump",
            "step_start",
            "step_end",
            "withdrew",
        ];
        let Some((_, name)) = Head::split(stored) else {
            return true;
        };
        let needs_it = |kind: Kind| kind.profile().progress_event_types.contains(&name);
        SHARED.contains(&name) || Kind::ALL.into_iter().any(needs_it)
    }

    /// Attaches a time to the event.
    pub fn at(self, t_ms: f64) -> Timed {
        // No browser's clock is finer than a microsecond, and short numbers keep uploads small.
        Timed {
            t_ms: round_ms(t_ms),
            event: self,
        }
    }
}

/// Rounds a time in milliseconds to the nearest microsecond.
pub fn round_ms(t_ms: f64) -> f64 {
    (t_ms * 1000.0).round() / 1000.0
}

/// Consecutive events of one page load. `first` is the number of the first of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub load: u32,
    pub first: u32,
    pub events: Vec<Timed>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::pointer::Hit;

    /// serde lists an enum's variants when it meets an unknown one.
    fn types_known_to_serde<T: serde::de::DeserializeOwned + std::fmt::Debug>() -> Vec<String> {
        let error = serde_json::from_str::<T>(r#"{"type":"?"}"#).unwrap_err();
        let message = error.to_string();
        message
            .split('`')
            .skip(3)
            .step_by(2)
            .map(String::from)
            .collect()
    }

    #[test]
    fn each_kind_lists_all_of_its_types() {
        assert_eq!(types_known_to_serde::<MenuEvent>(), MenuEvent::TYPES);
        assert_eq!(types_known_to_serde::<EditingEvent>(), EditingEvent::TYPES);
        assert_eq!(types_known_to_serde::<PictureEvent>(), PictureEvent::TYPES);
    }

    #[test]
    fn a_kinds_own_event_is_stored_like_a_shared_one() {
        for stored in [
            r#"{"t_ms":1.0,"type":"started"}"#,
            r#"{"t_ms":2.0,"type":"selected","item":3,"down_ms":1.5,"input":"touch"}"#,
            r#"{"t_ms":3.0,"type":"caret","at":null}"#,
        ] {
            let timed: Timed = serde_json::from_str(stored).unwrap();
            assert_eq!(serde_json::to_string(&timed).unwrap(), stored);
        }
    }

    #[test]
    fn an_event_reads_the_same_in_any_order_and_spacing() {
        let written = Timed::from_json(r#"{"t_ms":2.5,"type":"key_down","key":"Tab"}"#).unwrap();
        let rewritten = r#"{ "key": "Tab", "type": "key_down", "t_ms": 2.5 }"#;
        assert_eq!(Timed::from_json(rewritten).unwrap(), written);
        let escaped = r#"{"t_ms":2.5,"type":"key\u005fdown","key":"Tab"}"#;
        assert_eq!(Timed::from_json(escaped).unwrap(), written);
    }

    #[test]
    fn a_faulty_event_is_named_with_its_line_in_the_whole_file() {
        for (faulty, cause) in [
            (r#"{"t_ms":1,"type":"selected"}"#, "missing field `item`"),
            (r#"{"t_ms":1,"type":"tapped"}"#, "unknown variant `tapped`"),
            (r#"{"type":"started"}"#, "missing field `t_ms`"),
        ] {
            let error = serde_json::from_str::<Vec<Timed>>(&format!("[\n\n{faulty}]")).unwrap_err();
            assert!(error.to_string().starts_with(cause), "{error}");
            assert_eq!(error.line(), 3);
        }
    }

    #[test]
    fn the_stored_form_has_named_tags() {
        let stored = r#"{"t_ms":12.5,"type":"pointer_down","id":2,"kind":"touch","at":[30.0,40.5],"width":9.0,"height":8.0,"on":{"item":3}}"#;
        let timed: Timed = serde_json::from_str(stored).unwrap();
        assert!(matches!(
            timed.event,
            Event::PointerDown(Contact {
                on: Some(Hit::Item(3)),
                ..
            })
        ));
        assert_eq!(serde_json::to_string(&timed).unwrap(), stored);
    }
}
