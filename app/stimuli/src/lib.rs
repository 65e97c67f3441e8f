//! What a participant sees, as Leptos components: the menu, the editor, and the cards of text and questions.
//! They report what happens as events, and know nothing of sessions or servers.

pub mod cards;
pub mod dom;
pub mod editor;
pub mod menu;
pub mod phrases;
pub mod picture;
pub mod questionnaire;
pub mod recorder;

use leptos::either::Either;
use leptos::prelude::*;
use tapsight_study::session::event::{Event, Timed};

/// Where a stimulus sends its events.
#[derive(Clone, Copy)]
pub struct EventSink(pub Callback<Timed>);

impl EventSink {
    pub fn at(self, t_ms: f64, event: impl Into<Event>) {
        self.0.try_run(event.into().at(t_ms));
    }

    /// Logs an event at the time that the browser stamped on `cause`, however late its handler
    /// runs.
    pub fn caused_by(self, cause: &web_sys::Event, event: impl Into<Event>) {
        self.at(cause.time_stamp(), event);
    }

    /// Logs an event at the current time. This is for events that no input caused.
    pub fn now(self, event: impl Into<Event>) {
        self.at(dom::now_ms(), event);
    }
}

/// A view that is built afresh whenever a signal that `view` reads changes, so nothing of one
/// screen or trial is carried into the next. Every use shares one copy of the reactive code, which
/// keeps the download small.
pub fn changing(view: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn erased(view: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        // Leptos reuses elements when a view is replaced by one of the same type, but never between
        // the two sides of an `Either`. Alternating sides therefore forces a rebuild.
        let mut left = false;
        let fresh = move || {
            left = !left;
            if left {
                Either::Left(view())
            } else {
                Either::Right(view())
            }
        };
        fresh.into_any()
    }
    erased(Box::new(view))
}

pub type IconData = icondata_core::Icon;

/// A Lucide icon. It is hidden from screen readers, so the element that holds it needs a label of
/// its own.
pub fn icon(icon: IconData) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true" inner_html=icon.data></svg> }
        .into_any()
}
