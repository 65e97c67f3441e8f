//! Measures the device and its window.

use std::cell::Cell;

use leptos::prelude::window;
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_stimuli::dom::{self, next_frame, now_ms};
use tapsight_study::session::device::Device;
use tapsight_study::session::event::round_ms;
use tapsight_study::session::viewport::{Display, Viewport};
use wasm_bindgen::{JsCast, JsValue};

use crate::net::within;

/// How long to watch frames for when measuring the frame rate.
const MEASURING_MS: f64 = 300.0;
/// The zoom levels that browsers offer, in percent, in the order in which they are tried.
const ZOOMS: [f32; 16] = [
    100.0, 110.0, 90.0, 125.0, 115.0, 120.0, 80.0, 85.0, 75.0, 150.0, 66.67, 175.0, 50.0, 200.0,
    250.0, 300.0,
];
/// The most that a window's frame adds to its width.
const FRAME_PX: f32 = 20.0;

thread_local! {
    /// The window's width when it was last upright. An on-screen keyboard reduces only the height,
    /// so this tells a keyboard apart from a phone that was turned on its side.
    static UPRIGHT_WIDTH: Cell<f32> = const { Cell::new(0.0) };
}

fn px(value: Result<JsValue, JsValue>) -> f32 {
    value.ok().and_then(|value| value.as_f64()).unwrap_or(0.0) as f32
}

fn matches(query: &str) -> bool {
    window()
        .match_media(query)
        .ok()
        .flatten()
        .is_some_and(|query| query.matches())
}

fn is_touch() -> bool {
    matches("(pointer: coarse)")
}

/// Reads a property by name. This is for properties that web-sys has no binding for, or that some
/// browsers lack.
fn property(object: &JsValue, name: &str) -> Result<JsValue, JsValue> {
    js_sys::Reflect::get(object, &name.into())
}

/// The browser's `visualViewport` object, which reports zooming by a pinch.
pub fn visual_viewport() -> Option<web_sys::EventTarget> {
    property(&window(), "visualViewport").ok()?.dyn_into().ok()
}

/// Whether the browser forces its own colours, and offers no way to keep the stimulus's.
pub fn forces_colours() -> bool {
    let page = leptos::prelude::document().document_element();
    matches("(forced-colors: active)")
        && page.is_some_and(|page| dom::style(&page, "forced-color-adjust").is_empty())
}

/// Estimates the browser's zoom. The window's outer width is in the display's units and its inner
/// width is in the page's, so their ratio is about the zoom.
///
/// No zoom level may fit the widths, for example when a side panel is open. The result is then 1 if
/// the pixel ratio allows that, and otherwise None.
fn zoom(inner_width: f32, outer_width: f32, pixel_ratio: f32) -> Option<f32> {
    // A display's own scale is a multiple of 0.25, and the pixel ratio is that scale times the
    // zoom.
    let explains_ratio = |zoom: f32| (4.0 * pixel_ratio / zoom + 0.02).fract() < 0.04;
    let mut zooms = ZOOMS
        .into_iter()
        .map(|percent| percent / 100.0)
        .filter(|&zoom| zoom == 1.0 || explains_ratio(zoom));
    let fitting = zooms.find(|zoom| (-3.0..FRAME_PX).contains(&(outer_width - inner_width * zoom)));
    fitting.or(explains_ratio(1.0).then_some(1.0))
}

/// Returns where the window's display begins along one axis of the desktop that all displays share.
/// The array names the properties of `screen` for that axis.
///
/// A browser reports only where the display's usable part begins. So an offset that is small enough
/// to be a taskbar or a menu bar is taken to be 0.
fn display_start(screen: &JsValue, [start, size, usable_size]: [&str; 3]) -> f32 {
    let bars_px = px(property(screen, size)) - px(property(screen, usable_size));
    Some(px(property(screen, start)))
        .filter(|start_px| !(0.0..=bars_px).contains(start_px))
        .unwrap_or(0.0)
}

