//! Saves a picture under its heatmap, at the size of its own file.

use std::sync::Arc;

use leptos::prelude::*;
use tapsight_project::Side;
use tapsight_stimuli::dom;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlCanvasElement;

use super::open;
use crate::attention::page::Page;
use crate::ui::{heatmap, snapshot};

async fn draw(page: Page, side: Side, image: Arc<str>, width_px: f32) -> Result<Vec<u8>, JsValue> {
    let selector = format!("[data-design={side}] [data-heatmap]");
    let heat: HtmlCanvasElement = document()
        .query_selector(&selector)?
        .ok_or(JsValue::NULL)?
        .unchecked_into();
    let map = untrack(|| page.outcome(side).shown()).ok_or(JsValue::NULL)?;
    let opacity = untrack(|| page.appearance.opacity());

    let bitmap = open::decode(&page.studio.work.originals.get(&image).await?).await?;
    let (canvas, context) = snapshot::canvas(bitmap.width(), bitmap.height())?;
    context.set_fill_style_str("white");
    context.fill_rect(0.0, 0.0, bitmap.width().into(), bitmap.height().into());
    context.draw_image_with_image_bitmap(&bitmap, 0.0, 0.0)?;
    let density = f64::from(bitmap.width()) / f64::from(width_px);
    bitmap.close();

    let [x, y, width, height] =
        <[f32; 4]>::from(heatmap::place(&map)).map(|px| f64::from(px) * density);
    context.set_global_alpha(opacity.into());
    context.draw_image_with_html_canvas_element_and_dw_and_dh(&heat, x, y, width, height)?;
    // The live map of a long page covers one window, and nobody sees the rest.
    context.set_fill_style_str(&untrack(|| page.appearance.css_colour(0.0)));
    context.fill_rect(x, 0.0, width, y);
    context.fill_rect(x, y + height, width, canvas.height().into());
    snapshot::png(&canvas).await
}

pub fn save_png(page: Page, side: Side) {
    let picture = untrack(|| page.designs.with(side, |design| design.picture.clone()));
    let Some(picture) = picture else { return };
    let name = match page.designs.are_two.get_untracked() {
        true => format!("attention-{side}.png"),
        false => "attention.png".into(),
    };
    spawn_local(async move {
        match draw(page, side, picture.image, picture.size[0]).await {
            Ok(png) => dom::download(&name, &png),
            Err(_) => page.studio.notices.fault(snapshot::FAILED),
        }
    });
}
