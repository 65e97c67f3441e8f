//! A task on a picture: its prompt, and then the picture.

use leptos::html::Div;
use leptos::prelude::*;
use tapsight_data::geometry::Point;
use tapsight_study::kinds::picture::event::PictureEvent;
use tapsight_study::kinds::picture::plan::Task;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::asking::write_number;
use tapsight_study::session::pointer::Hit;
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlImageElement, PointerEvent};

use crate::cards::{all, nothing, paragraph, styled};
use crate::dom::{self, listen};
use crate::phrases::{phrase, phrase_with};
use crate::recorder::pointer;
use crate::{EventSink, changing};

/// Loads and decodes a picture, so that it can be shown within a frame. Returns None if the browser
/// cannot read it.
pub async fn decoded(address: &str) -> Option<HtmlImageElement> {
    let image = HtmlImageElement::new().ok()?;
    image.set_src(address);
    // A browser that is short of memory refuses to decode ahead, but can still show the picture.
    JsFuture::from(image.decode()).await.ok();
    (image.natural_width() > 0).then_some(image)
}

pub fn title(number: usize, count: usize) -> String {
    phrase_with(
        Phrase::PictureTask,
        &[
            ("number", &number.to_string()),
            ("count", &count.to_string()),
        ],
    )
}

/// The text before the picture, for a window of this size.
pub fn prompt(task: &Task, window_px: [f32; 2]) -> AnyView {
    let text = if task.prompt.is_empty() {
        phrase(Phrase::LookFreely)
    } else {
        task.prompt.clone()
    };
    let how = match task.seconds {
        Some(seconds) => phrase_with(Phrase::ShownBriefly, &[("seconds", &write_number(seconds))]),
        None => phrase(Phrase::ClickOnce),
    };
    let [width, height] = task.shown_size_px(window_px);
    let scrolls = width > window_px[0] || height > window_px[1];
    all([
        styled("hint prose", text),
        styled("", how),
        if scrolls {
            paragraph(Phrase::PictureScrolls)
        } else {
            nothing()
        },
    ])
}

/// Whether a press with the main button, or its release, is on the picture.
fn hit(event: &PointerEvent) -> Option<Hit> {
    dom::closest(event, "[data-picture]")
        .filter(|_| event.button() == 0)
        .map(|_| Hit::Item(0))
}

/// The picture, filling the window and scrolling within it. This only reports input to `log`. The
/// state machine decides which press is the `click`, which is in the file's pixels.
pub fn stage(
    task: &Task,
    image: HtmlImageElement,
    window_height_px: f32,
    click: Signal<Option<Point>>,
    log: EventSink,
) -> AnyView {
    let holder = NodeRef::<Div>::new();
    let logged_place = StoredValue::new(None);
    let log_place = move |t_ms: f64| {
        let place = holder.get_untracked().map(|holder| dom::area(&holder));
        if let Some(area) = place.filter(|_| logged_place.get_value() != place) {
            logged_place.set_value(place);
            log.at(t_ms, PictureEvent::Placed { area });
        }
    };
    // These come before the pointer's own listeners, so that a press follows the place that it saw.
    for kind in ["scroll", "resize", "pointerdown"] {
        listen(&window(), kind, move |event: &web_sys::Event| {
            log_place(event.time_stamp())
        });
    }
    pointer::record(&window(), log, |at| at, hit);

    holder.on_load(move |holder| {
        image.set_alt(&phrase(Phrase::PictureLabel));
        image.set_decoding("sync");
        holder.append_child(&image).ok();
        log_place(dom::now_ms());
    });
    let size = task.image.area();
    let mark = move || {
        let percent = |px: f32, side_px: f32| write_number((100.0 * px / side_px).into());
        let style = |at: Point| {
            format!(
                "left: {}%; top: {}%",
                percent(at.x, size.width),
                percent(at.y, size.height)
            )
        };
        click.get().map_or_else(nothing, |at| {
            view! { <span class="click-mark" style=style(at)></span> }.into_any()
        })
    };
    let reminder = if task.seconds.is_none() {
        styled("picture-goal", task.prompt.clone())
    } else {
        nothing()
    };
    let style = format!(
        "min-width: {}px; max-width: {}px; aspect-ratio: {} / {}",
        task.least_width_px() as usize,
        task.greatest_width_px(window_height_px) as usize,
        task.image.width,
        task.image.height
    );
    view! {
        <main
            class="picture-stage"
            data-screen="picture"
            on:contextmenu=|event| event.prevent_default()
        >
            {reminder}
            <div class="picture-scroller" dir="ltr">
                <div data-picture style=style node_ref=holder>
                    {changing(mark)}
                </div>
            </div>
        </main>
    }
    .into_any()
}