/// Returns the display that the page is on, if it can be worked out, and the position of the page's
/// top left corner on that display.
fn place_on_display(width: f32, height: f32) -> (Option<Display>, Point) {
    let window = window();
    let screen = property(&window, "screen").unwrap_or_default();
    let size = ["width", "height"].map(|side| px(property(&screen, side)));
    let found_zoom = zoom(
        width,
        px(window.outer_width()),
        window.device_pixel_ratio() as f32,
    );
    let display = found_zoom.map(|zoom| Display { size, zoom });
    let zoom = found_zoom.unwrap_or(1.0);
    if (width * zoom - size[0]).abs() < 3.0 && (height * zoom - size[1]).abs() < 3.0 {
        return (display, Point { x: 0.0, y: 0.0 });
    }
    // Assume that the window's frame is as thick below the page as it is at each side.
    let border = ((px(window.outer_width()) - width * zoom) / 2.0).max(0.0);
    let above = (px(window.outer_height()) - height * zoom - border).max(0.0);
    let origin = Point {
        x: px(window.screen_x()) + border
            - display_start(&screen, ["availLeft", "width", "availWidth"]),
        y: px(window.screen_y()) + above
            - display_start(&screen, ["availTop", "height", "availHeight"]),
    };
    let centre = Point {
        x: origin.x + width * zoom / 2.0,
        y: origin.y + height * zoom / 2.0,
    };
    (
        display.filter(|_| ScreenBox::between(0.0, 0.0, size[0], size[1]).contains(centre)),
        origin,
    )
}

pub fn viewport() -> Viewport {
    let window = window();
    let width = px(window.inner_width());
    let height = px(window.inner_height());
    if height >= width {
        UPRIGHT_WIDTH.set(width);
    }
    let (display, origin) = place_on_display(width, height);
    let pinched = visual_viewport().is_some_and(|visual| px(property(&visual, "scale")) > 1.02);
    let sideways = width > height && width != UPRIGHT_WIDTH.get() && is_touch();
    Viewport {
        width,
        height,
        origin,
        pixel_ratio: window.device_pixel_ratio() as f32,
        sideways,
        pinched,
        display,
    }
}

/// The properties of a device that take time to measure.
#[derive(Clone, Copy, Default)]
pub struct Timings {
    timer_step_ms: f64,
    frame_rate_hz: Option<f64>,
}

/// The device as it is now, with timings from [`timings`].
pub fn device(
    Timings {
        timer_step_ms,
        frame_rate_hz,
    }: Timings,
) -> Device {
    let Viewport {
        width,
        height,
        pixel_ratio,
        ..
    } = viewport();
    let screen = window().screen().map_or([0, 0], |screen| {
        [screen.width().unwrap_or(0), screen.height().unwrap_or(0)]
    });
    Device {
        screen: screen.map(|px| px as f32),
        viewport: [width, height],
        pixel_ratio,
        touch: is_touch(),
        timer_step_ms,
        frame_rate_hz,
    }
}

/// Measures the clock's step and the frame rate. A hidden page draws no frames, so its frame rate
/// is None.
pub async fn timings() -> Timings {
    let rate = within(1500, frame_rate_hz()).await;
    Timings {
        timer_step_ms: timer_step_ms(),
        frame_rate_hz: rate,
    }
}

/// Reads the clock in a tight loop, and returns the smallest step that it makes. A clock that never
/// moves is reported as having steps of a second.
fn timer_step_ms() -> f64 {
    let began_ms = now_ms();
    let mut steps = Vec::new();
    let mut last_ms = began_ms;
    for now_ms in std::iter::repeat_with(now_ms).take(3_000_000) {
        steps.extend(Some(now_ms - last_ms).filter(|&step| step > 0.0));
        last_ms = now_ms;
        if steps.len() >= 20 || (steps.len() >= 2 && now_ms - began_ms > 50.0) {
            break;
        }
    }
    round_ms(steps.into_iter().reduce(f64::min).unwrap_or(1000.0))
}

async fn frame_rate_hz() -> f64 {
    let mut frames_ms: Vec<f64> = Vec::new();
    while frames_ms.len() < 3 || frames_ms[frames_ms.len() - 1] - frames_ms[0] < MEASURING_MS {
        let (sender, frame) = futures_channel::oneshot::channel();
        next_frame(move |frame_ms| sender.send(frame_ms).unwrap_or(()));
        frames_ms.extend(frame.await);
    }
    // Insert each gap in sorted order, since the standard library's sort would add over 1 KB to the
    // page.
    let mut gaps_ms: Vec<f64> = Vec::new();
    for gap_ms in frames_ms
        .array_windows()
        .map(|[before, after]| after - before)
    {
        gaps_ms.insert(
            gaps_ms.partition_point(|&shorter_ms| shorter_ms < gap_ms),
            gap_ms,
        );
    }
    // The median ignores frames that were dropped while the page loaded. But a coarse clock reports
    // some gaps as 0, and then only the mean is meaningful.
    let gap_ms = if gaps_ms[0] > 0.0 {
        gaps_ms[gaps_ms.len() / 2]
    } else {
        gaps_ms.iter().sum::<f64>() / gaps_ms.len() as f64
    };
    (1000.0 / gap_ms).round()
}
