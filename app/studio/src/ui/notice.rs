//! A short message at the foot of the window.

use gloo::timers::callback::Timeout;
use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::changing;

use super::controls::button;

const SHOWN_MS: u32 = 7000;

#[derive(Clone, Copy)]
pub struct Notices {
    /// The notice's text, and whether it reports an error.
    shown: RwSignal<Option<(String, bool)>>,
    timer: StoredValue<Option<Timeout>, LocalStorage>,
}

impl Notices {
    pub fn new() -> Self {
        Self {
            shown: RwSignal::new(None),
            timer: StoredValue::new_local(None),
        }
    }

    /// Shows a message that disappears after a few seconds.
    pub fn tell(self, text: impl Into<String>) {
        self.shown.set(Some((text.into(), false)));
        self.timer
            .set_value(Some(Timeout::new(SHOWN_MS, move || self.shown.set(None))));
    }

    /// Shows an error, which stays until it is dismissed or another notice replaces it.
    pub fn fault(self, text: impl Into<String>) {
        self.shown.set(Some((text.into(), true)));
        self.timer.set_value(None);
    }

    pub fn view(self) -> AnyView {
        let notice = move |(text, is_fault): (String, bool)| {
            let close = button("dismiss", "Dismiss")
                .icon(lu::LuX)
                .class("button bare")
                .does(move || self.shown.set(None));
            view! {
                <p class="notice" class:failed=is_fault data-notice>
                    <span>{text}</span>
                    {close}
                </p>
            }
        };
        view! { <div role="status">{changing(move || self.shown.get().map(notice).into_any())}</div> }.into_any()
    }
}
