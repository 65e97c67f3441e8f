//! What this browser remembers about a participant: their secret and their draft. It needs no
//! cookie, and the study goes on where storage is refused.

use leptos::prelude::window;
use tapsight_study::session::recruiter::Identity;
use web_sys::{Storage, UrlSearchParams};

const RESUME: &str = "#resume=";
/// Ends the address of a page for someone new who has no ID.
const NEW: &str = "#new";
/// Ends the address of a session without an ID. The study's bare link is then another page, and
/// never a reload of this one.
const UNDER_WAY: &str = "#session";
/// How many sessions without an ID a browser offers to go on with.
const EARLIER_SESSIONS: usize = 5;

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

pub fn get(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

/// With no `value`, it removes the key.
pub fn set(key: &str, value: Option<&str>) {
    storage().map(|storage| {
        value.map_or_else(
            || storage.remove_item(key),
            |value| storage.set_item(key, value),
        )
    });
}

/// A session that was begun in this browser, and that may be another person's than the visitor's.
#[derive(Clone)]
pub struct EarlierSession {
    pub secret: String,
    /// Unix time, where it is known.
    pub began_ms: Option<f64>,
}

/// Whose page this is, as far as the browser can tell.
pub enum Visitor {
    New,
    /// With their secret.
    Returning(String),
    /// They must say whether one of these is theirs. The latest comes first.
    Unknown(Vec<EarlierSession>),
}

/// The study and the identity in the page's address, and what this browser has stored for them.
#[derive(Clone)]
pub struct BrowserStorage {
    pub study: String,
    pub identity: Identity,
    /// The secret in a resume link.
    pub from_link: Option<String>,
}

impl BrowserStorage {
    pub fn from_address() -> Self {
        let location = window().location();
        let query = location
            .search()
            .ok()
            .and_then(|query| UrlSearchParams::new_with_str(&query).ok());
        Self {
            study: location
                .pathname()
                .unwrap_or_default()
                .rsplit('/')
                .next()
                .unwrap_or_default()
                .into(),
            identity: Identity::from_link(|name| query.as_ref()?.get(name)),
            from_link: location
                .hash()
                .unwrap_or_default()
                .strip_prefix(RESUME)
                .map(String::from),
        }
    }

    /// The participant's ID in lower case, as the server compares it. The browser converts it,
    /// since Rust's tables for that would make the page larger.
    fn id(&self) -> Option<String> {
        let id = self.identity.participant.as_deref()?;
        js_sys::JsString::from(id).to_lower_case().as_string()
    }

    fn key(&self, what: &str) -> String {
        format!(
            "tapsight/{}/{what}/{}",
            self.study,
            self.id().unwrap_or_default()
        )
    }

    /// It holds who used the study in this browser last: their ID, or their secret if they have
    /// none.
    fn last_visitor_key(&self) -> String {
        format!("tapsight/{}/visitor", self.study)
    }

    /// Those of this ID, or those without one. They are stored one on each line, as a secret and a
    /// time.
    fn earlier_sessions(&self) -> Vec<EarlierSession> {
        let as_typed = || {
            get(&format!(
                "tapsight/{}/secret/{}",
                self.study,
                self.identity.participant.as_ref()?
            ))
        };
        let session = |line: &str| {
            let (secret, began_ms) = line.split_once(' ').unwrap_or((line, ""));
            EarlierSession {
                secret: secret.into(),
                began_ms: began_ms.parse::<u64>().ok().map(|ms| ms as f64),
            }
        };
        get(&self.key("secret"))
            .or_else(as_typed)
            .unwrap_or_default()
            .lines()
            .map(session)
            .collect()
    }

    /// The tab's history keeps a copy of the secret, so a reload finds it also without storage.
    pub fn visitor(&self) -> Visitor {
        if let Some(secret) = &self.from_link {
            return Visitor::Returning(secret.clone());
        }
        let of_tab = window()
            .history()
            .and_then(|history| history.state())
            .ok()
            .and_then(|state| state.as_string());
        let mut earlier = self.earlier_sessions();
        let own = match self.id() {
            Some(id) => of_tab
                .or_else(|| Some(earlier.first()?.secret.clone()))
                .map(|secret| (id, secret)),
            None => of_tab.map(|secret| (secret.clone(), secret)),
        };
        match own {
            Some((name, secret))
                if get(&self.last_visitor_key()).is_none_or(|last| last == name) =>
            {
                Visitor::Returning(secret)
            }
            // Someone else has been here since, as when Back leads to the person before.
            Some((_, secret)) => {
                let began_ms = earlier
                    .iter()
                    .find(|session| session.secret == secret)
                    .and_then(|it| it.began_ms);
                Visitor::Unknown(vec![EarlierSession { secret, began_ms }])
            }
            None if earlier.is_empty()
                || window().location().hash().is_ok_and(|hash| hash == NEW) =>
            {
                Visitor::New
            }
            None => {
                earlier.truncate(EARLIER_SESSIONS);
                Visitor::Unknown(earlier)
            }
        }
    }

    /// Notes that someone new is at this browser.
    pub fn note_newcomer(&self) {
        set(
            &self.last_visitor_key(),
            Some(&self.id().unwrap_or_default()),
        );
    }

    /// The secret that this ID has in this browser.
    pub fn secret_of_id(&self) -> Option<String> {
        self.id()?;
        Some(self.earlier_sessions().into_iter().next()?.secret)
    }

    /// Also takes the secret out of the address bar, from where it might be shared.
    pub fn keep_secret(&self, secret: &str) {
        let stored = get(&self.key("secret")).unwrap_or_default();
        if !stored.lines().any(|line| line.starts_with(secret)) {
            let others = stored.lines().take(if self.id().is_some() {
                0
            } else {
                EARLIER_SESSIONS - 1
            });
            let newest = format!("{secret} {}", js_sys::Date::now() as u64);
            set(
                &self.key("secret"),
                Some(&Vec::from_iter([newest.as_str()].into_iter().chain(others)).join("\n")),
            );
        }
        set(
            &self.last_visitor_key(),
            Some(self.id().as_deref().unwrap_or(secret)),
        );
        let fragment = if self.id().is_some() { "" } else { UNDER_WAY };
        let address = format!(
            "{}{}{fragment}",
            self.study,
            window().location().search().unwrap_or_default()
        );
        window()
            .history()
            .and_then(|history| history.replace_state_with_url(&secret.into(), "", Some(&address)))
            .ok();
    }

    /// So that a session that was never made is offered to nobody. An ID's secret may have one, and
    /// stays.
    pub fn forget_refused(&self, secret: &str) {
        if self.id().is_none() {
            let stored = get(&self.key("secret")).unwrap_or_default();
            let others = Vec::from_iter(stored.lines().filter(|line| !line.starts_with(secret)));
            set(&self.key("secret"), Some(&others.join("\n")));
        }
    }

    pub fn resume_link(&self, secret: &str) -> String {
        let location = window().location();
        // The query stays, since a browser files the secret under the participant's ID.
        [location.origin(), location.pathname(), location.search()]
            .map(Result::unwrap_or_default)
            .concat()
            + RESUME
            + secret
    }

    /// Tells this browser from others within one study, and across no two.
    pub fn browser_id(&self, secret: &str) -> String {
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

    /// Each session has its own, so that nobody's draft takes the place of another's.
    pub fn draft_key(&self, session: &str) -> String {
        format!("tapsight/{}/draft-of/{session}", self.study)
    }

    pub fn drop_draft(&self, session: &str) {
        set(&self.draft_key(session), None);
    }

    /// Starts afresh for another person. Everyone before them keeps their session and their draft.
    /// Does nothing, and gives false, for an ID that has a session in this browser.
    pub fn next_participant(&self, id: &str) -> bool {
        let identity = Identity {
            participant: Some(id.into()),
            submission: None,
        };
        if !id.is_empty()
            && (Self {
                identity,
                ..self.clone()
            })
            .secret_of_id()
            .is_some()
        {
            return false;
        }
        let rest = if id.is_empty() {
            NEW.into()
        } else {
            format!("?participant={}", js_sys::encode_uri_component(id))
        };
        window()
            .location()
            .replace(&format!("{}{rest}", self.study))
            .is_ok()
    }
}
