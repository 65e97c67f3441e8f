//! What this browser remembers about a participant: their secret and their draft. No cookies are
//! used, and the study still runs if the browser refuses storage.
//!
//! Several people may share one browser. Those whose link has a participant ID are told apart by
//! it, and the others by their sessions' secrets.

use leptos::prelude::window;
use tapsight_study::session::recruiter::Identity;
use web_sys::{Storage, UrlSearchParams};

/// The fragment of a resume link, which is followed by the session's secret.
const RESUME: &str = "#resume=";
/// The fragment that marks the page of a new visitor who has no ID.
const NEW: &str = "#new";
/// The fragment that marks a running session without an ID. It makes the address differ from the
/// study's plain link, so that opening that link never counts as a reload of the session.
const UNDER_WAY: &str = "#session";
/// How many sessions without an ID the browser remembers and offers to resume.
const EARLIER_SESSIONS: usize = 5;

/// Returns 128 random bits as hexadecimal digits. It uses `getRandomValues`, which works even on
/// plain HTTP.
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

/// Stores `value` under `key`, or removes the key if `value` is None.
pub fn set(key: &str, value: Option<&str>) {
    storage().map(|storage| {
        value.map_or_else(
            || storage.remove_item(key),
            |value| storage.set_item(key, value),
        )
    });
}

/// A session that was begun in this browser, by the visitor or by someone else.
#[derive(Clone)]
pub struct EarlierSession {
    pub secret: String,
    /// When the session began, in Unix time, if that is known.
    pub began_ms: Option<f64>,
}

/// Who the visitor is, as far as the browser can tell.
pub enum Visitor {
    New,
    /// Holds the secret of the visitor's session.
    Returning(String),
    /// The visitor must say whether one of these sessions is theirs. The latest comes first.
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

    /// The storage key that records who last used the study in this browser. Its value is their ID,
    /// or their secret if they have no ID.
    fn last_visitor_key(&self) -> String {
        format!("tapsight/{}/visitor", self.study)
    }

    /// Returns the stored sessions of this participant ID or, if the link has no ID, those without
    /// one. Each is stored on a line of its own, as a secret and a start time.
    fn earlier_sessions(&self) -> Vec<EarlierSession> {
        // Fall back on a key whose ID is not converted to lower case.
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

    /// Works out who the visitor is. The tab's history keeps a copy of the secret, so that a reload
    /// finds it even if the browser refuses storage.
    pub fn visitor(&self) -> Visitor {
        if let Some(secret) = &self.from_link {
            return Visitor::Returning(secret.clone());
        }
        let tab_secret = window()
            .history()
            .and_then(|history| history.state())
            .ok()
            .and_then(|state| state.as_string());
        let mut earlier = self.earlier_sessions();
        // The session that seems to be the visitor's, as the name that `last_visitor_key` would
        // hold for them, and the secret.
        let own = match self.id() {
            Some(id) => tab_secret
                .or_else(|| Some(earlier.first()?.secret.clone()))
                .map(|secret| (id, secret)),
            None => tab_secret.map(|secret| (secret.clone(), secret)),
        };
        match own {
            Some((name, secret))
                if get(&self.last_visitor_key()).is_none_or(|last| last == name) =>
            {
                Visitor::Returning(secret)
            }
            // Someone else has used the study since, as happens when the Back button leads to the
            // previous person's page.
            Some((_, secret)) => {
                let began_ms = earlier
                    .iter()
                    .find(|session| session.secret == secret)
                    .and_then(|found| found.began_ms);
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

    /// The secret that this browser has stored for the link's participant ID, if there is one.
    pub fn secret_of_id(&self) -> Option<String> {
        self.id()?;
        Some(self.earlier_sessions().into_iter().next()?.secret)
    }

    /// Saves the secret in storage and in the tab's history. It also removes the secret from the
    /// address bar, from where it might be shared by accident.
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

    /// Forgets a secret for which the server refused to create a session, so that nobody is offered
    /// that session later. The secret of a participant ID is kept, since it may already have a
    /// session.
    pub fn forget_refused(&self, secret: &str) {
        if self.id().is_none() {
            let stored = get(&self.key("secret")).unwrap_or_default();
            let others = Vec::from_iter(stored.lines().filter(|line| !line.starts_with(secret)));
            set(&self.key("secret"), Some(&others.join("\n")));
        }
    }

    pub fn resume_link(&self, secret: &str) -> String {
        let location = window().location();
        // Keep the query, since a browser stores the secret under the participant's ID.
        [location.origin(), location.pathname(), location.search()]
            .map(Result::unwrap_or_default)
            .concat()
            + RESUME
            + secret
    }

    /// Returns a random ID for this browser. Each study gets a different one, so it cannot link a
    /// person across studies.
    pub fn browser_id(&self, secret: &str) -> String {
        let key = format!("tapsight/{}/browser", self.study);
        if get(&key).is_none() {
            set(&key, Some(&random()));
        }
        // Without storage, all of a session's page loads count as one browser.
        get(&key).unwrap_or_else(|| format!("{:0<32}", &secret[..secret.len().min(4)]))
    }

    /// The storage key that each of this participant's page loads writes, so that a tab that was
    /// opened earlier gets a `storage` event and can stop.
    pub fn load_key(&self) -> String {
        self.key("load")
    }

    /// Tells the browser's other tabs that this page load has begun.
    pub fn announce(&self, session: &str, load: u32) {
        set(&self.load_key(), Some(&format!("{session} {load}")));
    }

    /// The storage key of a session's draft. Each session has its own key, so that one person's
    /// draft never overwrites another's.
    pub fn draft_key(&self, session: &str) -> String {
        format!("tapsight/{}/draft-of/{session}", self.study)
    }

    pub fn drop_draft(&self, session: &str) {
        set(&self.draft_key(session), None);
    }

    /// Opens the study afresh for another person, whose `id` may be empty. Earlier people keep
    /// their sessions and drafts. If the ID already has a session in this browser, this does
    /// nothing and returns false.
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
