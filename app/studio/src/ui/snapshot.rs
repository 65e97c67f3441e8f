//! Saves part of the page as a PNG. The browser draws it, from a copy inside an SVG picture.

use leptos::prelude::{document, window};
use tapsight_stimuli::dom;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    CanvasRenderingContext2d, CssStyleSheet, Element, HtmlCanvasElement, HtmlImageElement,
    HtmlInputElement, XmlSerializer,
};

use super::notice::Notices;

/// The number of image pixels for each CSS pixel.
const PIXELS_PER_PX: f64 = 2.0;
const MARGIN_PX: f64 = 16.0;

pub const FAILED: &str = "This browser could not draw the picture. Take a screenshot in its place.";

pub fn canvas(
    width: u32,
    height: u32,
) -> Result<(HtmlCanvasElement, CanvasRenderingContext2d), JsValue> {
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width);
    canvas.set_height(height);
    let context = canvas.get_context("2d")?.ok_or(JsValue::NULL)?;
    Ok((canvas, context.unchecked_into()))
}

/// The text of all the page's CSS rules.
fn styles() -> String {
    let sheets = document().style_sheets();
    let lists = (0..sheets.length()).filter_map(|index| {
        sheets
            .get(index)?
            .unchecked_into::<CssStyleSheet>()
            .css_rules()
            .ok()
    });
    lists
        .flat_map(|rules| {
            (0..rules.length()).filter_map(move |index| Some(rules.get(index)?.css_text()))
        })
        .collect()
}

/// Copies an element, and adds what its markup lacks: the canvases' pixels, the fields' values, and
/// sizes that depend on the window.
fn copy_of(element: &Element) -> Result<Element, JsValue> {
    let copy: Element = element.clone_node_with_deep(true)?.unchecked_into();
    let twins = |selector| {
        dom::select_all(element, selector)
            .into_iter()
            .zip(dom::select_all(&copy, selector))
    };
    for (original, twin) in twins("input") {
        twin.set_attribute(
            "value",
            &original.unchecked_ref::<HtmlInputElement>().value(),
        )?;
    }
    for (original, twin) in twins(".screen, .window") {
        twin.style()
            .set_property("width", &format!("{}px", dom::area(&original).width))?;
    }
    // An SVG picture cannot load a screenshot by its address.
    for (original, twin) in twins("img.screenshot") {
        let image: &HtmlImageElement = original.unchecked_ref();
        let (canvas, context) = canvas(image.natural_width(), image.natural_height())?;
        context.draw_image_with_html_image_element(image, 0.0, 0.0)?;
        twin.set_attribute("src", &canvas.to_data_url()?)?;
    }
    for (original, twin) in twins("canvas") {
        let picture = document().create_element("img")?;
        picture.set_attribute(
            "src",
            &original
                .unchecked_ref::<HtmlCanvasElement>()
                .to_data_url()?,
        )?;
        ["class", "style"].iter().try_for_each(|name| {
            picture.set_attribute(name, &twin.get_attribute(name).unwrap_or_default())
        })?;
        twin.replace_with_with_node_1(&picture)?;
    }
    Ok(copy)
}

/// Renders an element, and returns the bytes of the PNG file.
async fn draw(element: &Element) -> Result<Vec<u8>, JsValue> {
    let area = dom::area(element);
    let [width, height] =
        [area.width, area.height].map(|px| f64::from(px).ceil() + 2.0 * MARGIN_PX);
    let body = document().create_element("body")?;
    let style = document().create_element("style")?;
    style.set_text_content(Some(&styles()));
    body.set_attribute("class", "snapshot")?;
    body.set_attribute(
        "style",
        &format!("width: {width}px; height: {height}px; padding: {MARGIN_PX}px"),
    )?;
    body.append_with_node_2(&style, &*copy_of(element)?)?;
    // The SVG is at least as wide as the window, so that the same media queries apply.
    let outer = window().inner_width()?.as_f64().unwrap_or(0.0).max(width);
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{outer}' height='{height}'><foreignObject \
         width='100%' height='100%'>{}</foreignObject></svg>",
        XmlSerializer::new()?.serialize_to_string(&body)?
    );
    let image = HtmlImageElement::new()?;
    image.set_src(&format!(
        "data:image/svg+xml,{}",
        js_sys::encode_uri_component(&svg)
    ));
    JsFuture::from(image.decode()).await?;
    let (canvas, context) = canvas(
        (width * PIXELS_PER_PX) as u32,
        (height * PIXELS_PER_PX) as u32,
    )?;
    context.scale(PIXELS_PER_PX, PIXELS_PER_PX)?;
    context.draw_image_with_html_image_element(&image, 0.0, 0.0)?;
    png(&canvas).await
}

/// The bytes of a PNG file of the canvas.
pub async fn png(canvas: &HtmlCanvasElement) -> Result<Vec<u8>, JsValue> {
    let blob = JsFuture::from(js_sys::Promise::new(&mut |done, _| {
        canvas.to_blob(&done).unwrap_or(())
    }))
    .await?;
    gloo::file::futures::read_as_bytes(&blob.dyn_into::<web_sys::Blob>()?.into())
        .await
        .map_err(|_| JsValue::NULL)
}

/// Saves the element that has `data-export`.
pub fn save(name: &'static str, notices: Notices) {
    spawn_local(async move {
        let Some(element) = document().query_selector("[data-export]").ok().flatten() else {
            return;
        };
        match draw(&element).await {
            Ok(png) => dom::download(name, &png),
            Err(_) => notices.fault(FAILED),
        }
    });
}
