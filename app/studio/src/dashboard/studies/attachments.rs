//! The pictures of a study that is being edited: those that the server has, and those that have been
//! dropped since. The dropped ones survive a reload, as the text does.

use std::collections::BTreeMap;

use gloo::file::{Blob, ObjectUrl};
use gloo::storage::{SessionStorage, Storage};
use leptos::prelude::*;
use tapsight_data::picture::file::{DAMAGED, MAX_FILE_BYTES};
use tapsight_stimuli::picture::decoded;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::image::Image;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use crate::browser_files;
use crate::design::originals::checked;
use crate::ui::files;
use crate::ui::notice::Notices;

/// A dropped file's key in the browser's storage begins with this, and then the time of the drop.
const KEY_PREFIX: &str = "draft:";
/// The files of a draft that was never saved are removed once they are this old.
const KEPT_MS: f64 = 7.0 * 86_400_000.0;

#[derive(Clone)]
struct Dropped {
    file: Blob,
    /// The picture's ID is this address, which works for as long as this value lives.
    _address: ObjectUrl,
    image: Image,
}

#[derive(Clone, Copy)]
pub struct Attachments {
    dropped: RwSignal<BTreeMap<String, Dropped>, LocalStorage>,
    stored: Signal<BTreeMap<String, Image>>,
    /// Where this tab notes each dropped file's name and key.
    list_key: StoredValue<String>,
    notices: Notices,
}

/// A path's last part in lower case. A browser tells only that much of a dropped file.
pub fn plain_name(path: &str) -> String {
    path.rsplit(['/', '\\'])
        .next()
        .unwrap_or(path)
        .to_lowercase()
}

impl Dropped {
    async fn new(file: Blob) -> Option<Self> {
        let address = ObjectUrl::from(file.clone());
        let element = decoded(&address).await?;
        let image = Image {
            id: address.to_string(),
            width: element.natural_width() as usize,
            height: element.natural_height() as usize,
        };
        Some(Self {
            file,
            _address: address,
            image,
        })
    }
}

async fn remove_old_files() {
    for key in browser_files::keys().await {
        let dropped_ms = key
            .strip_prefix(KEY_PREFIX)
            .and_then(|rest| rest.split('-').next()?.parse::<f64>().ok());
        if dropped_ms.is_some_and(|then_ms| js_sys::Date::now() - then_ms > KEPT_MS) {
            browser_files::remove(&key).await;
        }
    }
}

impl Attachments {
    /// `study` is the study's name, or empty for a new study.
    pub fn new(study: &str, stored: Signal<BTreeMap<String, Image>>, notices: Notices) -> Self {
        let list_key = StoredValue::new(format!("tapsight/draft-pictures/{study}"));
        let attachments = Self {
            dropped: RwSignal::new_local(BTreeMap::new()),
            stored,
            list_key,
            notices,
        };
        let earlier = attachments.list();
        spawn_local(async move {
            for (name, key) in earlier {
                let file = browser_files::get(&key)
                    .await
                    .and_then(|file| file.dyn_into::<web_sys::Blob>().ok());
                if let Some(file) = file {
                    attachments.insert(name, file.into()).await;
                }
            }
            remove_old_files().await;
        });
        attachments
    }

    fn list(self) -> BTreeMap<String, String> {
        self.list_key
            .try_with_value(|key| SessionStorage::get(key).ok())
            .flatten()
            .unwrap_or_default()
    }

    async fn insert(self, name: String, file: Blob) -> Option<()> {
        let dropped = Dropped::new(file).await?;
        self.dropped
            .try_update(|all| drop(all.insert(name, dropped)))
    }

    async fn add(self, picked: &File) -> Result<(), String> {
        let file =
            files::read_at_most(picked, 2.0 * MAX_FILE_BYTES as f64, |bytes| checked(&bytes))
                .await?;
        let name = plain_name(&picked.name());
        let key = format!("{KEY_PREFIX}{}-{name}", js_sys::Date::now() as u64);
        self.insert(name.clone(), file.clone())
            .await
            .ok_or_else(|| format!("{}: {DAMAGED}", picked.name()))?;
        if browser_files::put(&key, file.as_ref()).await {
            let mut list = self.list();
            list.insert(name, key);
            self.list_key
                .try_with_value(|list_key| SessionStorage::set(list_key, list).ok());
        }
        Ok(())
    }

    /// Takes in some pictures, and returns the names of those that were accepted. A file replaces an
    /// earlier one of its name.
    pub async fn add_all(self, picked: Vec<File>) -> Vec<String> {
        let mut names = Vec::new();
        for file in picked {
            match self.add(&file).await {
                Ok(()) => names.push(file.name()),
                Err(cause) => self.notices.fault(cause),
            }
        }
        names
    }

    /// The picture that a study file means by `name`.
    pub fn image(self, name: &str) -> Result<Image, String> {
        let dropped = self
            .dropped
            .read()
            .get(&plain_name(name))
            .map(|dropped| dropped.image.clone());
        let image = dropped.or_else(|| self.stored.read().get(name).cloned());
        image.ok_or_else(|| format!("drop the picture {name:?} on this page"))
    }

    /// The dropped files that a study uses, by their names in its file.
    pub fn used_by(self, study: &Definition) -> Vec<(String, Blob)> {
        let dropped = self.dropped.read();
        let file = |(name, _): (&str, &Image)| {
            Some((
                name.to_string(),
                dropped.get(&plain_name(name))?.file.clone(),
            ))
        };
        Vec::from_iter(BTreeMap::from_iter(
            study.own.get().images().into_iter().filter_map(file),
        ))
    }

    /// Forgets the dropped files, once they have been saved or given up.
    pub fn forget(self) {
        let keys = self.list();
        self.list_key
            .try_with_value(|key| SessionStorage::delete(key));
        self.dropped.try_update(BTreeMap::clear);
        spawn_local(async move {
            for key in keys.values() {
                browser_files::remove(key).await;
            }
        });
    }
}
