//! The parts that all of the studio's pages are made of.

pub mod chart;
pub mod controls;
pub mod dialog;
pub mod drag;
pub mod files;
pub mod heatmap;
pub mod notice;
pub mod screen;
pub mod scrubber;
pub mod snapshot;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, ResizeObserver};

pub use tapsight_study::words::{capitalised, counted};

/// Turns an error message into a sentence, with a capital letter and a full stop.
pub fn sentence(cause: &str) -> String {
    capitalised(cause) + if cause.ends_with('.') { "" } else { "." }
}

pub fn seconds(time_ms: f32) -> String {
    format!("{:.2}\u{a0}s", time_ms / 1000.0)
}

/// Keeps `width` equal to the element's width, for as long as the current component lives.
pub fn watch_width(element: &Element, width: RwSignal<f32>) {
    struct Watch {
        observer: ResizeObserver,
        _callback: Closure<dyn Fn()>,
    }
    impl Drop for Watch {
        fn drop(&mut self) {
            self.observer.disconnect();
        }
    }
    let watched = element.clone();
    let measure = move || {
        let now = watched.get_bounding_client_rect().width() as f32;
        width.try_maybe_update(|width| (std::mem::replace(width, now) != now, ()));
    };
    measure();
    let callback = Closure::<dyn Fn()>::new(measure);
    if let Ok(observer) = ResizeObserver::new(callback.as_ref().unchecked_ref()) {
        observer.observe(element);
        StoredValue::new_local(Watch {
            observer,
            _callback: callback,
        });
    }
}
