//! The page's address. Tapsight's server has a path for each tab. A static host has one page, so
//! there the tab is in the fragment.

use leptos::prelude::*;
use tapsight_data::named_enum;
use tapsight_project::DesignKind;
use tapsight_stimuli::dom::listen;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

named_enum! {
    pub enum Tab { Attention = "attention", Menu = "menu", Studies = "studies" }
}

impl Tab {
    pub fn title(self) -> &'static str {
        match self {
            Self::Attention => "Attention",
            Self::Menu => "Menus",
            Self::Studies => "Studies",
        }
    }

    /// The kind of design that the tab shows, if any.
    pub fn kind(self) -> Option<DesignKind> {
        match self {
            Self::Attention => Some(DesignKind::Screens),
            Self::Menu => Some(DesignKind::Menus),
            Self::Studies => None,
        }
    }

    pub fn of(kind: DesignKind) -> Self {
        match kind {
            DesignKind::Menus => Self::Menu,
            DesignKind::Screens => Self::Attention,
        }
    }
}

/// Reads and changes the page's address. Effects that read it run again after a navigation.
#[derive(Clone, Copy)]
pub struct Route {
    changed: Trigger,
    /// Whether a Tapsight server serves the page, and not a static host.
    pub has_server: bool,
}

fn tab_in_path() -> Option<Tab> {
    window()
        .location()
        .pathname()
        .ok()?
        .rsplit('/')
        .next()?
        .parse()
        .ok()
}

impl Route {
    pub fn new() -> Self {
        let changed = Trigger::new();
        listen(&window(), "popstate", move |_: &web_sys::Event| {
            changed.notify()
        });
        Self {
            changed,
            has_server: tab_in_path().is_some(),
        }
    }

    /// The name and the value of a fragment such as `#name=value`.
    pub fn fragment(self) -> (String, String) {
        self.changed.track();
        let fragment = window().location().hash().unwrap_or_default();
        let (name, value) = fragment.split_once('=').unwrap_or((&fragment, ""));
        (name.trim_start_matches('#').into(), value.into())
    }

    pub fn tab(self) -> Tab {
        self.fragment()
            .0
            .parse()
            .ok()
            .or_else(tab_in_path)
            .unwrap_or(Tab::Attention)
    }

    pub fn parameter(self, name: &str) -> Option<String> {
        self.changed.track();
        UrlSearchParams::new_with_str(&window().location().search().ok()?)
            .ok()?
            .get(name)
    }

    /// The address of a tab. `query` is empty, or starts with `?`.
    pub fn address(self, tab: Tab, query: &str) -> String {
        if self.has_server {
            format!("{tab}{query}")
        } else {
            format!(
                "{}{query}#{tab}",
                window().location().pathname().unwrap_or_default()
            )
        }
    }

    pub fn go(self, tab: Tab, query: &str) {
        window()
            .history()
            .and_then(|history| {
                history.push_state_with_url(&JsValue::NULL, "", Some(&self.address(tab, query)))
            })
            .ok();
        self.changed.notify();
    }

    /// Handles a click on a link to `tab`. A click with Ctrl, Meta or Shift is left to the browser,
    /// which opens a new tab or window.
    pub fn follow(self, click: &web_sys::MouseEvent, tab: Tab, query: &str) {
        if !(click.ctrl_key() || click.meta_key() || click.shift_key()) {
            click.prevent_default();
            self.go(tab, query);
        }
    }

    /// Changes the fragment without navigating or adding to the browser's history.
    pub fn set_fragment(self, fragment: &str) {
        self.replace(&format!("#{fragment}"));
    }

    fn replace(self, address: &str) {
        window()
            .history()
            .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(address)))
            .ok();
    }

    /// Takes a token or a shared design out of the address bar.
    pub fn clear_fragment(self) {
        let address = self.address(
            untrack(|| self.tab()),
            &window().location().search().unwrap_or_default(),
        );
        self.replace(&address);
    }
}
