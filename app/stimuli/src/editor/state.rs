//! What all parts of one editor share.

use std::collections::BTreeMap;

use leptos::html::Div;
use leptos::prelude::*;
use tapsight_study::kinds::editing::event::EditingEvent;
use tapsight_synthesis::layout::Application;
use web_sys::HtmlElement;

use super::rich_text::RichText;
use super::wording::Wording;
use crate::{EventSink, dom};

/// A handle to one editor's state, which its parts copy freely.
#[derive(Clone, Copy)]
pub struct Editor {
    pub application: Application,
    pub wording: &'static Wording,
    pub log: EventSink,
    pub root: NodeRef<Div>,
    pub text: RichText,
    pub dialog: RwSignal<Option<Dialog>>,
    /// The name of the drop-down that is open.
    pub dropdown: RwSignal<Option<&'static str>>,
    /// The value of each control by name: the stars, the settings, the switches and a review's
    /// photo. A control that is not in the map has the value 0.
    pub choices: RwSignal<BTreeMap<String, usize>>,
    /// The number of characters in the main text.
    pub length: RwSignal<usize>,
}

impl Editor {
    /// Logs that the person used the control called `name`.
    pub fn act(self, cause: &web_sys::Event, name: impl Into<String>) {
        self.log
            .caused_by(cause, EditingEvent::Action { name: name.into() });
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

    /// Each text field's name and element, in the order of the page.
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
    /// Inserts a picture into the text.
    Picture,
    /// Attaches a photo beside a review.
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
