//! What this browser remembers about a participant: their secret and their draft. It needs no cookie, and the study
//! goes on where storage is refused.

use leptos::prelude::window;
use tapsight_stimuli::editor::Draft;
use tapsight_study::recruiter::Identity;
use wasm_bindgen::JsValue;
use web_sys::{Storage, UrlSearchParams};

const RESUME: &str = "#resume=";

/// 128 random bits. `getRandomValues` also works on plain HTTP.
pub fn random() -> String {
    let mut bytes = [0; 16];
    window()
        .crypto()
        .and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes))
        .expect("every supported browser has it");
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn get(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

fn set(key: &str, value: Option<&str>) {
    storage().map(|storage| value.map_or_else(|| storage.remove_item(key), |value| storage.set_item(key, value)));
}

/// The visit that the page's address describes.
#[derive(Clone)]
pub struct Keeper {
    pub study: String,
    pub identity: Identity,
    /// The secret in a resume link.
    pub from_link: Option<String>,
}

impl Keeper {
    pub fn from_address() -> Self {
        let location = window().location();
        let query = location.search().ok().and_then(|query| UrlSearchParams::new_with_str(&query).ok());
        Self {
            study: location.pathname().unwrap_or_default().rsplit('/').next().unwrap_or_default().into(),
            identity: Identity::from_link(|name| query.as_ref()?.get(name)),
            from_link: location.hash().unwrap_or_default().strip_prefix(RESUME).map(String::from),
        }
    }

    fn key(&self, what: &str) -> String {
        format!("tapsight/{}/{what}/{}", self.study, self.identity.participant.as_deref().unwrap_or(""))
    }

    /// The tab's history keeps a copy, so a reload finds it also without storage.
    pub fn secret(&self) -> Option<String> {
        let of_tab = || window().history().ok()?.state().ok()?.as_string();
        self.from_link.clone().or_else(of_tab).or_else(|| get(&self.key("secret")))
    }

    /// Also takes the secret out of the address bar, from where it might be shared.
    pub fn keep_secret(&self, secret: Option<&str>) {
        set(&self.key("secret"), secret);
        let address = format!("{}{}", self.study, window().location().search().unwrap_or_default());
        let state = secret.map_or(JsValue::NULL, JsValue::from);
        window().history().and_then(|history| history.replace_state_with_url(&state, "", Some(&address))).ok();
    }

    pub fn resume_link(&self, secret: &str) -> String {
        let location = window().location();
        // The query stays, since a browser files the secret under the participant's ID.
        [location.origin(), location.pathname(), location.search()].map(Result::unwrap_or_default).concat()
            + RESUME
            + secret
    }

    /// Tells this browser from others within one study, and across no two.
    pub fn browser(&self, secret: &str) -> String {
        let key = format!("tapsight/{}/browser", self.study);
        if get(&key).is_none() {
            set(&key, Some(&random()));
        }
        // Without storage, all of a session's page loads count as one browser.
        get(&key).unwrap_or_else(|| format!("{:0<32}", &secret[..secret.len().min(4)]))
    }

    /// The key that each page load of this participant writes, so that an earlier tab hears of it.
    pub fn load_key(&self) -> String {
        self.key("load")
    }

    pub fn announce(&self, session: &str, load: u32) {
        set(&self.load_key(), Some(&format!("{session} {load}")));
    }

    /// `task` names a session and a step.
    pub fn draft(&self, task: &str) -> Draft {
        let saved: Option<(String, Draft)> =
            get(&self.key("draft")).and_then(|saved| serde_json::from_str(&saved).ok());
        saved.filter(|(of, _)| of == task).map(|(_, draft)| draft).unwrap_or_default()
    }

    pub fn keep_draft(&self, task: &str, draft: Draft) {
        set(&self.key("draft"), Some(&crate::net::json(&(task, draft))));
    }

    pub fn drop_draft(&self) {
        set(&self.key("draft"), None);
    }

    /// Starts afresh for another person. Whoever has an ID of their own can still come back to their session.
    /// Does nothing, and gives false, for an ID that has a session in this browser.
    pub fn next_participant(&self, id: &str) -> bool {
        let identity = Identity { participant: Some(id.into()), submission: None };
        if !id.is_empty() && get(&Self { identity, ..self.clone() }.key("secret")).is_some() {
            return false;
        }
        if self.identity.participant.is_none() {
            self.keep_secret(None);
        }
        self.drop_draft();
        if id.is_empty() {
            Self { identity: Identity::default(), ..self.clone() }.keep_secret(None);
        }
        let query =
            if id.is_empty() { String::new() } else { format!("?participant={}", js_sys::encode_uri_component(id)) };
        window().location().replace(&format!("{}{query}", self.study)).is_ok()
    }
}
