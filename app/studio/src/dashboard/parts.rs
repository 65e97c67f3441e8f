//! Pieces that several views of the dashboard share.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::{changing, icon};
use wasm_bindgen_futures::spawn_local;

use crate::route::Tab;
use crate::studio::Studio;
use crate::ui::counted;

impl Studio {
    /// A link within the dashboard.
    pub fn link(self, query: String, class: &'static str, inside: AnyView) -> AnyView {
        let address = self.route.address(Tab::Studies, &query);
        view! {
            <a
                class=class
                href=address
                on:click=move |event| self.route.follow(&event, Tab::Studies, &query)
            >
                {inside}
            </a>
        }
        .into_any()
    }

    /// Runs a call in the background, and shows a notice if it fails.
    pub fn attempt(self, call: impl Future<Output = Result<(), String>> + 'static) {
        spawn_local(async move {
            call.await
                .unwrap_or_else(|message| self.notices.fault(message))
        });
    }
}

/// Formats a date and time in the browser's time zone.
pub fn local_time(unix_ms: i64) -> String {
    let date = js_sys::Date::new(&(unix_ms as f64).into());
    format!(
        "{}-{:02}-{:02}\u{a0}{:02}:{:02}",
        date.get_full_year(),
        date.get_month() + 1,
        date.get_date(),
        date.get_hours(),
        date.get_minutes()
    )
}

/// An error message with a warning icon. `hook` is the name by which tests find it.
pub fn alarm(hook: &'static str, text: String) -> AnyView {
    view! {
        <p class="status failed" role="alert" data-trouble=hook>
            {icon(lu::LuTriangleAlert)}
            <span>{text}</span>
        </p>
    }
    .into_any()
}

/// Shows the error of a failed fetch, which means that the page may be out of date.
pub fn connection(fault: RwSignal<Option<String>>) -> AnyView {
    changing(move || fault.get().map(|text| alarm("connection", text)).into_any())
}

/// Shows an alarm while the server cannot store events.
pub fn storage_trouble(cause: Memo<Option<String>>) -> AnyView {
    let text = |cause| {
        format!(
            "Events are not being stored: {cause}. Participants' pages keep them and go on trying."
        )
    };
    changing(move || {
        cause
            .get()
            .map(|cause| alarm("storage", text(cause)))
            .into_any()
    })
}

pub fn waiting() -> AnyView {
    view! {
        <p class="status">
            <span class="spinner"></span>
            "Loading"
        </p>
    }
    .into_any()
}

/// Says how many sessions the server has yet to read, if there are any.
pub fn unread(count: usize) -> AnyView {
    (count > 0)
        .then(|| {
            view! {
                <p class="status" data-unread>
                    <span class="spinner"></span>
                    {format!("{} still being read.", counted(count, "session is", "sessions are"))}
                </p>
            }
        })
        .into_any()
}
