//! Paints an attention map over whatever it was predicted for.

use leptos::html::Canvas;
use leptos::prelude::*;
use tapsight_protocol::Map;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

/// The RGBA colour of a level from 0 to 1. The scale is perceptually uniform, and fades out towards
/// its low end so that the design shows through.
fn colour(level: f64) -> [u8; 4] {
    let [red, green, blue] = colorous::INFERNO
        .eval_continuous(0.15 + 0.8 * level)
        .as_array();
    [red, green, blue, (255.0 * level) as u8]
}

/// Draws a map on a canvas with one pixel for each cell, which the browser scales up smoothly.
///
/// `scale` holds the values at the two ends of the legend, so that maps under one legend use the
/// same colours. Without it, the map's own range spans the legend.
pub fn overlay(
    map: RwSignal<Option<Map>>,
    scale: Signal<Option<[f32; 2]>>,
    opacity: RwSignal<String>,
) -> AnyView {
    let canvas = NodeRef::<Canvas>::new();
    let colours: Vec<_> = (0..=255)
        .map(|step| colour(f64::from(step) / 255.0))
        .collect();
    Effect::new(move || {
        let map = map.read();
        let ranges = map
            .as_ref()
            .map(|map| map.range)
            .zip(scale.get())
            .filter(|(own, shared)| own != shared);
        let step_on_scale = |level: u8| match ranges {
            Some(([low, high], [start, end])) => {
                let value = low + (high - low) * f32::from(level) / 255.0;
                (255.0 * (value - start) / (end - start)).round() as u8
            }
            None => level,
        };
        let palette: Vec<_> = (0..=255)
            .map(|level| colours[usize::from(step_on_scale(level))])
            .collect();
        canvas
            .get()
            .and_then(|canvas| paint(&canvas, map.as_ref(), &palette));
    });
    let style = move || format!("opacity: {}%", opacity.get());
    view! {
        <canvas
            class="heatmap"
            data-heatmap
            role="img"
            aria-label="Predicted attention"
            style=style
            node_ref=canvas
        ></canvas>
    }
    .into_any()
}

fn paint(canvas: &HtmlCanvasElement, map: Option<&Map>, palette: &[[u8; 4]]) -> Option<()> {
    // Setting the width also clears the canvas.
    canvas.set_width(map.map_or(1, |map| map.columns as u32));
    let pixels: Vec<u8> = map?
        .levels
        .iter()
        .flat_map(|&level| palette[usize::from(level)])
        .collect();
    let image = ImageData::new_with_u8_clamped_array(Clamped(&pixels), canvas.width()).ok()?;
    canvas.set_height(image.height());
    canvas
        .get_context("2d")
        .ok()??
        .unchecked_into::<CanvasRenderingContext2d>()
        .put_image_data(&image, 0.0, 0.0)
        .ok()
}

/// Shows a caution when the map is an extrapolation beyond the model's data.
pub fn extrapolation(map: RwSignal<Option<Map>>) -> AnyView {
    let text = Memo::new(move |_| map.read().as_ref()?.caution.clone());
    (move || text.get().map(super::controls::caution)).into_any()
}

pub fn legend() -> AnyView {
    let stop = |step: u8| {
        let [red, green, blue, alpha] = colour(f64::from(step) / 8.0);
        format!("rgb({red} {green} {blue} / {})", f32::from(alpha) / 255.0)
    };
    let scale = format!(
        "background: linear-gradient(to right, {}), white",
        (0..=8).map(stop).collect::<Vec<_>>().join(", ")
    );
    view! { <div class="legend">"Least" <span style=scale></span> "Most attention"</div> }
        .into_any()
}
