//! What a tab remembers through a reload, apart from the project: its view, the editors' text, the
//! tasks, and any pictures in a shared design. Each tab has its own.

use gloo::storage::{SessionStorage, Storage};
use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;

fn key(name: &str) -> Option<String> {
    let has_storage = window()
        .session_storage()
        .is_ok_and(|storage| storage.is_some());
    has_storage.then(|| format!("tapsight/{name}"))
}

pub fn read<T: DeserializeOwned>(name: &str) -> Option<T> {
    SessionStorage::get(key(name)?).ok()
}

/// If the browser has no room for the value, the earlier one is removed, since it is out of date.
pub fn write(name: &str, value: &impl Serialize) {
    if let Some(key) = key(name)
        && SessionStorage::set(&key, value).is_err()
    {
        SessionStorage::delete(key);
    }
}
