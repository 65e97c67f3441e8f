//! The studio: a designer's live previews, which need no server, and the researcher's overview, which does.

mod attention;
mod card;
mod chart;
mod controls;
mod menu;
mod predictor;
mod studies;

use leptos::prelude::*;
use tapsight_data::named_enum;
use tapsight_stimuli::changing;
use tapsight_stimuli::dom::listen;
use wasm_bindgen::JsValue;

use self::predictor::Predictor;

named_enum! {
    /// Each name is the last part of the page's address.
    pub enum Tab { Attention = "attention", Menu = "menu", Studies = "studies" }
}

impl Tab {
    fn from_address() -> Self {
        let path = window().location().pathname().unwrap_or_default();
        path.rsplit('/').next().and_then(|name| name.parse().ok()).unwrap_or(Self::Attention)
    }

    fn title(self) -> &'static str {
        match self {
            Self::Attention => "Attention",
            Self::Menu => "Menus",
            Self::Studies => "Studies",
        }
    }
}

fn studio() -> impl IntoView {
    let (tab, predictor) = (RwSignal::new(Tab::from_address()), Predictor::new());
    // A design outlives a visit to another tab.
    let (screen, menu) = (attention::Design::new(), menu::Design::new());
    listen(&window(), "popstate", move |_: &web_sys::Event| tab.set(Tab::from_address()));
    Effect::new(move || document().set_title(&format!("{} · Tapsight", tab.get().title())));
    let link = move |to: Tab| {
        let go = move |event: web_sys::MouseEvent| {
            if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
                event.prevent_default();
                window()
                    .history()
                    .and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(to.name())))
                    .ok();
                tab.set(to);
            }
        };
        view! { <a href=to.name() aria-current=move || (tab.get() == to).then_some("page") on:click=go>{to.title()}</a> }
    };
    let page = move |tab| match tab {
        Tab::Attention => attention::page(screen, predictor),
        Tab::Menu => menu::page(menu, predictor),
        Tab::Studies => studies::page(),
    };
    view! {
        <header class="top">
            <span class="brand">"Tapsight"</span>
            <nav>{Tab::ALL.map(link)}</nav>
        </header>
        {changing(move || {
            let tab = tab.get();
            untrack(|| page(tab))
        })}
    }
}

fn main() {
    leptos::mount::mount_to_body(studio);
    if let Some(boot) = document().get_element_by_id("boot") {
        boot.remove();
    }
}
