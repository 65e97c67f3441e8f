//! `/studio/studies`: each study's link and counts, and any trouble with storage. It needs the researcher's token.

use gloo::net::http::Request;
use gloo::storage::{SessionStorage, Storage};
use gloo::timers::callback::Interval;
use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::icon;
use tapsight_study::api::{Overview, StudyOverview, Tally};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

const TOKEN_KEY: &str = "tapsight/token";
const REFRESH_MS: u32 = 3000;

/// From the sign-in link, which is then taken out of the address bar, or from earlier in this tab.
fn known_token() -> Option<String> {
    let fragment = window().location().hash().unwrap_or_default();
    let Some(encoded) = fragment.strip_prefix("#token=") else { return SessionStorage::get(TOKEN_KEY).ok() };
    window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some("studies"))).ok();
    js_sys::decode_uri_component(encoded).ok().map(String::from)
}

/// None if the token is wrong.
async fn fetch(token: &str) -> Option<Overview> {
    let response = Request::get("../api/overview").header("authorization", &format!("Bearer {token}")).send().await;
    let unreachable = || Overview { studies: Vec::new(), trouble: Some("the server does not answer".into()) };
    match response {
        Ok(response) if response.status() == 401 => None,
        Ok(response) => Some(response.json().await.unwrap_or_else(|_| unreachable())),
        Err(_) => Some(unreachable()),
    }
}

pub fn page() -> AnyView {
    let (token, overview, refused) =
        (RwSignal::new(known_token()), RwSignal::new(None::<Overview>), RwSignal::new(false));
    let refresh = move || {
        let Some(given) = token.get_untracked() else { return };
        spawn_local(async move {
            let answer =
                if given.chars().all(|it| it.is_ascii_graphic() || it == ' ') { fetch(&given).await } else { None };
            SessionStorage::set(TOKEN_KEY, answer.as_ref().map(|_| &given)).ok();
            refused.try_set(answer.is_none());
            if answer.is_none() {
                token.try_set(None);
            }
            overview.try_maybe_update(|shown| (std::mem::replace(shown, answer) != *shown, ()));
        });
    };
    refresh();
    StoredValue::new_local(Interval::new(REFRESH_MS, refresh));

    let typed = RwSignal::new(String::new());
    let sign_in = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        token.set(Some(typed.get_untracked().trim().into()));
        refresh();
    };
    let body = move || {
        match overview.get() {
        Some(Overview { studies, trouble }) => {
            let trouble = trouble.map(|cause| {
                let text = format!("Events are not being stored: {cause}. Participants' pages keep them and go on trying.");
                view! { <p class="status failed" role="alert" data-trouble>{icon(lu::LuTriangleAlert)} <span>{text}</span></p> }
            });
            view! { {trouble} {studies.into_iter().map(study).collect_view()} }.into_any()
        }
        None => view! {
            <form class="panel sign-in" on:submit=sign_in>
                <h2>"Sign in"</h2>
                <p class="help">"Run " <code>"tapsight token"</code> " on the server to get the researcher's token."</p>
                <label class="control">"Token" <input type="password" autocomplete="off" required bind:value=typed /></label>
                <p class="fault" role="alert">{move || refused.get().then_some("That is not this server's token.")}</p>
                <button class="button primary">"Sign in"</button>
            </form>
        }
        .into_any(),
    }
    };
    view! { <main class="studies">{body}</main> }.into_any()
}

fn study(StudyOverview { name, title, closed, target, link_query, tallies }: StudyOverview) -> impl IntoView {
    let here = window().location().href().unwrap_or_default();
    let link = format!("{}/s/{name}", here.rsplit_once("/studio/").map_or("", |(server, _)| server));
    let row = move |tally: Tally| {
        let finished = target.map_or(tally.finished.to_string(), |target| format!("{} of {target}", tally.finished));
        let counts = [tally.started, tally.active, tally.started - tally.taken()].map(|count| count.to_string());
        view! { <tr><td>{tally.condition}</td>{counts.into_iter().chain([finished]).map(|count| view! { <td class="number">{count}</td> }).collect_view()}</tr> }
    };
    view! {
        <section class="panel" data-study=name>
            <h2>{title} <span class="tag">{if closed { "Closed" } else { "Open" }}</span></h2>
            <p><a href=link.clone() target="_blank" rel="noreferrer">{format!("{link}{link_query}")}</a></p>
            <table>
                <thead><tr><th>"Condition"</th>{["Started", "Active", "Dropped", "Finished"].map(|name| view! { <th class="number">{name}</th> })}</tr></thead>
                <tbody>{tallies.into_iter().map(row).collect_view()}</tbody>
            </table>
        </section>
    }
}
