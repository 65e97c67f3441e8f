//! Measures the device and its window.

use std::cell::Cell;

use leptos::prelude::window;
use tapsight_stimuli::dom::{next_frame, now_ms};
use tapsight_study::device::Device;
use tapsight_study::event::{Viewport, round_ms};
use wasm_bindgen::JsValue;

use crate::net::within;

const FRAMES_FOR_MS: f64 = 300.0;

thread_local! {
    /// The width that the window last had while upright. A soft keyboard takes height and leaves this alone.
    static UPRIGHT_WIDTH: Cell<f32> = const { Cell::new(0.0) };
}

fn px(value: Result<JsValue, JsValue>) -> f32 {
    value.ok().and_then(|value| value.as_f64()).unwrap_or(0.0) as f32
}

fn is_touch() -> bool {
    window().match_media("(pointer: coarse)").ok().flatten().is_some_and(|query| query.matches())
}

pub fn viewport() -> Viewport {
    let window = window();
    let (width, height) = (px(window.inner_width()), px(window.inner_height()));
    if height >= width {
        UPRIGHT_WIDTH.set(width);
    }
    // A browser's frame is taken to be as thick below as beside the page.
    let border = ((px(window.outer_width()) - width) / 2.0).max(0.0);
    let above = (px(window.outer_height()) - height - border).max(0.0);
    let origin = [px(window.screen_x()) + border, px(window.screen_y()) + above].into();
    let sideways = width > height && width != UPRIGHT_WIDTH.get() && is_touch();
    Viewport { width, height, origin, pixel_ratio: window.device_pixel_ratio() as f32, sideways }
}

/// The device as it is now, with timings from [`timings`].
pub fn device((timer_step_ms, frame_rate_hz): (f64, Option<f64>)) -> Device {
    let Viewport { width, height, pixel_ratio, .. } = viewport();
    let screen = window().screen().map_or([0, 0], |screen| [screen.width().unwrap_or(0), screen.height().unwrap_or(0)]);
    Device {
        screen: screen.map(|px| px as f32),
        viewport: [width, height],
        pixel_ratio,
        touch: is_touch(),
        timer_step_ms,
        frame_rate_hz,
    }
}

/// The clock's step and the frame rate. A hidden page draws no frames, and then has no rate.
pub async fn timings() -> (f64, Option<f64>) {
    let rate = within(1500, frame_rate_hz()).await;
    (timer_step_ms(), rate)
}

fn timer_step_ms() -> f64 {
    let (began_ms, mut steps) = (now_ms(), Vec::new());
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
    while frames_ms.len() < 3 || frames_ms[frames_ms.len() - 1] - frames_ms[0] < FRAMES_FOR_MS {
        let (sender, frame) = futures_channel::oneshot::channel();
        next_frame(move |frame_ms| sender.send(frame_ms).unwrap_or(()));
        frames_ms.extend(frame.await);
    }
    let mut gaps_ms: Vec<f64> = frames_ms.array_windows().map(|[before, after]| after - before).collect();
    gaps_ms.sort_unstable_by(f64::total_cmp);
    // The median passes over frames lost while the page loads, but a coarse clock allows only the mean.
    let gap_ms =
        if gaps_ms[0] > 0.0 { gaps_ms[gaps_ms.len() / 2] } else { gaps_ms.iter().sum::<f64>() / gaps_ms.len() as f64 };
    (1000.0 / gap_ms).round()
}
