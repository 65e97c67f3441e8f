//! Takes in a screenshot that is dropped, pasted or picked.

use std::sync::atomic::{AtomicU32, Ordering};

use gloo::file::Blob;
use gloo::net::http;
use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::attention::Mode;
use tapsight_data::picture::Size;
use tapsight_data::picture::file::{self, DAMAGED};
use tapsight_project::Side;
use tapsight_project::picture::Picture;
use tapsight_stimuli::icon;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, ImageBitmap};

use crate::attention::page::Page;
use crate::design::originals;
use crate::ui::controls::button;
use crate::ui::files;

/// A made-up landing page, beside the studio's own files.
const SAMPLE: &str = "sample.png";

/// For each design, how many pictures it has been handed. A slow one must not replace a later one.
static HANDED: [AtomicU32; 2] = [const { AtomicU32::new(0) }; 2];

pub async fn decode(file: &Blob) -> Result<ImageBitmap, String> {
    let decoding = window()
        .create_image_bitmap_with_blob(file.as_ref())
        .map_err(|_| DAMAGED)?;
    let bitmap = JsFuture::from(decoding).await.map_err(|_| DAMAGED)?;
    Ok(bitmap.unchecked_into())
}

/// Reads a file's bytes, unless they are too many for a picture.
pub async fn bytes_of(file: &File) -> Result<Vec<u8>, String> {
    file::check_length(file.size() as u64).map_err(|cause| format!("{}: {cause}", file.name()))?;
    files::read(file, Ok::<_, String>).await
}

/// Checks that a file is a picture that the browser can decode, and returns its size.
async fn check(bytes: &[u8]) -> Result<(Blob, Size), String> {
    let file = originals::checked(bytes)?;
    let bitmap = decode(&file).await?;
    let size = Size {
        width: bitmap.width() as usize,
        height: bitmap.height() as usize,
    };
    bitmap.close();
    Ok((file, size))
}

/// Makes a picture the design at `side`. If it cannot be used, the design stays as it is.
fn show(
    page: Page,
    side: Side,
    name: String,
    bytes: impl Future<Output = Result<Vec<u8>, String>> + 'static,
) {
    let notices = page.studio.notices;
    let handed = &HANDED[side as usize];
    let turn = handed.fetch_add(1, Ordering::Relaxed) + 1;
    spawn_local(async move {
        let checked = async {
            check(&bytes.await?)
                .await
                .map_err(|cause| format!("{name}: {cause}"))
        };
        let (file, size) = match checked.await {
            Ok(checked) => checked,
            Err(cause) => return notices.fault(format!("{cause}. Your design is unchanged.")),
        };
        let originals = page.studio.work.originals;
        let image = originals.add(file);
        // The file is stored first, so that a reload never finds a project without it.
        originals.keep(&image).await;
        if handed.load(Ordering::Relaxed) != turn {
            return;
        }
        let mut picture = Picture::new(image, size);
        page.designs.edit(side, None, |design| {
            // A new picture is most likely a new version of the same design.
            if let Some(old) = design.picture.take() {
                picture.succeed(old);
            }
            if !picture.areas.is_empty() {
                notices.tell("Your areas are on the new picture. Check that they still fit.");
            }
            design.picture = Some(picture);
            design.shows_picture = true;
        });
        page.mode.try_set(Mode::Layout);
        page.opened
            .try_maybe_update(|opened| (opened.take().is_some(), ()));
    });
}

pub fn open(page: Page, side: Side, file: File) {
    show(
        page,
        side,
        file.name(),
        async move { bytes_of(&file).await },
    );
}

fn open_sample(page: Page, side: Side) {
    let fetch = async {
        let response = http::Request::get(SAMPLE)
            .send()
            .await
            .ok()
            .filter(http::Response::ok);
        response?.binary().await.ok()
    };
    let failed = "The sample could not be loaded. Check the connection";
    show(page, side, SAMPLE.into(), async {
        fetch.await.ok_or(failed.into())
    });
}

pub fn picker(page: Page, side: impl Fn() -> Side + 'static, label: &'static str) -> AnyView {
    let types = "image/png,image/jpeg,image/webp";
    files::picker("screenshot", label, types, false, move |mut picked| {
        open(page, side(), picked.remove(0))
    })
}

/// What a design shows until it has a screenshot.
pub fn invitation(page: Page, side: Side) -> AnyView {
    view! {
        <div class="invitation">
            {icon(lu::LuImagePlus)} <strong>"Drop or paste a screenshot"</strong>
            <span>
                "PNG, JPEG or WebP. The heatmap is computed here, and the picture stays on this machine."
            </span>
            <div class="buttons">
                {picker(page, move || side, "Choose a picture")}
                {button("sample", "Try a sample").does(move || open_sample(page, side))}
            </div>
        </div>
    }
    .into_any()
}
