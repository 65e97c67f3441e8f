//! Logs the presses, releases and moves of fingers, pens and the mouse.

use tapsight_data::geometry::Point;
use tapsight_study::session::event::Event;
use tapsight_study::session::pointer::{Contact, Hit, PointerKind};
use wasm_bindgen::JsCast;
use web_sys::{EventTarget, PointerEvent};

use crate::EventSink;
use crate::dom::listen;

/// Reads a numeric property of the event, rounded to two decimals. web-sys would read it as an
/// integer, but a high-density screen gives fractions.
fn number(event: &PointerEvent, name: &str) -> f32 {
    let value = js_sys::Reflect::get(event, &name.into())
        .ok()
        .and_then(|value| value.as_f64());
    ((value.unwrap_or(0.0) * 100.0).round() / 100.0) as f32
}

pub fn position(event: &PointerEvent) -> Point {
    Point {
        x: number(event, "clientX"),
        y: number(event, "clientY"),
    }
}

/// Returns every sample that the browser merged into this event. On plain HTTP and in older Safari,
/// only the last sample is available.
fn samples(event: &PointerEvent) -> Vec<PointerEvent> {
    let offered = js_sys::Reflect::has(event, &"getCoalescedEvents".into()) == Ok(true);
    let merged = offered
        .then(|| event.get_coalesced_events())
        .filter(|merged| merged.length() > 0);
    merged.map_or_else(
        || vec![event.clone()],
        |merged| merged.iter().map(JsCast::unchecked_into).collect(),
    )
}

/// Logs the pointer events on `target`. `place` converts positions in the viewport to the log's
/// positions, and `hit` says which control a press or a release is on.
pub fn record(
    target: &EventTarget,
    log: EventSink,
    place: impl Fn(Point) -> Point + Clone + 'static,
    hit: impl Fn(&PointerEvent) -> Option<Hit> + Clone + 'static,
) {
    for (name, logged) in [
        ("pointerdown", Event::PointerDown as fn(Contact) -> Event),
        ("pointerup", Event::PointerUp),
    ] {
        let place = place.clone();
        let hit = hit.clone();
        listen(target, name, move |event: &PointerEvent| {
            let kind = event.pointer_type().parse().unwrap_or(PointerKind::Mouse);
            let width = number(event, "width");
            let height = number(event, "height");
            let at = place(position(event));
            log.caused_by(
                event,
                logged(Contact {
                    id: event.pointer_id(),
                    kind,
                    at,
                    width,
                    height,
                    on: hit(event),
                }),
            );
        });
    }
    listen(target, "pointercancel", move |event: &PointerEvent| {
        log.caused_by(
            event,
            Event::PointerCancel {
                id: event.pointer_id(),
            },
        )
    });
    listen(target, "pointermove", move |event: &PointerEvent| {
        for sample in samples(event) {
            log.caused_by(
                &sample,
                Event::PointerMove {
                    at: place(position(&sample)),
                },
            );
        }
    });
}
