//! What all parts of one editor share.

use std::collections::BTreeMap;

use leptos::html::Div;
use leptos::prelude::*;
use tapsight_study::kinds::editing::event::EditingEvent;
use tapsight_synthesis::layout::Application;
use web_sys::HtmlElement;

use super::rich_text::RichText;
use super::wording::Wording;
use crate::{Log, dom};

/// What the parts of one editor share.
#[derive(Clone, Copy)]
pub struct Editor {
    pub application: Application,
    pub wording: &'static Wording,
    pub log: Log,
    pub root: NodeRef<Div>,
    pub text: RichText,
    pub dialog: RwSignal<Option<Dialog>>,
    /// The name of the drop-down that is open.
    pub dropdown: RwSignal<Option<&'static str>>,
    /// By name: the stars, the settings, the switches and a review's photo. One that is absent is
    /// 0.
    pub choices: RwSignal<BTreeMap<String, usize>>,
    /// The characters in the main text.
    pub length: RwSignal<usize>,
}

impl Editor {
    pub fn act(self, cause: &web_sys::Event, name: impl Into<String>) {
        self.log
            .of(cause, EditingEvent::Action { name: name.into() });
    }

    pub fn chosen(self, name: &str) -> usize {
        self.choices.read().get(name).copied().unwrap_or(0)
    }

    pub fn choose(self, name: &str, number: usize) {
        self.choices.write().insert(name.into(), number);
    }

    pub fn count_characters(self) {
        let Some(element) = self.text.element.get_untracked() else {
            return;
        };
        // Each line after the first is an element of its own.
        let lines = dom::select_all(&element, ":scope > div, li");
        let breaks = lines
            .iter()
            .filter(|line| line.previous_sibling().is_some())
            .count();
        self.length
            .set(element.text_content().unwrap_or_default().chars().count() + breaks);
    }

    pub fn is_too_long(self) -> bool {
        self.wording
            .limit
            .is_some_and(|limit| self.length.get() > limit)
    }

    pub fn fields(self) -> Vec<(String, HtmlElement)> {
        let fields = self
            .root
            .get_untracked()
            .map(|root| dom::select_all(&root, "[data-field]"))
            .unwrap_or_default();
        fields
            .into_iter()
            .filter_map(|field| Some((field.get_attribute("data-field")?, field)))
            .collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialog {
    Link,
    /// Into the text.
    Picture,
    /// Beside a review.
    Attach,
}

impl Dialog {
    pub fn name(self) -> &'static str {
        if self == Self::Link {
            "link-dialog"
        } else {
            "picture-dialog"
        }
    }
}

pub(super) fn open(editor: Editor, cause: &web_sys::Event, kind: Dialog) {
    editor.act(cause, format!("open {}", kind.name()));
    editor.text.notice_selection();
    editor.dialog.set(Some(kind));
}
