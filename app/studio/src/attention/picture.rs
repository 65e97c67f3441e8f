//! The designer's own screenshot: opening it, and using it as if it worked.

use std::sync::Arc;

use icondata_lu as lu;
use leptos::html::Div;
use leptos::prelude::*;
use tapsight_data::attention::Mode;
use tapsight_data::group::GroupBox;
use tapsight_project::Side;
use tapsight_project::screen::Picture;
use tapsight_stimuli::dom::placed;
use tapsight_stimuli::recorder::{self, Pixels, RecorderSettings};
use tapsight_stimuli::{EventSink, icon};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, ImageBitmap};

use super::page::Page;
use crate::ui::{files, snapshot};

/// The largest width and height of a design in CSS pixels. A larger screenshot is taken to come
/// from a dense screen, which has two or three device pixels for each CSS pixel.
const WIDEST_PX: f32 = 1920.0;
const TALLEST_PX: f32 = 2400.0;
const SMALLEST_PX: f32 = 64.0;

/// Decodes a screenshot, guesses its size in CSS pixels, and makes a JPEG copy to keep.
async fn read(file: &File) -> Result<Picture, JsValue> {
    let bitmap: ImageBitmap = JsFuture::from(window().create_image_bitmap_with_blob(file)?)
        .await?
        .unchecked_into();
    let pixels = [bitmap.width(), bitmap.height()].map(|count| count as f32);
    // A tall image that is over 600 pixels wide is taken to come from a phone with a dense screen,
    // whose width is at most 440 CSS pixels.
    let is_phone = pixels[1] > 1.7 * pixels[0] && pixels[0] > 600.0;
    let density = (pixels[0] / if is_phone { 440.0 } else { WIDEST_PX })
        .max(pixels[1] / TALLEST_PX)
        .ceil();
    let size = pixels.map(|count| (count / density).round().max(SMALLEST_PX));
    // The copy is as sharp as the stage can show, and small enough for the browser's storage.
    let copy_scale = (2.0 / density)
        .min(WIDEST_PX / pixels[0].max(pixels[1]))
        .min(1.0);
    let [width, height] = pixels.map(|count| f64::from(count * copy_scale).ceil());
    let (canvas, context) = snapshot::canvas(width as u32, height as u32)?;
    context.set_fill_style_str("white");
    context.fill_rect(0.0, 0.0, width, height);
    context.draw_image_with_image_bitmap_and_dw_and_dh(&bitmap, 0.0, 0.0, width, height)?;
    let image = canvas.to_data_url_with_type_and_encoder_options("image/jpeg", &0.88.into())?;
    Ok(Picture {
        image: image.into(),
        size,
        boxes: Vec::new(),
    })
}

pub(super) fn open(page: Page, side: Side, file: File) {
    spawn_local(async move {
        let Ok(mut picture) = read(&file).await else {
            return page.studio.notices.fault(format!(
                "{}: this is not a picture that the browser can read. Use PNG, JPEG or WebP.",
                file.name()
            ));
        };
        page.designs.edit(side, None, |design| {
            // A new picture is most likely a new version of the same design, so it keeps the boxes.
            if let Some(old) = design.picture.take().filter(|old| !old.boxes.is_empty()) {
                picture.take_boxes(old);
                page.studio
                    .notices
                    .tell("Your boxes are on the new picture. Check that they still fit.");
            }
            design.picture = Some(picture);
            design.shows_picture = true;
        });
        page.mode.try_set(Mode::Layout);
        page.opened
            .try_maybe_update(|opened| (opened.take().is_some(), ()));
    });
}

pub(super) fn picker(
    page: Page,
    side: impl Fn() -> Side + 'static,
    label: &'static str,
) -> AnyView {
    files::picker("screenshot", label, "image/*", false, move |mut picked| {
        open(page, side(), picked.remove(0))
    })
}

/// What a design shows until it has a screenshot.
pub(super) fn invitation(page: Page, side: Side) -> AnyView {
    view! {
        <div class="invitation">
            {icon(lu::LuImagePlus)} <strong>"Drop or paste a screenshot"</strong>
            <span>
                "It stays on this machine. The model reads the boxes that you draw on it, not its \
                 pixels."
            </span> {picker(page, move || side, "Choose a picture")}
        </div>
    }
    .into_any()
}

pub(super) fn image(address: Memo<Option<Arc<str>>>) -> AnyView {
    (move || {
        address
            .get()
            .filter(|url| !url.is_empty())
            .map(|address| view! { <img class="screenshot" alt="Your screenshot" draggable="false" src=address /> })
    })
    .into_any()
}

/// An element for each of the picture's boxes, so that input on them can be recorded. The boxes for
/// the title and the main text accept typing.
pub(super) fn surface(picture: Option<Picture>, log: EventSink) -> AnyView {
    let Some(Picture { size, boxes, .. }) = picture else {
        return ().into_any();
    };
    let root = NodeRef::<Div>::new();
    root.on_load(move |root| {
        recorder::start(
            &root,
            RecorderSettings {
                log,
                pixels: Pixels::Own,
                size: size.into(),
                keep_text: false,
            },
            || {},
        );
    });
    let part = |(index, GroupBox { group, area }): (usize, GroupBox)| {
        let field = group.takes_text().then(|| {
            view! {
                <div
                    contenteditable="true"
                    role="textbox"
                    aria-multiline="true"
                    aria-label=group.title()
                    spellcheck="false"
                    data-field=index
                ></div>
            }
        });
        view! {
            <div class="part" data-group=group.name() data-region=index style=placed(area)>
                {field}
            </div>
        }
    };
    view! {
        <div class="parts" node_ref=root>
            {boxes.into_iter().enumerate().map(part).collect_view()}
        </div>
    }
    .into_any()
}
