//! Paints an attention map over whatever it was predicted for.

use std::sync::Arc;

use leptos::html::Canvas;
use leptos::prelude::*;
use tapsight_data::attention::{CELL_PX, heat_colour};
use tapsight_data::geometry::ScreenBox;
use tapsight_data::named_enum;
use tapsight_protocol::Map;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

use super::screen::Frame;

named_enum! {
    pub enum Style {
        /// Colours show what is looked at.
        Heatmap = "heatmap",
        /// Darkness hides what is not.
        Fog = "fog",
    }
}

impl Style {
    /// The RGBA colour of a level from 0 to 1.
    fn colour(self, level: f64) -> [u8; 4] {
        match self {
            Self::Heatmap => heat_colour(level),
            // The fog has lifted entirely at a little over half of the highest level.
            Self::Fog => [
                12,
                14,
                20,
                (255.0 * (1.0 - level / 0.6).max(0.0).powi(2)) as u8,
            ],
        }
    }
}

/// How maps are drawn.
#[derive(Clone, Copy)]
pub struct Appearance {
    pub style: RwSignal<Style>,
    /// The opacity in percent, as the slider's text.
    pub slider: RwSignal<String>,
}

impl Appearance {
    pub fn new(opacity: f32) -> Self {
        Self {
            style: RwSignal::new(Style::Heatmap),
            slider: RwSignal::new(format!("{:.0}", 100.0 * opacity)),
        }
    }

    /// The colour of a level from 0 to 1.
    pub fn css_colour(self, level: f64) -> String {
        let [red, green, blue, alpha] = self.style.get().colour(level);
        format!("rgb({red} {green} {blue} / {})", f32::from(alpha) / 255.0)
    }

    /// The opacity from 0 to 1. Fog must be denser than colours to do its job.
    pub fn opacity(self) -> f32 {
        let opacity = self.slider.read().parse::<f32>().unwrap_or(0.0) / 100.0;
        match self.style.get() {
            Style::Heatmap => opacity,
            Style::Fog => 1.0 - (1.0 - opacity).powi(3),
        }
    }
}

/// The part of the design that a map's cells cover.
pub fn place(map: &Map) -> ScreenBox {
    ScreenBox {
        x: 0.0,
        y: map.top_px,
        width: map.columns as f32 * CELL_PX,
        height: (map.levels.len() / map.columns.max(1)) as f32 * CELL_PX,
    }
}

/// Draws a map on a canvas with one pixel for each cell, which the browser scales up smoothly.
///
/// `scale` holds the values at the two ends of the legend, so that maps under one legend use the
/// same colours. Without it, the map's own range spans the legend.
pub fn overlay(
    map: Signal<Option<Arc<Map>>>,
    scale: Signal<Option<[f32; 2]>>,
    appearance: Appearance,
    frame: Frame,
) -> AnyView {
    let canvas = NodeRef::<Canvas>::new();
    let colours = Memo::new(move |_| {
        let style = appearance.style.get();
        Vec::from_iter((0..=255).map(|step| style.colour(f64::from(step) / 255.0)))
    });
    Effect::new(move || {
        let map = map.get();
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
        let colours = colours.read();
        let palette =
            Vec::from_iter((0..=255).map(|level| colours[usize::from(step_on_scale(level))]));
        canvas
            .get()
            .and_then(|canvas| paint(&canvas, map.as_deref(), &palette));
    });
    let place = Memo::new(move |_| map.get().map(|map| place(&map)).unwrap_or_default());
    let style = move || {
        format!(
            "{}; opacity: {}",
            frame.at(place.get()),
            appearance.opacity()
        )
    };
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
    let pixels = Vec::from_iter(map?.levels.iter().map(|&level| palette[usize::from(level)]));
    let image =
        ImageData::new_with_u8_clamped_array(Clamped(pixels.as_flattened()), canvas.width())
            .ok()?;
    canvas.set_height(image.height());
    canvas
        .get_context("2d")
        .ok()??
        .unchecked_into::<CanvasRenderingContext2d>()
        .put_image_data(&image, 0.0, 0.0)
        .ok()
}

/// Shows a caution when the map is an extrapolation beyond the model's data.
pub fn extrapolation(map: RwSignal<Option<Arc<Map>>>) -> AnyView {
    let text = Memo::new(move |_| map.read().as_ref()?.caution.clone());
    (move || text.get().map(super::controls::caution)).into_any()
}

pub fn legend(appearance: Appearance) -> AnyView {
    let stop = move |step: u8| appearance.css_colour(f64::from(step) / 8.0);
    let scale = move || {
        let stops = Vec::from_iter((0..=8).map(stop)).join(", ");
        format!("background: linear-gradient(to right, {stops}), white")
    };
    view! { <div class="legend">"Least" <span style=scale></span> "Most attention"</div> }
        .into_any()
}
