//! The form's view of the study file. The file's text is the only state, so the two cannot drift apart.

use leptos::prelude::*;
use tapsight_data::ReadError;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::document::{self, Change, Settings, Value};

use crate::dashboard::studies::attachments::Attachments;
use crate::ui::sentence;

#[derive(Clone, Copy)]
pub struct Form {
    text: RwSignal<String>,
    parsed: Memo<Result<Definition, ReadError>>,
    /// The settings as of the last time that the text was TOML.
    pub settings: Memo<Option<Settings>>,
    /// Whether the text is TOML now.
    pub is_readable: Memo<bool>,
    /// The path of the setting that the form changed last.
    last_changed: RwSignal<String>,
    pub attachments: Attachments,
}

impl Form {
    pub fn new(
        text: RwSignal<String>,
        parsed: Memo<Result<Definition, ReadError>>,
        attachments: Attachments,
    ) -> Self {
        let current = Memo::new(move |_| Settings::read(&text.read()));
        Self {
            text,
            parsed,
            settings: Memo::new(move |before: Option<&Option<Settings>>| {
                current.get().or_else(|| before?.clone())
            }),
            is_readable: Memo::new(move |_| current.read().is_some()),
            last_changed: RwSignal::default(),
            attachments,
        }
    }

    pub fn value(self, path: &str) -> Option<Value> {
        self.settings.read().as_ref()?.get(path).cloned()
    }

    pub fn change(self, change: Change) {
        let changed = document::changed(&self.text.read_untracked(), change);
        changed.into_iter().for_each(|text| self.text.set(text));
    }

    pub fn set(self, path: &str, value: Option<Value>) {
        self.last_changed.set(path.into());
        self.change(Change::Set(path.into(), value));
    }

    /// What is wrong with the setting at `path`, if the file's first error is about that.
    pub fn fault(self, path: &str) -> Option<String> {
        let (ReadError::Line { cause, .. } | ReadError::File(cause)) =
            self.parsed.read().as_ref().err()?.clone();
        // A refused value's error begins with its path, and that of a value of the wrong type does not.
        let named = cause.split_once(": ").filter(|(at, _)| !at.contains(' '));
        match named {
            Some((at, cause)) => {
                let is_within = at
                    .strip_prefix(path)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
                is_within.then(|| sentence(cause))
            }
            None => (*self.last_changed.read() == path && self.is_readable.get())
                .then(|| "This value is not possible here.".into()),
        }
    }

    /// The path that the file's first error begins with, if it has one.
    pub fn faulty_path(self) -> Option<String> {
        let (ReadError::Line { cause, .. } | ReadError::File(cause)) =
            self.parsed.read().as_ref().err()?.clone();
        Some(cause.split_once(": ")?.0.into())
    }
}
