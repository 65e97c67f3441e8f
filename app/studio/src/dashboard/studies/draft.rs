//! A study file while it is being edited. Unsaved text survives a visit to another view, a reload,
//! and a colleague saving a new revision.

use gloo::storage::{SessionStorage, Storage};
use leptos::prelude::*;

/// The text that editing began from, with its revision number if the study already exists.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Original {
    pub text: String,
    pub revision: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Draft {
    pub text: RwSignal<String>,
    pub original: RwSignal<Original>,
    key: StoredValue<String>,
}

impl Draft {
    /// Restores the unsaved draft of the study `name`, or else begins from `original`. The name is
    /// empty for a new study.
    pub fn new(name: &str, original: Original) -> Self {
        let key = format!("tapsight/draft/{name}");
        let (text, original) =
            SessionStorage::get(&key).unwrap_or((original.text.clone(), original));
        let draft = Self {
            text: RwSignal::new(text),
            original: RwSignal::new(original),
            key: StoredValue::new(key),
        };
        Effect::new(move || {
            if draft.is_changed() {
                SessionStorage::set(
                    draft.key.get_value(),
                    (draft.text.get(), draft.original.get()),
                )
                .ok();
            } else {
                draft.forget();
            }
        });
        draft
    }

    pub fn is_changed(self) -> bool {
        *self.text.read() != self.original.read().text
    }

    /// Drops any changes, and begins again from `original`.
    pub fn begin_from(self, original: Original) {
        self.text.set(original.text.clone());
        self.original.set(original);
    }

    /// Removes the draft from the browser's storage.
    pub fn forget(self) {
        self.key.try_with_value(|key| SessionStorage::delete(key));
    }
}
