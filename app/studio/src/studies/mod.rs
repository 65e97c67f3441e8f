//! `/studio/studies`: the researcher's dashboard. It needs the token.

pub mod client;
mod downloads;
mod draft;
mod figures;
mod file;
mod gaze;
mod links;
mod list;
mod overview;
mod replay;
mod session;
mod sessions;
mod study;
mod timeline;
mod training;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::{changing, icon};
use wasm_bindgen_futures::spawn_local;

use self::client::Client;
use crate::Studio;
use crate::route::Tab;
use crate::ui::controls::fault;

impl Studio {
    /// A link within the dashboard.
    fn link(self, query: String, class: &'static str, inside: AnyView) -> AnyView {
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

    /// Runs a call, and shows its failure.
    fn attempt(self, call: impl Future<Output = Result<(), String>> + 'static) {
        spawn_local(async move {
            call.await
                .unwrap_or_else(|message| self.notices.fault(message))
        });
    }
}

/// In the reader's own time zone.
fn local_time(unix_ms: i64) -> String {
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

fn alarm(hook: &'static str, text: String) -> AnyView {
    view! {
        <p class="status failed" role="alert" data-trouble=hook>
            {icon(lu::LuTriangleAlert)}
            <span>{text}</span>
        </p>
    }
    .into_any()
}

/// Shows why what is on the page may be out of date.
fn connection(fault: RwSignal<Option<String>>) -> AnyView {
    changing(move || fault.get().map(|text| alarm("connection", text)).into_any())
}

fn storage_trouble(cause: Memo<Option<String>>) -> AnyView {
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

fn waiting() -> AnyView {
    view! {
        <p class="status">
            <span class="spinner"></span>
            "Loading"
        </p>
    }
    .into_any()
}

fn sign_in(client: Client) -> AnyView {
    let typed = RwSignal::new(String::new());
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        client.sign_in(&typed.get_untracked());
    };
    view! {
        <form class="panel sign-in" on:submit=submit>
            <h2>"Sign in"</h2>
            <p class="help">
                "Run " <code>"tapsight token"</code> " on the server to get the researcher's token."
            </p>
            <label class="control">
                "Token" <input type="password" autocomplete="off" required bind:value=typed />
            </label>
            {fault(Signal::derive(move || client.refusal()))}
            <button class="button primary">"Sign in"</button>
        </form>
    }
    .into_any()
}

pub fn page(studio: Studio) -> AnyView {
    let place = Memo::new(move |_| {
        (
            studio.client.has_token(),
            studio.route.parameter("study"),
            studio.route.parameter("new"),
        )
    });
    let body = move || {
        let place = place.get();
        untrack(|| match place {
            (false, ..) => sign_in(studio.client),
            (_, Some(name), _) => study::page(studio, name),
            (_, _, Some(_)) => file::new_study(studio),
            _ => list::page(studio),
        })
    };
    view! { <main class="studies">{changing(body)}</main> }.into_any()
}
