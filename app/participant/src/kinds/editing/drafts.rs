//! Keeps what a person has written in a task, so that a reload does not lose it.

use tapsight_stimuli::editor::Draft;

use crate::browser_storage::{BrowserStorage, get, set};

impl BrowserStorage {
    pub(super) fn draft(&self, session: &str, step: usize) -> Draft {
        let saved = get(&self.draft_key(session));
        let saved: Option<(usize, Draft)> = saved.and_then(|json| serde_json::from_str(&json).ok());
        match saved {
            Some((saved_step, draft)) if saved_step == step => draft,
            _ => self.first_releases_draft(session, step).unwrap_or_default(),
        }
    }

    /// Release 0.1.0 kept one draft for each participant's ID. This moves it to the session's key.
    fn first_releases_draft(&self, session: &str, step: usize) -> Option<Draft> {
        let id = self.identity.participant.as_deref().unwrap_or("");
        let key = format!("tapsight/{}/draft/{id}", self.study);
        let (task, draft): (String, Draft) = serde_json::from_str(&get(&key)?).ok()?;
        if task != format!("{session}/{step}") {
            return None;
        }
        self.keep_draft(session, step, draft.clone());
        set(&key, None);
        Some(draft)
    }

    pub(super) fn keep_draft(&self, session: &str, step: usize, draft: Draft) {
        let json = crate::net::json(&(step, draft));
        set(&self.draft_key(session), Some(&json));
    }
}
