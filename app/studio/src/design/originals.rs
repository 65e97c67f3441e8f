//! The files of a project's pictures. The project holds only their keys, so that undo and saving stay
//! quick however large they are.

use std::collections::HashMap;
use std::sync::Arc;

use gloo::file::Blob;
use gloo::file::futures::read_as_bytes;
use leptos::prelude::*;
use tapsight_data::picture::file;
use tapsight_project::Project;
use tapsight_project::picture::{STORED, embed, embedded};
use wasm_bindgen::JsCast;

use crate::browser_files;

pub const MISSING: &str = "This browser no longer has the picture's file. Drop it here again.";
/// A file that the stored project does not use is removed once it is this old. A younger one may be
/// about to be used by another tab.
const GRACE_MS: f64 = 60_000.0;

#[derive(Clone, Copy)]
pub struct Originals {
    /// Every file that this tab has used, which undo may bring back.
    known: StoredValue<HashMap<Arc<str>, Blob>, LocalStorage>,
}

/// Checks a picture's file, and gives it the media type that it was found to have.
pub fn checked(bytes: &[u8]) -> Result<Blob, String> {
    let header = file::inspect(bytes).map_err(|cause| cause.to_string())?;
    Ok(Blob::new_with_options(bytes, Some(header.media_type)))
}

/// When the file with this key was added, in milliseconds since 1970.
fn added_ms(key: &str) -> Option<f64> {
    key.strip_prefix(STORED)?.split('-').next()?.parse().ok()
}

impl Originals {
    pub fn new() -> Self {
        Self {
            known: StoredValue::new_local(HashMap::new()),
        }
    }

    /// Takes in a file, and returns its key. [`Self::keep`] makes it outlast the page.
    pub fn add(self, file: Blob) -> Arc<str> {
        let random = (js_sys::Math::random() * 1e12) as u64;
        let key: Arc<str> = format!("{STORED}{}-{random}", js_sys::Date::now() as u64).into();
        self.known.write_value().insert(key.clone(), file);
        key
    }

    /// Puts an image's file into the browser's storage, unless it is there already. Returns `false`
    /// if the browser would not take it.
    pub async fn keep(self, image: &str) -> bool {
        let Some(file) = self.known.read_value().get(image).cloned() else {
            return true;
        };
        browser_files::get(image).await.is_some() || browser_files::put(image, file.as_ref()).await
    }

    /// The file at a picture's address.
    pub async fn get(self, image: &Arc<str>) -> Result<Blob, String> {
        if let Some(bytes) = embedded(image) {
            return checked(&bytes);
        }
        if let Some(file) = self.known.read_value().get(image) {
            return Ok(file.clone());
        }
        let stored = browser_files::get(image).await.ok_or(MISSING)?;
        let stored = Blob::from(stored.dyn_into::<web_sys::Blob>().map_err(|_| MISSING)?);
        // A copy stays readable if another tab removes the stored file.
        let file = checked(&read_as_bytes(&stored).await.map_err(|_| MISSING)?)?;
        self.known.write_value().insert(image.clone(), file.clone());
        Ok(file)
    }

    /// Moves the images out of a project that was read from a file.
    pub fn extract(self, project: &mut Project) {
        for picture in project.pictures_mut() {
            if let Some(Ok(file)) = embedded(&picture.image).map(|bytes| checked(&bytes)) {
                picture.image = self.add(file);
            }
        }
    }

    /// Puts the images into a project that is about to be written as a file. Returns `false` if one
    /// is missing, in which case only its areas are written.
    pub async fn embed(self, project: &mut Project) -> bool {
        let mut is_whole = true;
        for picture in project
            .pictures_mut()
            .filter(|picture| picture.image.starts_with(STORED))
        {
            let read = async {
                let file = self.get(&picture.image).await.ok()?;
                Some(embed(
                    &file.raw_mime_type(),
                    &read_as_bytes(&file).await.ok()?,
                ))
            };
            let image = read.await;
            is_whole &= image.is_some();
            picture.image = image.unwrap_or_default();
        }
        is_whole
    }
}

/// Removes the stored files whose keys `is_used` denies.
pub async fn remove_unused(is_used: impl Fn(&str) -> bool) {
    for key in browser_files::keys().await {
        let is_old = added_ms(&key).is_some_and(|then_ms| js_sys::Date::now() - then_ms > GRACE_MS);
        if is_old && !is_used(&key) {
            browser_files::remove(&key).await;
        }
    }
}
