//! `/studio/studies`: the researcher's dashboard. It needs the token.

pub mod client;
mod kinds;
mod models;
mod parts;
mod pictures;
mod results;
mod sessions;
mod studies;
mod study;
mod study_page;

use leptos::prelude::*;
use tapsight_stimuli::changing;

use self::client::Client;
use crate::studio::Studio;
use crate::ui::controls::fault;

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
    let destination = Memo::new(move |_| {
        (
            studio.client.has_token(),
            studio.route.parameter("study"),
            studio.route.parameter("new"),
        )
    });
    let body = move || {
        let destination = destination.get();
        untrack(|| match destination {
            (false, ..) => sign_in(studio.client),
            (_, Some(name), _) => study_page::page(studio, name),
            (_, _, Some(_)) => studies::file::new_study(studio),
            _ => studies::list::page(studio),
        })
    };
    view! { <main class="studies">{changing(body)}</main> }.into_any()
}
