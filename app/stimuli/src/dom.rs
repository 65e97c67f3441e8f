//! Small helpers over the browser's API.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::file::{Blob, ObjectUrl};
use leptos::prelude::*;
use tapsight_data::geometry::ScreenBox;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{DomRect, Element, EventTarget, HtmlDocument, HtmlElement};

/// The time on the page load's clock, which `event.timeStamp` also uses.
pub fn now_ms() -> f64 {
    window()
        .performance()
        .map_or(0.0, |performance| performance.now())
}

/// Listens for as long as the current component lives. It listens in the capture phase, so it also
/// hears events that do not bubble.
pub fn listen<E: JsCast>(
    target: &EventTarget,
    kind: &'static str,
    mut handler: impl FnMut(&E) + 'static,
) {
    listen_erased(
        target,
        kind,
        Box::new(move |event| handler(event.unchecked_ref())),
    );
}

/// The part of [`listen`] that is not generic, so that the page has only one copy of it.
fn listen_erased(
    target: &EventTarget,
    kind: &'static str,
    handler: Box<dyn FnMut(&web_sys::Event)>,
) {
    let options = EventListenerOptions {
        phase: EventListenerPhase::Capture,
        passive: matches!(kind, "wheel" | "scroll"),
    };
    StoredValue::new_local(EventListener::new_with_options(
        target, kind, options, handler,
    ));
}

/// Calls `then` with the time of the next frame, just before that frame is drawn.
pub fn next_frame(then: impl FnOnce(f64) + 'static) {
    window()
        .request_animation_frame(Closure::once_into_js(then).unchecked_ref())
        .ok();
}

/// Calls `then` with the time of the first frame that begins at or after `t_ms`. A frame that began
/// earlier does not count, even if its callback runs afterwards.
pub fn first_frame_from(t_ms: f64, then: impl FnOnce(f64) + 'static) {
    next_frame(move |frame_ms| {
        if frame_ms < t_ms {
            first_frame_from(t_ms, then)
        } else {
            then(frame_ms)
        }
    });
}

/// The event's target or its nearest ancestor that matches `selector`.
pub fn closest(event: &web_sys::Event, selector: &str) -> Option<Element> {
    event
        .target()?
        .dyn_into::<Element>()
        .ok()?
        .closest(selector)
        .ok()?
}

pub fn select_all(root: &Element, selector: &str) -> Vec<HtmlElement> {
    let Ok(nodes) = root.query_selector_all(selector) else {
        return Vec::new();
    };
    (0..nodes.length())
        .filter_map(|index| nodes.get(index)?.dyn_into().ok())
        .collect()
}

pub fn select(root: &Element, selector: &str) -> Option<HtmlElement> {
    root.query_selector(selector).ok()??.dyn_into().ok()
}

pub fn focus(element: Option<impl AsRef<HtmlElement>>) {
    element.map(|element| element.as_ref().focus());
}

/// Moves the focus among `items` for the arrow keys, Home and End.
pub fn move_focus(event: &web_sys::KeyboardEvent, items: &[HtmlElement]) {
    let count = items.len();
    let active = document().active_element();
    let current = items
        .iter()
        .position(|item| Some(item.as_ref()) == active.as_ref());
    let next = match event.key().as_str() {
        "ArrowDown" => current.map_or(0, |index| index + 1),
        "ArrowUp" => current.unwrap_or(0) + count.saturating_sub(1),
        "Home" => 0,
        "End" => count.saturating_sub(1),
        _ => return,
    };
    event.prevent_default();
    focus(items.get(next % count.max(1)));
}

/// The computed value of a CSS property.
pub fn style(element: &Element, property: &str) -> String {
    let style = window().get_computed_style(element).ok().flatten();
    style
        .and_then(|style| style.get_property_value(property).ok())
        .unwrap_or_default()
}

pub fn screen_box(rect: &DomRect) -> ScreenBox {
    [rect.x(), rect.y(), rect.width(), rect.height()]
        .map(|px| px as f32)
        .into()
}

/// Where an element lies in the viewport.
pub fn area(element: &Element) -> ScreenBox {
    screen_box(&element.get_bounding_client_rect())
}

/// Makes the browser download the file at `address`. If `name` is empty, the file keeps the name
/// that the server gives it.
pub fn save_from(address: &str, name: &str) {
    if let Ok(link) = document().create_element("a") {
        link.set_attribute("href", address)
            .and_then(|()| link.set_attribute("download", name))
            .ok();
        link.unchecked_into::<HtmlElement>().click();
    }
}

/// Makes the browser save `bytes` as a file.
pub fn download(name: &str, bytes: &[u8]) {
    save_blob(
        name,
        Blob::new_with_options(bytes, Some("application/octet-stream")),
    );
}

pub fn save_blob(name: &str, file: Blob) {
    let url = ObjectUrl::from(file);
    save_from(&url, name);
    // Keep the address valid for two minutes, since Safari reads it only after its user agrees to
    // the download.
    gloo::timers::callback::Timeout::new(120_000, move || drop(url)).forget();
}

/// The style that puts an element at `area`.
pub fn placed(area: ScreenBox) -> String {
    format!(
        "left: {}px; top: {}px; width: {}px; height: {}px",
        area.x, area.y, area.width, area.height
    )
}

pub fn html_document() -> HtmlDocument {
    document().unchecked_into()
}

/// Types `text` into whichever field has the focus.
pub fn insert_text(text: &str) {
    html_document()
        .exec_command_with_show_ui_and_value("insertText", false, text)
        .ok();
}
