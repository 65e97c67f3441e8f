//! The studio: a designer's live previews, which need no server, and the researcher's dashboard,
//! which does.

mod attention;
mod browser_files;
mod dashboard;
mod design;
mod language;
mod menu;
mod models;
mod remembered;
mod route;
mod studio;
mod ui;

use leptos::prelude::*;
use tapsight_project::Side;
use tapsight_stimuli::changing;

use self::dashboard::client::Client;
use self::design::work::Work;
use self::models::Models;
use self::route::{Route, Tab};
use self::studio::Studio;
use self::ui::notice::Notices;

fn studio() -> impl IntoView {
    let route = Route::new();
    let notices = Notices::new();
    let studio = Studio {
        route,
        notices,
        work: Work::new(route, notices),
        models: Models::new(),
        client: Client::new(route),
        drafts: StoredValue::new(remembered::read("drafts").unwrap_or_default()),
        restarts: RwSignal::new(remembered::read("restarts").unwrap_or(0)),
        kept_side: RwSignal::new(remembered::read("kept-side").unwrap_or(Side::A)),
        view_query: StoredValue::default(),
    };
    let tab = Memo::new(move |_| route.tab());
    Effect::new(move || document().set_title(&format!("{} · Tapsight", tab.get().title())));
    let shared = Memo::new(move |_| tab.get().kind().filter(|&kind| studio.work.is_shared(kind)));
    let link = move |to: Tab| {
        view! {
            <a
                href=route.address(to, "")
                aria-current=move || (tab.get() == to).then_some("page")
                on:click=move |event| route.follow(&event, to, "")
            >
                {to.title()}
            </a>
        }
    };
    let page = move |tab| {
        studio.models.look_for_published();
        match tab {
            Tab::Attention => attention::page(studio),
            Tab::Menu => menu::page(studio),
            Tab::Studies => dashboard::page(studio),
        }
    };
    view! {
        <header class="top">
            <span class="brand">"Tapsight"</span>
            <nav>
                {Tab::ALL
                    .into_iter()
                    .filter(|&tab| tab != Tab::Studies || route.has_server)
                    .map(link)
                    .collect_view()}
            </nav>
            {changing(move || {
                tab.get().kind().map(|kind| design::bar::bar(studio, kind)).into_any()
            })}
        </header>
        {changing(move || shared.get().map(|kind| design::shared::banner(studio, kind)).into_any())}
        {changing(move || {
            let tab = tab.get();
            untrack(|| page(tab))
        })}
        {notices.view()}
    }
}

fn main() {
    language::use_english();
    leptos::mount::mount_to_body(studio);
    if let Some(boot) = document().get_element_by_id("boot") {
        boot.remove();
    }
}
